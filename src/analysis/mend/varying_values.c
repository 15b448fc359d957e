/* A variable varies if any value that is assigned to it does, wherever that is, and a parameter if any call's argument
 * does. What passes through floor() or its kin no longer varies, which is why the hash within a noise needs no
 * derivative. */
#include "analysis/mend/varying_values.h"

#include <string.h>

#include "shader/program/line_reader.h"

enum { MOST_ARGUMENTS = 16 };

static const extent scalar = {1, 1};

static text_span renamed(text_span code, text_span name) {
    for (const char *line = code.start; line < code.end; line = line_from(line).end + 1) {
        const char *definition = line_directive(line, "define");
        text_span rest = definition ? line_from(definition) : (text_span){line, line};
        if (!spans_equal(token_next(&rest), name))
            continue;
        const text_span body = token_next(&rest);
        if (!span_length(token_next(&rest)))
            return body;
    }
    return name;
}

variable *context_find(const name_context *at, text_span name) {
    variable *lists[] = {at->within->locals, at->within->parameters, at->tree->globals}, *found = NULL;
    for (size_t i = 0; i < COUNT_OF(lists) && !found; i++)
        found = variable_find(lists[i], name);
    return found ? found : variable_find(at->tree->globals, renamed(at->code, name));
}

variable *context_find_written(const name_context *at, const expression_node *target) {
    while (target && (target->kind == EXPRESSION_FIELD || target->kind == EXPRESSION_INDEX))
        target = target->first;
    return target && target->kind == EXPRESSION_NAME ? context_find(at, target->word) : NULL;
}

bool statement_may_write(const name_context *at, const statement *s, text_span name) {
    const bool assigns = s->value && s->value->kind == EXPRESSION_ASSIGNMENT;
    const variable *written = assigns ? context_find_written(at, s->value->first) : s->declares;
    bool writes =
        written ? spans_equal(written->name, name) : s->kind == STATEMENT_EXPRESSION && token_find(s->span, name);
    for (const statement *inner = s->body; inner; inner = inner->previous)
        writes |= statement_may_write(at, inner, name);
    for (const statement *inner = s->otherwise; inner; inner = inner->previous)
        writes |= statement_may_write(at, inner, name);
    return writes;
}

bool statements_assign(const name_context *at, const statement *last, const variable *v) {
    for (const statement *s = last; s; s = s->previous) {
        const bool is_assignment = s->value && s->value->kind == EXPRESSION_ASSIGNMENT;
        if ((is_assignment && context_find_written(at, s->value->first) == v) || statements_assign(at, s->body, v) ||
            statements_assign(at, s->otherwise, v))
            return true;
    }
    return false;
}

bool function_has_outputs(const function *own) {
    const variable *parameter = own->parameters;
    while (parameter && !parameter->is_output)
        parameter = parameter->next;
    return parameter;
}

extent type_size(text_span type) {
    if (!token_is_numeric_type(type) || !strchr("234", type.end[-1]))
        return scalar;
    return (extent){(uint8_t)(type.end[-1] - '0'), *type.start == 'm' ? (uint8_t)(type.start[3] - '0') : 1};
}

static bool takes(const function *candidate, const extent *sizes, size_t count) {
    const variable *parameter = candidate->parameters;
    size_t i = 0;
    for (; parameter && i < count; parameter = parameter->next, i++)
        if (extent_count(type_size(parameter->type)) != extent_count(sizes[i]))
            return false;
    return !parameter && i == count;
}

static function *find_named(function *last, text_span name) {
    while (last && !spans_equal(last->name, name))
        last = last->previous;
    return last;
}

function *context_find_called(const name_context *at, const expression_node *call) {
    function *found = find_named(at->tree->functions, call->word);
    if (!found || !find_named(found->previous, call->word))
        return found;
    extent sizes[MOST_ARGUMENTS];
    size_t count = 0;
    for (const expression_node *argument = call->first; argument && count < MOST_ARGUMENTS; argument = argument->next)
        sizes[count++] = value_size(at, argument);
    for (function *each = found; each; each = find_named(each->previous, call->word))
        if (takes(each, sizes, count))
            return each;
    return found;
}

bool call_has_size_of_arguments(const name_context *at, const expression_node *call) {
    return !find_named(at->tree->functions, call->word) && !variable_find(at->tree->macros, call->word) &&
           !token_is_numeric_type(call->word) && !string_starts_with(call->word.start, "tex") &&
           !span_is_among(call->word, "length distance dot determinant");
}

static extent size_of_call(const name_context *at, const expression_node *call) {
    const function *own = context_find_called(at, call);
    if (own || token_is_numeric_type(call->word))
        return type_size(own ? own->type : call->word);
    if (string_starts_with(call->word.start, "tex"))
        return (extent){4, 1};
    extent largest = scalar;
    for (const expression_node *argument = call->first; argument; argument = argument->next) {
        const extent size = value_size(at, argument);
        if (extent_count(size) > extent_count(largest))
            largest = size;
    }
    return call_has_size_of_arguments(at, call) ? largest : scalar;
}

static extent size_of_field(const name_context *at, const expression_node *field) {
    const variable *member = variable_find(at->tree->members, field->word);
    if (member && value_size(at, field->first).rows == 1)
        return type_size(member->type);
    return span_length(field->word) <= 4 ? (extent){(uint8_t)span_length(field->word), 1} : scalar;
}

