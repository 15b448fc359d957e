/* Lambert, Phong and Blinn-Phong lighting of samples, in linear light. */
#pragma once

#include "analysis/shading/shadow.h"

typedef uint8_t rgba8[4];

/* The scene's own lights, or else a key and a fill that follow the camera. */
light_spec lighting_light(const evaluated_frame *frame, size_t index);

/* Samples of one part of one draw. */
typedef struct {
    const evaluated_frame *frame;
    const evaluated_draw *evaluated;
    const mesh_part *part;
    int width; /* of the raster */
    const mesh_sample *samples;
    const vec4_array *normals; /* in world space; the fourth value is the share of the first light that arrives */
    const vec4_array *painted; /* factors of the diffuse colour and of the highlight; may be NULL */
    const vec4_array *tinted;  /* the colour of the highlight; may be NULL */
    bool keeps_length;         /* a fragment shader's normal is lit as it is, so that a wrong length shows */
} lit_samples;

/* In sRGB; magenta where there is no normal at all. */
void lighting_shade(const lit_samples *from, size_t count, rgba8 *colors);
