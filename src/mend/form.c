#include "mend/form.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

static size_t slot_of(const expression_node *name) {
    return (size_t)(strchr(FORM_LETTERS, *name->word.start) - FORM_LETTERS);
}

static void note_uses(form *of, const expression_node *node) {
    if (node->kind == EXPRESSION_NAME)
        of->uses[slot_of(node)] = true;
    for (const expression_node *child = node->first; child; child = child->next)
        note_uses(of, child);
}

form *form_named(form_shelf *shelf, const char *glsl) {
    size_t hash = 0;
    for (const char *c = glsl; *c; c++)
        hash = 31 * hash + (unsigned char)*c;
    form **bucket = &shelf->buckets[hash % COUNT_OF(shelf->buckets)];
    for (form *known = *bucket; known; known = known->next)
        if (!strcmp(known->glsl, glsl))
            return known;
    form *made = ARENA_NEW(&shelf->pool, form, 1);
    *made = (form){arena_copy(&shelf->pool, glsl, strlen(glsl)), .next = *bucket};
    lexer in = lexer_start(span_of(made->glsl), &shelf->pool);
    made->tree = expression_parse(&in);
    assert(made->tree && !span_length(in.token));
    note_uses(made, made->tree);
    return *bucket = made;
}

void form_shelf_free(form_shelf *shelf) {
    for (size_t i = 0; i < COUNT_OF(shelf->buckets); i++) {
        for (form *each = shelf->buckets[i]; each; each = each->next) {
            for (recipe *made = each->recipes; made; made = made->next) {
                tape_destroy(made->tape);
                free(made->steps.items);
            }
        }
    }
    arena_free(&shelf->pool);
}

static void compile(recipe *made, const form *of, arena *pool) {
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
    made->result = form_trace(t, of->tree, slots);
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

const recipe *form_recipe(form_shelf *shelf, form *of, const extent sizes[SLOT_COUNT]) {
    extent used[SLOT_COUNT] = {sizes[SLOT_SELF]};
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        if (of->uses[slot] && !(used[slot] = sizes[slot]).rows)
            return NULL;
    recipe *made = of->recipes;
    while (made && memcmp(made->sizes, used, sizeof used) != 0)
        made = made->next;
    if (!made) {
        made = ARENA_NEW(&shelf->pool, recipe, 1);
        memcpy(made->sizes, used, sizeof used);
        compile(made, of, &shelf->pool);
        made->next = of->recipes;
        of->recipes = made;
    }
    return made->tape ? made : NULL;
}

const char *phrase_within(phrase words, expression_hold needed, arena *pool) {
    return words.hold < needed ? arena_format(pool, "(%s)", words.glsl) : words.glsl;
}

static phrase negated(phrase inner, arena *pool) {
    if (inner.hold < HOLD_PRODUCT)
        return (phrase){arena_format(pool, "-(%s)", inner.glsl), HOLD_SIGN, inner.is_scalar};
    inner.glsl =
        *inner.glsl == '-' ? inner.glsl + 1 + strspn(inner.glsl + 1, " ") : arena_format(pool, "-%s", inner.glsl);
    inner.hold = inner.hold == HOLD_ATOM ? HOLD_SIGN : inner.hold;
    return inner;
}

static phrase joined(phrase a, char sign, phrase b, expression_hold hold, arena *pool) {
    if (hold == HOLD_SUM && *b.glsl == '-' && b.hold > HOLD_SUM) {
        sign = sign == '+' ? '-' : '+';
        b = negated(b, pool);
    }
    if (sign == '*' && a.is_scalar && *b.glsl == '-' && b.hold > HOLD_SUM)
        return negated(joined(a, sign, negated(b, pool), hold, pool), pool);
    bool associates = sign == '+' || (sign == '*' && a.is_scalar);
    const char *right = phrase_within(b, (expression_hold)(hold + !associates), pool);
    return (phrase){arena_format(pool, "%s %c %s", phrase_within(a, hold, pool), sign, right), hold,
                    a.is_scalar && b.is_scalar};
}

static phrase write_node(const expression_node *node, const phrase slots[SLOT_COUNT], arena *pool) {
    if (node->kind == EXPRESSION_NAME)
        return slots[slot_of(node)];
    if (node->kind == EXPRESSION_NUMBER)
        return (phrase){arena_format(pool, "%.*s", SPAN_ARGUMENTS(node->word)), HOLD_ATOM, true};
    phrase first = write_node(node->first, slots, pool);
    if (node->kind == EXPRESSION_UNARY)
        return negated(first, pool);
    if (node->kind == EXPRESSION_BINARY)
        return joined(first, *node->word.start, write_node(node->first->next, slots, pool), node->hold, pool);
    if (node->kind == EXPRESSION_FIELD)
        return (phrase){
            arena_format(pool, "%s.%.*s", phrase_within(first, HOLD_ATOM, pool), SPAN_ARGUMENTS(node->word)), HOLD_ATOM,
            false};
    const char *arguments = first.glsl;
    for (const expression_node *next = node->first->next; next; next = next->next)
        arguments = arena_format(pool, "%s, %s", arguments, write_node(next, slots, pool).glsl);
    return (phrase){arena_format(pool, "%.*s(%s)", SPAN_ARGUMENTS(node->word), arguments), HOLD_ATOM, false};
}

phrase form_write(const form *of, const phrase slots[SLOT_COUNT], arena *pool) {
    return write_node(of->tree, slots, pool);
}
