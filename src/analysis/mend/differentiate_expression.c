/* The chain rule, with a row for each operator and built-in function. A row has a formula (see formula.h) for each
 * operand, in which w is that operand's derivative. Operands that do not vary are left out of the sum, so
 *
 *     height * sin(k * p.x + time)    gives    height * cos(k * p.x + time) * k * d_p.x */
#include "analysis/mend/differentiate_expression.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OPERANDS = 3, MOST_WORK = 1 << 20 };

/* How far smoothstep(a, b, c) is along its way, and its slope there. */
#define ALONG "clamp((c - a) / (b - a), 0.0, 1.0)"
#define SMOOTH_SLOPE "6.0 * " ALONG " * (1.0 - " ALONG ") / (b - a)"

/* Where a root or a length is 0, so is the w above it, and the max() keeps that from becoming 0 / 0. */
static const struct {
    const char *name, *partials[MOST_OPERANDS];
} rules[] = {
    {"+", {"w"}},
    {"-", {"-w"}},
    {"+", {"w", "w"}},
    {"-", {"w", "-w"}},
    {"*", {"w * b", "a * w"}},
    {"/", {"w / b", "-a * w / (b * b)"}},
    {"radians", {"radians(w)"}},
    {"degrees", {"degrees(w)"}},
    {"sin", {"cos(a) * w"}},
    {"cos", {"-sin(a) * w"}},
    {"tan", {"(1.0 + v * v) * w"}},
    {"asin", {"inversesqrt(1.0 - a * a) * w"}},
    {"acos", {"-inversesqrt(1.0 - a * a) * w"}},
    {"atan", {"w / (1.0 + a * a)"}},
    {"atan", {"b * w / max(a * a + b * b, 1e-20)", "-a * w / max(a * a + b * b, 1e-20)"}},
    {"sinh", {"cosh(a) * w"}},
    {"cosh", {"sinh(a) * w"}},
    {"tanh", {"(1.0 - v * v) * w"}},
    {"pow", {"b * pow(a, b - 1.0) * w", "v * log(a) * w"}},
    {"exp", {"v * w"}},
    {"exp2", {"log(2.0) * v * w"}},
    {"log", {"w / a"}},
    {"log2", {"w / (log(2.0) * a)"}},
    {"sqrt", {"0.5 * w / max(v, 1e-20)"}},
    {"inversesqrt", {"-0.5 * v * w / a"}},
    {"abs", {"sign(a) * w"}},
    {"fract", {"w"}},
    {"mod", {"w", "-floor(a / b) * w"}},
    {"min", {"step(0.0, b - a) * w", "(1.0 - step(0.0, b - a)) * w"}},
    {"max", {"step(b, a) * w", "(1.0 - step(b, a)) * w"}},
    {"clamp", {"step(b, a) * (1.0 - step(c, a)) * w", "(1.0 - step(b, a)) * w", "step(c, a) * w"}},
    {"saturate", {"step(0.0, a) * (1.0 - step(1.0, a)) * w"}},
    {"mix", {"(1.0 - c) * w", "c * w", "(b - a) * w"}},
    {"smoothstep",
     {SMOOTH_SLOPE " * (c - b) / (b - a) * w", SMOOTH_SLOPE " * (a - c) / (b - a) * w", SMOOTH_SLOPE " * w"}},
    {"fma", {"w * b", "a * w", "w"}},
    {"length", {"dot(a, w) / max(v, 1e-20)"}},
    {"distance", {"dot(a - b, w) / max(v, 1e-20)", "dot(b - a, w) / max(v, 1e-20)"}},
    {"dot", {"dot(w, b)", "dot(a, w)"}},
    {"cross", {"cross(w, b)", "cross(a, w)"}},
    {"normalize", {"(w - v * dot(v, w)) / length(a)"}},
    {"reflect", {"reflect(w, b)", "-2.0 * (dot(w, a) * b + dot(b, a) * w)"}},
    {"transpose", {"transpose(w)"}},
    {"inverse", {"-v * w * v"}},
};

