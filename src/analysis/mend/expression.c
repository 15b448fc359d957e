/* A precedence-climbing parser. Each node keeps the stretch of text that it covers, with and without its brackets,
 * so that an edit can replace just that stretch. What is never edited, such as an index, is passed over without a
 * tree. */
#include "analysis/mend/expression.h"

#include <string.h>

enum { MOST_DEPTH = 400 };

token_cursor cursor_start(text_span code, arena *pool) {
    token_cursor in = {.rest = code, .passed = code.start, .pool = pool};
    in.token = token_next_in_code(&in.rest);
    return in;
}

text_span cursor_take(token_cursor *in) {
    text_span taken = in->token;
    in->passed = taken.end;
    in->token = token_next_in_code(&in->rest);
    return taken;
}

bool cursor_accept(token_cursor *in, const char *token) {
    if (!span_is(in->token, token))
        return false;
    cursor_take(in);
    return true;
}

void cursor_skip_to_close(token_cursor *in) {
    for (int open = 1; open && span_length(in->token);) {
        char sign = *cursor_take(in).start;
        open += strchr("([{", sign) ? 1 : strchr(")]}", sign) ? -1 : 0;
    }
}

static void adopt(expression_node *parent, expression_node *child) {
    if (!child) {
        parent->kind = EXPRESSION_OTHER;
        return;
    }
    expression_node **last = &parent->first;
    while (*last)
        last = &(*last)->next;
    *last = child;
    child->parent = parent;
}

static expression_node *begin(token_cursor *in, expression_kind kind, expression_precedence precedence,
                              expression_node *first) {
    expression_node *made = ARENA_NEW(in->pool, expression_node, 1);
    *made = (expression_node){kind, precedence, .word = cursor_take(in), .dimensions = -1, .site = -1};
    made->span.start = first ? first->outer.start : made->word.start;
    if (first)
        adopt(made, first);
    return made;
}

static expression_node *finish(const token_cursor *in, expression_node *made) {
    made->span.end = in->passed;
    made->outer = made->span;
    return made;
}

static void parse_arguments(token_cursor *in, expression_node *call) {
    expression_node *argument;
    while ((argument = expression_parse(in))) {
        adopt(call, argument);
        cursor_accept(in, ",");
    }
    cursor_skip_to_close(in);
}

static expression_node *parse_primary(token_cursor *in) {
    text_span token = in->token;
    if (cursor_accept(in, "(")) {
        expression_node *inner = expression_parse_sequence(in);
        cursor_skip_to_close(in);
        if (inner)
            inner->outer = (text_span){token.start, in->passed};
        return inner;
    }
    if (token_is_number(token))
        return finish(in, begin(in, EXPRESSION_NUMBER, PRECEDENCE_PRIMARY, NULL));
    if (!token_is_name(token))
        return NULL;
    expression_node *made = begin(in, EXPRESSION_NAME, PRECEDENCE_PRIMARY, NULL);
    if (cursor_accept(in, "(")) {
        made->kind = EXPRESSION_CALL;
        parse_arguments(in, made);
    }
    return finish(in, made);
}

static expression_node *parse_postfix(token_cursor *in) {
    expression_node *made = parse_primary(in);
    for (int length = 0; made && length < MOST_DEPTH && span_is_among(in->token, ". [ ( ++ --"); length++) {
        char sign = *in->token.start;
        made = begin(in,
                     sign == '.'   ? EXPRESSION_FIELD
                     : sign == '[' ? EXPRESSION_INDEX
                                   : EXPRESSION_OTHER,
                     PRECEDENCE_PRIMARY, made);
        if (sign == '.')
            made->word = cursor_take(in);
        else if (sign == '[')
            cursor_skip_to_close(in);
        else if (sign == '(')
            parse_arguments(in, made);
        finish(in, made);
    }
    return made;
}

static expression_node *parse_from(token_cursor *in, int least);

static const struct {
    const char *operators;
    expression_precedence precedence;
} levels[] = {
    {",", PRECEDENCE_ANY},
    {"= += -= *= /= %= &= |= ^= <<= >>=", PRECEDENCE_ANY},
    {"?", PRECEDENCE_TERNARY},
    {"|| ^^ && | ^ & == != < > <= >= << >>", PRECEDENCE_COMPARISON}, /* none is edited, so their order is moot */
    {"+ -", PRECEDENCE_SUM},
    {"* / %", PRECEDENCE_PRODUCT}};

enum { LEVEL_SEQUENCE, LEVEL_ASSIGNMENT, LEVEL_TERNARY, LEVEL_UNARY = COUNT_OF(levels) };

static expression_node *parse_unary(token_cursor *in) {
    if (!span_is_among(in->token, "- + ! ~ ++ --"))
        return parse_postfix(in);
    expression_node *made =
        begin(in, span_length(in->token) == 1 ? EXPRESSION_UNARY : EXPRESSION_OTHER, PRECEDENCE_UNARY, NULL);
    adopt(made, parse_from(in, LEVEL_UNARY));
    return finish(in, made);
}

static int level_of(text_span token) {
    for (int level = 0; level < LEVEL_UNARY && span_length(token); level++)
        if (span_is_among(token, levels[level].operators))
            return level;
    return -1;
}

static expression_node *parse_from(token_cursor *in, int least) {
    static const expression_kind kinds[] = {EXPRESSION_OTHER, EXPRESSION_ASSIGNMENT, EXPRESSION_TERNARY};
    int outside = in->depth;
    expression_node *made = ++in->depth < MOST_DEPTH ? parse_unary(in) : NULL;
    for (int level; made && (level = level_of(in->token)) >= least && ++in->depth < MOST_DEPTH;) {
        made = begin(in, level <= LEVEL_TERNARY ? kinds[level] : EXPRESSION_BINARY, levels[level].precedence, made);
        if (level == LEVEL_TERNARY) {
            adopt(made, parse_from(in, LEVEL_SEQUENCE));
            cursor_accept(in, ":");
        }
        adopt(made, parse_from(in, level <= LEVEL_TERNARY ? LEVEL_ASSIGNMENT : level + 1));
        finish(in, made);
    }
    in->depth = outside;
    return made;
}

expression_node *expression_parse(token_cursor *in) { return parse_from(in, LEVEL_ASSIGNMENT); }
expression_node *expression_parse_sequence(token_cursor *in) { return parse_from(in, LEVEL_SEQUENCE); }

expression_node *expression_child(const expression_node *of, size_t index) {
    expression_node *child = of->first;
    while (child && index--)
        child = child->next;
    return child;
}

size_t expression_child_count(const expression_node *of) {
    size_t count = 0;
    for (const expression_node *child = of->first; child; child = child->next)
        count++;
    return count;
}

expression_precedence expression_needed_precedence(const expression_node *place) {
    const expression_node *parent = place->parent;
    if (!parent || place->outer.start != place->span.start)
        return PRECEDENCE_ANY;
    switch (parent->kind) {
    case EXPRESSION_FIELD:
    case EXPRESSION_INDEX:
    case EXPRESSION_UNARY: return PRECEDENCE_PRIMARY;
    case EXPRESSION_BINARY: return (expression_precedence)(parent->precedence + (parent->first != place));
    case EXPRESSION_TERNARY: return PRECEDENCE_COMPARISON;
    default: return PRECEDENCE_ANY;
    }
}
