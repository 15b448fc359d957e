/* Sutherland and Hodgman's method: the polygon is cut by one plane after another. Going round it, each corner inside
 * the plane is kept, and a new corner is put wherever an edge crosses the plane. */
#include "mesh/clipping.h"

#include <math.h>
#include <string.h>

/* From the end that is nearer the plane, so that both triangles at an edge find the same point. */
static clipped_corner crossing(const clipped_corner *from, float from_inside, const clipped_corner *to,
                               float to_inside) {
    bool backwards = from_inside >= 0 ? -to_inside < from_inside : -from_inside >= to_inside;
    const clipped_corner *near = backwards ? to : from, *far = backwards ? from : to;
    float along = (backwards ? to_inside : -from_inside) / (to_inside - from_inside);
    clipped_corner between = {.second = near->second + along * (far->second - near->second),
                              .third = near->third + along * (far->third - near->third)};
    for (int k = 0; k < 4; k++)
        between.clip[k] = near->clip[k] + along * (far->clip[k] - near->clip[k]);
    return between;
}

static clipped_polygon cut_by_plane(const clipped_polygon *whole, int plane) {
    clipped_polygon cut = {0};
    for (int i = 0; i < whole->count && cut.count + 2 <= CLIP_MOST_CORNERS; i++) {
        const clipped_corner *from = &whole->corners[i], *to = &whole->corners[(i + 1) % whole->count];
        float from_inside = clip_distance(from->clip, plane), to_inside = clip_distance(to->clip, plane);
        if (!isfinite(to_inside))
            return (clipped_polygon){0};
        if (from_inside >= 0)
            cut.corners[cut.count++] = *from;
        if ((from_inside >= 0) != (to_inside >= 0))
            cut.corners[cut.count++] = crossing(from, from_inside, to, to_inside);
    }
    return cut;
}

clipped_polygon clip_triangle(const float *const corners[3], uint32_t planes) {
    clipped_polygon left = {.corners[1].second = 1, .corners[2].third = 1, .count = 3};
    for (int k = 0; k < 3; k++)
        memcpy(left.corners[k].clip, corners[k], sizeof left.corners[k].clip);
    for (int plane = 0; plane < CLIP_PLANES; plane++)
        if (planes >> plane & 1)
            left = cut_by_plane(&left, plane);
    return left;
}
