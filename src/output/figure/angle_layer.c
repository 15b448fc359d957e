#include "output/figure/angle_layer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/mesh/rasterizer.h"

layer layer_create(int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    layer made = {width, height, NEW(float, count), NEW(float, count), NULL};
    for (size_t i = 0; i < count; i++)
        made.depths[i] = INFINITY;
    return made;
}

void layer_free(layer *painted) {
    free(painted->depths);
    free(painted->angles);
    free(painted->seen);
}

typedef struct {
    layer *to;
    uint32_t index;
    dvec3 depths, angles; /* at its three corners */
    double nearest;
} layer_triangle;

static void paint_pixel(void *context, int x, int y, dvec3 weights) {
    const layer_triangle *triangle = context;
    layer *to = triangle->to;
    size_t pixel = (size_t)(to->height - 1 - y) * (size_t)to->width + (size_t)x;
    double depth = dvec3_dot(weights, triangle->depths);
    if (depth >= triangle->nearest && depth < to->depths[pixel]) {
        to->depths[pixel] = (float)depth;
        to->angles[pixel] = (float)dvec3_dot(weights, triangle->angles);
        if (to->seen)
            to->seen[pixel] = (mesh_sample){(uint32_t)pixel, triangle->index, (float)weights.y, (float)weights.z};
    }
}

static void paint_triangle(layer *to, const layer_mesh *errors, size_t triangle, double nearest) {
    const double *view = errors->viewport;
    float corners[3][4], depths[3], angles[3] = {NAN, NAN, NAN};
    for (size_t k = 0; k < 3; k++) {
        uint32_t vertex = errors->indices[3 * triangle + k];
        const float *clip = errors->clip[vertex];
        double w = clip[3];
        /* The same point, were the viewport the whole layer. */
        corners[k][0] = (float)((2 * view[0] * w + view[2] * (clip[0] + w)) / to->width - w);
        corners[k][1] = (float)((2 * view[1] * w + view[3] * (clip[1] + w)) / to->height - w);
        corners[k][2] = clip[2];
        corners[k][3] = clip[3];
        depths[k] = layer_depth(clip);
        if (errors->angles)
            angles[k] = errors->angles[errors->faceted ? triangle : vertex];
    }
    layer_triangle painted = {to, (uint32_t)triangle, dvec3_load(depths), dvec3_load(angles), nearest};
    rasterize_projected((const float *const[]){corners[0], corners[1], corners[2]}, to->width, to->height, paint_pixel,
                        &painted);
}

void layer_paint(layer *to, const layer_mesh *errors, double nearest) {
    for (size_t triangle = 0; triangle < errors->triangle_count; triangle++)
        paint_triangle(to, errors, triangle, nearest);
}
