#include "output/figure/tile.h"

#include <string.h>

static int least(int a, int b) { return a < b ? a : b; }
static int most(int a, int b) { return a > b ? a : b; }

static uint8_t *pixel_at(const image *picture, int x, int y) {
    return (uint8_t *)picture->data + 4 * ((size_t)y * (size_t)picture->width + (size_t)x);
}

static int32_t code_at(const image *angles, int x, int y) {
    return ((const int32_t *)angles->data)[(size_t)y * (size_t)angles->width + (size_t)x];
}

static bool is_empty(const image *picture, int x, int y) {
    return picture->type == IMAGE_I32 ? !code_at(picture, x, y) : !pixel_at(picture, x, y)[3];
}

tile_box tile_union(tile_box a, tile_box b) {
    if (!a.width || !b.width)
        return a.width ? a : b;
    int x = least(a.x, b.x), y = least(a.y, b.y);
    return (tile_box){x, y, most(a.x + a.width, b.x + b.width) - x, most(a.y + a.height, b.y + b.height) - y};
}

tile_box tile_bounds(const image *picture) {
    tile_box bounds = {0};
    for (int y = 0; y < picture->height; y++) {
        int left = 0, right = picture->width;
        while (left < right && is_empty(picture, left, y))
            left++;
        while (left < right && is_empty(picture, right - 1, y))
            right--;
        bounds = tile_union(bounds, (tile_box){left, y, right - left, 1});
    }
    return bounds;
}

image *tile_cut(const image *picture, tile_box box) {
    image *cut = image_create(box.width, box.height, picture->channels, picture->type);
    int left = most(box.x, 0), right = least(box.x + box.width, picture->width);
    for (int y = most(box.y, 0); left < right && y < least(box.y + box.height, picture->height); y++)
        memcpy(pixel_at(cut, left - box.x, y - box.y), pixel_at(picture, left, y), 4 * (size_t)(right - left));
    return cut;
}

static void block_mean(const image *picture, tile_box block, uint8_t *out) {
    uint64_t sums[3] = {0}, alpha = 0, count = (uint64_t)block.width * (uint64_t)block.height;
    for (int y = block.y; y < block.y + block.height; y++)
        for (int x = block.x; x < block.x + block.width; x++) {
            const uint8_t *pixel = pixel_at(picture, x, y);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += (uint64_t)pixel[channel] * pixel[3];
            alpha += pixel[3];
        }
    if (!alpha || !count)
        return;
    for (int channel = 0; channel < 3; channel++)
        out[channel] = (uint8_t)((sums[channel] + alpha / 2) / alpha);
    out[3] = (uint8_t)((alpha + count / 2) / count);
}

/* Rises along the error scale. Nothing ranks below the grey of excluded samples but empty pixels. */
static int error_rank(const image *picture, int x, int y) {
    if (picture->type == IMAGE_I32)
        return code_at(picture, x, y);
    const uint8_t *pixel = pixel_at(picture, x, y);
    bool grey = pixel[0] == pixel[1] && pixel[1] == pixel[2];
    return !pixel[3] ? 0 : grey ? 1 : 2 + 3 * pixel[0] + 6 * pixel[1] + pixel[2];
}

static void block_worst(const image *picture, tile_box block, uint8_t *out) {
    int highest = 0;
    for (int y = block.y; y < block.y + block.height; y++) {
        for (int x = block.x; x < block.x + block.width; x++) {
            if (error_rank(picture, x, y) <= highest)
                continue;
            highest = error_rank(picture, x, y);
            memcpy(out, pixel_at(picture, x, y), 4);
        }
    }
}

image *tile_shrink(const image *picture, int factor, bool keep_worst) {
    if (factor == 1)
        return tile_cut(picture, (tile_box){0, 0, picture->width, picture->height});
    image *small = image_create((picture->width + factor - 1) / factor, (picture->height + factor - 1) / factor,
                                picture->channels, picture->type);
    for (int y = 0; y < small->height; y++)
        for (int x = 0; x < small->width; x++) {
            tile_box block = {x * factor, y * factor, least(factor, picture->width - x * factor),
                              least(factor, picture->height - y * factor)};
            (keep_worst ? block_worst : block_mean)(picture, block, pixel_at(small, x, y));
        }
    return small;
}

/* The pixel itself if it is drawn, or else a neighbour that is, or else NULL. */
static const uint8_t *drawn_pixel_near(const image *picture, int x, int y) {
    if (!is_empty(picture, x, y))
        return pixel_at(picture, x, y);
    for (int row = most(y - 1, 0); row < least(y + 2, picture->height); row++)
        for (int column = most(x - 1, 0); column < least(x + 2, picture->width); column++)
            if (!is_empty(picture, column, row))
                return pixel_at(picture, column, row);
    return NULL;
}

void tile_copy_outline(image *picture, const image *smooth) {
    image *hard = tile_cut(picture, (tile_box){0, 0, picture->width, picture->height});
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            const uint8_t *color = is_empty(smooth, x, y) ? NULL : drawn_pixel_near(hard, x, y);
            if (!color)
                continue;
            memcpy(pixel_at(picture, x, y), color, 3);
            pixel_at(picture, x, y)[3] = pixel_at(smooth, x, y)[3];
        }
    }
    image_destroy(hard);
}
