/* Each assignment to a variable that varies gets one to its derivative before it. The statements are written from the
 * last to the first, and each is kept only if the text after it names what it writes:
 *
 *     float phase = k * p.x;               float d_phase = k * d_p.x;
 *     vUv = uv;                  gives     float phase = k * p.x;
 *     p.z += sin(phase);                   d_p.z += cos(phase) * d_phase;
 *
 * A loop's body also comes after itself, so it is written again until it stops growing. */
#include "analysis/mend/differentiate_statements.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/line_reader.h"

enum { INDENT = 4, LONGEST_LINE = 120 };

/* Statements that are being written, backwards. */
typedef struct {
    differentiation *d;
    const char *after; /* what runs after them */
    const char *lines; /* so far */
    int depth;
    bool has_effect; /* beyond jumps and directives */
} block;

static void prepend(block *b, const char *line, const char *ending) {
    if (differentiation_affords(b->d, b->lines))
        b->lines = arena_format(b->d->pool, "%*s%s%s\n%s", INDENT * b->depth, "", line, ending, b->lines);
}

/* Where a long line is best broken: within as few brackets as it can be, before a term or an argument if it can be,
 * and as late as fits. `*depth` counts the brackets that are open at its start, and then at the break. */
static const char *find_break(const char *line, int *depth) {
    const char *cut = NULL;
    int open = *depth, least = INT_MAX;
    for (const char *at = line; at < line + LONGEST_LINE; at++) {
        open += (*at == '(') - (*at == ')');
        if (at < line + LONGEST_LINE / 4 || *at != ' ')
            continue;
        const bool is_term = at[-1] == ',' || (strchr("+-", at[1]) && at[2] == ' ');
        if ((is_term || at[1] == '*') && 2 * open + !is_term <= least) {
            least = 2 * open + !is_term;
            cut = at;
            *depth = open;
        }
    }
    return cut;
}

const char *statement_wrapped(const char *line, int depth, arena *pool) {
    text out = {0};
    int brackets = 0;
    for (const char *cut; strnlen(line, LONGEST_LINE + 2) > LONGEST_LINE + 1 && (cut = find_break(line, &brackets));
         line = cut + 1)
        text_format(&out, "%.*s\n%*s", (int)(cut - line), line, INDENT * (depth + 1), "");
    const char *made = arena_format(pool, "%s%s", text_string(&out), line);
    free(out.chars);
    return made;
}

static void prepend_statement(block *b, const char *line) {
    b->has_effect = true;
    prepend(b, statement_wrapped(line, b->depth, b->d->pool), ";");
}

/* A swizzle or a member may be spelled like a variable. */
static bool names(const char *code, text_span name) {
    text_span rest = span_of(code);
    for (const char *at; (at = token_find(rest, name)); rest.start = at + span_length(name))
        if (at == code || at[-1] != '.')
            return true;
    return false;
}

static bool is_read(const block *b, const char *prefix, const variable *v) {
    const text_span name = span_of(arena_format(b->d->pool, "%s%.*s", prefix, SPAN_ARGUMENTS(v->name)));
    return names(b->lines, name) || names(b->after, name);
}

static bool value_is_read(const block *b, const variable *v) { return v && is_read(b, "", v); }
static bool derivative_is_read(const block *b, const variable *v) {
    return v && v->varies && is_read(b, b->d->prefix, v);
}

static void prepend_declarator(block *b, const variable *v, const char *prefix, const char *value) {
    const text_span type = *prefix ? v->type : v->qualified;
    prepend_statement(b, arena_format(b->d->pool, "%s %s%.*s%.*s%s%s", differentiation_copy_span(b->d, type), prefix,
                                      SPAN_ARGUMENTS(v->name), SPAN_ARGUMENTS(v->brackets), value ? " = " : "",
                                      value ? value : ""));
}

/* Whether a call within it writes to something that is read later, or with `derivatives`, to its derivative. */
static bool writes_output(const block *b, const expression_node *node, bool derivatives) {
    const function *own = node->kind == EXPRESSION_CALL ? context_find_called(&b->d->at, node) : NULL;
    const variable *parameter = own ? own->parameters : NULL;
    for (const expression_node *child = node->first; child; child = child->next) {
        const variable *written = parameter && parameter->is_output ? context_find_written(&b->d->at, child) : NULL;
        if ((derivatives ? derivative_is_read(b, written) : value_is_read(b, written)) ||
            writes_output(b, child, derivatives))
            return true;
        parameter = parameter ? parameter->next : NULL;
    }
    return false;
}

static void write_declaration(block *b, const statement *s) {
    const variable *v = context_find(&b->d->at, s->declares->name);
    const bool needs_derivative = derivative_is_read(b, v);
    if (value_is_read(b, v) || (s->value && writes_output(b, s->value, false)))
        prepend_declarator(b, s->declares, "", s->value ? differentiation_copy(b->d, s->value).glsl : NULL);
    if (needs_derivative)
        prepend_declarator(b, s->declares, b->d->prefix,
                           s->value ? differentiate_expression(b->d, s->value).glsl : NULL);
}

