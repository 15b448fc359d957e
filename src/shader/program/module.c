/* One pass over the words fills a table by id. A type gets its size in scalars, and each variable, phi and function
 * result gets the next free stretch of the flat memory. The same pass notes names and the line of each variable's
 * first use. Every id and size is checked as it is read, so that broken SPIR-V gives an error and the tracer can
 * trust the table. */
#include "shader/program/module.h"

#define SPV_ENABLE_UTILITY_CODE
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/text.h"

/* The header defines this inline only; this line asks for its one external copy. */
extern void SpvHasResultAndType(SpvOp opcode, bool *hasResult, bool *hasResultType); // NOLINT(readability-redundant-*)

enum { TOO_MANY = LIMIT_SHADER_SCALARS + 1, MOST_TYPE_DEPTH = 64 };

static location locate_line(const glsl_source *source, uint32_t line) {
    return source ? source_line(source, line).at : (location){0};
}

location module_locate(const module *m, uint32_t line) { return locate_line(m->source, line); }

instruction module_instruction(const module *m, const uint32_t *words) {
    return instruction_at(words, m->words + m->word_count);
}

uint32_t instruction_result(instruction in) {
    bool has_result, has_type;
    SpvHasResultAndType((SpvOp)in.opcode, &has_result, &has_type);
    return has_result ? instruction_word(in, has_type ? 2 : 1) : 0;
}

uint32_t module_part_count(const module *m, uint32_t type) {
    instruction in = module_at(m, type)->definition;
    switch (in.opcode) {
    case SpvOpTypeVector:
    case SpvOpTypeMatrix: return instruction_word(in, 3) <= 4 ? instruction_word(in, 3) : 0;
    case SpvOpTypeArray: {
        uint32_t length = instruction_word(module_at(m, instruction_word(in, 3))->definition, 3);
        return length < TOO_MANY ? length : TOO_MANY;
    }
    case SpvOpTypeStruct: return in.length - 2;
    default: return 0;
    }
}

uint32_t module_part(const module *m, uint32_t type, uint32_t index, size_t *offset) {
    instruction in = module_at(m, type)->definition;
    uint32_t parts = module_part_count(m, type);
    if (!parts)
        return 0;
    index = index < parts ? index : parts - 1;
    if (in.opcode != SpvOpTypeStruct) {
        *offset += (size_t)index * module_at(m, in.words[2])->count;
        return in.words[2];
    }
    for (uint32_t i = 0; i < index; i++)
        *offset += module_at(m, in.words[2 + i])->count;
    return in.words[2 + index];
}

sampler_format module_sampler_format(const module *m, uint32_t type) {
    instruction in = module_at(m, type)->definition;
    if (in.opcode == SpvOpTypeSampledImage)
        in = module_at(m, instruction_word(in, 2))->definition;
    if (in.opcode != SpvOpTypeImage)
        return (sampler_format){0};
    return (sampler_format){module_at(m, instruction_word(in, 2))->kind, instruction_word(in, 5),
                            instruction_word(in, 3) == SpvDim3D &&
                                module_at(m, instruction_word(in, 2))->kind <= SCALAR_UINT};
}

/* False if a part is not yet defined, which also rules out a type that holds itself. */
static bool define_type(module *m, uint32_t id) {
    module_id *type = &m->ids[id];
    instruction in = type->definition;
    const module_id *inner = module_at(m, instruction_word(in, 2));
    bool word_sized = instruction_word(in, 2) == 32;
    type->count = in.opcode != SpvOpTypeVoid && in.opcode != SpvOpTypePointer && in.opcode != SpvOpTypeFunction;
    type->kind = SCALAR_OTHER;
    if (in.opcode == SpvOpTypeFloat && word_sized)
        type->kind = SCALAR_FLOAT;
    else if (in.opcode == SpvOpTypeInt && word_sized)
        type->kind = instruction_word(in, 3) ? SCALAR_INT : SCALAR_UINT;
    else if (in.opcode == SpvOpTypeBool)
        type->kind = SCALAR_BOOL;
    else if (in.opcode == SpvOpTypeImage && inner->kind <= SCALAR_UINT && instruction_word(in, 3) == SpvDim2D &&
             instruction_word(in, 4) != 1 && !instruction_word(in, 6))
        type->kind = SCALAR_SAMPLER;
    else if (in.opcode == SpvOpTypeSampledImage)
        type->kind = inner->kind;
    else if (in.opcode == SpvOpTypePointer)
        type->type = instruction_word(in, 3);
    if (in.opcode == SpvOpTypeArray && !module_at(m, instruction_word(in, 3))->definition.length)
        return false;
    uint32_t parts = module_part_count(m, id);
    uint64_t scalars = 0;
    for (uint32_t i = 0; i < (in.opcode == SpvOpTypeStruct ? parts : parts > 0); i++) {
        const module_id *part = module_at(m, in.words[2 + i]);
        if (part == type || !part->count || part->end >= MOST_TYPE_DEPTH)
            return false;
        scalars += (uint64_t)part->count * (in.opcode == SpvOpTypeStruct ? 1 : parts);
        type->kind = in.opcode == SpvOpTypeStruct ? SCALAR_FLOAT : part->kind;
        if (part->end >= type->end)
            type->end = part->end + 1;
    }
    if (parts)
        type->count = scalars < TOO_MANY ? (uint32_t)scalars : TOO_MANY;
    return true;
}

