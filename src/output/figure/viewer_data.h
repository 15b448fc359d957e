/* What index.html reads for the angle under the pointer and for its 3D view. viewer/load_data.js is the other end. */
#pragma once

#include <stdint.h>
#include <string.h>

#include "base/error.h"
#include "geometry/mesh/camera.h"

/* An angle's code is the top of its float's bits, so it is quick to make, and at most 0.4% too small. */
enum { VIEWER_NOTHING, VIEWER_EXCLUDED, VIEWER_LEAST };
enum { VIEWER_DROPPED_BITS = 15, VIEWER_LEAST_BITS = (127 - 14) << (23 - VIEWER_DROPPED_BITS) };

static inline int32_t viewer_angle_code(float degrees) {
    int32_t bits;
    memcpy(&bits, &degrees, sizeof bits);
    int32_t steps = (bits >> VIEWER_DROPPED_BITS) - VIEWER_LEAST_BITS;
    return isnan(degrees) ? VIEWER_EXCLUDED : VIEWER_LEAST + (steps > 0 ? steps : 0);
}

/* The reverse, for codes from VIEWER_LEAST up. */
static inline float viewer_code_degrees(int32_t code) {
    int32_t bits = (code - VIEWER_LEAST + VIEWER_LEAST_BITS) << VIEWER_DROPPED_BITS;
    float degrees;
    memcpy(&degrees, &bits, sizeof degrees);
    return degrees;
}

/* One variant's codes, for each pixel and for each vertex of its surface. The page gives a vertex that has
 * VIEWER_NOTHING the colours of the pixels that show it. */
typedef struct {
    int width, height;
    int32_t *pixels, *vertices;
    size_t vertex_count;
} viewer_angles;

/* Zeroed. */
viewer_angles *viewer_angles_create(int width, int height, size_t vertex_count);
void viewer_angles_destroy(viewer_angles *angles);

/* Positions are whole steps from `center`, along the world's axes, and at most this many. */
enum { VIEWER_REACH = 4096 };

typedef struct {
    int32_t (*positions)[3], (*triangles)[3];
    size_t vertex_count, triangle_count;
    dvec3 center;
    double step;
    camera cam;
} viewer_surface;

/* With room for this many, to fill in; the triangles are then counted as they are added. */
viewer_surface *viewer_surface_create(size_t vertex_count, size_t most_triangles);
void viewer_surface_destroy(viewer_surface *shape);

/* Both replace `path` whole or not at all, and may run on any thread. */
bool viewer_angles_write(const viewer_angles *angles, const char *path, error *err);
bool viewer_surface_write(const viewer_surface *shape, const char *path, error *err);
