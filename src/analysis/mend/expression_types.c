/* Only floats, vectors and matrices are edited, so this works out one fact for each node of a tree, from the leaves
 * up: whether it is one of those, an array of them, or anything else. Where it cannot tell, as within the arguments
 * of a macro, the answer is "anything else", which costs a site but never breaks the instrumented shader. */
#include "analysis/mend/expression_types.h"

#include <string.h>

/* Given any floats, these give floats. */
static const char float_functions[] =
    "radians degrees sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh pow exp log exp2 log2 sqrt "
    "inversesqrt abs sign floor trunc round roundEven ceil fract mod modf min max clamp mix step smoothstep fma length "
    "distance dot cross normalize faceforward reflect refract matrixCompMult outerProduct transpose determinant "
    "inverse dFdx dFdy fwidth";

bool type_holds_floats(text_span type) { return token_is_numeric_type(type) && strchr("fvm", *type.start); }

bool expression_is_literal(const expression_node *node) {
    bool literal = node->kind != EXPRESSION_NAME && (node->kind != EXPRESSION_CALL || type_holds_floats(node->word));
    for (const expression_node *child = node->first; child; child = child->next)
        literal &= expression_is_literal(child);
    return literal;
}

const scoped_name *scope_find(const scoped_name *scope, text_span name) {
    while (scope && !spans_equal(scope->name, name))
        scope = scope->outer;
    return scope;
}

static int dimensions_of(const scoped_name *scope, text_span name) {
    const scoped_name *found = scope_find(scope, name);
    return found ? found->dimensions : -1;
}

static bool is_float_number(text_span number) {
    bool decimal = false;
    for (const char *c = number.start; c < number.end; c++) {
        if (strchr("xXlL", *c))
            return false;
        decimal |= strchr(".eE", *c) != NULL;
    }
    return decimal;
}

static bool is_lookup(text_span name) {
    return span_length(name) >= 7 && (!strncmp(name.start, "texture", 7) || !strncmp(name.start, "texelFe", 7)) &&
           !span_is(name, "textureSize");
}

static int type_call(const symbol_table *known, expression_node *call) {
    signature own = {.outputs = span_is_among(call->word, "modf frexp") ? 2 : 0};
    for (size_t i = 0; i < known->functions.count; i++) {
        const signature *each = &known->functions.items[i];
        if (spans_equal(each->name, call->word))
            own = (signature){each->name, each->gives_floats && (own.gives_floats || !own.name.start),
                              own.outputs | each->outputs, NULL};
    }
    for (size_t i = 0; i < known->macros.count && !is_lookup(call->word); i++)
        if (spans_equal(known->macros.items[i], call->word))
            return -1;
    bool any = false, constructs = type_holds_floats(call->word);
    unsigned index = 0;
    for (expression_node *argument = call->first; argument; argument = argument->next, index++) {
        if (!(own.outputs >> index % 32 & 1))
            expression_types_assign(known, argument);
        if (constructs && argument->kind == EXPRESSION_NUMBER) /* as in vec3(0, 0, 1) */
            argument->dimensions = 0;
        any |= argument->dimensions == 0;
    }
    if (own.name.start)
        return own.gives_floats ? 0 : -1;
    const scoped_name *sampler =
        call->first && is_lookup(call->word) ? scope_find(known->scope, call->first->word) : NULL;
    return constructs || (sampler && !sampler->integer_sampler) || (any && span_is_among(call->word, float_functions))
               ? 0
               : -1;
}

static int type_of(const symbol_table *known, expression_node *node) {
    if (node->kind == EXPRESSION_CALL)
        return type_call(known, node);
    if (node->kind == EXPRESSION_ASSIGNMENT || node->kind == EXPRESSION_OTHER)
        return -1;
    bool any = false;
    for (expression_node *child = node->first; child; child = child->next) {
        expression_types_assign(known, child);
        any |= child->dimensions == 0;
    }
    int inner = node->first ? node->first->dimensions : -1;
    switch (node->kind) {
    case EXPRESSION_NAME: return dimensions_of(known->scope, node->word);
    case EXPRESSION_NUMBER: return is_float_number(node->word) ? 0 : -1;
    case EXPRESSION_FIELD: /* a member that is spelled like a swizzle may well be an integer vector's */
        return any ? 0
               : strspn(node->word.start, "xyzwrgbastpq") >= span_length(node->word)
                   ? -1
                   : dimensions_of(known->members, node->word);
    case EXPRESSION_INDEX: return inner > 0 ? inner - 1 : inner;
    default: return any && node->precedence != PRECEDENCE_COMPARISON ? 0 : -1;
    }
}

void expression_types_assign(const symbol_table *known, expression_node *node) {
    node->dimensions = type_of(known, node);
}
