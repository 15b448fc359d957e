/* This parses the user's text as it is written, with macros unexpanded, because a patch must edit that text. The
 * lines that conditionals leave out are blanked first. One pass of recursive descent then follows declarations and
 * scopes, and lists the value of each assignment, initialiser, return and call statement. The compiler has accepted
 * the text, so whatever is not understood is passed over a token at a time. */
#include "analysis/mend/parsed_shader.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/declaration.h"
#include "analysis/mend/expression_types.h"
#include "shader/program/conditionals.h"
#include "shader/program/line_reader.h"

enum { MOST_NESTING = 200 };

typedef struct {
    parsed_shader *parsed_shader;
    token_cursor in;
    symbol_table known;
    LIST(text_span) whole_macros; /* those that stand for whole statements, or for nothing */
    const char *function;
    int nesting;
} shader_parser;

static void add_sites(parsed_shader *parsed, expression_node *node) {
    for (expression_node *child = node->first; child; child = child->next)
        add_sites(parsed, child);
    if (node->dimensions != 0)
        return;
    node->site = (int)parsed->sites.count;
    LIST_ADD(parsed->sites, (edit_site){node, parsed->full_expressions.count});
}

/* The function that is being parsed is the last that is known, and may not call itself. */
static void add_other_calls(shader_parser *w, size_t site) {
    parsed_shader *parsed = w->parsed_shader;
    const expression_node *call = parsed->sites.items[site].node;
    if (call->kind != EXPRESSION_CALL || !w->function || memchr(call->span.start, '\n', span_length(call->span)))
        return;
    const signature *functions = w->known.functions.items, *called = NULL;
    const size_t count = w->known.functions.count - 1;
    for (size_t i = 0; i < count; i++) {
        if (!spans_equal(functions[i].name, call->word))
            continue;
        if (called && strcmp(called->types, functions[i].types) != 0)
            return; /* which of its overloads is meant is not known */
        called = &functions[i];
    }
    for (size_t i = count; called && i--;) {
        const signature *other = &functions[i];
        if (other->outputs || strcmp(other->types, called->types) != 0 || spans_equal(other->name, call->word) ||
            spans_equal(other->name, functions[count].name) || name_is_normas(other->name))
            continue;
        const char *glsl = arena_format(&parsed->pool, "%.*s%.*s", SPAN_ARGUMENTS(other->name),
                                        (int)(call->span.end - call->word.end), call->word.end);
        LIST_ADD(parsed->other_calls, (other_call){site, span_of(glsl)});
    }
}

/* `made.value` has been typed. */
static void add_full_expression(shader_parser *w, full_expression made) {
    parsed_shader *parsed = w->parsed_shader;
    if (made.value->dimensions != 0)
        return;
    made.function = w->function;
    made.scope = w->known.scope;
    made.first_site = parsed->sites.count;
    add_sites(parsed, made.value);
    made.last_site = parsed->sites.count - 1;
    LIST_ADD(parsed->full_expressions, made);
    for (size_t site = made.first_site; site <= made.last_site; site++)
        add_other_calls(w, site);
}

/* What is assigned to floats is floats, even if a macro hides that. */
static void add_assigned(shader_parser *w, full_expression made, bool to_floats) {
    if (!made.value)
        return;
    expression_types_assign(&w->known, made.value);
    if (to_floats && made.value->kind != EXPRESSION_OTHER)
        made.value->dimensions = 0;
    add_full_expression(w, made);
}

static void add_statement(shader_parser *w, expression_node *node) {
    if (node->kind == EXPRESSION_ASSIGNMENT) {
        expression_types_assign(&w->known, node->first);
        full_expression made = {node->first->next, node->first->span, .adds = span_is_among(node->word, "+= -=")};
        add_assigned(w, made, node->first->dimensions == 0);
    } else if (node->kind == EXPRESSION_CALL) {
        expression_types_assign(&w->known, node);
        for (expression_node *argument = node->first; argument; argument = argument->next)
            add_full_expression(w, (full_expression){.value = argument});
    } else if (span_is(node->word, ",")) {
        for (expression_node *part = node->first; part; part = part->next)
            add_statement(w, part);
    }
}

