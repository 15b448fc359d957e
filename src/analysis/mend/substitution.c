/* An expression is differentiated as for a function of its own, and each d_x in that is then replaced by the derivative
 * of what was last assigned to x, back to the position. A variable keeps its name if it has the same value where the
 * text is to stand, and is otherwise replaced likewise. Along x, and for a place after these lines,
 *
 *     float phase = k * position.x;
 *     p.y += sin(phase);                  the derivative of `p` is    vec3(1.0, cos(phase) * k, 0.0)
 *
 * A variable that is set in a branch, in a loop or by a call has no such expression. */
#include "analysis/mend/substitution.h"

#include <string.h>

/* Each use of a variable is written out again, so the work can double with every statement. */
enum { MOST_STEPS = 5000, MOST_CHARACTERS = 2000 };

static sparse_writer writer_of(const substitution *s) {
    return (sparse_writer){&s->derived->formulas, s->derived->pool};
}

static sparse_value refuse(substitution *s, text_span what) {
    differentiation_refuse(s->derived, what);
    return sparse_zero((extent){1, 1}, s->derived->pool);
}

static sparse_value as_it_stands(const substitution *s, const expression_node *node) {
    return sparse_whole(differentiation_copy(s->derived, node), value_size(&s->derived->at, node));
}

static bool is_swizzle(const expression_node *node, extent of) {
    return node->kind == EXPRESSION_FIELD && of.rows > 1 && of.columns == 1 && span_length(node->word) <= 4;
}

/* As bits; all of them if it is no swizzle of a variable. */
static unsigned components_of(const substitution *s, const expression_node *node) {
    if (node->kind != EXPRESSION_FIELD || node->first->kind != EXPRESSION_NAME ||
        !is_swizzle(node, value_size(&s->derived->at, node->first)))
        return ~0u;
    unsigned bits = 0;
    for (const char *letter = node->word.start; letter < node->word.end; letter++)
        bits |= 1u << sparse_component(*letter);
    return bits;
}

static const expression_node *assignment_of(const statement *st) {
    const expression_node *value = st->kind == STATEMENT_EXPRESSION ? st->value : NULL;
    return value && value->kind == EXPRESSION_ASSIGNMENT ? value : NULL;
}

static const statement *find_last_write(const substitution *s, const variable *v, unsigned components,
                                        const statement *last) {
    for (; last; last = last->previous)
        if (statement_may_write(&s->derived->at, last, v->name) &&
            (!assignment_of(last) || components_of(s, assignment_of(last)->first) & components))
            break;
    return last;
}

static sparse_value substitute_text(substitution *s, const char *glsl, const statement *last) {
    token_cursor in = cursor_start(span_of(glsl), s->derived->pool);
    const expression_node *node = expression_parse(&in);
    return node && !span_length(in.token) ? substitute_value(s, node, last) : refuse(s, span_of(glsl));
}

sparse_value substitute_derivative(substitution *s, const expression_node *node, const statement *last) {
    return substitute_text(s, differentiate_expression(s->derived, node).glsl, last);
}

/* What the target of an assignment holds after it. */
static sparse_value substitute_assigned(substitution *s, const expression_node *assignment, const statement *last) {
    const sparse_value value = substitute_value(s, assignment->first->next, last);
    const sparse_writer w = writer_of(s);
    const char sign = *assignment->word.start;
    if (sign == '=')
        return value;
    return strchr("+-*/", sign) ? sparse_operate(&w, substitute_value(s, assignment->first, last), sign, value)
                                : refuse(s, assignment->word);
}

/* What the target's variable holds after it. */
static sparse_value substitute_variable_after(substitution *s, const expression_node *assignment,
                                              const statement *last) {
    const expression_node *target = assignment->first;
    if (target->kind == EXPRESSION_NAME)
        return substitute_assigned(s, assignment, last);
    if (target->kind != EXPRESSION_FIELD || target->first->kind != EXPRESSION_NAME)
        return refuse(s, target->span);
    const sparse_value before = substitute_value(s, target->first, last);
    if (!is_swizzle(target, before.size))
        return refuse(s, target->span);
    return sparse_assign(before, target->word, substitute_assigned(s, assignment, last), s->derived->pool);
}

