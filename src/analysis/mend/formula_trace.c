/* Traces a formula to a tape straight from its syntax tree, since compiling thousands of them with glslang would be
 * far too slow. It knows only the little of GLSL that formulas are written in. It also checks their types: whatever
 * the compiler would refuse comes out with no rows. */
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/formula.h"

static const tape_value nothing = {0};

static bool is_scalar(const tape_value *v) { return extent_count(v->size) == 1; }
static bool is_vector(const tape_value *v) { return v->size.columns == 1 && v->size.rows > 1; }
static bool is_square(const tape_value *v) { return v->size.columns > 1 && v->size.rows == v->size.columns; }
static bool same_size(const tape_value *a, const tape_value *b) { return !memcmp(&a->size, &b->size, sizeof a->size); }
static ref scalar_at(const tape_value *v, size_t i) { return v->scalars[is_scalar(v) ? 0 : i]; }

static tape_value each(tape *t, tape_op op, const tape_value *a, const tape_value *b) {
    if (!is_scalar(a) && !is_scalar(b) && !same_size(a, b))
        return nothing;
    tape_value made = {is_scalar(a) ? b->size : a->size, {0}};
    for (size_t i = 0; i < extent_count(made.size); i++)
        made.scalars[i] = tape_binary(t, op, scalar_at(a, i), op_table[op].operands > 1 ? scalar_at(b, i) : 0);
    return made;
}

static tape_value transposed(const tape_value *m) {
    tape_value made = {{m->size.columns, m->size.rows}, {0}};
    for (size_t i = 0; i < extent_count(m->size); i++)
        made.scalars[i] = m->scalars[i % made.size.rows * m->size.rows + i / made.size.rows];
    return made;
}

static tape_value product(tape *t, const tape_value *a, const tape_value *b) {
    if (is_scalar(a) || is_scalar(b) || (is_vector(a) && is_vector(b)))
        return each(t, OP_MUL, a, b);
    if (is_vector(a)) {
        tape_value turned = transposed(b);
        return product(t, &turned, a);
    }
    if (!a->size.rows || a->size.columns != b->size.rows)
        return nothing;
    tape_value made = {{a->size.rows, b->size.columns}, {0}}, rows = transposed(a);
    for (size_t i = 0, inner = b->size.rows; i < extent_count(made.size); i++)
        made.scalars[i] =
            tape_dot(t, rows.scalars + i % a->size.rows * inner, b->scalars + i / a->size.rows * inner, inner);
    return made;
}

static tape_value swizzled(const tape_value *v, text_span letters) {
    static const char sets[] = "xyzwrgbastpq";
    tape_value made = {{(uint8_t)span_length(letters), 1}, {0}};
    for (size_t i = 0; i < made.size.rows; i++) {
        size_t picked = (size_t)(strchr(sets, letters.start[i]) - sets) % 4;
        if (!is_vector(v) || picked >= v->size.rows)
            return nothing;
        made.scalars[i] = v->scalars[picked];
    }
    return made;
}

static tape_value column_of(const tape_value *m, size_t column) {
    if (!is_square(m) || column >= m->size.columns)
        return nothing;
    tape_value made = {{m->size.rows, 1}, {0}};
    memcpy(made.scalars, m->scalars + column * m->size.rows, m->size.rows * sizeof(ref));
    return made;
}

static tape_value constructed(tape *t, text_span type, const tape_value *parts, size_t count) {
    uint8_t side = (uint8_t)(type.start[3] - '0');
    tape_value made = {{side, *type.start == 'm' ? side : 1}, {0}};
    if (count == 1 && is_square(parts) && is_square(&made)) {
        for (size_t i = 0, old = parts->size.rows; i < extent_count(made.size); i++)
            made.scalars[i] = i % side < old && i / side < old ? parts->scalars[i / side * old + i % side]
                                                               : tape_float(t, i % side == i / side);
        return made;
    }
    size_t filled = 0;
    for (const tape_value *part = parts; part < parts + count; part++) {
        if (part->size.columns > 1 || filled + part->size.rows > extent_count(made.size))
            return nothing;
        memcpy(made.scalars + filled, part->scalars, part->size.rows * sizeof(ref));
        filled += part->size.rows;
    }
    return filled == extent_count(made.size) ? made : nothing;
}