static extent size_of_element(const name_context *at, const expression_node *whole) {
    const variable *named =
        whole->kind == EXPRESSION_FIELD ? variable_find(at->tree->members, whole->word) : context_find(at, whole->word);
    const extent size = value_size(at, whole);
    if (named && span_length(named->brackets))
        return size;
    return size.columns > 1 ? (extent){size.rows, 1} : scalar;
}

static extent size_of_operation(const name_context *at, const expression_node *node) {
    return extent_of_operation(value_size(at, node->first), value_size(at, node->first->next));
}

extent value_size(const name_context *at, const expression_node *node) {
    const variable *named = node->kind == EXPRESSION_NAME ? context_find(at, node->word) : NULL;
    switch (node->kind) {
    case EXPRESSION_NAME: return named ? type_size(named->type) : scalar;
    case EXPRESSION_CALL: return size_of_call(at, node);
    case EXPRESSION_FIELD: return size_of_field(at, node);
    case EXPRESSION_INDEX: return size_of_element(at, node->first);
    case EXPRESSION_UNARY: return value_size(at, node->first);
    case EXPRESSION_BINARY: return size_of_operation(at, node);
    case EXPRESSION_TERNARY: return value_size(at, node->first->next);
    default: return scalar;
    }
}

static bool is_integer_type(text_span type) { return token_is_numeric_type(type) && strchr("iub", *type.start); }

static bool is_piecewise_constant(text_span name) {
    return is_integer_type(name) ||
           span_is_among(name, "floor ceil round roundEven trunc sign step lessThan lessThanEqual greaterThan "
                               "greaterThanEqual equal notEqual texelFetch floatBitsToInt floatBitsToUint");
}

bool value_varies(const name_context *at, const expression_node *node) {
    if (node->kind == EXPRESSION_NAME) {
        const variable *named = context_find(at, node->word);
        return named && named->varies;
    }
    if (node->precedence == PRECEDENCE_COMPARISON ||
        (node->kind == EXPRESSION_CALL && is_piecewise_constant(node->word)))
        return false;
    bool varies = false;
    for (const expression_node *child = node->first; child && !varies; child = child->next)
        varies = value_varies(at, child);
    const function *own = node->kind == EXPRESSION_CALL ? context_find_called(at, node) : NULL;
    return own ? own->result_varies && (varies || own->attributes) : varies;
}

/* These return whether they marked anything. */
static bool mark(variable *marked) {
    if (!marked || marked->varies || is_integer_type(marked->type))
        return false;
    return marked->varies = true;
}

static bool spread_in_expression(const name_context *at, const expression_node *node) {
    bool marked = false;
    if (node->kind == EXPRESSION_ASSIGNMENT && value_varies(at, node->first->next))
        marked = mark(context_find_written(at, node->first));
    const function *own = node->kind == EXPRESSION_CALL ? context_find_called(at, node) : NULL;
    variable *parameter = own ? own->parameters : NULL;
    for (const expression_node *child = node->first; child; child = child->next) {
        marked |= spread_in_expression(at, child);
        if (!parameter)
            continue;
        if (value_varies(at, child))
            marked |= mark(parameter);
        if (parameter->is_output && parameter->varies)
            marked |= mark(context_find_written(at, child));
        parameter = parameter->next;
    }
    return marked;
}

static bool spread_in_statements(const name_context *at, const statement *last) {
    bool marked = false;
    for (const statement *s = last; s; s = s->previous) {
        marked |= spread_in_statements(at, s->body);
        marked |= spread_in_statements(at, s->otherwise);
        if (!s->value)
            continue;
        marked |= spread_in_expression(at, s->value);
        if (s->declares && value_varies(at, s->value))
            marked |= mark(context_find(at, s->declares->name));
        if (s->kind == STATEMENT_RETURN && !at->within->result_varies && value_varies(at, s->value))
            marked = at->within->result_varies = true;
    }
    return marked;
}

static bool reads_attribute(const function *own, const variable *attribute) {
    if (variable_find(own->parameters, attribute->name) || variable_find(own->locals, attribute->name))
        return false;
    bool reads = token_find(own->span, attribute->name);
    for (const function *earlier = own->previous; earlier; earlier = earlier->previous)
        reads |= variable_find(earlier->attributes, attribute->name) && token_find(own->span, earlier->name);
    return reads;
}

static bool add_attributes(function *own, const variable *globals, arena *pool) {
    const variable *before = own->attributes;
    for (const variable *v = globals; v; v = v->next) {
        if (!v->varies || variable_find(own->attributes, v->name) || !reads_attribute(own, v))
            continue;
        variable *copy = ARENA_NEW(pool, variable, 1);
        *copy =
            (variable){v->type, v->name, v->brackets, .qualified = v->type, .varies = true, .next = own->attributes};
        own->attributes = copy;
    }
    return own->attributes != before;
}

void varying_values_spread(const statement_tree *tree, text_span code, arena *pool) {
    for (bool added = true; added;) {
        added = false;
        for (function *each = tree->functions; each; each = each->previous)
            added |= add_attributes(each, tree->globals, pool);
    }
    for (bool marked = true; marked;) {
        marked = false;
        for (function *each = tree->functions; each; each = each->previous)
            marked |= spread_in_statements(&(name_context){tree, each, code}, each->body);
    }
}