/* The derivative of a function also does all that the function does to its outputs. */
static void write_expression(block *b, const expression_node *node) {
    const bool writes = node->kind == EXPRESSION_ASSIGNMENT || span_is_among(node->word, "++ --");
    const variable *written = writes ? context_find_written(&b->d->at, node->first) : NULL;
    const bool needs_derivative = node->kind == EXPRESSION_ASSIGNMENT && derivative_is_read(b, written);
    function *called = node->kind == EXPRESSION_CALL ? context_find_called(&b->d->at, node) : NULL;
    if (span_is(node->word, ",") && node->first->next) {
        write_expression(b, node->first->next);
        write_expression(b, node->first);
    } else if (called && writes_output(b, node, true)) {
        prepend_statement(b, differentiate_call(b->d, node, called).glsl);
    } else if (value_is_read(b, written) || writes_output(b, node, false)) {
        prepend_statement(b, differentiation_copy(b->d, node).glsl);
    }
    const char *derivative = needs_derivative ? differentiate_assignment(b->d, node) : NULL;
    if (derivative)
        prepend_statement(b, derivative);
}

static void write_return(block *b, const statement *s) {
    const bool varies = s->value && b->d->at.within->result_varies;
    prepend_statement(b, arena_format(b->d->pool, "return%s%s", s->value ? " " : "",
                                      varies     ? differentiate_expression(b->d, s->value).glsl
                                      : s->value ? differentiation_copy(b->d, s->value).glsl
                                                 : ""));
}

/* A conditional with nothing left in it is left out. */
static void write_directive(block *b, const statement *s) {
    const char *line = s->span.start;
    const bool is_empty = line_directive(b->lines, "endif");
    if (line_opens_conditional(line) && is_empty)
        b->lines = line_from(b->lines).end + 1;
    else if (!is_empty || !(line_directive(line, "else") || line_directive(line, "elif")))
        prepend(b, differentiation_copy_span(b->d, s->span), "");
}

static void write_statements(block *b, const statement *last);

static block write_inner(const block *outer, const statement *last, const char *head, bool repeats) {
    block inner = {.lines = ""};
    size_t length;
    do {
        length = strlen(inner.lines);
        const char *after = arena_format(outer->d->pool, "%s %s %s %s", head, inner.lines, outer->lines, outer->after);
        inner = (block){outer->d, after, "", outer->depth + 1, false};
        if (differentiation_affords(outer->d, after))
            write_statements(&inner, last);
    } while (repeats && strlen(inner.lines) > length && !outer->d->refused.start);
    return inner;
}

static void write_compound(block *b, const statement *s) {
    const char *head = s->kind == STATEMENT_BLOCK ? "" : differentiation_copy_span(b->d, s->span);
    const bool is_loop = s->kind == STATEMENT_LOOP;
    const char *tail = differentiation_copy_span(b->d, s->tail);
    const block body = write_inner(b, s->body, is_loop ? arena_format(b->d->pool, "%s %s", head, tail) : "", is_loop),
                otherwise = write_inner(b, s->otherwise, "", false);
    if (is_loop ? !body.has_effect : !*body.lines && !*otherwise.lines)
        return;
    b->has_effect |= body.has_effect || otherwise.has_effect;
    prepend(b, *tail ? "} " : "}", tail);
    if (*otherwise.lines) {
        b->lines = arena_format(b->d->pool, "%s%s", otherwise.lines, b->lines);
        prepend(b, "} else {", "");
    }
    b->lines = arena_format(b->d->pool, "%s%s", body.lines, b->lines);
    prepend(b, head, *head ? " {" : "{");
}

static void write_statements(block *b, const statement *last) {
    for (const statement *s = last; s && !b->d->refused.start; s = s->previous) {
        switch (s->kind) {
        case STATEMENT_EXPRESSION: write_expression(b, s->value); break;
        case STATEMENT_DECLARATION: write_declaration(b, s); break;
        case STATEMENT_RETURN: write_return(b, s); break;
        case STATEMENT_JUMP: prepend(b, differentiation_copy_span(b->d, s->span), ""); break;
        case STATEMENT_DIRECTIVE: write_directive(b, s); break;
        case STATEMENT_OTHER: differentiation_refuse(b->d, token_peek_in_code(s->span)); break;
        default: write_compound(b, s);
        }
    }
}

const char *differentiate_statements(differentiation *d, const statement *last, const char *after, int depth) {
    block b = {d, after, "", depth, false};
    write_statements(&b, last);
    return b.lines;
}

static const char *with_parameter(const differentiation *d, const char *list, const variable *v, const char *prefix) {
    return arena_format(d->pool, "%s%s%s %s%.*s%.*s", list, *list ? ", " : "",
                        differentiation_copy_span(d, v->qualified), prefix, SPAN_ARGUMENTS(v->name),
                        SPAN_ARGUMENTS(v->brackets));
}

const char *differentiate_function(differentiation *d, function *own) {
    const char *parameters = "", *outputs = "";
    for (const variable *v = own->parameters; v; v = v->next) {
        parameters = with_parameter(d, parameters, v, "");
        if (v->varies)
            parameters = with_parameter(d, parameters, v, d->prefix);
        if (v->is_output)
            outputs = with_parameter(d, with_parameter(d, outputs, v, ""), v, d->prefix);
    }
    for (const variable *v = own->attributes; v; v = v->next)
        parameters = with_parameter(d, parameters, v, d->prefix);
    d->at.within = own;
    return arena_format(d->pool, "%s%s%.*s(%s) {\n%s}\n", differentiation_copy_span(d, own->head), d->prefix,
                        SPAN_ARGUMENTS(own->name), parameters, differentiate_statements(d, own->body, outputs, 1));
}
