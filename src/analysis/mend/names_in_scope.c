/* What an edit may name at a full expression. First come the float, vector and matrix variables in scope, with those
 * that the expression already uses ahead of the others. Then come its calls as they would be with other functions, and
 * short members, elements and calls from the statements nearby, such as `waves[i].k`, if they write to nothing and
 * every name in them has the same type here as there. */
#include <string.h>

#include "analysis/mend/expression_types.h"
#include "base/thresholds/mend.h"

bool name_is_normas(text_span name) {
    return span_length(name) > 5 && !strncmp(name.start, "norma", 5) && name.start[5] >= 'A' && name.start[5] <= 'Z';
}

/* Whether each name in `code`, which stands in `from`, is one of the same type in `to`. */
static bool carries_over(text_span code, const full_expression *from, const full_expression *to) {
    bool after_dot = false;
    for (text_span token; span_length(token = token_next(&code)); after_dot = span_is(token, ".")) {
        if (token.end[-1] == '=' || span_is_among(token, "? ++ --"))
            return false;
        if (after_dot || !token_is_name(token))
            continue;
        const scoped_name *here = scope_find(from->scope, token), *there = scope_find(to->scope, token);
        bool same = here && there ? here == there || (spans_equal(here->type, there->type) && here->rank == there->rank)
                                  : !here && !there && from->function == to->function;
        if (!same)
            return false;
    }
    return true;
}

/* A member, an element, or a call that writes to nothing. Plain swizzles are tried anyway. */
static bool is_worth_reusing(const expression_node *node) {
    if (span_length(node->span) > LONGEST_REUSED_EXPRESSION || memchr(node->span.start, '\n', span_length(node->span)))
        return false;
    bool reads_only = true;
    for (const expression_node *child = node->first; child; child = child->next)
        reads_only &= child->dimensions == 0;
    return node->kind == EXPRESSION_INDEX || (node->kind == EXPRESSION_FIELD && !reads_only) ||
           (node->kind == EXPRESSION_CALL && reads_only && !token_is_numeric_type(node->word));
}

static size_t add_expressions(const parsed_shader *parsed, const full_expression *from, const full_expression *to,
                              text_span names[MOST_NAMES_IN_SCOPE], size_t count, size_t *calls) {
    for (size_t id = from->first_site; id <= from->last_site && count < MOST_NAMES_IN_SCOPE; id++) {
        const expression_node *node = parsed->sites.items[id].node;
        bool is_call = memchr(node->span.start, '(', span_length(node->span));
        if (!is_worth_reusing(node) || (is_call && (*calls >= MOST_REUSED_CALLS || from->function != to->function)) ||
            !carries_over(node->span, from, to))
            continue;
        size_t same = 0;
        for (names[count] = node->span; !spans_equal(names[same], node->span);)
            same++;
        *calls += same == count && is_call;
        count += same == count;
    }
    return count;
}

size_t parsed_shader_names_in_scope(const parsed_shader *parsed, const full_expression *at,
                                    text_span names[MOST_NAMES_IN_SCOPE]) {
    size_t count = 0, calls = 0, own = (size_t)(at - parsed->full_expressions.items);
    if (at->is_constant)
        return 0;
    for (int mentioned = 1; mentioned >= 0; mentioned--)
        for (const scoped_name *v = at->scope; v && count < MOST_VARIABLES_IN_SCOPE; v = v->outer)
            if (v->dimensions == 0 && (token_find(at->value->span, v->name) != NULL) == mentioned &&
                !name_is_normas(v->name) && scope_find(at->scope, v->name) == v)
                names[count++] = v->name;
    for (size_t i = 0, most = count + MOST_OTHER_CALLS; i < parsed->other_calls.count && count < most; i++)
        if (parsed->sites.items[parsed->other_calls.items[i].site].full_expression == own)
            names[count++] = parsed->other_calls.items[i].glsl;
    for (size_t k = 0; k < NEARBY_EXPRESSIONS && at->function; k++) {
        size_t index = k % 2 ? own - (k + 1) / 2 : own + k / 2; /* nearest first; below 0 it wraps out of range */
        if (index < parsed->full_expressions.count && parsed->full_expressions.items[index].function)
            count = add_expressions(parsed, &parsed->full_expressions.items[index], at, names, count, &calls);
    }
    return count;
}