void differentiation_free(differentiation *d) {
    formula_cache_free(&d->formulas);
    free((void *)d->called.items);
}

void differentiation_refuse(differentiation *d, text_span what) {
    if (!d->refused.start)
        d->refused = what;
}

bool differentiation_affords(differentiation *d, const char *glsl) {
    d->work += strlen(glsl) + 1;
    if (d->work > MOST_WORK)
        differentiation_refuse(d, d->at.within->name);
    return d->work <= MOST_WORK;
}

const char *differentiation_copy_span(const differentiation *d, text_span code) {
    char *copy = arena_new(d->pool, span_length(code) + 1, 1), *end = copy;
    for (const char *c = code.start; c < code.end; c++) {
        if (!isspace((unsigned char)*c))
            *end++ = *c;
        else if (end > copy && end[-1] != ' ')
            *end++ = ' ';
    }
    return copy;
}

static bool is_scalar(const differentiation *d, const expression_node *node) {
    return extent_count(value_size(&d->at, node)) == 1;
}

expression_text differentiation_copy(const differentiation *d, const expression_node *node) {
    return (expression_text){differentiation_copy_span(d, node->span), node->precedence, is_scalar(d, node)};
}

static expression_text primary(const char *glsl) { return (expression_text){glsl, PRECEDENCE_PRIMARY, false}; }

/* A scalar as a vector of that size, or on a matrix's diagonal. */
static expression_text spread(const differentiation *d, expression_text value, extent size) {
    if (size.rows == 1)
        return value;
    if (size.columns > 1 && size.columns != size.rows)
        return primary(arena_format(d->pool, "mat%dx%d(%s)", size.columns, size.rows, value.glsl));
    return primary(arena_format(d->pool, "%s%d(%s)", size.columns > 1 ? "mat" : "vec", size.rows, value.glsl));
}

static expression_text write_formula(differentiation *d, const char *glsl, const expression_text slots[SLOT_COUNT]) {
    return formula_write(formula_cache_get(&d->formulas, glsl), slots, d->pool);
}

static const char *const *find_partials(text_span name, size_t operands) {
    for (size_t i = 0; i < COUNT_OF(rules) && operands && operands <= MOST_OPERANDS; i++)
        if (span_is(name, rules[i].name) && rules[i].partials[operands - 1] &&
            (operands == MOST_OPERANDS || !rules[i].partials[operands]))
            return rules[i].partials;
    return NULL;
}

/* `name` is the node's operator or function. At least one operand varies. */
static expression_text apply_chain_rule(differentiation *d, const expression_node *node, text_span name, extent size) {
    const char *const *partials = find_partials(name, expression_child_count(node));
    if (!partials) {
        differentiation_refuse(d, name);
        return primary("0.0");
    }
    expression_text slots[SLOT_COUNT] = {differentiation_copy(d, node)}, sum = {0};
    size_t k = 0;
    for (const expression_node *operand = node->first; operand; operand = operand->next)
        slots[SLOT_CHILD + k++] = differentiation_copy(d, operand);
    bool all_scalar = true;
    k = 0;
    for (const expression_node *operand = node->first; operand; operand = operand->next, k++) {
        if (!value_varies(&d->at, operand))
            continue;
        slots[SLOT_NAMED] = differentiate_expression(d, operand);
        const expression_text term = write_formula(d, partials[k], slots);
        sum = sum.glsl ? write_formula(d, "a + b", (expression_text[SLOT_COUNT]){[SLOT_CHILD] = sum, term}) : term;
        all_scalar &= slots[SLOT_CHILD + k].is_scalar;
    }
    assert(sum.glsl);
    return all_scalar && span_is_among(name, "+ -") ? spread(d, sum, size) : sum;
}

bool differentiation_has_called(const differentiation *d, const function *own) {
    for (size_t i = 0; i < d->called.count; i++)
        if (d->called.items[i] == own)
            return true;
    return false;
}

