/* glslang gives HLSL's operators the meanings that they have in GLSL, and two of those differ.
 *
 * A remainder, by % or fmod, has the sign of the dividend, so each modulo instruction becomes a remainder instruction.
 *
 * Between matrices, * multiplies element by element, and only mul() gives their product. glslang makes a product of
 * both. intrinsics.hlsl multiplies the result of each mul() by the variable normaProduct, so a product that is not
 * used in that way came from a *. It is replaced by the products of its operands' columns.
 *
 * glslang also makes float4x3(m, row) of m alone. Such a matrix has been multiplied by normaPart, and is refused. */
#include "shader/program/hlsl_spirv.h"

#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/module.h"

typedef struct {
    const module *original;
    bool *is_from_mul; /* by id */
    LIST(uint32_t) words;
} rewriter;

static instruction definition_of(const module *m, uint32_t id) { return module_at(m, id)->definition; }

/* Whether it multiplies a vector or a matrix by the variable of that name. */
static bool is_marked(const module *m, instruction product, const char *marker) {
    if (product.opcode != SpvOpMatrixTimesScalar && product.opcode != SpvOpVectorTimesScalar)
        return false;
    instruction in = definition_of(m, instruction_word(product, 4));
    if (in.opcode == SpvOpConvertSToF)
        in = definition_of(m, instruction_word(in, 3));
    const char *name = module_at(m, instruction_word(in, 3))->name;
    return in.opcode == SpvOpLoad && name && !strcmp(name, marker);
}

static void find_results_of_mul(rewriter *r) {
    const module *m = r->original;
    for (uint32_t id = 1; id < m->bound; id++) {
        const instruction in = definition_of(m, id);
        if (is_marked(m, in, "normaProduct") && instruction_word(in, 3) < m->bound)
            r->is_from_mul[in.words[3]] = true;
    }
}

static void add_words(rewriter *r, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        LIST_ADD(r->words, words[i]);
}

static void add_instruction(rewriter *r, uint32_t opcode, const uint32_t *operands, uint32_t count) {
    LIST_ADD(r->words, (count + 1) << SpvWordCountShift | opcode);
    add_words(r, operands, count);
}

/* Returns the id of the result. */
static uint32_t add_binary(rewriter *r, uint32_t opcode, uint32_t type, uint32_t first, uint32_t second) {
    const uint32_t id = r->words.items[SPIRV_BOUND_WORD]++;
    add_instruction(r, opcode, (uint32_t[]){type, id, first, second}, 4);
    return id;
}

static void add_elementwise_product(rewriter *r, instruction product) {
    const uint32_t type = product.words[1], columns = module_part_count(r->original, type);
    const uint32_t column_type = module_part(r->original, type, 0, &(size_t){0});
    uint32_t operands[2 + 4] = {type, product.words[2]};
    for (uint32_t i = 0; i < columns; i++) {
        const uint32_t left = add_binary(r, SpvOpCompositeExtract, column_type, product.words[3], i);
        const uint32_t right = add_binary(r, SpvOpCompositeExtract, column_type, product.words[4], i);
        operands[2 + i] = add_binary(r, SpvOpFMul, column_type, left, right);
    }
    add_instruction(r, SpvOpCompositeConstruct, operands, 2 + columns);
}

static bool is_star_with_matrix(const rewriter *r, instruction in) {
    const bool is_product = in.opcode == SpvOpMatrixTimesMatrix || in.opcode == SpvOpMatrixTimesVector ||
                            in.opcode == SpvOpVectorTimesMatrix;
    return is_product && !r->is_from_mul[in.words[2]];
}

static bool has_operands_of_its_own_type(const module *m, instruction in) {
    return module_at(m, instruction_word(in, 3))->type == in.words[1] &&
           module_at(m, instruction_word(in, 4))->type == in.words[1];
}

static bool rewrite(rewriter *r, error *err) {
    const module *m = r->original;
    uint32_t line = 1;
    add_words(r, m->words, SPIRV_HEADER_WORDS);
    EACH_INSTRUCTION (in, m->words, m->word_count) {
        if (in.opcode == SpvOpLine)
            line = instruction_word(in, 2);
        if (in.opcode == SpvOpMatrixTimesScalar && is_marked(m, in, "normaPart"))
            return error_at(err, source_line(m->source, line).at,
                            "norma cannot read a matrix as a part of another; give its rows");
        if (in.opcode == SpvOpFMod || in.opcode == SpvOpSMod)
            add_instruction(r, in.opcode == SpvOpFMod ? SpvOpFRem : SpvOpSRem, in.words + 1, in.length - 1);
        else if (!is_star_with_matrix(r, in))
            add_words(r, in.words, in.length);
        else if (has_operands_of_its_own_type(m, in))
            add_elementwise_product(r, in);
        else
            return error_at(err, source_locate_word(m->source, line, "*"),
                            "in HLSL, * works element by element, and these operands differ in shape; for their "
                            "product, use mul()");
    }
    return true;
}

bool hlsl_spirv_correct(spirv *compiled, const glsl_source *source, error *err) {
    module *original = module_parse(compiled->words, compiled->count, source, err);
    if (!original)
        return false;
    rewriter r = {.original = original, .is_from_mul = NEW(bool, original->bound)};
    find_results_of_mul(&r);
    const bool ok = rewrite(&r, err);
    if (ok) {
        free(compiled->words);
        compiled->words = r.words.items;
        compiled->count = r.words.count;
    } else {
        free(r.words.items);
    }
    free(r.is_from_mul);
    module_destroy(original);
    return ok;
}
