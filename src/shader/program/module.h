/* A SPIR-V module, indexed. GLSL has no recursion, so every variable has a fixed place in one flat memory of scalars.
 */
#pragma once

#include <stdint.h>

#include "base/memory.h"
#include "shader/program/source.h"
#include "shader/program/spirv_words.h"

typedef enum { SCALAR_FLOAT, SCALAR_INT, SCALAR_UINT, SCALAR_BOOL, SCALAR_SAMPLER, SCALAR_OTHER } scalar_kind;
typedef enum { STORAGE_UNIFORM, STORAGE_INPUT, STORAGE_OUTPUT } variable_storage;

/* Of a SCALAR_SAMPLER, which is any 2D sampler but a shadow or multisampled one. Others are SCALAR_OTHER.
 * So is a 3D sampler, since only a capture can have a texture for it, but it has a format too. */
typedef struct {
    scalar_kind texels; /* float, int or uint */
    bool arrayed, volume;
} sampler_format;

/* A uniform, input or output under the name that GL gives it. Structs and blocks are listed member by member. */
typedef struct {
    const char *name;
    const char *spelled; /* in the text, where a block's member goes by the name of its instance */
    variable_storage storage;
    scalar_kind kind;
    size_t rows, columns, elements; /* `elements` is 0 unless it is an array */
    size_t offset, count;           /* in memory; matrices go column by column */
    sampler_format sampler;
    int location, component; /* of an input or output, as its layout states them; `location` is -1 if it does not */
    bool initialised;
    uint32_t first_use; /* a line of the source, or 0 if no function mentions it */
} shader_variable;

typedef struct {
    instruction definition;
    const char *name;
    uint32_t type;   /* of a value; for a pointer type, what it points to */
    uint32_t count;  /* scalars in this type, or in this value's */
    uint32_t offset; /* in memory, for a variable, a phi or a function's result */
    uint32_t end;    /* for a function, the end of its memory; for a type, how deeply it nests */
    uint32_t first_use;
    scalar_kind kind;
} module_id;

typedef struct {
    const uint32_t *words;
    size_t word_count, memory_size;
    module_id *ids;
    uint32_t bound, entry;
    LIST(shader_variable) variables;
    LIST(instruction) member_names, layouts; /* the second are the decorations for Location and Component */
    const glsl_source *source;               /* may be NULL */
    arena pool;
} module;

/* Copies the words, and borrows `source` for messages. That is NULL for a module that has no text. */
module *module_parse(const uint32_t *words, size_t count, const glsl_source *source, error *err);
void module_destroy(module *m);

/* Where a line that the module names (in an OpLine) starts in the user's file. Without text it is nowhere: all zero. */
location module_locate(const module *m, uint32_t line);

/* An id out of range gives the empty entry 0. */
static inline const module_id *module_at(const module *m, uint32_t id) { return &m->ids[id < m->bound ? id : 0]; }

/* The instruction that starts at `words`; its length is 0 at the end of the module. */
instruction module_instruction(const module *m, const uint32_t *words);

/* The id that it defines, or 0. */
uint32_t instruction_result(instruction in);

/* How many parts a composite type has, and the type and scalar offset of one of them. */
uint32_t module_part_count(const module *m, uint32_t type);
uint32_t module_part(const module *m, uint32_t type, uint32_t index, size_t *offset);

sampler_format module_sampler_format(const module *m, uint32_t type);

const shader_variable *module_find(const module *m, variable_storage storage, const char *name);

/* The vertex shader's output that GL joins to a fragment shader's input: by location if both state one, and otherwise
 * by name. NULL if there is none. */
const shader_variable *module_find_varying(const module *vertex, const shader_variable *input);

/* Used by module_parse: lists the variables of the shader's interface. */
void module_reflect(module *m);

bool variable_can_be_a_normal(const shader_variable *variable);