static sparse_value derivative_of_attribute(substitution *s, const variable *v) {
    const extent size = type_size(v->type);
    if (v != s->position)
        return sparse_zero(size, s->derived->pool);
    return !s->model_matrix || s->is_under_model_matrix ? sparse_axis(s->axis, size.rows) : refuse(s, v->name);
}

static sparse_value derivative_of_variable(substitution *s, const variable *v, const statement *last) {
    const statement *written = find_last_write(s, v, ~0u, last);
    if (!written)
        return derivative_of_attribute(s, v);
    if (written->declares)
        return written->value ? substitute_derivative(s, written->value, written->previous)
                              : sparse_zero(type_size(v->type), s->derived->pool);
    if (!assignment_of(written))
        return refuse(s, v->name);
    const char *glsl = differentiate_assignment(s->derived, assignment_of(written));
    if (!glsl)
        return derivative_of_variable(s, v, written->previous);
    token_cursor in = cursor_start(span_of(glsl), s->derived->pool);
    const expression_node *assignment = expression_parse(&in);
    return assignment && assignment->kind == EXPRESSION_ASSIGNMENT
               ? substitute_variable_after(s, assignment, written->previous)
               : refuse(s, v->name);
}

static bool keeps_value(const substitution *s, const variable *v, unsigned components, const statement *last) {
    return find_last_write(s, v, components, last) == find_last_write(s, v, components, s->place);
}

/* The normal attribute, also if it is normalised or has been given another name. */
static bool is_normal(const substitution *s, const expression_node *node, const statement *last) {
    if (node->kind == EXPRESSION_CALL && span_is(node->word, "normalize") && node->first)
        return is_normal(s, node->first, last);
    const variable *v = s->normal && node->kind == EXPRESSION_NAME ? context_find(&s->derived->at, node->word) : NULL;
    const statement *written = v ? find_last_write(s, v, ~0u, last) : NULL;
    if (!written)
        return v && v == s->normal;
    return written->declares && written->value && is_normal(s, written->value, written->previous);
}

static sparse_value substitute_name(substitution *s, const expression_node *node, const statement *last) {
    const name_context *at = &s->derived->at;
    const bool is_derivative = string_starts_with(node->word.start, s->derived->prefix);
    const text_span name = {node->word.start + (is_derivative ? strlen(s->derived->prefix) : 0), node->word.end};
    const variable *v = context_find(at, name);
    if (is_derivative)
        return v ? derivative_of_variable(s, v, last) : refuse(s, name);
    if (!v || keeps_value(s, v, ~0u, last))
        return as_it_stands(s, node);
    const statement *written = find_last_write(s, v, ~0u, last);
    if (written && written->declares && written->value)
        return substitute_value(s, written->value, written->previous);
    return written && assignment_of(written) ? substitute_variable_after(s, assignment_of(written), written->previous)
                                             : refuse(s, name);
}

/* The node's own text, round that of its operands. */
static sparse_value rebuild(substitution *s, const expression_node *node, const sparse_value *operands) {
    arena *pool = s->derived->pool;
    const char *glsl = "", *done = node->span.start;
    extent size = value_size(&s->derived->at, node);
    const bool has_largest_size = node->kind == EXPRESSION_TERNARY ||
                                  (node->kind == EXPRESSION_CALL && call_has_size_of_arguments(&s->derived->at, node));
    for (const expression_node *child = node->first; child; child = child->next, operands++) {
        const expression_precedence needed = node->kind == EXPRESSION_CALL ? PRECEDENCE_ANY : child->precedence;
        glsl = arena_format(pool, "%s%.*s%s", glsl, (int)(child->span.start - done), done,
                            expression_text_within(sparse_text(*operands, pool), needed, pool));
        done = child->span.end;
        if (has_largest_size && extent_count(operands->size) > extent_count(size))
            size = operands->size;
    }
    glsl = arena_format(pool, "%s%.*s", glsl, (int)(node->span.end - done), done);
    return sparse_whole(
        (expression_text){differentiation_copy_span(s->derived, span_of(glsl)), node->precedence, false}, size);
}

