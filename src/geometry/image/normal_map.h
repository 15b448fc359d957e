/* An image together with the convention by which it holds normals. */
#pragma once

#include "base/vec.h"
#include "geometry/image/image.h"

typedef struct {
    const image *image; /* NULL when there is no map */
    image_wrap wrap[2];
    bool green_down, object_space, two_channels;
    bool is_undeclared; /* only its texels show that green is down, so a renderer would read it as up */
    double strength;
} normal_map;

static inline dvec3 normal_map_texel(const normal_map *map, dvec2 uv) {
    double rgba[4];
    image_sample(map->image, map->wrap, uv.x, uv.y, rgba);
    return (dvec3){rgba[0], rgba[1], rgba[2]};
}

/* Of any length. shaders/map.glsl does the same on GL. */
static inline dvec3 normal_map_decode(const normal_map *map, dvec3 texel) {
    dvec3 m = {2 * texel.x - 1, (map->green_down ? -1 : 1) * (2 * texel.y - 1), 2 * texel.z - 1};
    if (map->two_channels)
        m.z = sqrt(fmax(0, 1 - m.x * m.x - m.y * m.y));
    return (dvec3){m.x * map->strength, m.y * map->strength, m.z};
}