static void reserve(module *m, module_id *id, uint32_t count) {
    id->offset = (uint32_t)m->memory_size;
    m->memory_size += count;
}

static bool define(module *m, instruction in, module_id **function) {
    bool has_result, has_type;
    SpvHasResultAndType((SpvOp)in.opcode, &has_result, &has_type);
    if (!has_result)
        return true;
    uint32_t id = instruction_word(in, has_type ? 2 : 1);
    if (!id || id >= m->bound || m->ids[id].definition.length)
        return false;
    module_id *entry = &m->ids[id];
    entry->definition = in;
    if (in.opcode >= SpvOpTypeVoid && in.opcode <= SpvOpTypeFunction)
        return define_type(m, id);
    if (!has_type)
        return true;
    const module_id *type = module_at(m, in.words[1]);
    entry->type = in.words[1];
    entry->count = type->count;
    entry->kind = type->kind;
    if (in.opcode == SpvOpVariable)
        reserve(m, entry, module_at(m, type->type)->count);
    else if (in.opcode == SpvOpPhi || in.opcode == SpvOpFunction)
        reserve(m, entry, entry->count);
    if (in.opcode == SpvOpFunction)
        *function = entry;
    if (*function)
        (*function)->end = (uint32_t)m->memory_size;
    return type->definition.length && type != entry;
}

static void note_use(module *m, uint32_t id, uint32_t line) {
    if (id && id < m->bound && !m->ids[id].first_use)
        m->ids[id].first_use = line;
}

static bool is_layout(instruction in) {
    const uint32_t decoration = instruction_word(in, in.opcode == SpvOpMemberDecorate ? 3 : 2);
    return (in.opcode == SpvOpDecorate || in.opcode == SpvOpMemberDecorate) &&
           (decoration == SpvDecorationLocation || decoration == SpvDecorationComponent);
}

static void note_debug_facts(module *m, instruction in, uint32_t *line) {
    uint32_t first = instruction_word(in, 1);
    if (in.opcode == SpvOpLine)
        *line = instruction_word(in, 2);
    else if (in.opcode == SpvOpEntryPoint)
        m->entry = instruction_word(in, 2);
    else if (in.opcode == SpvOpName && first && first < m->bound && in.length > 2)
        m->ids[first].name = arena_copy(&m->pool, (const char *)&in.words[2], 4 * (size_t)(in.length - 2));
    else if (in.opcode == SpvOpMemberName && in.length > 3)
        LIST_ADD(m->member_names, in);
    else if (is_layout(in))
        LIST_ADD(m->layouts, in);
    else if (in.opcode == SpvOpStore)
        note_use(m, first, *line);
    else if (in.opcode == SpvOpLoad || in.opcode == SpvOpAccessChain)
        note_use(m, instruction_word(in, 3), *line);
    for (uint32_t i = 4; in.opcode == SpvOpFunctionCall && i < in.length; i++)
        note_use(m, in.words[i], *line);
}

static bool index_module(module *m, error *err) {
    module_id *function = NULL;
    uint32_t line = 1;
    size_t values = 0;
    for (const uint32_t *at = m->words + SPIRV_HEADER_WORDS; at < m->words + m->word_count;) {
        instruction in = module_instruction(m, at);
        note_debug_facts(m, in, &line);
        location place = module_locate(m, line);
        if (!in.length || !define(m, in, &function))
            return error_at(err, place, "the compiled shader is malformed at word %td", at - m->words);
        values += in.length > 2 ? module_at(m, in.words[1])->count : 0;
        if (m->memory_size > LIMIT_SHADER_SCALARS || values > 256 * (size_t)LIMIT_SHADER_SCALARS)
            return error_at(err, place, "the shader's variables pass the limit of %d scalars; use smaller arrays",
                            LIMIT_SHADER_SCALARS);
        at += in.length;
    }
    if (module_at(m, m->entry)->definition.opcode != SpvOpFunction)
        return error_at(err, module_locate(m, 1), "the compiled shader is malformed: it has no main");
    return true;
}

module *module_parse(const uint32_t *words, size_t count, const glsl_source *source, error *err) {
    if (count < SPIRV_HEADER_WORDS || words[0] != SpvMagicNumber || !words[3] || words[3] > 4 * count) {
        error_write_at(err, locate_line(source, 1), "the compiled shader is malformed: its header is wrong");
        return NULL;
    }
    module *m = NEW(module, 1);
    *m = (module){.word_count = count, .bound = words[3], .source = source};
    m->words = memcpy(NEW(uint32_t, count), words, count * sizeof *words);
    m->ids = NEW(module_id, m->bound);
    if (!index_module(m, err)) {
        module_destroy(m);
        return NULL;
    }
    module_reflect(m);
    return m;
}

void module_destroy(module *m) {
    if (!m)
        return;
    free((void *)m->words);
    free(m->ids);
    free(m->variables.items);
    free(m->member_names.items);
    free(m->layouts.items);
    arena_free(&m->pool);
    free(m);
}

bool variable_can_be_a_normal(const shader_variable *variable) {
    return variable->storage == STORAGE_OUTPUT && variable->kind == SCALAR_FLOAT && variable->rows >= 3 &&
           variable->columns == 1 && !variable->elements && !string_starts_with(variable->name, "gl_");
}