static sparse_value substitute_call(substitution *s, const expression_node *node, const sparse_value *arguments) {
    const size_t count = expression_child_count(node);
    const function *own = context_find_called(&s->derived->at, node);
    const sparse_writer w = writer_of(s);
    sparse_value made;
    if (string_starts_with(node->word.start, s->derived->prefix) || (own && function_has_outputs(own)))
        return refuse(s, node->word);
    if (span_is_among(node->word, "vec2 vec3 vec4") && sparse_construct(&made, type_size(node->word), arguments, count))
        return made;
    if (span_is(node->word, "dot") && count == 2 && sparse_dot(&w, arguments[0], arguments[1], &made))
        return made;
    bool is_zero = span_is_among(node->word, "float mat2 mat3 mat4");
    for (size_t i = 0; i < count; i++)
        is_zero &= sparse_is_zero(arguments[i]);
    return is_zero ? sparse_zero(type_size(node->word), w.pool) : rebuild(s, node, arguments);
}

static bool is_derivative_in_world(const substitution *s, const expression_node *node) {
    return s->model_matrix && node->kind == EXPRESSION_BINARY && span_is(node->word, "*") &&
           spans_equal(node->first->span, s->model_matrix->name) &&
           token_find_prefix(node->first->next->span, span_of(s->derived->prefix));
}

/* That is the axis itself, if nothing has moved the position on its way to the matrix. */
static sparse_value derivative_in_world(substitution *s, const expression_node *in_object, const statement *last) {
    arena *pool = s->derived->pool;
    s->is_under_model_matrix = true;
    const sparse_value found = substitute_value(s, in_object, last), axis = sparse_axis(s->axis, 4);
    s->is_under_model_matrix = false;
    return strcmp(sparse_text(found, pool).glsl, sparse_text(axis, pool).glsl) ? refuse(s, in_object->span) : axis;
}

static sparse_value substitute_operation(substitution *s, const expression_node *node, const statement *last) {
    const sparse_writer w = writer_of(s);
    sparse_value *operands = ARENA_NEW(w.pool, sparse_value, expression_child_count(node)), *next = operands;
    for (const expression_node *child = node->first; child; child = child->next)
        *next++ = substitute_value(s, child, last);
    if (node->kind == EXPRESSION_CALL)
        return substitute_call(s, node, operands);
    if (node->kind == EXPRESSION_BINARY && span_is_among(node->word, "+ - * /"))
        return sparse_operate(&w, operands[0], *node->word.start, operands[1]);
    if (node->kind == EXPRESSION_UNARY && span_is(node->word, "-"))
        return sparse_negate(&w, operands[0]);
    if (is_swizzle(node, operands[0].size))
        return sparse_swizzle(operands[0], node->word, w.pool);
    return rebuild(s, node, operands);
}

sparse_value substitute_value(substitution *s, const expression_node *node, const statement *last) {
    if (s->derived->refused.start || ++s->steps > MOST_STEPS || node->kind == EXPRESSION_ASSIGNMENT ||
        node->kind == EXPRESSION_OTHER)
        return refuse(s, node->span);
    if (is_normal(s, node, last))
        return sparse_axis(2, type_size(s->normal->type).rows);
    if (node->kind == EXPRESSION_NAME)
        return substitute_name(s, node, last);
    const unsigned components = components_of(s, node);
    const variable *swizzled = components != ~0u ? context_find(&s->derived->at, node->first->word) : NULL;
    if (!node->first || (swizzled && !is_normal(s, node->first, last) && keeps_value(s, swizzled, components, last)))
        return as_it_stands(s, node);
    if (is_derivative_in_world(s, node))
        return derivative_in_world(s, node->first->next, last);
    const sparse_value made = substitute_operation(s, node, last);
    return strlen(sparse_text(made, s->derived->pool).glsl) > MOST_CHARACTERS ? refuse(s, node->span) : made;
}
