#include "input/vulkan/shader_code.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/spirv_words.h"

typedef struct {
    used_binding at;
    bool has_binding, is_used;
} id_facts;

static void note_uses(instruction in, id_facts *ids, uint32_t bound) {
    enum { FIRST_OPERAND = 3 };
    const bool takes_pointer = in.opcode == SpvOpLoad || in.opcode == SpvOpAccessChain ||
                               in.opcode == SpvOpInBoundsAccessChain || in.opcode == SpvOpArrayLength ||
                               in.opcode == SpvOpCopyObject;
    const uint32_t end = in.opcode == SpvOpFunctionCall ? in.length : FIRST_OPERAND + (uint32_t)takes_pointer;
    for (uint32_t i = FIRST_OPERAND; i < end; i++)
        if (instruction_word(in, i) < bound)
            ids[instruction_word(in, i)].is_used = true;
}

static void add_once(used_bindings *list, used_binding added) {
    for (used_binding *listed = list->items; listed < list->items + list->count; listed++) {
        if (listed->set == added.set && listed->binding == added.binding) {
            listed->for_vertices |= added.for_vertices;
            return;
        }
    }
    LIST_ADD(*list, added);
}

void shader_code_list_bindings(shader_code code, bool for_vertices, used_bindings *list) {
    const uint32_t bound = code.words[SPIRV_BOUND_WORD];
    id_facts *ids = NEW(id_facts, bound);
    EACH_INSTRUCTION (in, code.words, code.count) {
        id_facts *target = &ids[instruction_word(in, 1) < bound ? instruction_word(in, 1) : 0];
        const uint32_t decoration = in.opcode == SpvOpDecorate ? instruction_word(in, 2) : SpvDecorationMax;
        if (in.opcode == SpvOpName)
            target->at.name = instruction_string(in, 2);
        if (decoration == SpvDecorationDescriptorSet)
            target->at.set = instruction_word(in, 3);
        if (decoration == SpvDecorationBinding)
            target->at.binding = instruction_word(in, 3);
        target->has_binding |= decoration == SpvDecorationBinding;
        note_uses(in, ids, bound);
    }
    for (const id_facts *id = ids; id < ids + bound; id++)
        if (id->has_binding && id->is_used)
            add_once(list, (used_binding){id->at.set, id->at.binding, id->at.name ? id->at.name : "", for_vertices});
    free(ids);
}

static bool declares_built_in(instruction in, SpvBuiltIn built_in) {
    const size_t at = in.opcode == SpvOpMemberDecorate ? 3 : 2;
    return (in.opcode == SpvOpDecorate || in.opcode == SpvOpMemberDecorate) &&
           instruction_word(in, at) == SpvDecorationBuiltIn && instruction_word(in, at + 1) == built_in;
}

bool shader_code_reads_draw_index(shader_code code) {
    EACH_INSTRUCTION (in, code.words, code.count)
        if (declares_built_in(in, SpvBuiltInDrawIndex))
            return true;
    return false;
}

static bool is_in_interface(instruction entry, uint32_t variable) {
    for (size_t i = 3 + strlen(instruction_string(entry, 3)) / sizeof(uint32_t) + 1; i < entry.length; i++)
        if (entry.words[i] == variable)
            return true;
    return false;
}

/* The entry point's output that has the position which `decoration` declares, itself or as a member; or 0. */
static uint32_t find_output(shader_code code, instruction entry, instruction decoration) {
    const uint32_t decorated = decoration.words[1];
    if (decoration.opcode == SpvOpDecorate)
        return is_in_interface(entry, decorated) ? decorated : 0;
    uint32_t pointer = 0;
    EACH_INSTRUCTION (in, code.words, code.count) {
        if (in.opcode == SpvOpTypePointer && instruction_word(in, 2) == SpvStorageClassOutput &&
            instruction_word(in, 3) == decorated)
            pointer = in.words[1];
        if (in.opcode == SpvOpVariable && in.words[1] == pointer && is_in_interface(entry, in.words[2]))
            return in.words[2];
    }
    return 0;
}

static void append(shader_code *to, const uint32_t *words, size_t count) {
    memcpy(to->words + to->count, words, count * sizeof *words);
    to->count += count;
}

#define APPEND_INSTRUCTION(to, opcode, ...)                                                                            \
    do {                                                                                                               \
        uint32_t words[] = {0, __VA_ARGS__};                                                                           \
        words[0] = (uint32_t)COUNT_OF(words) << 16 | (opcode);                                                         \
        append(to, words, COUNT_OF(words));                                                                            \
    } while (0)

static void add_decorations(shader_code *to, instruction position, uint32_t output) {
    APPEND_INSTRUCTION(to, SpvOpDecorate, output, SpvDecorationXfbBuffer, 0);
    APPEND_INSTRUCTION(to, SpvOpDecorate, output, SpvDecorationXfbStride, POSITION_BYTES);
    if (position.opcode == SpvOpDecorate)
        APPEND_INSTRUCTION(to, SpvOpDecorate, output, SpvDecorationOffset, 0);
    else
        APPEND_INSTRUCTION(to, SpvOpMemberDecorate, position.words[1], position.words[2], SpvDecorationOffset, 0);
}

shader_code shader_code_with_feedback(shader_code code, const char *entry) {
    enum { MOST_ADDED_WORDS = 18 };
    instruction point = {0}, last_point = {0}, position = {0};
    uint32_t output = 0;
    EACH_INSTRUCTION (in, code.words, code.count) {
        if (in.opcode == SpvOpExecutionMode && instruction_word(in, 2) == SpvExecutionModeXfb)
            return (shader_code){0};
        if (in.opcode == SpvOpEntryPoint) {
            last_point = in;
            if (in.words[1] == SpvExecutionModelVertex && !strcmp(instruction_string(in, 3), entry))
                point = in;
        }
        if (!output && declares_built_in(in, SpvBuiltInPosition)) {
            position = in;
            output = find_output(code, point, in);
        }
    }
    if (!output)
        return (shader_code){0};
    shader_code made = {NEW(uint32_t, code.count + MOST_ADDED_WORDS), 0};
    append(&made, code.words, SPIRV_HEADER_WORDS);
    APPEND_INSTRUCTION(&made, SpvOpCapability, SpvCapabilityTransformFeedback);
    EACH_INSTRUCTION (in, code.words, code.count) {
        append(&made, in.words, in.length);
        if (in.words == last_point.words)
            APPEND_INSTRUCTION(&made, SpvOpExecutionMode, instruction_word(point, 2), SpvExecutionModeXfb);
        if (in.words == position.words)
            add_decorations(&made, position, output);
    }
    return made;
}