expression_text differentiate_call(differentiation *d, const expression_node *call, function *called) {
    if (!differentiation_has_called(d, called))
        LIST_ADD(d->called, called); // NOLINT(bugprone-sizeof-expression)
    const char *glsl = arena_format(d->pool, "%s%.*s(", d->prefix, SPAN_ARGUMENTS(call->word));
    const variable *parameter = called->parameters;
    for (const expression_node *argument = call->first; argument && parameter; argument = argument->next) {
        glsl = arena_format(d->pool, "%s%s%s", glsl, argument == call->first ? "" : ", ",
                            differentiation_copy(d, argument).glsl);
        if (parameter->varies)
            glsl = arena_format(d->pool, "%s, %s", glsl, differentiate_expression(d, argument).glsl);
        parameter = parameter->next;
    }
    for (const variable *v = called->attributes; v; v = v->next)
        glsl = arena_format(d->pool, "%s%s%s%.*s", glsl, call->first || v != called->attributes ? ", " : "", d->prefix,
                            SPAN_ARGUMENTS(v->name));
    return primary(arena_format(d->pool, "%s)", glsl));
}

static expression_text differentiate_constructor(differentiation *d, const expression_node *call) {
    const char *glsl = arena_format(d->pool, "%.*s(", SPAN_ARGUMENTS(call->word));
    for (const expression_node *argument = call->first; argument; argument = argument->next)
        glsl = arena_format(d->pool, "%s%s%s", glsl, differentiate_expression(d, argument).glsl,
                            argument->next ? ", " : ")");
    const extent from = value_size(&d->at, call->first);
    if (from.columns > 1 && from.columns < type_size(call->word).columns) /* it would be filled up with ones */
        differentiation_refuse(d, call->word);
    return primary(glsl);
}

static expression_text differentiate_lookup(differentiation *d, const expression_node *call) {
    const expression_node *at = call->first->next;
    d->reads_texture = true;
    return primary(arena_format(d->pool, "%stexture(%s, %s, %s)", d->prefix, differentiation_copy(d, call->first).glsl,
                                differentiation_copy(d, at).glsl, differentiate_expression(d, at).glsl));
}

/* In a vertex shader these all read the base level. */
static bool is_plain_lookup(const expression_node *call) {
    if (expression_child_count(call) == 3 && span_is_among(call->word, "textureLod texture2DLod"))
        return span_is_among(expression_child(call, 2)->span, "0 0. .0 0.0");
    return expression_child_count(call) == 2 && span_is_among(call->word, "texture texture2D");
}

/* The call with its arguments moved one step along their derivatives. A macro's get brackets. */
static const char *write_moved_call(differentiation *d, const expression_node *call, const char *move, bool is_macro) {
    expression_text slots[SLOT_COUNT] = {
        [SLOT_NUMBER] = {arena_format(d->pool, "%g", d->step), PRECEDENCE_PRIMARY, true}};
    const char *glsl = arena_format(d->pool, "%.*s(", SPAN_ARGUMENTS(call->word));
    for (const expression_node *argument = call->first; argument; argument = argument->next) {
        expression_text moved = slots[SLOT_SELF] = differentiation_copy(d, argument);
        if (value_varies(&d->at, argument)) {
            slots[SLOT_NAMED] = differentiate_expression(d, argument);
            moved = write_formula(d, move, slots);
        }
        glsl = arena_format(d->pool, "%s%s%s", glsl,
                            expression_text_within(moved, is_macro ? PRECEDENCE_PRIMARY : PRECEDENCE_ANY, d->pool),
                            argument->next ? ", " : ")");
    }
    return is_macro ? arena_format(d->pool, "(%s)", glsl) : glsl;
}

