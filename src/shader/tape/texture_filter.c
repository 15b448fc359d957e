/* Filtering is spelled out in floors and blends, so its slopes and the creases between texels come from the same
 * machinery as everything else. Each mipmap is a sampler of its own. A lookup starts from the base level, and blends
 * towards each coarser one in turn by how far its level of detail has passed the one before: at 1.25, it goes all the
 * way to level 1, a quarter of the way to level 2, and no further. */
#include "shader/tape/texture_filter.h"

static ref blend(tape *t, ref a, ref b, ref share) { return tape_sum(t, a, tape_mul(t, tape_sub(t, b, a), share)); }

static ref wrapped(tape *t, image_wrap wrap, ref index, ref size) {
    ref last = tape_sub(t, size, tape_float(t, 1));
    if (wrap == WRAP_MIRROR_ONCE)
        return tape_min(t, tape_max(t, index, tape_sub(t, tape_float(t, -1), index)), last);
    if (wrap == WRAP_CLAMP || wrap == WRAP_BORDER)
        return tape_clamp(t, index, 0, last);
    ref period = wrap == WRAP_MIRROR ? tape_sum(t, size, size) : size;
    ref turns = tape_unary(t, OP_FLOOR, tape_div(t, tape_sum(t, index, tape_float(t, 0.5)), period));
    ref within = tape_sub(t, index, tape_mul(t, turns, period));
    return wrap == WRAP_MIRROR ? tape_min(t, within, tape_sub(t, tape_sum(t, size, last), within)) : within;
}

/* The texels of one level that a lookup takes: along each axis one, or two and the share of the second. */
typedef struct {
    uint32_t sampler;
    size_t blended_axes;
    ref index[3][2], share[3];
    ref outside[3][2]; /* whether the border's colour stands in its place; 0 along an axis that has no border */
} footprint;

static void place_on_axis(tape *t, const texture_place *place, size_t axis, footprint *f) {
    const tape_sampler sampler = t->samplers.items[f->sampler];
    const bool blends = axis < f->blended_axes;
    ref scaled = tape_mul(t, place->at[axis], sampler.size[axis]);
    if (blends)
        scaled = tape_sub(t, scaled, tape_float(t, 0.5));
    const ref first = tape_unary(t, OP_FLOOR, scaled);
    if (blends)
        f->share[axis] = tape_sub(t, scaled, first);
    for (int side = 0; side <= blends; side++) {
        const ref texel = tape_sum(t, first, tape_sum(t, place->offset[axis], tape_float(t, side)));
        f->index[axis][side] = wrapped(t, sampler.value.wrap[axis], texel, sampler.size[axis]);
        if (sampler.value.wrap[axis] == WRAP_BORDER)
            f->outside[axis][side] = tape_unary(t, OP_NOT, tape_binary(t, OP_EQUAL, texel, f->index[axis][side]));
    }
}

static footprint footprint_of(tape *t, uint32_t index, const texture_place *place, bool nearest) {
    const tape_sampler sampler = t->samplers.items[index];
    const size_t axes = sampler.format.volume ? 3 : 2;
    const bool blends = !nearest && sampler.format.texels == SCALAR_FLOAT; /* integers cannot be blended */
    footprint f = {.sampler = index, .blended_axes = blends ? axes : 0};
    if (sampler.format.arrayed) /* GL takes the nearest layer there is */
        f.index[2][0] = wrapped(t, WRAP_CLAMP, tape_unary(t, OP_ROUND, place->at[2]), sampler.size[2]);
    for (size_t axis = 0; axis < axes; axis++)
        place_on_axis(t, place, axis, &f);
    return f;
}

/* `corner` has a bit for each axis. */
static ref corner_texel(tape *t, const footprint *f, unsigned corner, uint32_t channel) {
    ref texel = tape_add(t, OP_TEXEL, f->index[0][corner & 1], f->index[1][corner >> 1 & 1], f->index[2][corner >> 2],
                         4 * f->sampler + channel);
    const tape_sampler *sampler = &t->samplers.items[f->sampler];
    for (size_t axis = 0; axis < 3 && sampler->format.texels == SCALAR_FLOAT; axis++)
        if (f->outside[axis][corner >> axis & 1])
            texel = tape_select(t, f->outside[axis][corner >> axis & 1], tape_float(t, sampler->value.border[channel]),
                                texel);
    return texel;
}

/* Blends along the first `axes` axes, at the corner that the other bits of `corner` name. */
static ref blend_corners(tape *t, const footprint *f, size_t axes, unsigned corner, uint32_t channel) {
    if (!axes)
        return corner_texel(t, f, corner, channel);
    const ref low = blend_corners(t, f, axes - 1, corner, channel);
    const ref high = blend_corners(t, f, axes - 1, corner | 1u << (axes - 1), channel);
    return blend(t, low, high, f->share[axes - 1]);
}

