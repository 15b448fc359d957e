/* Height maps of 8 bits. Between their texels the exact surface is a staircase that nobody meant. The surface that was
 * meant is taken to be the smoothest one that rounds to the same levels: the map is blurred again and again, and after
 * each blur every texel is clamped to within half a level of what is stored. The draw is then traced anew with that
 * map, and the difference of the derivatives becomes a correction. */
#include <stdlib.h>

#include "analysis/reference/private.h"

/* The one channel of the sampler that the position reads, or -1. Several may hold one number between them. */
static int channel_read(const tape *t, const bool *live, size_t sampler) {
    int channel = -1;
    bool grey = t->samplers.items[sampler].value.image->channels < 3;
    for (ref r = 0; r < t->nodes.count; r++) {
        if (!live[r] || !tape_is(t, r, OP_TEXEL) || tape_at(t, r)->detail / 4 != sampler)
            continue;
        int read = (int)(tape_at(t, r)->detail % 4);
        if (channel >= 0 && read != channel && !grey)
            return -1;
        channel = read;
    }
    return channel;
}

static bool has_many_levels(const image *picture, int channel) {
    bool seen[256] = {false};
    size_t count = 0;
    for (int y = 0; y < picture->height && count < LEAST_LEVELS; y++) {
        for (int x = 0; x < picture->width; x++) {
            size_t level = (size_t)(image_value(picture, x, y, channel) * 255 + 0.5f);
            count += !seen[level];
            seen[level] = true;
        }
    }
    return count >= LEAST_LEVELS;
}

/* Texels nearer to the border than `reach` are left, since a one-sided blur would flatten their slope. */
static void blur(const float *from, float *to, size_t width, size_t height, size_t reach, bool across) {
    size_t step = across ? reach : reach * width;
    for (size_t y = 0, i = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++, i++) {
            bool inside = across ? x >= reach && x + reach < width : y >= reach && y + reach < height;
            to[i] = inside ? (from[i - step] + 2 * from[i] + from[i + step]) / 4 : from[i];
        }
    }
}

/* As grey floats. The wide blurs level broad terraces, and the narrow ones take out what those left. */
static image *smoothest_within_levels(const image *picture, int channel) {
    static const size_t reaches[] = {16, 8, 8, 4, 4, 3, 2, 2, 2, 1, 1, 1, 1, 1, 1, 1};
    size_t width = (size_t)picture->width, height = (size_t)picture->height, count = width * height;
    image *smooth = image_create(picture->width, picture->height, 1, IMAGE_F32);
    float *values = smooth->data, *stored = NEW(float, 2 * count), *blurred = stored + count, half_level = 0.5f / 255;
    for (size_t i = 0; i < count; i++)
        values[i] = stored[i] = image_value(picture, (int)(i % width), (int)(i / width), channel);
    for (size_t pass = 0; pass < COUNT_OF(reaches); pass++) {
        blur(values, blurred, width, height, reaches[pass], true);
        blur(blurred, values, width, height, reaches[pass], false);
        for (size_t i = 0; i < count; i++) {
            float low = stored[i] - half_level, high = stored[i] + half_level;
            values[i] = values[i] < low ? low : values[i] > high ? high : values[i];
        }
    }
    free(stored);
    return smooth;
}

typedef LIST(image *) image_list;

/* Adds a smoothed map in the place of each that the position reads. */
static void smooth_maps(const surface *s, uniforms *values, image_list *made) {
    const tape *t = s->moved.traced.tape;
    bool *live = tape_find_live(t, s->moved.traced.position, 3);
    for (size_t i = 0; i < t->samplers.count; i++) {
        const tape_sampler *sampler = &t->samplers.items[i];
        const image *picture = sampler->value.image;
        bool plain = picture->type == IMAGE_U8 && sampler->format.texels == SCALAR_FLOAT && !sampler->value.layers;
        int channel = plain ? channel_read(t, live, i) : -1;
        if (channel < 0 || channel == 3 || !has_many_levels(picture, channel))
            continue;
        LIST_ADD(*made, smoothest_within_levels(picture, channel));
        for (uniform *value = values->list.items; value < values->list.items + values->list.count; value++)
            if (value->image == picture)
                value->image = made->items[made->count - 1];
    }
    free(live);
}

static double mean_angle(size_t count, const float *a, const float *b, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fmax(0, dvec3_angle(dvec3_load(a + i * stride), dvec3_load(b + i * stride)));
    return sum / (double)count;
}

static void correct_towards(surface *s, surface *meant) {
    size_t count = draw_vertex_count(s->draw);
    const fan_normal *own = surface_fans(s)->at, *smooth = surface_fans(meant)->at;
    if (mean_angle(count, own->normal, smooth->normal, sizeof(fan_normal) / sizeof(float)) > VISIBLE_TERRACES_DEGREES) {
        s->facts.level_noise = mean_angle(count, own->normal, smooth->normal, sizeof(fan_normal) / sizeof(float));
        surface_follow_fans(s, smooth, BECAUSE_OF_TERRACES);
        return;
    }
    double noise = mean_angle(count, *s->facts.want, *meant->facts.want, 3);
    if (s->facts.basis || noise < HARMLESS_LEVELS_DEGREES)
        return;
    tangent_pair *slopes = NEW(tangent_pair, count);
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 2; axis++)
            dvec3_store(slopes[i][axis], dvec3_sub(dvec3_load(meant->along[i][axis]), dvec3_load(s->along[i][axis])));
    s->facts.level_noise = noise;
    surface_correct(s, slopes, BASIS_SMOOTHED);
}

bool quantized_heights_fit(surface *s, error *err) {
    draw smoothed = *s->draw;
    image_list made = {0};
    smoothed.values = (uniforms){0};
    uniforms_add_all(&smoothed.values, &s->draw->values);
    smooth_maps(s, &smoothed.values, &made);
    surface *meant = made.count ? surface_create(&smoothed, &s->cam, err) : NULL;
    if (meant)
        correct_towards(s, meant);
    bool ok = meant || !made.count;
    surface_destroy(meant);
    uniforms_free(&smoothed.values);
    for (size_t i = 0; i < made.count; i++)
        image_destroy(made.items[i]);
    free((void *)made.items);
    return ok;
}
