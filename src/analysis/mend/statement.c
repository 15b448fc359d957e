/* Recursive descent, which leaves expressions to expression.c. Directives within a function are kept as statements, so
 * that a copy of the function can have them too. */
#include "analysis/mend/statement.h"

#include <string.h>

#include "analysis/mend/declaration.h"
#include "shader/program/line_reader.h"

enum { MOST_NESTING = 50 };

typedef struct {
    token_cursor in;
    statement_tree tree;
    variable **scope; /* where declarations go */
    int nesting;
} statement_parser;

bool line_opens_conditional(const char *line) {
    return line_directive(line, "if") || line_directive(line, "ifdef") || line_directive(line, "ifndef");
}

bool line_opens_guard(const char *line) {
    const char *tested = line_directive(line, "ifndef");
    text_span rest = span_of(tested ? tested : "");
    const text_span name = token_next(&rest);
    return tested && token_accept(&rest, "# define") && spans_equal(token_next(&rest), name);
}

variable *variable_find(variable *list, text_span name) {
    while (list && !spans_equal(list->name, name))
        list = list->next;
    return list;
}

static statement *append(statement_parser *w, statement **last, statement_kind kind, const char *start) {
    statement *made = ARENA_NEW(w->in.pool, statement, 1);
    *made = (statement){kind, {start, w->in.passed}, .previous = *last};
    return *last = made;
}

/* The cursor stands after the name and its brackets. */
static variable *add_variable(statement_parser *w, variable **list, const declared *head, text_span qualified) {
    variable *made = ARENA_NEW(w->in.pool, variable, 1);
    *made = (variable){head->type,       head->name,   {head->name.end, w->in.passed}, qualified, head->is_output,
                       head->is_uniform, .next = *list};
    return *list = made;
}

static void take_declarators(statement_parser *w, declared head, const char *start, statement **last) {
    const text_span qualified = {start, head.type.end};
    for (;;) {
        variable *declares = add_variable(w, w->scope, &head, qualified);
        expression_node *value = NULL;
        if (cursor_accept(&w->in, "="))
            value = expression_parse(&w->in);
        statement *made = append(w, last, STATEMENT_DECLARATION, start);
        made->declares = declares;
        made->value = value;
        if (!cursor_accept(&w->in, ",") || !token_is_name(w->in.token))
            break;
        head.name = cursor_take(&w->in);
        declaration_take_dimensions(&w->in);
    }
    cursor_accept(&w->in, ";");
    (*last)->span.end = w->in.passed;
}

/* Those that the cursor has passed over on its way to its token. */
static void take_directives(statement_parser *w, statement **last) {
    const char *at = w->in.passed;
    while (at < w->in.token.start && (at = memchr(at, '#', (size_t)(w->in.token.start - at)))) {
        append(w, last, STATEMENT_DIRECTIVE, at)->span = line_from(at);
        at = w->in.passed = (*last)->span.end;
    }
}

static void take_statement(statement_parser *w, statement **last);

/* Up to and past the closing brace. */
static statement *take_block(statement_parser *w) {
    statement *last = NULL;
    for (take_directives(w, &last); span_length(w->in.token) && !cursor_accept(&w->in, "}"); take_directives(w, &last))
        take_statement(w, &last);
    return last;
}

static statement *take_body(statement_parser *w) {
    statement *last = NULL;
    take_statement(w, &last);
    return last && last->kind == STATEMENT_BLOCK ? last->body : last;
}

static void take_control(statement_parser *w, statement **last) {
    const text_span keyword = cursor_take(&w->in);
    if (cursor_accept(&w->in, "(")) {
        const declared counter = declaration_take_head(&w->in);
        if (span_length(counter.type))
            add_variable(w, w->scope, &counter, counter.type);
        cursor_skip_to_close(&w->in);
    }
    const statement_kind kind = span_is(keyword, "if") ? STATEMENT_IF : STATEMENT_LOOP;
    statement *made = append(w, last, kind, keyword.start);
    made->body = take_body(w);
    if (kind == STATEMENT_IF && cursor_accept(&w->in, "else"))
        made->otherwise = take_body(w);
    const char *tail = w->in.token.start;
    if (span_is(keyword, "do") && cursor_accept(&w->in, "while") && cursor_accept(&w->in, "(")) {
        cursor_skip_to_close(&w->in);
        cursor_accept(&w->in, ";");
        made->tail = (text_span){tail, w->in.passed};
    }
}