static void filter_level(tape *t, uint32_t sampler, const texture_place *place, bool nearest, ref *out, size_t count) {
    const footprint f = footprint_of(t, sampler, place, nearest);
    for (uint32_t channel = 0; channel < count; channel++)
        out[channel] = blend_corners(t, &f, f.blended_axes, 0, channel);
}

static int coarser_levels(const tape *t, uint32_t sampler) {
    const minification *minified = t->samplers.items[sampler].value.minified;
    return minified ? minified->level_count : 0;
}

/* Whether a lookup at `lod` may take anything from a level that is coarser than the base level. */
static bool may_reach(tape *t, ref lod, int level) {
    const ref reaches = tape_less(t, tape_float(t, level - 1), lod);
    return !tape_is(t, reaches, OP_CONSTANT) || tape_at(t, reaches)->detail;
}

static uint32_t minify(tape *t, uint32_t base, const texture_place *place, ref lod, ref *out, size_t count) {
    const minification *how = t->samplers.items[base].value.minified;
    const bool blends = how->blends_levels && t->samplers.items[base].format.texels == SCALAR_FLOAT;
    if (!blends) /* the nearest level, with a half rounded down */
        lod = tape_unary(t, OP_NEG, tape_unary(t, OP_FLOOR, tape_sub(t, tape_float(t, 0.5), lod)));
    filter_level(t, base, place, how->nearest, out, count);
    uint32_t sampler = base;
    for (int level = 1; level <= how->level_count && may_reach(t, lod, level); level++) {
        ref coarser[4];
        sampler = tape_level_sampler(t, base, level);
        filter_level(t, sampler, place, how->nearest, coarser, count);
        const ref share = tape_max(t, tape_sub(t, lod, tape_float(t, level - 1)), 0);
        const ref falls_short = tape_less(t, share, tape_float(t, 1));
        for (size_t k = 0; k < count; k++)
            out[k] = tape_select(t, falls_short, blends ? blend(t, out[k], coarser[k], share) : out[k], coarser[k]);
    }
    return sampler;
}

uint32_t texture_filter(tape *t, uint32_t sampler, const texture_place *place, ref *out, size_t count) {
    const uniform value = t->samplers.items[sampler].value;
    filter_level(t, sampler, place, value.nearest, out, count);
    if (!value.minified)
        return sampler;
    const ref biased = tape_sum(t, place->lod, tape_float(t, value.minified->bias));
    const ref lod = tape_clamp(t, biased, tape_float(t, value.minified->least), tape_float(t, value.minified->most));
    if (!may_reach(t, lod, 1))
        return sampler;
    ref minified[4];
    const uint32_t coarsest = minify(t, sampler, place, lod, minified, count);
    for (size_t k = 0; k < count; k++)
        out[k] = tape_select(t, tape_less(t, 0, lod), minified[k], out[k]);
    return coarsest;
}

void texture_fetch(tape *t, uint32_t sampler, const texture_place *place, ref *out, size_t count) {
    const sampler_format format = t->samplers.items[sampler].format;
    ref at[3] = {0};
    for (size_t axis = 0; axis < (format.arrayed || format.volume ? 3u : 2u); axis++)
        at[axis] = tape_sum(t, place->at[axis], place->offset[axis]);
    /* At a fixed place a buffer is a uniform, and may hold a lamp's position or the length of a loop. */
    if (t->samplers.items[sampler].value.holds_buffer && tape_is(t, at[0], OP_CONSTANT) &&
        tape_is(t, at[1], OP_CONSTANT)) {
        const word column = {.u = tape_at(t, at[0])->detail}, row = {.u = tape_at(t, at[1])->detail};
        for (uint32_t k = 0; k < count; k++)
            out[k] = tape_constant(t, TYPE_INT, tape_texel(t, 4 * sampler + k, column.f, row.f, 0));
        return;
    }
    for (int level = 0; !level || (level <= coarser_levels(t, sampler) && may_reach(t, place->lod, level)); level++) {
        const uint32_t of_level = tape_level_sampler(t, sampler, level);
        for (uint32_t k = 0; k < count; k++) {
            const ref texel = tape_add(t, OP_TEXEL, at[0], at[1], at[2], 4 * of_level + k);
            out[k] = level ? tape_select(t, tape_less(t, place->lod, tape_float(t, level)), out[k], texel) : texel;
        }
    }
}

ref texture_size(tape *t, uint32_t sampler, ref lod, size_t axis) {
    ref size = t->samplers.items[sampler].size[axis];
    for (int level = 1; level <= coarser_levels(t, sampler) && may_reach(t, lod, level); level++) {
        const uint32_t of_level = tape_level_sampler(t, sampler, level);
        size = tape_select(t, tape_less(t, lod, tape_float(t, level)), size, t->samplers.items[of_level].size[axis]);
    }
    return size;
}

int texture_levels(const tape *t, uint32_t sampler) { return 1 + coarser_levels(t, sampler); }
