/* norma gives a block's members their values by name, and asks GL where each one lies, so any layout will do.
 * Direct3D packs `float time; float3 eye;` into 16 bytes, which no layout of GL's allows. So the offsets and strides
 * are all replaced by those of std140, with matrices stored by columns. Types stand before their uses, so one pass
 * finds their sizes; decorations stand before types, so a second pass rewrites those. */
#include "shader/program/plain_spirv.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>

#include "shader/program/spirv_words.h"

enum { VEC4_BYTES = 16 };

/* All in bytes. */
typedef struct {
    uint32_t size, alignment;
    uint32_t array_stride, matrix_stride; /* an array of matrices has both */
} type_layout;

typedef struct {
    uint32_t offset, matrix_stride;
} member_layout;

typedef struct {
    type_layout type;
    uint32_t value; /* of a constant */
    member_layout *members;
    uint32_t member_count;
} id_facts;

typedef struct {
    id_facts *ids;
    uint32_t bound;
    arena pool;
} layouts;

static id_facts *facts_of(const layouts *all, uint32_t id) { return &all->ids[id < all->bound ? id : 0]; }

static uint32_t rounded_up(uint32_t bytes, uint32_t step) { return step ? (bytes + step - 1) / step * step : bytes; }

/* A matrix is laid out as an array of its columns. */
static type_layout array_of(type_layout element, uint32_t length) {
    const uint32_t alignment = rounded_up(element.alignment, VEC4_BYTES), stride = rounded_up(element.size, alignment);
    return (type_layout){stride * length, alignment, stride, element.matrix_stride};
}

static void lay_out_struct(layouts *all, instruction in, id_facts *facts) {
    facts->member_count = in.length - 2;
    facts->members = ARENA_NEW(&all->pool, member_layout, facts->member_count + 1);
    type_layout whole = {.alignment = VEC4_BYTES};
    for (uint32_t i = 0; i < facts->member_count; i++) {
        const type_layout member = facts_of(all, in.words[2 + i])->type;
        facts->members[i] = (member_layout){rounded_up(whole.size, member.alignment), member.matrix_stride};
        whole.size = facts->members[i].offset + member.size;
        if (member.alignment > whole.alignment)
            whole.alignment = member.alignment;
    }
    whole.size = rounded_up(whole.size, whole.alignment);
    facts->type = whole;
}

static void lay_out(layouts *all, instruction in) {
    id_facts *facts = facts_of(all, instruction_word(in, 1));
    const type_layout part = facts_of(all, instruction_word(in, 2))->type;
    const uint32_t count = instruction_word(in, 3), scalar_bytes = instruction_word(in, 2) / 8;
    switch (in.opcode) {
    case SpvOpConstant:
    case SpvOpSpecConstant: facts_of(all, instruction_word(in, 2))->value = instruction_word(in, 3); break;
    case SpvOpTypeInt:
    case SpvOpTypeFloat: facts->type = (type_layout){.size = scalar_bytes, .alignment = scalar_bytes}; break;
    case SpvOpTypeVector:
        facts->type = (type_layout){.size = count * part.size, .alignment = rounded_up(count, 2) * part.size};
        break;
    case SpvOpTypeMatrix:
        facts->type = array_of(part, count);
        facts->type.matrix_stride = facts->type.array_stride;
        break;
    case SpvOpTypeArray: facts->type = array_of(part, facts_of(all, count)->value); break;
    case SpvOpTypeRuntimeArray: facts->type = array_of(part, 0); break;
    case SpvOpTypeStruct: lay_out_struct(all, in, facts); break;
    default: break;
    }
}

static bool is_for_arrays_of_textures(uint32_t capability) {
    return capability >= SpvCapabilityShaderNonUniform &&
           capability <= SpvCapabilityStorageTexelBufferArrayNonUniformIndexing;
}

/* `words` are those of `in`. */
static void rewrite(const layouts *all, instruction in, uint32_t *words) {
    const id_facts *facts = facts_of(all, instruction_word(in, 1));
    if (in.opcode == SpvOpDecorate && in.length == 4 && words[2] == SpvDecorationArrayStride) {
        words[3] = facts->type.array_stride;
    } else if (in.opcode == SpvOpMemberDecorate && in.length > 3 && words[2] < facts->member_count) {
        if (words[3] == SpvDecorationRowMajor)
            words[3] = SpvDecorationColMajor;
        else if (words[3] == SpvDecorationOffset && in.length == 5)
            words[4] = facts->members[words[2]].offset;
        else if (words[3] == SpvDecorationMatrixStride && in.length == 5)
            words[4] = facts->members[words[2]].matrix_stride;
    } else if (in.opcode == SpvOpLoopMerge && in.length > 3) {
        words[3] &= ~(uint32_t)(SpvLoopControlUnrollMask | SpvLoopControlDontUnrollMask);
    } else if (in.opcode == SpvOpCapability && is_for_arrays_of_textures(words[1])) {
        words[1] = SpvCapabilityShader;
    } else if (in.opcode == SpvOpDecorate && words[2] == SpvDecorationNonUniform) {
        words[2] = SpvDecorationRelaxedPrecision;
    } else if (in.opcode == SpvOpDemoteToHelperInvocation) {
        words[0] = in.length << 16 | SpvOpEmitVertex;
    } else if (in.opcode == SpvOpSelectionMerge && in.length > 2) {
        words[2] = SpvSelectionControlMaskNone;
    }
}

void plain_spirv_make(spirv compiled) {
    layouts all = {.bound = compiled.words[SPIRV_BOUND_WORD]};
    all.ids = ARENA_NEW(&all.pool, id_facts, (size_t)all.bound + 1);
    EACH_INSTRUCTION (in, compiled.words, compiled.count)
        lay_out(&all, in);
    EACH_INSTRUCTION (in, compiled.words, compiled.count)
        rewrite(&all, in, compiled.words + (in.words - compiled.words));
    arena_free(&all.pool);
}