static expression_text take_differences(differentiation *d, const expression_node *call, bool is_macro) {
    d->took_differences = true;
    const char *glsl = arena_format(d->pool, "(%s - %s) / %g", write_moved_call(d, call, "v + k * w", is_macro),
                                    write_moved_call(d, call, "v - k * w", is_macro), 2 * d->step);
    return (expression_text){glsl, PRECEDENCE_PRODUCT, false};
}

static expression_text differentiate_any_call(differentiation *d, const expression_node *call) {
    if (is_plain_lookup(call))
        return differentiate_lookup(d, call);
    function *own = context_find_called(&d->at, call);
    if (d->step > 0 && own && !own->attributes && !function_has_outputs(own) && token_is_numeric_type(own->type))
        return take_differences(d, call, false);
    if (d->step > 0 && !own && !find_partials(call->word, expression_child_count(call)) &&
        variable_find(d->at.tree->macros, call->word))
        return take_differences(d, call, true);
    if (own)
        return differentiate_call(d, call, own);
    if (token_is_numeric_type(call->word))
        return differentiate_constructor(d, call);
    return apply_chain_rule(d, call, call->word, value_size(&d->at, call));
}

static expression_text differentiate_part(differentiation *d, const expression_node *node) {
    const expression_text whole = differentiate_expression(d, node->first);
    return primary(arena_format(d->pool, "%s%s", expression_text_within(whole, PRECEDENCE_PRIMARY, d->pool),
                                differentiation_copy_span(d, (text_span){node->first->outer.end, node->span.end})));
}

static expression_text differentiate_choice(differentiation *d, const expression_node *node) {
    const expression_node *condition = node->first, *chosen = condition->next;
    const char *glsl =
        arena_format(d->pool, "%s ? %s : %s", differentiation_copy_span(d, condition->outer),
                     differentiate_expression(d, chosen).glsl, differentiate_expression(d, chosen->next).glsl);
    return (expression_text){glsl, PRECEDENCE_TERNARY, false};
}

static expression_text differentiate_varying(differentiation *d, const expression_node *node) {
    switch (node->kind) {
    case EXPRESSION_NAME:
        return primary(
            arena_format(d->pool, "%s%.*s", d->prefix, SPAN_ARGUMENTS(context_find(&d->at, node->word)->name)));
    case EXPRESSION_FIELD:
    case EXPRESSION_INDEX: return differentiate_part(d, node);
    case EXPRESSION_CALL: return differentiate_any_call(d, node);
    case EXPRESSION_TERNARY: return differentiate_choice(d, node);
    default: return apply_chain_rule(d, node, node->word, value_size(&d->at, node));
    }
}

expression_text differentiate_expression(differentiation *d, const expression_node *node) {
    /* A difference takes each argument twice, so going on would double the work with every nested call. */
    if (d->refused.start)
        return primary("0.0");
    expression_text made = value_varies(&d->at, node) ? differentiate_varying(d, node)
                                                      : spread(d, primary("0.0"), value_size(&d->at, node));
    if (!differentiation_affords(d, made.glsl))
        made = primary("0.0");
    made.is_scalar = is_scalar(d, node);
    return made;
}

const char *differentiate_assignment(differentiation *d, const expression_node *assignment) {
    const expression_node *target = assignment->first, *value = target->next;
    const text_span sign = {assignment->word.start, assignment->word.end - 1};
    const char *changed = differentiate_expression(d, target).glsl;
    if (!span_is_among(sign, "* /")) {
        if (span_length(sign) && !value_varies(&d->at, value))
            return NULL;
        return arena_format(d->pool, "%s %.*s %s", changed, SPAN_ARGUMENTS(assignment->word),
                            differentiate_expression(d, value).glsl);
    }
    if (!value_varies(&d->at, value))
        return arena_format(d->pool, "%s %.*s %s", changed, SPAN_ARGUMENTS(assignment->word),
                            differentiation_copy(d, value).glsl);
    return arena_format(d->pool, "%s = %s", changed,
                        apply_chain_rule(d, assignment, sign, value_size(&d->at, target)).glsl);
}
