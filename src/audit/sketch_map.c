#include "audit/sketch.h"
#include "image/normal_texel.h"

enum { TAPS = 3 };

typedef struct {
    bool lit, green_down;
    map_encoding encoding;
} map_look;

static dvec3 texel_color(const image *map, map_look look, int x, int y) {
    if (!look.lit)
        return normal_texel_color(map, x, y);
    dvec3 n = dvec3_normalize(map_normal(map, look.encoding, x, y));
    double light = isnan(n.x) ? 0.15 : 0.12 + 0.88 * fmax((look.green_down ? -0.8 : 0.8) * n.y + 0.6 * n.z, 0);
    return (dvec3){light, light, light};
}

static image *draw(const image *map, map_look look, int side) {
    double step = fmax(map->width, map->height) / side;
    image *picture = image_create((int)ceil(map->width / step), (int)ceil(map->height / step), 4, IMAGE_U8);
    uint8_t *out = picture->data;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            dvec3 sum = {0, 0, 0};
            for (int down = 0; down < TAPS; down++)
                for (int across = 0; across < TAPS; across++)
                    sum = dvec3_add(sum, texel_color(map, look,
                                                     (int)fmin((x + (across + 0.5) / TAPS) * step, map->width - 1),
                                                     (int)fmin((y + (down + 0.5) / TAPS) * step, map->height - 1)));
            const double channels[4] = {sum.x, sum.y, sum.z, TAPS * TAPS};
            for (size_t c = 0; c < 4; c++)
                *out++ = (uint8_t)(255 * fmin(fmax(channels[c] / (TAPS * TAPS), 0), 1) + 0.5);
        }
    }
    return picture;
}

image *sketch_map(const image *map, int side) { return draw(map, (map_look){0}, side); }

image *sketch_relief(const image *map, map_encoding encoding, bool green_down, int side) {
    return draw(map, (map_look){true, green_down, encoding}, side);
}
