#include "shader/program/buffer_type.h"

#include <math.h>
#include <string.h>

#include "base/limits.h"
#include "shader/program/split_matrices.h"

/* A uniform array that a shader indexes costs the tape a choice for each of its scalars. Below this many that is cheap,
 * and its matrices can be told for the camera's. */
enum { MOST_SCALARS_OF_UNIFORM = 1024 };

/* A valid module may nest its types deeply, or use one so often that the tree is far larger than the module. */
enum { MOST_DEPTH = 32, MOST_TYPES = 1 << 16 };

typedef struct {
    const spirv_index *index;
    spvc_compiler names;
    arena *pool;
    size_t count;
} type_reader;

/* What a struct says of a member that is a matrix, or an array of them. */
typedef struct {
    uint32_t stride;
    bool by_rows;
} matrix_layout;

static numbers_layout read_numbers(const spirv_index *index, uint32_t id, matrix_layout matrix) {
    numbers_layout made = {.kind = SCALAR_OTHER, .rows = 1, .columns = 1};
    instruction in = spirv_definition(index, id);
    if (in.opcode == SpvOpTypeMatrix) {
        made.columns = in.words[3];
        in = spirv_definition(index, in.words[2]);
    }
    if (in.opcode == SpvOpTypeVector) {
        made.rows = in.words[3];
        in = spirv_definition(index, in.words[2]);
    }
    made.scalar_bytes = instruction_word(in, 2) / 8;
    if (in.opcode == SpvOpTypeFloat && made.scalar_bytes <= sizeof(float))
        made.kind = SCALAR_FLOAT;
    else if (in.opcode == SpvOpTypeInt && made.scalar_bytes <= sizeof(int32_t))
        made.kind = in.words[3] ? SCALAR_INT : SCALAR_UINT;
    const bool by_rows = made.columns > 1 && matrix.by_rows;
    made.row_step = by_rows ? matrix.stride : made.scalar_bytes;
    made.column_step = by_rows ? made.scalar_bytes : matrix.stride;
    return made;
}

static const buffer_type *read_type(type_reader *r, uint32_t id, matrix_layout matrix, int depth);

static void read_struct(type_reader *r, instruction in, buffer_type *made, int depth) {
    const uint32_t id = in.words[1];
    const char *name = spvc_compiler_get_name(r->names, id);
    made->name = *name ? arena_format(r->pool, "%s", name) : arena_format(r->pool, "_%u", id);
    made->member_count = in.length - 2;
    buffer_member *members = ARENA_NEW(r->pool, buffer_member, made->member_count);
    for (uint32_t i = 0; i < made->member_count; i++) {
        const matrix_layout matrix = {spirv_decoration(r->index, id, i, SpvDecorationMatrixStride),
                                      spirv_decoration(r->index, id, i, SpvDecorationRowMajor)};
        name = spvc_compiler_get_member_name(r->names, id, i);
        members[i] = (buffer_member){*name ? arena_format(r->pool, "%s", name) : arena_format(r->pool, "_m%u", i),
                                     spirv_decoration(r->index, id, i, SpvDecorationOffset),
                                     read_type(r, in.words[2 + i], matrix, depth + 1)};
        made->scalar_count += members[i].type->scalar_count;
    }
    made->members = members;
}

static const buffer_type *read_type(type_reader *r, uint32_t id, matrix_layout matrix, int depth) {
    static const buffer_type unknown = {.numbers = {.kind = SCALAR_OTHER, .rows = 1, .columns = 1}, .scalar_count = 1};
    if (depth > MOST_DEPTH || ++r->count > MOST_TYPES)
        return &unknown;
    buffer_type *made = ARENA_NEW(r->pool, buffer_type, 1);
    const instruction in = spirv_definition(r->index, id);
    if (in.opcode == SpvOpTypeStruct) {
        read_struct(r, in, made, depth);
    } else if (in.opcode == SpvOpTypeArray || in.opcode == SpvOpTypeRuntimeArray) {
        const instruction length = spirv_definition(r->index, instruction_word(in, 3));
        if (in.opcode == SpvOpTypeArray && length.opcode != SpvOpConstant && length.opcode != SpvOpSpecConstant)
            return &unknown;
        made->element = read_type(r, in.words[2], matrix, depth + 1);
        made->length = instruction_word(length, 3);
        made->stride = spirv_decoration(r->index, id, SPIRV_NO_MEMBER, SpvDecorationArrayStride);
        made->scalar_count = made->length ? made->length * made->element->scalar_count : (double)INFINITY;
    } else {
        made->numbers = read_numbers(r->index, id, matrix);
        made->scalar_count = made->numbers.rows * made->numbers.columns;
    }
    return made;
}

