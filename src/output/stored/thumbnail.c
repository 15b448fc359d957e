#include "output/stored/thumbnail.h"

#include <math.h>
#include <string.h>

static uint8_t *pixel_at(const image *thumbnail, int x, int y) {
    return (uint8_t *)thumbnail->data + 4 * ((size_t)y * (size_t)thumbnail->width + (size_t)x);
}

static void average_block(const image *picture, int left, int top, int side, uint8_t *rgba) {
    double sums[4] = {0}, count = 0;
    for (int y = top; y < top + side && y < picture->height; y++) {
        for (int x = left; x < left + side && x < picture->width; x++) {
            double alpha = image_value(picture, x, y, 3);
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += alpha * image_value(picture, x, y, channel);
            sums[3] += alpha;
            count++;
        }
    }
    for (int channel = 0; channel < 4; channel++)
        rgba[channel] = sums[3] > 0 ? (uint8_t)lround(255 * sums[channel] / (channel < 3 ? sums[3] : count)) : 0;
}

image *thumbnail_create(const image *picture) {
    int longest = picture->width > picture->height ? picture->width : picture->height;
    int side = (longest + THUMBNAIL_MOST_SIDE - 1) / THUMBNAIL_MOST_SIDE;
    image *small = image_create((picture->width + side - 1) / side, (picture->height + side - 1) / side, 4, IMAGE_U8);
    for (int y = 0; y < small->height; y++)
        for (int x = 0; x < small->width; x++)
            average_block(picture, x * side, y * side, side, pixel_at(small, x, y));
    return small;
}

static double distance_between(const uint8_t *a, const uint8_t *b) {
    double most = fabs((double)a[3] - b[3]);
    for (int channel = 0; channel < 3; channel++)
        most = fmax(most, fabs((double)a[channel] * a[3] - (double)b[channel] * b[3]) / 255);
    return most;
}

double thumbnail_compare(const image *before, const image *after, double levels, image **difference) {
    bool same_size = before->width == after->width && before->height == after->height;
    *difference = image_create(after->width, after->height, 4, IMAGE_U8);
    double covered = 0, changed = 0;
    for (int y = 0; y < after->height; y++) {
        for (int x = 0; x < after->width; x++) {
            const uint8_t *now = pixel_at(after, x, y), *then = same_size ? pixel_at(before, x, y) : now;
            double distance = same_size ? distance_between(then, now) : INFINITY;
            covered += !same_size || then[3] || now[3];
            changed += distance > levels;
            /* What has not changed stays as a pale ghost, to show where the changes are. */
            uint8_t ghost = (uint8_t)(170 + (now[0] + now[1] + now[2]) / 12),
                    pale = (uint8_t)fmax(140 - 3 * distance, 0);
            const uint8_t marked[4] = {230, pale, pale, 255}, unmarked[4] = {ghost, ghost, ghost, now[3]};
            memcpy(pixel_at(*difference, x, y), distance > levels ? marked : unmarked, 4);
        }
    }
    return covered > 0 ? changed / covered : 0;
}
