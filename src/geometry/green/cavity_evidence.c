/* Across a ridge the normal turns the way of the walk, and the shade is brighter in the middle than on either side.
 * Across a groove both are the other way round. The two are correlated over walks of three lengths. */
#include "geometry/green/cavity_evidence.h"

#include "base/measure/pick.h"
#include "geometry/image/normal_texel.h"

enum { SAMPLES = 20000, LENGTHS = 3 };

typedef struct {
    double together, of_map, of_shade;
} products;

static double brightness_at(const map_texels *map, const image *shade, bool red_only, int x, int y) {
    const dvec3 color = normal_texel_color(shade, (int)((x + 0.5) * shade->width / map->picture->width),
                                           (int)((y + 0.5) * shade->height / map->picture->height));
    return red_only ? color.x : (color.x + color.y + color.z) / 3;
}

dvec2 cavity_correlate(const map_texels *map, const image *shade, bool red_only) {
    const int width = map->picture->width, height = map->picture->height;
    const int shortest = width > shade->width ? 2 * width / shade->width : 2;
    products sums[2] = {{0}};
    for (uint64_t i = 0; i < SAMPLES; i++) {
        const uint64_t texel = pick_scattered(i, (size_t)width * (size_t)height);
        const int x = (int)(texel % (uint64_t)width), y = (int)(texel / (uint64_t)width);
        const int reach = shortest << i % LENGTHS;
        if (x < reach || x + reach >= width || y < reach || y + reach >= height)
            continue;
        for (int upward = 0; upward < 2; upward++) {
            const int dx = upward ? 0 : reach, dy = upward ? -reach : 0;
            const dvec3 turn = dvec3_sub(map_normal(map, x + dx, y + dy), map_normal(map, x - dx, y - dy));
            const double convexity = upward ? turn.y : turn.x;
            const double ridge = 2 * brightness_at(map, shade, red_only, x, y) -
                                 brightness_at(map, shade, red_only, x + dx, y + dy) -
                                 brightness_at(map, shade, red_only, x - dx, y - dy);
            if (!isfinite(convexity + ridge))
                continue;
            sums[upward].together += convexity * ridge;
            sums[upward].of_map += convexity * convexity;
            sums[upward].of_shade += ridge * ridge;
        }
    }
    double correlations[2] = {0};
    for (size_t axis = 0; axis < 2; axis++)
        if (sums[axis].of_map * sums[axis].of_shade > 0)
            correlations[axis] = sums[axis].together / sqrt(sums[axis].of_map * sums[axis].of_shade);
    return (dvec2){correlations[0], correlations[1]};
}
