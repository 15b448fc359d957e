/* Where the numbers of a block lie in its buffer. Sizes and places are in bytes. */
#pragma once

#include <spirv_cross_c.h>

#include "shader/program/shader_resources.h"
#include "shader/program/spirv_index.h"

typedef struct buffer_type buffer_type;

typedef struct {
    const char *name;
    uint32_t offset;
    const buffer_type *type;
} buffer_member;

/* Numbers, unless it has an `element` or `members`. */
struct buffer_type {
    numbers_layout numbers;
    const buffer_type *element;
    uint32_t length, stride; /* the length is 0 if the buffer's size decides it */
    const char *name;        /* of a struct */
    const buffer_member *members;
    size_t member_count;
    double scalar_count; /* infinite if it holds an array of no length */
};

/* A uniform block, a storage buffer or the push constants, under the names that its translation has. */
typedef struct {
    binding_point at;
    const char *block, *instance;
    const char *prefix; /* of its members' names on GL */
    const buffer_type *type;
    bool is_storage;
} translated_block;

/* The type `id` of the module that `index` has. `names` has written that module as GLSL. */
const buffer_type *buffer_type_read(const spirv_index *index, uint32_t id, spvc_compiler names, arena *pool);

/* Lists the block's members as GL names them, leaving out those that buffer_textures.h takes. */
void buffer_type_list_uniforms(const translated_block *block, shader_resources *into, arena *pool);

/* Whether that member of the block is too large to be a uniform, and is read from a texture. */
bool buffer_member_is_large(const translated_block *block, const buffer_member *member);
