#include "figure/layer.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/vec.h"

layer layer_create(int width, int height) {
    size_t count = (size_t)width * (size_t)height;
    layer made = {width, height, NEW(float, count), NEW(float, count)};
    for (size_t i = 0; i < count; i++)
        made.depths[i] = INFINITY;
    return made;
}

void layer_free(layer *painted) {
    free(painted->depths);
    free(painted->angles);
}

static int clamp_to(double x, int size) { return (int)fmax(0, fmin(x, size - 1)); }

/* In homogeneous coordinates (Olano and Greer 1997), which need no clipping of what reaches behind the eye. */
static void paint_triangle(layer *to, const layer_mesh *errors, size_t triangle, double nearest) {
    const double *view = errors->viewport;
    dvec3 corners[3], low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    double depths[3], angles[3];
    int behind = 0;
    for (size_t k = 0; k < 3; k++) {
        uint32_t vertex = errors->indices[3 * triangle + k];
        const float *clip = errors->clip[vertex];
        corners[k] = (dvec3){view[0] * clip[3] + view[2] * (clip[0] + clip[3]) / 2,
                             view[1] * clip[3] + view[3] * (clip[1] + clip[3]) / 2, clip[3]};
        depths[k] = layer_depth(clip);
        angles[k] = errors->angles ? errors->angles[errors->faceted ? triangle : vertex] : NAN;
        behind += !(clip[3] > 0);
        low = dvec3_min(low, dvec3_scale(corners[k], 1 / corners[k].z));
        high = dvec3_max(high, dvec3_scale(corners[k], 1 / corners[k].z));
    }
    if (behind == 3 || (!behind && (ceil(low.x - 0.5) > high.x - 0.5 || ceil(low.y - 0.5) > high.y - 0.5)))
        return;
    dmat3 weigh = dmat3_inverse_transpose((dmat3){corners[0], corners[1], corners[2]});
    int left = behind ? 0 : clamp_to(low.x, to->width), right = clamp_to(behind ? INFINITY : high.x, to->width);
    int bottom = behind ? 0 : clamp_to(low.y, to->height), top = clamp_to(behind ? INFINITY : high.y, to->height);
    for (int y = bottom; y <= top; y++) {
        for (int x = left; x <= right; x++) {
            dvec3 w = dmat3_apply_transposed(weigh, (dvec3){x + 0.5, y + 0.5, 1});
            double sum = w.x + w.y + w.z, depth = (w.x * depths[0] + w.y * depths[1] + w.z * depths[2]) / sum;
            size_t pixel = (size_t)(to->height - 1 - y) * (size_t)to->width + (size_t)x;
            if (w.x >= 0 && w.y >= 0 && w.z >= 0 && depth >= nearest && depth < to->depths[pixel]) {
                to->depths[pixel] = (float)depth;
                to->angles[pixel] = (float)((w.x * angles[0] + w.y * angles[1] + w.z * angles[2]) / sum);
            }
        }
    }
}

void layer_paint(layer *to, const layer_mesh *errors, double nearest) {
    for (size_t triangle = 0; triangle < errors->triangle_count; triangle++)
        paint_triangle(to, errors, triangle, nearest);
}
