/* The input is a shader's text, as the parsers of a patch get it. They are meant for text that compiles, but must come
 * to an end on any, and what they make of it is then differentiated. */
#include "analysis/mend/differentiate_statements.h"
#include "fuzz.h"

static void check_tree(const expression_node *node, text_span within) {
    assert(within.start <= node->outer.start && node->outer.start <= node->span.start);
    assert(node->span.start <= node->span.end && node->span.end <= node->outer.end && node->outer.end <= within.end);
    expression_needed_precedence(node);
    for (const expression_node *child = node->first; child; child = child->next) {
        assert(child->parent == node);
        check_tree(child, node->span);
    }
}

static void parse_expressions(text_span code, arena *pool) {
    for (token_cursor in = cursor_start(code, pool); span_length(in.token); cursor_take(&in)) {
        const expression_node *tree = expression_parse_sequence(&in);
        if (tree)
            check_tree(tree, code);
    }
}

static void differentiate_functions(text_span code, arena *pool) {
    statement_tree tree = statement_tree_parse(code, pool);
    statement_tree_add_macros(&tree, code, pool);
    for (function *each = tree.functions; each; each = each->previous)
        if (each->parameters)
            each->parameters->varies = true;
    varying_values_spread(&tree, code, pool);
    static const double steps[] = {0, 0.01};
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        differentiation derived = {{&tree, NULL, code}, "d_", pool, .step = steps[i]};
        for (function *each = tree.functions; each; each = each->previous)
            differentiate_function(&derived, each);
        differentiation_free(&derived);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    arena pool = {0};
    const text_span code = span_of(arena_format(&pool, "%.*s\n", (int)size, size ? (const char *)bytes : ""));
    parse_expressions(code, &pool);
    differentiate_functions(code, &pool);
    arena_free(&pool);
    return 0;
}
