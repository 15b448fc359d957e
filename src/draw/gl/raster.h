/* Rasterising. A scene's triangles are drawn once, to learn which point of which triangle each pixel shows. Every
 * variant is then shaded from that list of samples, with no triangle drawn again. */
#pragma once

#include "draw/gl/program.h"
#include "geometry/mesh/mesh.h"

typedef struct {
    const mesh *mesh;
    const float (*clip)[4]; /* each vertex's gl_Position */
    bool drawn_again;       /* by raster_draw_user, whose depths and coverage only GL itself is sure to match */
} raster_mesh;

typedef struct {
    int width, height;
    mesh_sample *samples;
    size_t count;
    size_t *starts; /* of each part's samples, through the parts of all meshes in order; the last is `count` */
    float *depths;  /* until raster_depth_texture moves them to GL */
    unsigned depth_texture;
    float (*painted)[4], (*tinted)[4]; /* the material at each sample, or NULL; the raster frees them */
} raster;

/* With `depth_only` it has no samples: that is a shadow map. */
raster *raster_create(gl_context *gl, const raster_mesh *meshes, size_t count, int width, int height, bool depth_only,
                      error *err);
unsigned raster_depth_texture(gl_context *gl, raster *drawn);
void raster_destroy(gl_context *gl, raster *drawn);

/* Runs a fragment shader once for each sample. It reads its sample from the usamplerBuffer `normaSamples`, at
 * normaIndex (see shaders/resolve.frag). `given`, which may be NULL or `out` itself, holds a texel of `normaGiven` for
 * each sample. */
typedef struct {
    const mesh_sample *samples;
    size_t count;
    const float (*given)[4];
    float (*out)[4];
} sample_run;

const gl_program *raster_sample_program(gl_context *gl, const glsl_source *fragment, error *err);
bool raster_shade(gl_context *gl, const gl_program *program, uniforms *values, const sample_run *run, error *err);

/* One part of a mesh, drawn by a whole program of the user's. */
typedef struct {
    const gl_program *program;
    const gl_vertices *vertices;
    const uniforms *values;
    const mesh *mesh;
    size_t part;
    bool clockwise; /* the outside, on the screen */
} user_draw;

/* What the colour holds where the shader discards its fragment. */
#define RASTER_UNWRITTEN (-0x1p100f)

/* Fills `colors` with the fragment shader's first output at each of the part's samples. */
bool raster_draw_user(gl_context *gl, const raster *drawn, const user_draw *call, const mesh_sample *samples,
                      size_t count, float (*colors)[4], error *err);

typedef struct {
    float clip[4], color[4];
} line_end;

/* Lines that the scene hides in part, as RGBA8 of the raster's size on a transparent background. */
image *raster_draw_lines(gl_context *gl, raster *drawn, const line_end *ends, size_t end_count, float width,
                         error *err);
