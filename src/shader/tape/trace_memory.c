/* Values and memory: constants, loads, stores, indexing, and taking composites apart. */
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "shader/tape/tracer.h"

static ref scalar_constant(tape *t, const module_id *id) {
    instruction in = id->definition;
    if (id->kind == SCALAR_OTHER)
        return tape_unknown(t, "norma cannot follow double-precision or 64-bit values; use float and int");
    if (id->kind == SCALAR_BOOL)
        return tape_bool(t, in.opcode == SpvOpConstantTrue);
    word bits = {.u = in.opcode == SpvOpConstant ? instruction_word(in, 3) : 0};
    return tape_constant(t, id->kind == SCALAR_FLOAT ? TYPE_FLOAT : TYPE_INT, bits);
}

static size_t write_constant(const module *m, tape *t, const module_id *id, ref *out, size_t room) {
    instruction in = id->definition;
    size_t written = 0;
    if (id->count < room)
        room = id->count;
    for (uint32_t i = 3; in.opcode == SpvOpConstantComposite && i < in.length && written < room; i++) {
        const module_id *part = module_at(m, in.words[i]);
        if (module_at(m, part->type)->end < module_at(m, id->type)->end)
            written += write_constant(m, t, part, out + written, room - written);
    }
    while (written < room)
        out[written++] = scalar_constant(t, id);
    return written;
}

ref *trace_initial_memory(const module *m, tape *t) {
    ref *memory = NEW(ref, m->memory_size);
    for (const module_id *id = m->ids; id < m->ids + m->bound; id++)
        if (id->definition.opcode == SpvOpVariable && id->definition.length > 4)
            write_constant(m, t, module_at(m, id->definition.words[4]), memory + id->offset,
                           m->memory_size - id->offset);
    return memory;
}

value tracer_value(tracer *tr, uint32_t id) {
    const module_id *entry = module_at(tr->module, id);
    ref **scalars = &tr->scalars[entry - tr->module->ids];
    if (!*scalars) {
        *scalars = ARENA_NEW(&tr->pool, ref, entry->count + 1);
        uint32_t opcode = entry->definition.opcode;
        if (opcode >= SpvOpConstantTrue && opcode <= SpvOpConstantNull)
            write_constant(tr->module, tr->tape, entry, *scalars, entry->count);
    }
    tr->work += entry->count / 4;
    return (value){*scalars, entry->count};
}

pointer *tracer_pointer(tracer *tr, uint32_t id) {
    const module_id *entry = module_at(tr->module, id);
    pointer **place = &tr->pointers[entry - tr->module->ids];
    if (!*place) {
        *place = ARENA_NEW(&tr->pool, pointer, 1);
        **place =
            (pointer){.offset = entry->offset, .type = module_at(tr->module, entry->type)->type, .variable = entry};
    }
    return *place;
}

size_t tracer_rows(const tracer *tr, uint32_t id) {
    const module_id *matrix = module_at(tr->module, id);
    uint32_t columns = module_part_count(tr->module, matrix->type);
    size_t rows = columns ? matrix->count / columns : 0;
    return rows >= 1 && rows <= 4 ? rows : 1;
}

static ref is_index(tape *t, ref index, uint32_t wanted) {
    return tape_binary(t, OP_SAME, index, tape_int(t, (int32_t)wanted));
}

static ref load_scalar(tracer *tr, const pointer *from, size_t level, size_t offset, const ref *memory) {
    tr->work++;
    if (level == from->varying_count)
        return offset < tr->module->memory_size ? memory[offset] : 0;
    ref chosen = 0;
    for (uint32_t i = from->varying[level].count; i--;) {
        ref here = load_scalar(tr, from, level + 1, offset + (size_t)i * from->varying[level].stride, memory);
        bool last = i + 1 == from->varying[level].count;
        chosen = last ? here : tape_select(tr->tape, is_index(tr->tape, from->varying[level].index, i), here, chosen);
    }
    return chosen;
}

static void store_scalar(tracer *tr, const pointer *to, size_t level, size_t offset, ref when, ref scalar,
                         ref *memory) {
    tr->work++;
    if (level == to->varying_count && offset < tr->module->memory_size)
        memory[offset] = tape_select(tr->tape, when, scalar, memory[offset]);
    for (uint32_t i = 0; level < to->varying_count && i < to->varying[level].count; i++) {
        ref here = tape_binary(tr->tape, OP_AND, when, is_index(tr->tape, to->varying[level].index, i));
        store_scalar(tr, to, level + 1, offset + (size_t)i * to->varying[level].stride, here, scalar, memory);
    }
}

static void label(tracer *tr, const pointer *to, size_t index, ref scalar) {
    const module_id *variable = to->variable;
    if (!variable || !variable->name || !*variable->name || !strcmp(variable->name, "param")) /* glslang's own copy */
        return;
    bool is_vector =
        module_at(tr->module, module_at(tr->module, variable->type)->type)->definition.opcode == SpvOpTypeVector;
    size_t component = (to->offset + index - variable->offset) % 4;
    tape_label(tr->tape, scalar,
               &(tape_node){.label = variable->name, .component = (is_vector ? "xyzw" : "\0\0\0")[component]});
}