const buffer_type *buffer_type_read(const spirv_index *index, uint32_t id, spvc_compiler names, arena *pool) {
    return read_type(&(type_reader){index, names, pool, 0}, id, (matrix_layout){0}, 0);
}

bool buffer_member_is_large(const translated_block *block, const buffer_member *member) {
    return block->is_storage && member->type->scalar_count > MOST_SCALARS_OF_UNIFORM;
}

typedef struct {
    const translated_block *block;
    shader_resources *into;
    arena *pool;
} uniform_lister;

static void add_uniform(const uniform_lister *l, const char *name, size_t offset, const buffer_type *type) {
    const numbers_layout numbers = type->element ? type->element->numbers : type->numbers;
    if (numbers.kind != SCALAR_OTHER)
        LIST_ADD(l->into->uniforms,
                 (buffer_uniform){name, l->block->at, offset, numbers, type->element ? type->length : 1, type->stride});
}

/* The shader has either the columns or the matrix, so both are listed. */
static void add_joined_matrix(const uniform_lister *l, const char *prefix, size_t offset, const buffer_member *first,
                              size_t members_left) {
    const text_span name = split_matrix_name(span_of(first->name), 0);
    uint32_t columns = 1;
    while (span_length(name) && columns < members_left &&
           spans_equal(split_matrix_name(span_of(first[columns].name), columns), name))
        columns++;
    if (columns < 2 || first->type->element || first->type->members)
        return;
    buffer_type matrix = *first->type;
    matrix.numbers.columns = columns;
    matrix.numbers.column_step = first[1].offset - first->offset;
    add_uniform(l, arena_format(l->pool, "%s%.*s", prefix, SPAN_ARGUMENTS(name)), offset + first->offset, &matrix);
}

static void list_below(const uniform_lister *l, const char *name, size_t offset, const buffer_type *type);

static void list_members(const uniform_lister *l, const char *prefix, size_t offset, const buffer_type *type) {
    for (size_t i = 0; i < type->member_count; i++) {
        const buffer_member *member = &type->members[i];
        if (type == l->block->type && buffer_member_is_large(l->block, member))
            continue;
        add_joined_matrix(l, prefix, offset, member, type->member_count - i);
        list_below(l, arena_format(l->pool, "%s%s", prefix, member->name), offset + member->offset, member->type);
    }
}

static void list_below(const uniform_lister *l, const char *name, size_t offset, const buffer_type *type) {
    if (type->members)
        list_members(l, arena_format(l->pool, "%s.", name), offset, type);
    else if (!type->element || !(type->element->element || type->element->members))
        add_uniform(l, name, offset, type);
    else
        for (size_t i = 0; i < type->length; i++)
            list_below(l, arena_format(l->pool, "%s[%zu]", name, i), offset + i * type->stride, type->element);
}

void buffer_type_list_uniforms(const translated_block *block, shader_resources *into, arena *pool) {
    double scalars = 0;
    for (size_t i = 0; i < block->type->member_count; i++)
        if (!buffer_member_is_large(block, &block->type->members[i]))
            scalars += block->type->members[i].type->scalar_count;
    if (scalars <= LIMIT_SHADER_SCALARS) /* otherwise the shader is refused */
        list_members(&(uniform_lister){block, into, pool}, block->prefix, 0, block->type);
}
