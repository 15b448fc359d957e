/* Height maps of 8 bits. Between their texels the exact surface is a staircase that nobody meant. The surface that was
 * meant is taken to be the smoothest one that rounds to the same levels. */
#include <stdlib.h>

#include "reference/private.h"

enum { MOST_PASSES = 16, TEXELS_FOR_ALL_PASSES = 1 << 21, LEAST_LEVELS = 8 };

/* Mean degrees. Steps that tilt the exact normal less than this do no harm. */
#define HARMLESS_STEPS 0.25

/* Mean degrees. The triangles of any terrain are off by a degree or two for its levels; beyond this they are terraces.
 */
#define VISIBLE_TERRACES 4.0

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

static void blur_line(float *line, size_t count, size_t stride) {
    float before = line[0];
    for (size_t i = 1; i + 1 < count; i++) {
        float own = line[i * stride];
        line[i * stride] = (before + 2 * own + line[(i + 1) * stride]) / 4;
        before = own;
    }
}

/* As grey floats. */
static image *smoothest_within_levels(const image *picture, int channel) {
    size_t width = (size_t)picture->width, height = (size_t)picture->height;
    image *smooth = image_create(picture->width, picture->height, 1, IMAGE_F32);
    float *values = smooth->data, half_level = 0.5f / 255;
    size_t passes =
        (size_t)fmax(2, fmin(MOST_PASSES, (double)MOST_PASSES * TEXELS_FOR_ALL_PASSES / (double)(width * height)));
    for (size_t pass = 0; pass <= passes; pass++) {
        for (size_t y = 0; pass && y < height; y++)
            blur_line(values + y * width, width, 1);
        for (size_t x = 0; pass && x < width; x++)
            blur_line(values + x, height, width);
        for (size_t i = 0; i < width * height; i++) {
            float stored = image_value(picture, (int)(i % width), (int)(i / width), channel);
            values[i] = pass ? fminf(fmaxf(values[i], stored - half_level), stored + half_level) : stored;
        }
    }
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
            value->image = value->image == picture ? made->items[made->count - 1] : value->image;
    }
    free(live);
}

static double mean_angle(size_t count, const float *a, const float *b, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fmax(0, dvec3_angle(dvec3_load(a + i * stride), dvec3_load(b + i * stride)));
    return sum / (double)count;
}

static void adopt(surface *s, surface *meant) {
    size_t count = draw_vertex_count(s->draw);
    const fan *own = surface_fans(s)->at, *smooth = surface_fans(meant)->at;
    if (mean_angle(count, own->normal, smooth->normal, sizeof(fan) / sizeof(float)) > VISIBLE_TERRACES) {
        s->facts.level_noise = mean_angle(count, own->normal, smooth->normal, sizeof(fan) / sizeof(float));
        surface_follow_fans(s, smooth, BASIS_TERRACED);
        return;
    }
    double noise = mean_angle(count, *s->facts.want, *meant->facts.want, 3);
    if (s->facts.basis || noise < HARMLESS_STEPS)
        return;
    tangent_pair *slopes = NEW(tangent_pair, count);
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 2; axis++)
            dvec3_store(slopes[i][axis], dvec3_sub(dvec3_load(meant->along[i][axis]), dvec3_load(s->along[i][axis])));
    s->facts.level_noise = noise;
    surface_amend(s, slopes, BASIS_SMOOTHED);
}

bool levels_fit(surface *s, error *err) {
    draw smoothed = *s->draw;
    image_list made = {0};
    smoothed.values = (uniforms){0};
    uniforms_add_all(&smoothed.values, &s->draw->values);
    smooth_maps(s, &smoothed.values, &made);
    surface *meant = made.count ? surface_create(&smoothed, &s->lens, err) : NULL;
    if (meant)
        adopt(s, meant);
    bool ok = meant || !made.count;
    surface_destroy(meant);
    uniforms_free(&smoothed.values);
    for (size_t i = 0; i < made.count; i++)
        image_destroy(made.items[i]);
    free((void *)made.items);
    return ok;
}
