/* Definitions and decorations by id, in a valid module as its API got it. module.h is for what the tracer runs. */
#pragma once

#include "base/memory.h"
#include "shader/program/spirv_words.h"

/* It borrows the words. */
typedef struct {
    struct indexed_id *ids;
    uint32_t bound;
    arena pool;
} spirv_index;

spirv_index spirv_index_create(const uint32_t *words, size_t count);
void spirv_index_free(spirv_index *index);

/* Its length is 0 if there is none. */
instruction spirv_definition(const spirv_index *index, uint32_t id);

enum { SPIRV_NO_MEMBER = -1 };

/* The decoration's first operand, 1 if it has no operand, or 0 if the id or its member lacks it. */
uint32_t spirv_decoration(const spirv_index *index, uint32_t id, int64_t member, uint32_t decoration);
