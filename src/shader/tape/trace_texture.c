/* Texture lookups. Bilinear filtering is spelled out in floors and blends, so its slopes and the creases between texels
 * come from the same machinery as everything else. There are no mipmaps, so a level or a bias changes nothing. */
#include <spirv/unified1/spirv.h>

#include "shader/tape/tracer.h"

static ref wrapped(tape *t, image_wrap wrap, ref index, ref size) {
    ref last = tape_sub(t, size, tape_float(t, 1));
    if (wrap == WRAP_CLAMP)
        return tape_min(t, tape_max(t, index, 0), last);
    ref period = wrap == WRAP_MIRROR ? tape_sum(t, size, size) : size;
    ref turns = tape_unary(t, OP_FLOOR, tape_div(t, tape_sum(t, index, tape_float(t, 0.5)), period));
    ref within = tape_sub(t, index, tape_mul(t, turns, period));
    return wrap == WRAP_MIRROR ? tape_min(t, within, tape_sub(t, tape_sum(t, size, last), within)) : within;
}

static ref blend(tape *t, ref a, ref b, ref share) { return tape_sum(t, a, tape_mul(t, tape_sub(t, b, a), share)); }

static ref texel_at(tape *t, uint32_t index, ref column, ref row, ref layer, uint32_t channel) {
    return tape_add(t, OP_TEXEL, column, row, layer, 4 * index + channel);
}

static void pick_nearest(tape *t, uint32_t index, const ref uv[2], const ref offset[2], ref layer, value out) {
    tape_sampler sampler = t->samplers.items[index];
    ref at[2];
    for (int axis = 0; axis < 2; axis++) {
        ref whole = tape_unary(t, OP_FLOOR, tape_mul(t, uv[axis], sampler.size[axis]));
        at[axis] = wrapped(t, sampler.value.wrap[axis], tape_sum(t, whole, offset[axis]), sampler.size[axis]);
    }
    for (uint32_t channel = 0; channel < out.count && channel < 4; channel++)
        out.scalars[channel] = texel_at(t, index, at[0], at[1], layer, channel);
}

static void filter(tape *t, uint32_t index, const ref uv[2], const ref offset[2], ref layer, value out) {
    tape_sampler sampler = t->samplers.items[index];
    ref corner[2][2], share[2];
    for (int axis = 0; axis < 2; axis++) {
        ref scaled = tape_mul(t, uv[axis], sampler.size[axis]), place = tape_sub(t, scaled, tape_float(t, 0.5));
        ref first = tape_unary(t, OP_FLOOR, place);
        share[axis] = tape_sub(t, place, first);
        for (int side = 0; side < 2; side++) {
            ref texel = tape_sum(t, first, tape_sum(t, offset[axis], tape_float(t, side)));
            corner[axis][side] = wrapped(t, sampler.value.wrap[axis], texel, sampler.size[axis]);
        }
    }
    for (uint32_t channel = 0; channel < out.count && channel < 4; channel++) {
        ref rows[2];
        for (int side = 0; side < 2; side++) {
            ref left = texel_at(t, index, corner[0][0], corner[1][side], layer, channel);
            ref right = texel_at(t, index, corner[0][1], corner[1][side], layer, channel);
            rows[side] = blend(t, left, right, share[0]);
        }
        out.scalars[channel] = blend(t, rows[0], rows[1], share[1]);
    }
}

static value offset_operand(tracer *tr, instruction in) {
    uint32_t mask = instruction_word(in, 5);
    if (!(mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)))
        return (value){0};
    size_t before = (size_t)__builtin_popcount(mask & 7) + (mask & SpvImageOperandsGradMask ? 1 : 0);
    return tracer_operand(tr, in, 6 + before);
}

/* GL takes the nearest layer there is. */
static ref nearest_layer(tape *t, ref coordinate, ref layers) {
    return wrapped(t, WRAP_CLAMP, tape_unary(t, OP_ROUND, coordinate), layers);
}

static void look_up(tracer *tr, instruction in, uint32_t index, value out) {
    tape *t = tr->tape;
    const tape_sampler sampler = t->samplers.items[index];
    value place = tracer_operand(tr, in, 4), shift = offset_operand(tr, in);
    bool projective = in.opcode == SpvOpImageSampleProjImplicitLod || in.opcode == SpvOpImageSampleProjExplicitLod;
    ref at[2], offset[2], third = value_at(place, 2);
    for (size_t axis = 0; axis < 2; axis++) {
        offset[axis] = tape_unary(t, OP_FROM_INT, value_at(shift, axis));
        at[axis] = projective ? tape_div(t, value_at(place, axis), third) : value_at(place, axis);
        if (in.opcode == SpvOpImageFetch)
            at[axis] = tape_sum(t, tape_unary(t, OP_FROM_INT, at[axis]), offset[axis]);
    }
    if (in.opcode == SpvOpImageFetch) {
        ref layer = sampler.format.arrayed ? tape_unary(t, OP_FROM_INT, third) : 0;
        for (uint32_t channel = 0; channel < out.count && channel < 4; channel++)
            out.scalars[channel] = texel_at(t, index, at[0], at[1], layer, channel);
        return;
    }
    ref layer = sampler.format.arrayed ? nearest_layer(t, third, sampler.size[2]) : 0;
    if (sampler.value.nearest || sampler.format.texels != SCALAR_FLOAT) /* integers cannot be blended */
        pick_nearest(t, index, at, offset, layer, out);
    else
        filter(t, index, at, offset, layer, out);
    if (out.count == 4 && sampler.format.texels == SCALAR_FLOAT)
        LIST_ADD(
            t->lookups,
            (tape_lookup){index, {at[0], at[1]}, {out.scalars[0], out.scalars[1], out.scalars[2], out.scalars[3]}});
}

static bool is_followed(uint32_t opcode) {
    return opcode == SpvOpImageSampleImplicitLod || opcode == SpvOpImageSampleExplicitLod ||
           opcode == SpvOpImageSampleProjImplicitLod || opcode == SpvOpImageSampleProjExplicitLod ||
           opcode == SpvOpImageFetch || opcode == SpvOpImageQuerySizeLod;
}

bool trace_texture(tracer *tr, instruction in, value out) {
    if (in.opcode < SpvOpImageSampleImplicitLod || in.opcode > SpvOpImageQuerySamples)
        return false;
    tape *t = tr->tape;
    const module_id *operand = module_at(tr->module, instruction_word(in, 3));
    ref sampler = value_at(tracer_operand(tr, in, 3), 0);
    uint32_t index = tape_at(t, sampler)->detail;
    bool given = operand->kind == SCALAR_SAMPLER && tape_is(t, sampler, OP_CONSTANT) &&
                 tape_at(t, sampler)->type == TYPE_INT && index < t->samplers.count;
    if (!given || !is_followed(in.opcode)) {
        if (t->lookup_placeholders)
            return trace_placeholder(tr, in, instruction_word(in, 4), out);
        for (size_t i = 0; i < out.count; i++)
            out.scalars[i] = sampler;
        return tape_is(t, sampler, OP_UNKNOWN);
    }
    t->samplers.items[index].format = module_sampler_format(tr->module, operand->type);
    if (in.opcode != SpvOpImageQuerySizeLod)
        look_up(tr, in, index, out);
    for (size_t axis = 0; in.opcode == SpvOpImageQuerySizeLod && axis < out.count && axis < 3; axis++)
        out.scalars[axis] = tape_unary(t, OP_TO_INT, t->samplers.items[index].size[axis]);
    return true;
}
