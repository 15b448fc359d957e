/* One change to a shader: a formula in the place of a site. */
#pragma once

#include "analysis/mend/formula.h"
#include "analysis/mend/instrumented.h"
#include "analysis/mend/test_case.h"

/* In the place of a variable: a call of a function that gives the exact normal, in object or in world space. */
enum { OPERAND_EXACT = -2, OPERAND_EXACT_IN_WORLD = -1 };
#define EXACT_FUNCTION "exactNormal"

/* A variable in scope, or some components of it. */
typedef struct {
    int16_t variable; /* an index into parsed_shader_names_in_scope */
    char swizzle[4];  /* "" for all of it */
    bool is_scalar;
} named_operand;

typedef struct {
    uint32_t site;
    formula *formula;
    named_operand named_operands[2];
    float number;
    float cost;        /* how unlikely it is to be what the author meant; about 2 for a slip of one token */
    const char *fault; /* what it says was wrong, as a sentence */
    edit_kinds kind;
    expression_text exact; /* what the exact normal is written as; empty for a call of EXACT_FUNCTION */
} edit;

enum { MOST_EDITS = 3 };

/* A few edits that may mend the shader. Edits of one site apply in order. */
typedef struct {
    edit edits[MOST_EDITS];
    size_t count;
} candidate_fix;

static inline bool edit_is_exact(const edit *e) {
    return (e->formula->uses[SLOT_NAMED] && e->named_operands[0].variable < 0) ||
           (e->formula->uses[SLOT_NAMED + 1] && e->named_operands[1].variable < 0);
}

static inline edit_kinds candidate_fix_kinds(const candidate_fix *fix) {
    edit_kinds kinds = 0;
    for (size_t k = 0; k < fix->count; k++)
        kinds |= fix->edits[k].kind;
    return kinds;
}

/* What is to stand in the site's span, with all edits at it and within it made. A minus that it would start with is
 * merged with a sign before the site, which is then replaced too. */
source_edit candidate_fix_write(const candidate_fix *fix, const instrumented *s, size_t id, arena *pool);

/* As few digits as give the number, in GLSL. */
const char *edit_write_number(float number, arena *pool);
