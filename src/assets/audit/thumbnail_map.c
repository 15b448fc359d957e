#include "assets/audit/thumbnail.h"
#include "geometry/image/normal_texel.h"

enum { TAPS = 3 };

typedef struct {
    map_texels map;
    bool lit;
    const uint8_t *mask;
} map_style;

static dvec3 texel_color(const map_style *style, bool masked, int x, int y) {
    if (!style->lit) {
        dvec3 color = normal_texel_color(style->map.picture, x, y);
        return masked ? color : dvec3_scale(dvec3_add(color, (dvec3){1, 1, 1}), 0.2);
    }
    dvec3 n = dvec3_normalize(map_normal(&style->map, x, y));
    double light = isnan(n.x) ? 0.15 : 0.12 + 0.88 * fmax(-0.35 * n.x + (masked ? -0.72 : 0.72) * n.y + 0.6 * n.z, 0);
    return (dvec3){light, light, light};
}

static image *draw(const map_style *style, int side) {
    const image *map = style->map.picture;
    double step = fmax(map->width, map->height) / side;
    image *picture = image_create((int)ceil(map->width / step), (int)ceil(map->height / step), 4, IMAGE_U8);
    uint8_t *out = picture->data;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            dvec3 sum = {0, 0, 0};
            bool masked = !style->mask || style->mask[y * side / picture->height * side + x * side / picture->width];
            for (int down = 0; down < TAPS; down++)
                for (int across = 0; across < TAPS; across++)
                    sum = dvec3_add(sum, texel_color(style, masked,
                                                     (int)fmin((x + (across + 0.5) / TAPS) * step, map->width - 1),
                                                     (int)fmin((y + (down + 0.5) / TAPS) * step, map->height - 1)));
            const double channels[4] = {sum.x, sum.y, sum.z, TAPS * TAPS};
            for (size_t c = 0; c < 4; c++)
                *out++ = (uint8_t)(255 * fmin(fmax(channels[c] / (TAPS * TAPS), 0), 1) + 0.5);
        }
    }
    return picture;
}

image *thumbnail_map(const image *map, const uint8_t *mask, int side) {
    return draw(&(map_style){.map.picture = map, .mask = mask}, side);
}

image *thumbnail_relief(const map_texels *map, const uint8_t *down, int side) {
    return draw(&(map_style){*map, true, down}, side);
}
