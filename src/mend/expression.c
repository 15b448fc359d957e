#include "mend/expression.h"

#include <string.h>

enum { MOST_DEPTH = 400 };

lexer lexer_start(text_span code, arena *pool) {
    lexer in = {.rest = code, .passed = code.start, .pool = pool};
    in.token = token_next_in_code(&in.rest);
    return in;
}

text_span lexer_take(lexer *in) {
    text_span taken = in->token;
    in->passed = taken.end;
    in->token = token_next_in_code(&in->rest);
    return taken;
}

bool lexer_accept(lexer *in, const char *token) {
    if (!span_is(in->token, token))
        return false;
    lexer_take(in);
    return true;
}

void lexer_close(lexer *in) {
    for (int open = 1; open && span_length(in->token);) {
        char sign = *lexer_take(in).start;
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

static expression_node *begin(lexer *in, expression_kind kind, expression_hold hold, expression_node *first) {
    expression_node *made = ARENA_NEW(in->pool, expression_node, 1);
    *made = (expression_node){kind, hold, .word = lexer_take(in), .dimensions = -1, .site = -1};
    made->span.start = first ? first->outer.start : made->word.start;
    if (first)
        adopt(made, first);
    return made;
}

static expression_node *finish(const lexer *in, expression_node *made) {
    made->span.end = in->passed;
    made->outer = made->span;
    return made;
}

static void parse_arguments(lexer *in, expression_node *call) {
    expression_node *argument;
    while ((argument = expression_parse(in))) {
        adopt(call, argument);
        lexer_accept(in, ",");
    }
    lexer_close(in);
}

static expression_node *parse_atom(lexer *in) {
    text_span token = in->token;
    if (lexer_accept(in, "(")) {
        expression_node *inner = expression_parse_sequence(in);
        lexer_close(in);
        if (inner)
            inner->outer = (text_span){token.start, in->passed};
        return inner;
    }
    if (token_is_number(token))
        return finish(in, begin(in, EXPRESSION_NUMBER, HOLD_ATOM, NULL));
    if (!token_is_name(token))
        return NULL;
    expression_node *made = begin(in, EXPRESSION_NAME, HOLD_ATOM, NULL);
    if (lexer_accept(in, "(")) {
        made->kind = EXPRESSION_CALL;
        parse_arguments(in, made);
    }
    return finish(in, made);
}

static expression_node *parse_postfix(lexer *in) {
    expression_node *made = parse_atom(in);
    for (int length = 0; made && length < MOST_DEPTH && span_is_among(in->token, ". [ ( ++ --"); length++) {
        char sign = *in->token.start;
        made = begin(in,
                     sign == '.'   ? EXPRESSION_FIELD
                     : sign == '[' ? EXPRESSION_INDEX
                                   : EXPRESSION_OTHER,
                     HOLD_ATOM, made);
        if (sign == '.')
            made->word = lexer_take(in);
        else if (sign == '[')
            lexer_close(in);
        else if (sign == '(')
            parse_arguments(in, made);
        finish(in, made);
    }
    return made;
}

static expression_node *parse_from(lexer *in, int least);

static const struct {
    const char *operators;
    expression_hold hold;
} levels[] = {{",", HOLD_ANY},
              {"= += -= *= /= %= &= |= ^= <<= >>=", HOLD_ANY},
              {"?", HOLD_CHOICE},
              {"|| ^^ && | ^ & == != < > <= >= << >>", HOLD_COMPARISON}, /* none is edited, so their order is moot */
              {"+ -", HOLD_SUM},
              {"* / %", HOLD_PRODUCT}};

enum { LEVEL_SEQUENCE, LEVEL_ASSIGNMENT, LEVEL_CHOICE, LEVEL_UNARY = COUNT_OF(levels) };

static expression_node *parse_unary(lexer *in) {
    if (!span_is_among(in->token, "- + ! ~ ++ --"))
        return parse_postfix(in);
    expression_node *made =
        begin(in, span_length(in->token) == 1 ? EXPRESSION_UNARY : EXPRESSION_OTHER, HOLD_SIGN, NULL);
    adopt(made, parse_from(in, LEVEL_UNARY));
    return finish(in, made);
}

static int level_of(text_span token) {
    for (int level = 0; level < LEVEL_UNARY && span_length(token); level++)
        if (span_is_among(token, levels[level].operators))
            return level;
    return -1;
}

static expression_node *parse_from(lexer *in, int least) {
    static const expression_kind kinds[] = {EXPRESSION_OTHER, EXPRESSION_ASSIGNMENT, EXPRESSION_CHOICE};
    int outside = in->depth;
    expression_node *made = ++in->depth < MOST_DEPTH ? parse_unary(in) : NULL;
    for (int level; made && (level = level_of(in->token)) >= least && ++in->depth < MOST_DEPTH;) {
        made = begin(in, level <= LEVEL_CHOICE ? kinds[level] : EXPRESSION_BINARY, levels[level].hold, made);
        if (level == LEVEL_CHOICE) {
            adopt(made, parse_from(in, LEVEL_SEQUENCE));
            lexer_accept(in, ":");
        }
        adopt(made, parse_from(in, level <= LEVEL_CHOICE ? LEVEL_ASSIGNMENT : level + 1));
        finish(in, made);
    }
    in->depth = outside;
    return made;
}

expression_node *expression_parse(lexer *in) { return parse_from(in, LEVEL_ASSIGNMENT); }
expression_node *expression_parse_sequence(lexer *in) { return parse_from(in, LEVEL_SEQUENCE); }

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

expression_hold expression_needs(const expression_node *place) {
    const expression_node *parent = place->parent;
    if (!parent || place->outer.start != place->span.start)
        return HOLD_ANY;
    switch (parent->kind) {
    case EXPRESSION_FIELD:
    case EXPRESSION_INDEX:
    case EXPRESSION_UNARY: return HOLD_ATOM;
    case EXPRESSION_BINARY: return (expression_hold)(parent->hold + (parent->first != place));
    case EXPRESSION_CHOICE: return HOLD_COMPARISON;
    default: return HOLD_ANY;
    }
}