static tape_value of_matrix(tape *t, text_span name, const tape_value *m) {
    tape_value made = *m;
    if (span_is(name, "transpose"))
        return transposed(m);
    if (span_is(name, "determinant"))
        return (tape_value){{1, 1}, {tape_determinant(t, m->scalars, m->size.rows)}};
    for (size_t i = 0; i < extent_count(m->size); i++)
        made.scalars[i] = tape_inverse_element(t, m->scalars, m->size.rows, i);
    return span_is(name, "inverse") ? made : nothing;
}

static tape_value of_components(tape *t, text_span name, const tape_value *x) {
    static const struct {
        const char *name;
        tape_op op;
    } plain[] = {{"sin", OP_SIN}, {"cos", OP_COS}, {"sqrt", OP_SQRT}, {"exp", OP_EXP}};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        if (span_is(name, plain[i].name))
            return each(t, plain[i].op, x, x);
    tape_value made = *x;
    ref length = tape_unary(t, OP_SQRT, tape_dot(t, x->scalars, x->scalars, x->size.rows));
    for (size_t i = 0; i < x->size.rows; i++) {
        ref own = x->scalars[i], size = tape_max(t, own, tape_unary(t, OP_NEG, own));
        made.scalars[i] = span_is(name, "abs") ? size : tape_div(t, own, span_is(name, "sign") ? size : length);
    }
    return span_is_among(name, "abs sign") || (span_is(name, "normalize") && is_vector(x)) ? made : nothing;
}

static tape_value of_two(tape *t, text_span name, const tape_value *a, const tape_value *b) {
    tape_value made = *a;
    if (a->size.columns > 1 || !same_size(a, b))
        return nothing;
    if (span_is(name, "atan") || span_is(name, "pow"))
        return each(t, span_is(name, "pow") ? OP_POW : OP_ATAN2, a, b);
    if (span_is(name, "dot"))
        return (tape_value){{1, 1}, {tape_dot(t, a->scalars, b->scalars, a->size.rows)}};
    if (span_is(name, "cross") && a->size.rows == 3) {
        tape_cross(t, a->scalars, b->scalars, made.scalars);
        return made;
    }
    for (size_t i = 0; i < a->size.rows; i++)
        made.scalars[i] = (span_is(name, "min") ? tape_min : tape_max)(t, a->scalars[i], b->scalars[i]);
    return span_is_among(name, "min max") ? made : nothing;
}

static tape_value called(tape *t, text_span name, const tape_value *given, size_t count) {
    if (token_is_numeric_type(name))
        return constructed(t, name, given, count);
    if (count == 1)
        return is_square(given)           ? of_matrix(t, name, given)
               : given->size.columns == 1 ? of_components(t, name, given)
                                          : nothing;
    if (count == 2)
        return of_two(t, name, given, given + 1);
    tape_value step = each(t, OP_SUB, given + 1, given);
    step = each(t, OP_MUL, &step, given + 2);
    return span_is(name, "mix") && same_size(given, given + 1) ? each(t, OP_ADD, given, &step) : nothing;
}

tape_value formula_trace(tape *t, const expression_node *tree, const tape_value slots[SLOT_COUNT]) {
    tape_value parts[MOST_CHILDREN] = {0};
    size_t count = 0;
    for (const expression_node *child = tree->first; child && count < MOST_CHILDREN; child = child->next)
        if (!(parts[count++] = formula_trace(t, child, slots)).size.rows)
            return nothing;
    char sign = *tree->word.start;
    switch (tree->kind) {
    case EXPRESSION_NAME: return slots[strchr(FORMULA_LETTERS, sign) - FORMULA_LETTERS];
    case EXPRESSION_NUMBER: return (tape_value){{1, 1}, {tape_float(t, strtod(tree->word.start, NULL))}};
    case EXPRESSION_UNARY: return each(t, OP_NEG, parts, parts);
    case EXPRESSION_FIELD: return swizzled(parts, tree->word);
    case EXPRESSION_INDEX: return column_of(parts, (size_t)(*tree->word.end - '0'));
    case EXPRESSION_CALL: return called(t, tree->word, parts, count);
    default:
        return sign == '*' ? product(t, parts, parts + 1)
                           : each(t,
                                  sign == '+'   ? OP_ADD
                                  : sign == '-' ? OP_SUB
                                                : OP_DIV,
                                  parts, parts + 1);
    }
}
