/* A scene's draw as the call that a GPU would get, so that its roles can be found as a captured call's are. */
#pragma once

#include "draw/gpu_draw.h"

/* It must not move once roles are found in it. */
typedef struct {
    gpu_draw call;
    image *turned_map;     /* the normal map with its first row at v = 0, if the shader has glTF's own UVs */
    program *blank;        /* stands for a fragment shader that the draw does not have */
    string_list stand_ins; /* the uniforms that only the fragment shader has, and that were given no value */
    arena pool;
} call_of_draw;

/* The triangles of all parts, with the uniforms of the first. It borrows the draw. */
call_of_draw *call_of_whole_draw(const draw *d, const camera *cam);
call_of_draw *call_of_part(const draw *d, const camera *cam, size_t part);
void call_of_draw_destroy(call_of_draw *made);
