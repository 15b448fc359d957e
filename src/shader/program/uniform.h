/* A value for a shader, in the one form that both the driver and the oracle are given. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"
#include "geometry/image/image.h"

enum { MOST_COARSER_LEVELS = 15 };

/* What a lookup gives when its level of detail is above 0. */
typedef struct {
    const image *levels[MOST_COARSER_LEVELS]; /* the mipmaps after the base level */
    int level_count;
    bool nearest, blends_levels;
    double bias, least, most; /* the level of detail is the shader's plus `bias`, kept within the other two */
} minification;

/* Numbers, an image, an array for a buffer sampler, or a depth texture. Everything is borrowed. */
typedef struct {
    const char *name;      /* as GL gives it; an array's has no "[0]", unless it is an array of samplers */
    const double *numbers; /* matrices go column by column; what is missing is zero */
    size_t count;
    const image *image;
    image_wrap wrap[3];
    float border[4];              /* for WRAP_BORDER */
    const minification *minified; /* NULL: every lookup is in the base level */
    bool volume;                  /* it is a 3D texture, whose slices are its `layers` */
    bool nearest, srgb;           /* it is not filtered; its colours are decoded as they are read */
    bool holds_buffer;            /* its texels are a storage buffer's words, and no picture */
    int layers;                   /* of an array texture, stacked in the image from the bottom; 0 for a plain one */
    bool from_top;                /* v = 0 is the image's first row, for GL only */
    const void *buffer;
    size_t bytes;
    bool scalar_texels; /* the buffer's texels hold one 32-bit word, not four */
    unsigned depth_texture;
} uniform;

/* How many layers a texture has in its level number `level`, where the base level is 0. */
static inline int uniform_layers_at(const uniform *value, int level) {
    const int layers = value->volume ? value->layers >> level : value->layers;
    return layers > 1 ? layers : 1;
}

/* Start it zeroed. Of two uniforms with one name, the later counts. */
typedef struct {
    LIST(uniform) list;
    arena pool;
} uniforms;

void uniforms_add(uniforms *set, uniform value);
void uniforms_add_all(uniforms *set, const uniforms *more);

/* These copy their values. */
void uniforms_add_numbers(uniforms *set, const char *name, const double *numbers, size_t count);
void uniforms_add_number(uniforms *set, const char *name, double number);
void uniforms_add_vector(uniforms *set, const char *name, dvec3 vector);
void uniforms_add_mat3(uniforms *set, const char *name, dmat3 matrix);
void uniforms_add_affine(uniforms *set, const char *name, affine matrix);

/* The `side` x `side` corner of a 4 x 4 matrix. */
void uniforms_add_matrix(uniforms *set, const char *name, const float matrix[4][4], size_t side);

void uniforms_add_image(uniforms *set, const char *name, const image *picture, const image_wrap wrap[2]);
void uniforms_add_buffer(uniforms *set, const char *name, const void *texels, size_t count);

const uniform *uniforms_find(const uniforms *set, const char *name);
void uniforms_free(uniforms *set);
