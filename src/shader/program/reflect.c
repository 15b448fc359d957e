/* A shader's uniforms, inputs and outputs, under the names that GL gives them. */
#include <spirv/unified1/spirv.h>
#include <string.h>

#include "shader/program/module.h"

static const char *member_name(module *m, uint32_t type, uint32_t index) {
    for (size_t i = 0; i < m->member_names.count; i++) {
        instruction in = m->member_names.items[i];
        if (in.words[1] == type && in.words[2] == index)
            return arena_copy(&m->pool, (const char *)&in.words[3], 4 * (size_t)(in.length - 3));
    }
    return "";
}

enum { WHOLE_VARIABLE = -1, MOST_LOCATIONS = 1 << 16 };

/* Takes what the layout of a variable, or of one member of a block's type, states. */
static void apply_layout(const module *m, uint32_t id, int64_t member, shader_variable *variable) {
    for (size_t i = 0; i < m->layouts.count; i++) {
        const instruction *in = &m->layouts.items[i];
        const bool of_member = in->opcode == SpvOpMemberDecorate;
        if (in->words[1] != id || (of_member ? (int64_t)in->words[2] : WHOLE_VARIABLE) != member)
            continue;
        const int value = (int)(instruction_word(*in, 3 + of_member) % MOST_LOCATIONS);
        if (in->words[2 + of_member] == SpvDecorationLocation)
            variable->location = value;
        else
            variable->component = value;
    }
}

static uint32_t opcode_of(const module *m, uint32_t type) { return module_at(m, type)->definition.opcode; }

static void add_leaf(module *m, uint32_t type, shader_variable variable) {
    size_t unused = 0;
    variable.count = module_at(m, type)->count;
    variable.kind = module_at(m, type)->kind;
    variable.rows = variable.columns = 1;
    if (opcode_of(m, type) == SpvOpTypeArray) {
        variable.elements = module_part_count(m, type);
        type = module_part(m, type, 0, &unused);
    }
    if (opcode_of(m, type) == SpvOpTypeMatrix) {
        variable.columns = module_part_count(m, type);
        type = module_part(m, type, 0, &unused);
    }
    if (opcode_of(m, type) == SpvOpTypeVector)
        variable.rows = module_part_count(m, type);
    variable.sampler = module_sampler_format(m, type);
    LIST_ADD(m->variables, variable);
}

static const char *part_name(module *m, uint32_t type, uint32_t index, const char *whole) {
    if (opcode_of(m, type) != SpvOpTypeStruct)
        return arena_format(&m->pool, "%.200s[%u]", whole, index);
    return arena_format(&m->pool, "%.200s%s%.200s", whole, *whole ? "." : "", member_name(m, type, index));
}

/* The one after those of the last variable that was listed. Each column and each element takes one. */
static int next_location(const module *m) {
    const shader_variable *last = m->variables.count ? &m->variables.items[m->variables.count - 1] : NULL;
    if (!last || last->location < 0 || last->location >= MOST_LOCATIONS)
        return -1;
    return last->location + (int)(last->columns * (last->elements ? last->elements : 1));
}

static void add_variable(module *m, uint32_t type, shader_variable whole) {
    size_t unused = 0;
    uint32_t inner = opcode_of(m, module_part(m, type, 0, &unused));
    bool is_struct = opcode_of(m, type) == SpvOpTypeStruct;
    if (!is_struct && inner != SpvOpTypeStruct && inner != SpvOpTypeArray) {
        add_leaf(m, type, whole);
        return;
    }
    for (uint32_t i = 0; i < module_part_count(m, type); i++) {
        shader_variable part = whole;
        if (i)
            part.location = next_location(m);
        apply_layout(m, type, i, &part);
        part.name = part_name(m, type, i, whole.name);
        part.spelled = part_name(m, type, i, whole.spelled);
        uint32_t part_type = module_part(m, type, i, &part.offset);
        add_variable(m, part_type, part);
    }
}

void module_reflect(module *m) {
    EACH_INSTRUCTION (in, m->words, m->word_count) {
        uint32_t storage = instruction_word(in, 3);
        if (in.opcode != SpvOpVariable || storage > SpvStorageClassOutput)
            continue;
        const module_id *id = module_at(m, in.words[2]);
        uint32_t type = module_at(m, id->type)->type;
        shader_variable variable = {.name = id->name ? id->name : "",
                                    .storage = storage == SpvStorageClassInput    ? STORAGE_INPUT
                                               : storage == SpvStorageClassOutput ? STORAGE_OUTPUT
                                                                                  : STORAGE_UNIFORM,
                                    .offset = id->offset,
                                    .location = -1,
                                    .initialised = in.length > 4,
                                    .first_use = id->first_use};
        variable.spelled = variable.name;
        apply_layout(m, in.words[2], WHOLE_VARIABLE, &variable);
        /* GL knows a block's members by the block's name, not its instance's. */
        const char *block = module_at(m, type)->name;
        if (*variable.name && block && storage != SpvStorageClassUniformConstant)
            variable.name = block;
        if (module_at(m, type)->count && variable.offset + module_at(m, type)->count <= m->memory_size)
            add_variable(m, type, variable);
    }
}

const shader_variable *module_find(const module *m, variable_storage storage, const char *name) {
    for (size_t i = 0; i < m->variables.count; i++)
        if (m->variables.items[i].storage == storage && !strcmp(m->variables.items[i].name, name))
            return &m->variables.items[i];
    return NULL;
}

const shader_variable *module_find_varying(const module *vertex, const shader_variable *input) {
    const shader_variable *end = vertex->variables.items + vertex->variables.count;
    for (const shader_variable *v = vertex->variables.items; input->location >= 0 && v < end; v++)
        if (v->storage == STORAGE_OUTPUT && v->location == input->location && v->component == input->component)
            return v;
    const shader_variable *named = module_find(vertex, STORAGE_OUTPUT, input->name);
    return named && named->location >= 0 && input->location >= 0 ? NULL : named;
}