static void declare(shader_parser *w, const scoped_name **scope, const declared *what) {
    scoped_name *made = ARENA_NEW(&w->parsed_shader->pool, scoped_name, 1);
    bool integers = span_length(what->type) > 8 && !strncmp(what->type.start + 1, "sampler", 7);
    *made = (scoped_name){what->name, type_holds_floats(what->type) ? what->dimensions : -1,
                          what->type, what->dimensions,
                          integers,   *scope};
    *scope = made;
}

static void take_declarators(shader_parser *w, declared what, const scoped_name **scope) {
    bool floats = type_holds_floats(what.type);
    if (floats && span_length(what.constant))
        LIST_ADD(w->parsed_shader->consts, what.constant);
    for (;;) {
        if (cursor_accept(&w->in, "=") && cursor_accept(&w->in, "{")) {
            cursor_skip_to_close(&w->in);
        } else if (w->in.passed[-1] == '=') {
            full_expression made = {expression_parse(&w->in), what.name, .is_constant = span_length(what.constant)};
            if (floats && !what.dimensions && !what.is_uniform)
                add_assigned(w, made, true);
        }
        declare(w, scope, &what);
        if (!cursor_accept(&w->in, ",") || !token_is_name(w->in.token))
            return;
        what.name = cursor_take(&w->in);
        what.dimensions = declaration_take_dimensions(&w->in);
    }
}

static void take_block(shader_parser *w);

static void take_function(shader_parser *w, const declared *head, const char *start) {
    const scoped_name *outside = w->known.scope;
    signature made = {head->name, type_holds_floats(head->type) && !head->dimensions, 0, NULL};
    arena *pool = &w->parsed_shader->pool;
    made.types = arena_format(pool, "%.*s %d", SPAN_ARGUMENTS(head->type), head->dimensions);
    for (unsigned index = 0; token_is_name(w->in.token); index++) {
        declared parameter = declaration_take_head(&w->in);
        made.outputs |= (unsigned)parameter.is_output << index % 32;
        made.types = arena_format(pool, "%s %.*s %d", made.types, SPAN_ARGUMENTS(parameter.type), parameter.dimensions);
        declare(w, &w->known.scope, &parameter);
        cursor_accept(&w->in, ",");
    }
    cursor_skip_to_close(&w->in);
    LIST_ADD(w->known.functions, made);
    w->function = start;
    if (cursor_accept(&w->in, "{"))
        take_block(w);
    w->function = NULL;
    w->known.scope = outside;
}

/* Of a struct or a block. Without an instance's name, a block's members are variables. */
static void take_members(shader_parser *w, const declared *head) {
    const scoped_name *before = w->known.members;
    while (token_is_name(w->in.token)) {
        take_declarators(w, declaration_take_head(&w->in), &w->known.members);
        cursor_accept(&w->in, ";");
    }
    cursor_skip_to_close(&w->in);
    if (span_is(head->type, "struct") || !span_is(w->in.token, ";"))
        return;
    for (const scoped_name *member = w->known.members; member != before; member = member->outer) {
        scoped_name *copy = ARENA_NEW(&w->parsed_shader->pool, scoped_name, 1);
        *copy = *member;
        copy->outer = w->known.scope;
        w->known.scope = copy;
    }
}

/* False, with nothing taken, if no declaration starts here. */
static bool take_declaration(shader_parser *w) {
    const token_cursor start = w->in;
    declared head = declaration_take_head(&w->in);
    bool has_type = span_length(head.type);
    if (span_length(head.name) && cursor_accept(&w->in, "{"))
        take_members(w, &head);
    else if (has_type && cursor_accept(&w->in, "("))
        take_function(w, &head, start.token.start);
    else if (has_type)
        take_declarators(w, head, &w->known.scope);
    else
        w->in = start;
    return w->in.token.start != start.token.start;
}

/* A loop's head is left as it is, so that its counter stays a constant. */
static void take_loop_head(shader_parser *w) {
    declared counter = declaration_take_head(&w->in);
    if (span_length(counter.type))
        declare(w, &w->known.scope, &counter);
    cursor_skip_to_close(&w->in);
}