static void take_label(statement_parser *w, statement **last) {
    const char *start = w->in.token.start;
    while (span_length(w->in.token) && !span_is(cursor_take(&w->in), ":"))
        continue;
    append(w, last, STATEMENT_JUMP, start);
}

static void take_expression(statement_parser *w, statement **last, statement_kind kind, const char *start) {
    expression_node *value = expression_parse_sequence(&w->in);
    if (!cursor_accept(&w->in, ";") && w->in.token.start == start && !span_is(w->in.token, "}"))
        cursor_take(&w->in);
    if (value || kind != STATEMENT_EXPRESSION)
        append(w, last, kind, start)->value = value;
}

static void take_statement(statement_parser *w, statement **last) {
    const token_cursor before = w->in;
    const char *start = before.token.start;
    if (++w->nesting > MOST_NESTING) {
        cursor_take(&w->in);
        append(w, last, STATEMENT_OTHER, start);
    } else if (cursor_accept(&w->in, "{")) {
        statement *body = take_block(w);
        append(w, last, STATEMENT_BLOCK, start)->body = body;
    } else if (span_is_among(w->in.token, "if for while do switch")) {
        take_control(w, last);
    } else if (span_is_among(w->in.token, "case default")) {
        take_label(w, last);
    } else if (span_is_among(w->in.token, "return break continue")) {
        take_expression(w, last, span_is(cursor_take(&w->in), "return") ? STATEMENT_RETURN : STATEMENT_JUMP, start);
    } else {
        const declared head = declaration_take_head(&w->in);
        if (span_length(head.type)) {
            take_declarators(w, head, start, last);
        } else {
            w->in = before;
            take_expression(w, last, STATEMENT_EXPRESSION, start);
        }
    }
    w->nesting--;
}

static void take_function(statement_parser *w, const declared *head, const char *start) {
    function *made = ARENA_NEW(w->in.pool, function, 1);
    *made = (function){head->type, head->name, .head = {start, head->name.start}, .previous = w->tree.functions};
    variable **end = &made->parameters;
    while (token_is_name(w->in.token)) {
        const char *own = w->in.token.start;
        const declared parameter = declaration_take_head(&w->in);
        if (span_length(parameter.type))
            end = &add_variable(w, end, &parameter, (text_span){own, parameter.type.end})->next;
        cursor_accept(&w->in, ",");
    }
    cursor_skip_to_close(&w->in);
    if (!cursor_accept(&w->in, "{"))
        return;
    w->scope = &made->locals;
    made->body = take_block(w);
    made->span = (text_span){start, w->in.passed};
    w->tree.functions = made;
}

statement_tree statement_tree_parse(text_span code, arena *pool) {
    statement_parser w = {.in = cursor_start(code, pool)};
    while (span_length(w.in.token)) {
        const char *start = w.in.token.start;
        const declared head = declaration_take_head(&w.in);
        w.scope = &w.tree.globals;
        if (span_length(head.name) && cursor_accept(&w.in, "{")) {
            if (span_is(head.type, "struct"))
                w.scope = &w.tree.members;
            take_block(&w);
        } else if (span_length(head.type) && cursor_accept(&w.in, "(")) {
            take_function(&w, &head, start);
        } else if (span_length(head.type)) {
            take_declarators(&w, head, start, &(statement *){NULL});
        } else if (w.in.token.start == start) {
            cursor_take(&w.in);
        }
    }
    return w.tree;
}

void statement_tree_add_macros(statement_tree *tree, text_span code, arena *pool) {
    for (const char *line = code.start; line < code.end; line = line_from(line).end + 1) {
        const char *definition = line_directive(line, "define");
        if (!definition)
            continue;
        text_span rest = line_from(definition);
        const text_span name = token_next(&rest);
        if (*name.end != '(')
            continue;
        variable *macro = ARENA_NEW(pool, variable, 1);
        *macro = (variable){.name = name, .next = tree->macros};
        tree->macros = macro;
    }
}
