#include "shader/program/spirv_index.h"

#include <spirv/unified1/spirv.h>

#include "shader/program/module.h"

typedef struct listed_decoration {
    instruction in;
    const struct listed_decoration *next;
} listed_decoration;

struct indexed_id {
    instruction definition;
    const listed_decoration *decorations;
};

spirv_index spirv_index_create(const uint32_t *words, size_t count) {
    spirv_index index = {.bound = words[SPIRV_BOUND_WORD]};
    index.ids = ARENA_NEW(&index.pool, struct indexed_id, index.bound);
    EACH_INSTRUCTION (in, words, count) {
        const uint32_t defined = instruction_result(in), decorated = instruction_word(in, 1);
        if (defined && defined < index.bound)
            index.ids[defined].definition = in;
        if ((in.opcode == SpvOpDecorate || in.opcode == SpvOpMemberDecorate) && decorated < index.bound) {
            listed_decoration *added = ARENA_NEW(&index.pool, listed_decoration, 1);
            *added = (listed_decoration){in, index.ids[decorated].decorations};
            index.ids[decorated].decorations = added;
        }
    }
    return index;
}

void spirv_index_free(spirv_index *index) { arena_free(&index->pool); }

instruction spirv_definition(const spirv_index *index, uint32_t id) {
    return id < index->bound ? index->ids[id].definition : (instruction){0};
}

uint32_t spirv_decoration(const spirv_index *index, uint32_t id, int64_t member, uint32_t decoration) {
    for (const listed_decoration *d = id < index->bound ? index->ids[id].decorations : NULL; d; d = d->next) {
        const bool of_member = d->in.opcode == SpvOpMemberDecorate;
        const size_t kind = of_member ? 3 : 2;
        if ((of_member ? (int64_t)d->in.words[2] : SPIRV_NO_MEMBER) == member && d->in.words[kind] == decoration)
            return kind + 1 < d->in.length ? d->in.words[kind + 1] : 1;
    }
    return 0;
}
