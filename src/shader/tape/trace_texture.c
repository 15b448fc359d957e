/* Texture lookups, from their instructions. texture_filter.c has what the sampler does. A lookup that states no level
 * of detail is made at level 0, whatever its bias or its gradients. */
#include <spirv/unified1/spirv.h>

#include "shader/tape/texture_filter.h"
#include "shader/tape/tracer.h"

static ref lod_operand(tracer *tr, instruction in) {
    const uint32_t mask = instruction_word(in, 5);
    return mask & SpvImageOperandsLodMask ? value_at(tracer_operand(tr, in, 6), 0) : 0;
}

static value offset_operand(tracer *tr, instruction in) {
    uint32_t mask = instruction_word(in, 5);
    if (!(mask & (SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask)))
        return (value){0};
    size_t before = (size_t)__builtin_popcount(mask & 7) + (mask & SpvImageOperandsGradMask ? 1 : 0);
    return tracer_operand(tr, in, 6 + before);
}

static void look_up(tracer *tr, instruction in, uint32_t index, value out) {
    tape *t = tr->tape;
    const sampler_format format = t->samplers.items[index].format;
    const value coordinates = tracer_operand(tr, in, 4), shift = offset_operand(tr, in);
    const bool projective =
        in.opcode == SpvOpImageSampleProjImplicitLod || in.opcode == SpvOpImageSampleProjExplicitLod;
    const bool fetches = in.opcode == SpvOpImageFetch;
    const size_t axes = format.arrayed || format.volume ? 3 : 2, channels = out.count < 4 ? out.count : 4;
    texture_place place = {.lod = lod_operand(tr, in)};
    for (size_t axis = 0; axis < axes; axis++) {
        place.offset[axis] = tape_unary(t, OP_FROM_INT, value_at(shift, axis));
        place.at[axis] = value_at(coordinates, axis);
        if (projective)
            place.at[axis] = tape_div(t, place.at[axis], value_at(coordinates, axes));
        if (fetches)
            place.at[axis] = tape_unary(t, OP_FROM_INT, place.at[axis]);
    }
    uint32_t coarsest = index;
    if (fetches) {
        place.lod = tape_unary(t, OP_FROM_INT, place.lod);
        texture_fetch(t, index, &place, out.scalars, channels);
    } else {
        coarsest = texture_filter(t, index, &place, out.scalars, channels);
    }
    if (out.count == 4 && format.texels == SCALAR_FLOAT)
        LIST_ADD(t->lookups, (tape_lookup){index,
                                           {place.at[0], place.at[1]},
                                           place.at[2],
                                           {out.scalars[0], out.scalars[1], out.scalars[2], out.scalars[3]},
                                           coarsest,
                                           fetches});
}

static bool is_followed(uint32_t opcode) {
    return opcode == SpvOpImageSampleImplicitLod || opcode == SpvOpImageSampleExplicitLod ||
           opcode == SpvOpImageSampleProjImplicitLod || opcode == SpvOpImageSampleProjExplicitLod ||
           opcode == SpvOpImageFetch || opcode == SpvOpImageQuerySizeLod || opcode == SpvOpImageQueryLevels;
}

bool trace_texture(tracer *tr, instruction in, value out) {
    if (in.opcode < SpvOpImageSampleImplicitLod || in.opcode > SpvOpImageQuerySamples)
        return false;
    tape *t = tr->tape;
    const module_id *operand = module_at(tr->module, instruction_word(in, 3));
    ref sampler = value_at(tracer_operand(tr, in, 3), 0);
    uint32_t index = tape_at(t, sampler)->detail;
    const sampler_format format = module_sampler_format(tr->module, operand->type);
    bool given = (operand->kind == SCALAR_SAMPLER || format.volume) && tape_is(t, sampler, OP_CONSTANT) &&
                 tape_at(t, sampler)->type == TYPE_INT && index < t->samplers.count;
    if (!given || !is_followed(in.opcode)) {
        if (t->lookup_placeholders)
            return trace_placeholder(tr, in, instruction_word(in, 4), out);
        for (size_t i = 0; i < out.count; i++)
            out.scalars[i] = sampler;
        return tape_is(t, sampler, OP_UNKNOWN);
    }
    t->samplers.items[index].format = format;
    if (in.opcode == SpvOpImageQueryLevels) {
        out.scalars[0] = tape_int(t, texture_levels(t, index));
        return true;
    }
    if (in.opcode != SpvOpImageQuerySizeLod) {
        look_up(tr, in, index, out);
        return true;
    }
    const ref lod = tape_unary(t, OP_FROM_INT, value_at(tracer_operand(tr, in, 4), 0));
    for (size_t axis = 0; axis < out.count && axis < 3; axis++)
        out.scalars[axis] = tape_unary(t, OP_TO_INT, texture_size(t, index, lod, axis));
    return true;
}
