#include "figure/overlay.h"

#include <stdlib.h>

#include "base/memory.h"
#include "base/vec.h"
#include "figure/ramp.h"

typedef struct {
    int width, height;
    float *depths, *angles; /* for each pixel, from the bottom left */
} layer;

static int clamp_to(double x, int size) { return (int)fmax(0, fmin(x, size - 1)); }

/* In homogeneous coordinates (Olano and Greer 1997), which need no clipping of what reaches behind the eye. */
static void paint_triangle(layer *to, const overlay_mesh *errors, size_t triangle) {
    const double *view = errors->viewport;
    dvec3 corners[3], low = {INFINITY, INFINITY, INFINITY}, high = {-INFINITY, -INFINITY, -INFINITY};
    double depths[3], angles[3];
    int behind = 0;
    for (size_t k = 0; k < 3; k++) {
        uint32_t vertex = errors->indices[3 * triangle + k];
        const float *clip = errors->clip[vertex];
        corners[k] = (dvec3){view[0] * clip[3] + view[2] * (clip[0] + clip[3]) / 2,
                             view[1] * clip[3] + view[3] * (clip[1] + clip[3]) / 2, clip[3]};
        depths[k] = clip[3] == 1 ? clip[2] : clip[3];
        angles[k] = errors->angles[errors->faceted ? triangle : vertex];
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
            size_t pixel = (size_t)y * (size_t)to->width + (size_t)x;
            if (w.x >= 0 && w.y >= 0 && w.z >= 0 && depth < to->depths[pixel]) {
                to->depths[pixel] = (float)depth;
                to->angles[pixel] = (float)((w.x * angles[0] + w.y * angles[1] + w.z * angles[2]) / sum);
            }
        }
    }
}

overlay overlay_paint(const image *frame, const overlay_mesh *errors) {
    size_t width = (size_t)frame->width, count = width * (size_t)frame->height;
    layer painted = {frame->width, frame->height, NEW(float, count), NEW(float, count)};
    for (size_t i = 0; i < count; i++)
        painted.depths[i] = INFINITY;
    for (size_t triangle = 0; triangle < errors->triangle_count; triangle++)
        paint_triangle(&painted, errors, triangle);

    overlay made = {image_create(frame->width, frame->height, 4, IMAGE_U8), -1, -1};
    float worst = -1;
    for (size_t i = 0; i < count; i++) {
        size_t x = i % width, y = i / width, at = count - width - y * width + x;
        const uint8_t *seen = (const uint8_t *)frame->data + 4 * i;
        uint8_t *out = (uint8_t *)made.picture->data + 4 * i;
        out[0] = out[1] = out[2] = (uint8_t)(190 + (seen[0] + 2 * seen[1] + seen[2]) / 16);
        out[3] = 255;
        if (isinf(painted.depths[at]))
            continue;
        ramp_color(painted.angles[at], out);
        if (painted.angles[at] > worst) {
            worst = painted.angles[at];
            made = (overlay){made.picture, (int)x, (int)y};
        }
    }
    free(painted.angles);
    free(painted.depths);
    return made;
}
