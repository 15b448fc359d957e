/* Ear clipping. An ear is three corners in a row that turn the polygon's way and have no other corner between them. It
 * is cut off as a triangle, which leaves a polygon with one corner fewer, until only three are left. */
#include "geometry/mesh/polygon.h"

#include <stdlib.h>

#include "base/memory.h"

/* Tests of a corner against an ear, for each corner, after which the rest is cut blindly: a polygon that crosses itself
 * may have no ear, and the search for one is cubic. */
enum { MOST_TESTS_PER_CORNER = 8192 };

static double turn(dvec3 a, dvec3 b, dvec3 c, dvec3 normal) {
    return dvec3_dot(dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, b)), normal);
}

/* Corners that lie on the ear's own, as at both ends of a bridge to a hole, do not spoil it. */
static bool is_ear(const dvec3 *corners, const uint32_t *next, uint32_t before, dvec3 normal, size_t *tests) {
    dvec3 a = corners[before], b = corners[next[before]], c = corners[next[next[before]]];
    ++*tests;
    if (turn(a, b, c, normal) <= 0)
        return false;
    for (uint32_t other = next[next[next[before]]]; other != before; other = next[other], ++*tests) {
        dvec3 p = corners[other];
        if (turn(a, b, p, normal) >= 0 && turn(b, c, p, normal) >= 0 && turn(c, a, p, normal) >= 0 &&
            dvec3_distance(p, a) * dvec3_distance(p, b) * dvec3_distance(p, c) > 0)
            return false;
    }
    return true;
}

static void clip_ears(const dvec3 *corners, size_t count, dvec3 normal, uint32_t *triangles) {
    uint32_t *next = NEW(uint32_t, count), before = 0;
    for (size_t i = 0; i < count; i++)
        next[i] = (uint32_t)((i + 1) % count);
    size_t tests = 0;
    for (size_t left = count; left >= 3; left--) {
        for (size_t tried = 0; left > 3 && tried < left && tests < MOST_TESTS_PER_CORNER * count &&
                               !is_ear(corners, next, before, normal, &tests);
             tried++)
            before = next[before];
        *triangles++ = before;
        *triangles++ = next[before];
        *triangles++ = next[before] = next[next[before]];
    }
    free(next);
}

void polygon_triangulate(const dvec3 *corners, size_t count, uint32_t *triangles) {
    dvec3 normal = {0, 0, 0};
    for (size_t i = 1; i + 1 < count; i++)
        normal =
            dvec3_add(normal, dvec3_cross(dvec3_sub(corners[i], corners[0]), dvec3_sub(corners[i + 1], corners[0])));
    bool convex = true;
    for (size_t i = 0; convex && count > 3 && i < count; i++)
        convex = !(turn(corners[i], corners[(i + 1) % count], corners[(i + 2) % count], normal) < 0);
    if (!convex)
        clip_ears(corners, count, normal, triangles);
    for (uint32_t i = 1; convex && i + 1 < count; i++) {
        *triangles++ = 0;
        *triangles++ = i;
        *triangles++ = i + 1;
    }
}