static bool is_whole_macro(const shader_parser *w, text_span token) {
    for (size_t i = 0; i < w->whole_macros.count; i++)
        if (spans_equal(w->whole_macros.items[i], token))
            return true;
    return false;
}

static void take_statement(shader_parser *w) {
    const scoped_name *outside = w->known.scope;
    token_cursor *in = &w->in;
    if (++w->nesting > MOST_NESTING || is_whole_macro(w, in->token) ||
        span_is_among(in->token, "else do case precision")) {
        cursor_take(in);
    } else if (cursor_accept(in, "{")) {
        take_block(w);
    } else if (span_is_among(in->token, "for if while switch")) {
        cursor_take(in);
        cursor_accept(in, "(");
        take_loop_head(w);
        take_statement(w);
        w->known.scope = outside;
    } else if (cursor_accept(in, "return")) {
        add_assigned(w, (full_expression){.value = expression_parse(in)},
                     w->known.functions.count && w->known.functions.items[w->known.functions.count - 1].gives_floats);
    } else if (!take_declaration(w)) {
        expression_node *statement = expression_parse_sequence(in);
        if (statement)
            add_statement(w, statement);
        else if (!span_is(in->token, "}"))
            cursor_take(in);
    }
    w->nesting--;
}

static void take_block(shader_parser *w) {
    const scoped_name *outside = w->known.scope;
    while (span_length(w->in.token) && !cursor_accept(&w->in, "}"))
        take_statement(w);
    w->known.scope = outside;
}

/* A macro that stands for a number is a constant like any other. */
static void take_macro(shader_parser *w, const char *definition) {
    token_cursor in = cursor_start(line_from(definition), &w->parsed_shader->pool);
    text_span name = cursor_take(&in);
    if (*name.end == '(') {
        LIST_ADD(w->known.macros, name);
        return;
    }
    if (!span_length(in.token) || memchr(definition, ';', strcspn(definition, "\n")))
        LIST_ADD(w->whole_macros, name);
    expression_node *body = expression_parse(&in);
    if (!body || span_length(in.token) ||
        body->precedence < (body->outer.start == body->span.start ? PRECEDENCE_UNARY : PRECEDENCE_ANY))
        return;
    const scoped_name *scope = w->known.scope;
    w->known.scope = NULL;
    add_assigned(w, (full_expression){body, name, .is_constant = true}, false);
    w->known.scope = scope;
    if (body->dimensions == 0 && expression_is_literal(body))
        declare(w, &w->known.scope, &(declared){.type = span_of("float"), .name = name});
}

parsed_shader *parsed_shader_create(const glsl_source *source, shader_stage stage) {
    parsed_shader *parsed = NEW(parsed_shader, 1);
    *parsed = (parsed_shader){source, .code = conditionals_resolve(source, stage)};
    shader_parser w = {parsed, .in = cursor_start(span_of(parsed->code), &parsed->pool)};
    for (const char *line = parsed->code; *line; line += strcspn(line, "\n") + 1)
        LIST_ADD(parsed->line_starts, (size_t)(line - parsed->code));
    for (size_t next = 0; span_length(w.in.token);) {
        for (; next < parsed->line_starts.count && parsed->code + parsed->line_starts.items[next] < w.in.token.start;
             next++) {
            const char *definition = line_directive(parsed->code + parsed->line_starts.items[next], "define");
            if (definition)
                take_macro(&w, definition);
        }
        if (!cursor_accept(&w.in, "}"))
            take_statement(&w);
    }
    free(w.known.functions.items);
    free(w.known.macros.items);
    free(w.whole_macros.items);
    return parsed;
}

void parsed_shader_destroy(parsed_shader *parsed) {
    if (!parsed)
        return;
    free(parsed->code);
    free(parsed->full_expressions.items);
    free(parsed->sites.items);
    free(parsed->other_calls.items);
    free(parsed->consts.items);
    free(parsed->line_starts.items);
    arena_free(&parsed->pool);
    free(parsed);
}

size_t parsed_shader_line_index(const parsed_shader *parsed, const char *at) {
    size_t low = 0, high = parsed->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(parsed->code + parsed->line_starts.items[middle] <= at ? &low : &high) = middle;
    }
    return low;
}