void trace_store(tracer *tr, const pointer *to, value from, ref *memory) {
    ref always = tape_bool(tr->tape, true);
    for (size_t i = 0; i < from.count && i < module_at(tr->module, to->type)->count; i++) {
        store_scalar(tr, to, 0, to->offset + i, always, from.scalars[i], memory);
        label(tr, to, i, from.scalars[i]);
    }
}

static bool access_chain(tracer *tr, instruction in) {
    const module *m = tr->module;
    pointer place = *tracer_pointer(tr, instruction_word(in, 3));
    for (uint32_t i = 4; i < in.length; i++) {
        ref index = value_at(tracer_operand(tr, in, i), 0);
        bool fixed = tape_is(tr->tape, index, OP_CONSTANT);
        uint32_t parts = module_part_count(m, place.type);
        place.is_in_unsized_array |= module_at(m, place.type)->definition.opcode == SpvOpTypeRuntimeArray;
        place.type = module_part(m, place.type, fixed ? tape_at(tr->tape, index)->detail : 0, &place.offset);
        if (fixed)
            continue;
        if (place.varying_count == MOST_VARYING_INDICES)
            return false;
        place.varying[place.varying_count].index = index;
        place.varying[place.varying_count].stride = module_at(m, place.type)->count;
        place.varying[place.varying_count++].count = parts;
    }
    *tracer_pointer(tr, instruction_word(in, 2)) = place;
    return true;
}

/* The scalar offset that the literal indices from word `first` lead to. */
static size_t literal_offset(const tracer *tr, instruction in, uint32_t first, uint32_t composite) {
    size_t offset = 0;
    uint32_t type = module_at(tr->module, composite)->type;
    for (uint32_t i = first; i < in.length; i++)
        type = module_part(tr->module, type, in.words[i], &offset);
    return offset;
}

static void copy_scalars(value to, size_t to_offset, value from, size_t from_offset) {
    for (size_t i = 0; to_offset + i < to.count && from_offset + i < from.count; i++)
        to.scalars[to_offset + i] = from.scalars[from_offset + i];
}

static bool trace_composite(tracer *tr, instruction in) {
    value out = tracer_operand(tr, in, 2), a = tracer_operand(tr, in, 3);
    switch (in.opcode) {
    case SpvOpCopyObject:
    case SpvOpImage: copy_scalars(out, 0, a, 0); return true;
    case SpvOpCompositeExtract:
        copy_scalars(out, 0, a, literal_offset(tr, in, 4, instruction_word(in, 3)));
        return true;
    case SpvOpCompositeInsert:
        copy_scalars(out, 0, tracer_operand(tr, in, 4), 0);
        copy_scalars(out, literal_offset(tr, in, 5, instruction_word(in, 4)), a, 0);
        return true;
    case SpvOpCompositeConstruct:
        for (size_t i = 3, filled = 0; i < in.length; filled += tracer_operand(tr, in, i++).count)
            copy_scalars(out, filled, tracer_operand(tr, in, i), 0);
        return true;
    case SpvOpVectorShuffle:
        for (size_t i = 0; i < out.count; i++) {
            uint32_t pick = instruction_word(in, 5 + i);
            out.scalars[i] = pick < a.count ? a.scalars[pick] : value_at(tracer_operand(tr, in, 4), pick - a.count);
        }
        return true;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic: {
        bool extract = in.opcode == SpvOpVectorExtractDynamic;
        ref index = value_at(tracer_operand(tr, in, extract ? 4 : 5), 0), picked = value_at(a, 0);
        for (uint32_t i = 0; i < a.count && out.count; i++) {
            ref here = is_index(tr->tape, index, i);
            if (extract)
                out.scalars[0] = picked = tape_select(tr->tape, here, a.scalars[i], picked);
            else if (i < out.count)
                out.scalars[i] = tape_select(tr->tape, here, value_at(tracer_operand(tr, in, 4), 0), a.scalars[i]);
        }
        return true;
    }
    default: return false;
    }
}

bool trace_access(tracer *tr, instruction in, ref *memory) {
    switch (in.opcode) {
    case SpvOpVariable:
        if (in.length > 4)
            trace_store(tr, tracer_pointer(tr, in.words[2]), tracer_operand(tr, in, 4), memory);
        return true;
    case SpvOpStore:
        trace_store(tr, tracer_pointer(tr, instruction_word(in, 1)), tracer_operand(tr, in, 2), memory);
        return true;
    case SpvOpPhi:
    case SpvOpLoad: {
        /* A phi's value was put in its memory by the branch that led here. */
        const pointer *from = tracer_pointer(tr, instruction_word(in, in.opcode == SpvOpPhi ? 2 : 3));
        value out = tracer_operand(tr, in, 2);
        for (size_t i = 0; i < out.count; i++)
            out.scalars[i] = from->is_in_unsized_array
                                 ? tape_unknown(tr->tape, "norma has no values for this storage buffer; it gives them "
                                                          "only to one that a shader file reads and never writes")
                                 : load_scalar(tr, from, 0, from->offset + i, memory);
        return true;
    }
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain: return access_chain(tr, in);
    default: return trace_composite(tr, in);
    }
}
