/* A formula is parsed once, and then used in two ways. To be computed, it is traced to a small tape of its own, once
 * for each combination of operand sizes. To be written, its letters are replaced by the shader's own text, with
 * brackets only where precedence needs them and with signs tidied, so that `a - -b` comes out as `a + b`. */
#include "analysis/mend/formula.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static size_t slot_of(const expression_node *name) {
    return (size_t)(strchr(FORMULA_LETTERS, *name->word.start) - FORMULA_LETTERS);
}

static void note_uses(formula *of, const expression_node *node) {
    if (node->kind == EXPRESSION_NAME)
        of->uses[slot_of(node)] = true;
    for (const expression_node *child = node->first; child; child = child->next)
        note_uses(of, child);
}

formula *formula_cache_get(formula_cache *formulas, const char *glsl) {
    size_t hash = 0;
    for (const char *c = glsl; *c; c++)
        hash = 31 * hash + (unsigned char)*c;
    formula **bucket = &formulas->buckets[hash % COUNT_OF(formulas->buckets)];
    for (formula *known = *bucket; known; known = known->next)
        if (!strcmp(known->glsl, glsl))
            return known;
    formula *made = ARENA_NEW(&formulas->pool, formula, 1);
    *made = (formula){arena_copy(&formulas->pool, glsl, strlen(glsl)), .next = *bucket};
    token_cursor in = cursor_start(span_of(made->glsl), &formulas->pool);
    made->tree = expression_parse(&in);
    assert(made->tree && !span_length(in.token));
    note_uses(made, made->tree);
    return *bucket = made;
}

void formula_cache_free(formula_cache *formulas) {
    for (size_t i = 0; i < COUNT_OF(formulas->buckets); i++) {
        for (formula *each = formulas->buckets[i]; each; each = each->next) {
            for (compiled_formula *made = each->compiled; made; made = made->next) {
                tape_destroy(made->tape);
                free(made->steps.items);
            }
        }
    }
    arena_free(&formulas->pool);
}

static void compile(compiled_formula *made, const formula *of, arena *pool) {
    tape *t = tape_create();
    tape_value slots[SLOT_COUNT] = {0};
    uint8_t inputs[16 * SLOT_COUNT];
    for (size_t slot = 0; slot < SLOT_COUNT; slot++) {
        slots[slot].size = made->sizes[slot];
        for (size_t i = 0; of->uses[slot] && i < extent_count(made->sizes[slot]); i++) {
            inputs[t->inputs.count] = (uint8_t)(16 * slot + i);
            slots[slot].scalars[i] = tape_input(t, TYPE_FLOAT, false, "");
        }
    }
    made->result = formula_trace(t, of->tree, slots);
    if (memcmp(&made->result.size, &made->sizes[SLOT_SELF], sizeof(extent)) != 0) {
        tape_destroy(t);
        return;
    }
    made->tape = t;
    made->inputs = memcpy(ARENA_NEW(pool, uint8_t, t->inputs.count), inputs, t->inputs.count);
    bool *live = tape_find_live(t, made->result.scalars, extent_count(made->result.size));
    for (ref r = 0; r < t->nodes.count; r++)
        if (live[r])
            LIST_ADD(made->steps, r);
    free(live);
}

const compiled_formula *formula_compile(formula_cache *formulas, formula *of, const extent sizes[SLOT_COUNT]) {
    extent used[SLOT_COUNT] = {sizes[SLOT_SELF]};
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (of->uses[slot] && !(used[slot] = sizes[slot]).rows)
            return NULL;
    compiled_formula *made = of->compiled;
    while (made && memcmp(made->sizes, used, sizeof used) != 0)
        made = made->next;
    if (!made) {
        made = ARENA_NEW(&formulas->pool, compiled_formula, 1);
        memcpy(made->sizes, used, sizeof used);
        compile(made, of, &formulas->pool);
        made->next = of->compiled;
        of->compiled = made;
    }
    return made->tape ? made : NULL;
}

const char *expression_text_within(expression_text words, expression_precedence needed, arena *pool) {
    return words.precedence < needed ? arena_format(pool, "(%s)", words.glsl) : words.glsl;
}

static expression_text negated(expression_text inner, arena *pool) {
    if (inner.precedence < PRECEDENCE_PRODUCT)
        return (expression_text){arena_format(pool, "-(%s)", inner.glsl), PRECEDENCE_UNARY, inner.is_scalar};
    inner.glsl =
        *inner.glsl == '-' ? inner.glsl + 1 + strspn(inner.glsl + 1, " ") : arena_format(pool, "-%s", inner.glsl);
    if (inner.precedence == PRECEDENCE_PRIMARY)
        inner.precedence = PRECEDENCE_UNARY;
    return inner;
}

static expression_text joined(expression_text a, char sign, expression_text b, expression_precedence precedence,
                              arena *pool) {
    if (precedence == PRECEDENCE_SUM && *b.glsl == '-' && b.precedence > PRECEDENCE_SUM) {
        sign = sign == '+' ? '-' : '+';
        b = negated(b, pool);
    }
    if (sign == '*' && a.is_scalar && *b.glsl == '-' && b.precedence > PRECEDENCE_SUM)
        return negated(joined(a, sign, negated(b, pool), precedence, pool), pool);
    bool associates = sign == '+' || (sign == '*' && (a.is_scalar || b.is_scalar));
    const char *right = expression_text_within(b, (expression_precedence)(precedence + !associates), pool);
    return (expression_text){arena_format(pool, "%s %c %s", expression_text_within(a, precedence, pool), sign, right),
                             precedence, a.is_scalar && b.is_scalar};
}

static expression_text write_node(const expression_node *node, const expression_text slots[SLOT_COUNT], arena *pool) {
    if (node->kind == EXPRESSION_NAME)
        return slots[slot_of(node)];
    if (node->kind == EXPRESSION_NUMBER)
        return (expression_text){arena_format(pool, "%.*s", SPAN_ARGUMENTS(node->word)), PRECEDENCE_PRIMARY, true};
    expression_text first = write_node(node->first, slots, pool);
    if (node->kind == EXPRESSION_UNARY)
        return negated(first, pool);
    if (node->kind == EXPRESSION_BINARY)
        return joined(first, *node->word.start, write_node(node->first->next, slots, pool), node->precedence, pool);
    if (node->kind == EXPRESSION_FIELD)
        return (expression_text){arena_format(pool, "%s.%.*s", expression_text_within(first, PRECEDENCE_PRIMARY, pool),
                                              SPAN_ARGUMENTS(node->word)),
                                 PRECEDENCE_PRIMARY, false};
    if (node->kind == EXPRESSION_INDEX)
        return (expression_text){
            arena_format(pool, "%s[%c]", expression_text_within(first, PRECEDENCE_PRIMARY, pool), *node->word.end),
            PRECEDENCE_PRIMARY, false};
    const char *arguments = first.glsl;
    bool is_scalar = first.is_scalar && !token_is_numeric_type(node->word);
    for (const expression_node *next = node->first->next; next; next = next->next) {
        const expression_text argument = write_node(next, slots, pool);
        arguments = arena_format(pool, "%s, %s", arguments, argument.glsl);
        is_scalar &= argument.is_scalar;
    }
    return (expression_text){arena_format(pool, "%.*s(%s)", SPAN_ARGUMENTS(node->word), arguments), PRECEDENCE_PRIMARY,
                             is_scalar};
}

expression_text formula_write(const formula *of, const expression_text slots[SLOT_COUNT], arena *pool) {
    return write_node(of->tree, slots, pool);
}
