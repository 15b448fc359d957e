#include "analysis/mend/edit.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/dialect.h"
#include "shader/program/prefix.h"

typedef struct {
    const candidate_fix *fix;
    const instrumented *instrumented;
    size_t first_site;
    arena *pool;
} writer;

const char *edit_write_number(float number, arena *pool) {
    char digits[64];
    for (int decimals = 1; decimals < 24; decimals++) {
        snprintf(digits, sizeof digits, "%.*f", decimals, (double)number);
        if (strtof(digits, NULL) == number)
            break;
    }
    return arena_copy(pool, digits, strlen(digits));
}

static expression_text write_named_operand(const writer *w, const edit *made, size_t index) {
    const named_operand *from = &made->named_operands[index];
    if (from->variable < 0)
        return made->exact.glsl ? made->exact : (expression_text){EXACT_FUNCTION "()", PRECEDENCE_PRIMARY, false};
    text_span names[MOST_NAMES_IN_SCOPE];
    parsed_shader_names_in_scope(instrumented_shader(w->instrumented, made->site),
                                 instrumented_full_expression(w->instrumented, made->site), names);
    text_span name = names[from->variable];
    if (string_starts_with(name.start, DIALECT_RENAMED))
        name.start += strlen(DIALECT_RENAMED);
    return (expression_text){
        arena_format(w->pool, "%.*s%s%s", SPAN_ARGUMENTS(name), *from->swizzle ? "." : "", from->swizzle),
        PRECEDENCE_PRIMARY, from->is_scalar};
}

/* The + or - that stands right before the node, as in `a - node * b` and `-node`; or NULL. */
static const expression_node *sign_before(const expression_node *node) {
    const char *start = node->span.start;
    while (node->parent && node->parent->span.start == start)
        node = node->parent;
    const expression_node *sign = node->outer.start == start ? node->parent : NULL;
    const bool is_operator = sign && (sign->kind == EXPRESSION_BINARY || sign->kind == EXPRESSION_UNARY);
    return is_operator && span_is_among(sign->word, "+ -") ? sign : NULL;
}

/* So that `a - 1.5 * b` becomes `a + 1.5 * b`, and not `a - -1.5 * b`. */
static source_edit merge_signs(const expression_node *node, const char *glsl, arena *pool) {
    assert(glsl);
    const expression_node *sign = *glsl == '-' ? sign_before(node) : NULL;
    if (!sign)
        return (source_edit){node->span, glsl};
    const char *merged = *sign->word.start == '+' ? "-" : sign->kind == EXPRESSION_BINARY ? "+" : "";
    const text_span between = {sign->word.end, node->span.start};
    return (source_edit){{sign->word.start, node->span.end},
                         arena_format(pool, "%s%.*s%s", merged, SPAN_ARGUMENTS(between), glsl + 1)};
}

static expression_text write_site(const writer *w, const expression_node *node);

/* The text as it stands, but for edits within it. */
static expression_text write_original(const writer *w, const expression_node *node) {
    text out = {0};
    const char *done = node->span.start;
    for (const expression_node *child = node->first; child; child = child->next) {
        expression_text inner = write_site(w, child);
        if (inner.precedence < child->precedence)
            inner.glsl = expression_text_within(inner, expression_needed_precedence(child), w->pool);
        const bool has_own_sign = sign_before(child) == node && *child->span.start != '-';
        const source_edit made =
            has_own_sign ? merge_signs(child, inner.glsl, w->pool) : (source_edit){child->span, inner.glsl};
        text_format(&out, "%.*s%s", (int)(made.replaced.start - done), done, made.with);
        done = child->span.end;
    }
    text_add_bytes(&out, done, (size_t)(node->span.end - done));
    expression_text made = {arena_copy(w->pool, out.chars, out.length), node->precedence,
                            node->kind == EXPRESSION_NUMBER};
    free(out.chars);
    return made;
}

static expression_text write_site(const writer *w, const expression_node *node) {
    expression_text slots[SLOT_COUNT] = {write_original(w, node)};
    for (const edit *made = w->fix->edits; made < w->fix->edits + w->fix->count; made++) {
        if (node->site < 0 || made->site != w->first_site + (size_t)node->site)
            continue;
        for (size_t k = 0; k < MOST_CHILDREN; k++)
            if (made->formula->uses[SLOT_CHILD + k])
                slots[SLOT_CHILD + k] = write_site(w, expression_child(node, k));
        for (size_t k = 0; k < 2; k++)
            if (made->formula->uses[SLOT_NAMED + k])
                slots[SLOT_NAMED + k] = write_named_operand(w, made, k);
        slots[SLOT_NUMBER] = (expression_text){edit_write_number(made->number, w->pool),
                                               made->number < 0 ? PRECEDENCE_UNARY : PRECEDENCE_PRIMARY, true};
        slots[SLOT_SELF] = formula_write(made->formula, slots, w->pool);
    }
    return slots[SLOT_SELF];
}

source_edit candidate_fix_write(const candidate_fix *fix, const instrumented *s, size_t id, arena *pool) {
    const writer w = {fix, s, s->stages[instrumented_stage_of(s, id)].first_site, pool};
    const expression_node *node = instrumented_site(s, id)->node;
    expression_text made = write_site(&w, node);
    bool is_macro = !instrumented_full_expression(s, id)->function &&
                    instrumented_full_expression(s, id)->is_constant && !node->parent &&
                    node->outer.start == node->span.start;
    if (made.precedence < node->precedence)
        made.glsl =
            expression_text_within(made, is_macro ? PRECEDENCE_UNARY : expression_needed_precedence(node), pool);
    return merge_signs(node, prefix_respell(instrumented_shader(s, id)->source, made.glsl, pool), pool);
}
