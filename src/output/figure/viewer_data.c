#include "output/figure/viewer_data.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "output/figure/number_packing.h"

/* The page finds it on the <script> that loaded the file. */
#define OPENING "document.currentScript.measured={"

/* A grid's triangles come in pairs, each much like the pair before. */
enum { TRIANGLE_STRIDE = 6 };

viewer_angles *viewer_angles_create(int width, int height, size_t vertex_count) {
    viewer_angles *angles = NEW(viewer_angles, 1);
    *angles = (viewer_angles){width, height, NEW(int32_t, (size_t)width * (size_t)height), NEW(int32_t, vertex_count),
                              vertex_count};
    return angles;
}

void viewer_angles_destroy(viewer_angles *angles) {
    if (!angles)
        return;
    free(angles->pixels);
    free(angles->vertices);
    free(angles);
}

viewer_surface *viewer_surface_create(size_t vertex_count, size_t most_triangles) {
    viewer_surface *shape = NEW(viewer_surface, 1);
    shape->positions = memory_new(vertex_count, sizeof *shape->positions);
    shape->triangles = memory_new(most_triangles, sizeof *shape->triangles);
    shape->vertex_count = vertex_count;
    return shape;
}

void viewer_surface_destroy(viewer_surface *shape) {
    if (!shape)
        return;
    free(shape->positions);
    free(shape->triangles);
    free(shape);
}

static bool finish(text *script, const char *path, error *err) {
    text_add(script, "};\n");
    bool ok = file_write(path, script->chars, script->length, err);
    free(script->chars);
    return ok;
}

bool viewer_angles_write(const viewer_angles *angles, const char *path, error *err) {
    text script = {0};
    text_format(&script, OPENING "width:%d,height:%d,\npixels:", angles->width, angles->height);
    pack_numbers(&script, angles->pixels, (size_t)angles->width * (size_t)angles->height, 1);
    text_add(&script, ",\nvertices:");
    pack_numbers(&script, angles->vertices, angles->vertex_count, 1);
    return finish(&script, path, err);
}

/* C's spellings of NaN and infinity would be unknown names in a script. */
static double or_zero(double value) { return isfinite(value) ? value : 0; }

static void add_vector(text *out, dvec3 vector, const char *after) {
    text_format(out, "[%.9g,%.9g,%.9g%s", or_zero(vector.x), or_zero(vector.y), or_zero(vector.z), after);
}

static void add_camera(text *out, const viewer_surface *shape) {
    affine view = camera_view(&shape->cam);
    dmat3 axes = dmat3_transpose(view.linear);
    text_add(out, "axes:[");
    add_vector(out, axes.x, "],");
    add_vector(out, axes.y, "],");
    add_vector(out, axes.z, "]],\ntoClip:[");
    view.offset = affine_apply(view, shape->center);
    matrix4 to_clip = matrix4_mul(camera_projection(&shape->cam), matrix4_from_affine(view));
    for (int row = 0; row < 4; row++) {
        add_vector(out, (dvec3){to_clip.m[0][row], to_clip.m[1][row], to_clip.m[2][row]}, ",");
        text_format(out, "%.9g]%s", or_zero(to_clip.m[3][row]), row < 3 ? "," : "],\n");
    }
}

bool viewer_surface_write(const viewer_surface *shape, const char *path, error *err) {
    text script = {0};
    text_format(&script, OPENING "step:%.9g,center:", or_zero(shape->step));
    add_vector(&script, shape->center, "],\n");
    add_camera(&script, shape);
    text_add(&script, "positions:");
    pack_numbers(&script, (const int32_t *)shape->positions, 3 * shape->vertex_count, 3);
    text_add(&script, ",\ntriangles:");
    pack_numbers(&script, (const int32_t *)shape->triangles, 3 * shape->triangle_count, TRIANGLE_STRIDE);
    return finish(&script, path, err);
}
