/* Evaluates a JavaScript expression that makes a string, by recursive descent over literals, templates, `+`, `join`,
 * constants, imports and the page's shader tags. Each line of the result remembers where it starts in the user's file.
 * Constants that are made of constants can double with every line, so all work counts against one budget for the file.
 */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "shader/script/private.h"

typedef struct {
    const script *script;
    const js_tokens *tokens; /* the script's, or an interpolation's */
    size_t next;
    located_text *out;
    size_t *budget;
    size_t *main_tag; /* see script_evaluate */
    int depth;
} js_expression;

static bool add_sum(js_expression *e);

static js_token peek(const js_expression *e, size_t ahead) { return js_token_at(e->tokens, e->next + ahead); }

static bool take(js_expression *e, const char *word) {
    const bool found = js_is(peek(e, 0), word);
    e->next += found;
    return found;
}

static bool spend(js_expression *e, size_t work) {
    *e->budget -= work < *e->budget ? work : *e->budget;
    return *e->budget;
}

static bool at_line_start(const located_text *out) {
    return !out->code.length || out->code.chars[out->code.length - 1] == '\n';
}

/* `bytes` hold no line end but perhaps a last. Column 0 marks text that the file does not hold as such. */
static void add_run(located_text *out, const char *bytes, size_t count, location at) {
    if (!count)
        return;
    if (at_line_start(out))
        LIST_ADD(out->lines, at);
    else if (*bytes != '\n')
        out->lines.items[out->lines.count - 1].column = 0;
    text_add_bytes(&out->code, bytes, count);
}

void located_add_verbatim(located_text *out, const script *s, const char *start, const char *end) {
    while (start < end) {
        const char *stop = start;
        while (stop < end && *stop != '\n' && *stop != '\r')
            stop++;
        add_run(out, start, (size_t)(stop - start), script_locate(s, start));
        if (stop == end)
            return;
        add_run(out, "\n", 1, script_locate(s, stop));
        start = stop + (*stop == '\r' && stop + 1 < end && stop[1] == '\n' ? 2 : 1);
    }
}

static void add_made(js_expression *e, const char *string, const char *place) {
    location at = script_locate(e->script, place);
    at.column = 0;
    add_run(e->out, string, strlen(string), at);
}

static void add_directive(js_expression *e, char *directive, const char *place) {
    for (char *c = directive; (c = strpbrk(c, "\r\n\\"));)
        *c = ' ';
    add_made(e, at_line_start(e->out) ? "" : "\n", place);
    add_made(e, directive, place);
    add_made(e, "\n", place);
    free(directive);
}

static void add_problem(js_expression *e, const char *start, const char *end) {
    add_directive(e,
                  string_format("#" SCRIPT_PROBLEM
                                " the shader's text depends on '%.*s', which only running the script "
                                "can tell; check the page with `norma run`",
                                (int)(end - start < 60 ? end - start : 60), start),
                  start);
}

static void add_interpolation(js_expression *e, const char *start, const char *end) {
    js_tokens tokens = {0};
    js_lex(start, end, &tokens);
    js_expression inner = {e->script, &tokens, 0, e->out, e->budget, e->main_tag, e->depth + 1};
    if (!add_sum(&inner) || peek(&inner, 0).kind != JS_END)
        add_problem(e, start, end);
    free(tokens.items);
}

/* Returns the end of the escape at `at`. */
static const char *add_escape(js_expression *e, const char *at) {
    const char escaped[] = {at[1], 0};
    if (at[1] == '\r' || at[1] == '\n')
        return at + (at[1] == '\r' && at[2] == '\n' ? 3 : 2);
    add_made(e, at[1] == 'n' ? "\n" : at[1] == 't' || at[1] == 'r' ? " " : escaped, at);
    return at + 2;
}

static void add_literal(js_expression *e, js_token literal) {
    const js_token body = js_unquoted(literal);
    for (const char *at = body.start; at < body.end;) {
        const char *stop = at;
        while (stop < body.end && *stop != '\\' && !(literal.kind == JS_TEMPLATE && stop[0] == '$' && stop[1] == '{'))
            stop++;
        located_add_verbatim(e->out, e->script, at, stop);
        if (body.end - stop < 2)
            return;
        if (*stop == '\\') {
            at = add_escape(e, stop);
        } else {
            at = js_interpolation_end(stop + 2, body.end);
            add_interpolation(e, stop + 2, at++);
        }
    }
}

/* A list of lines, whose `join` is taken to part them by line ends. */
static bool add_list(js_expression *e) {
    while (!take(e, "]")) {
        const char *place = peek(e, 0).start;
        if (!add_sum(e) || !(take(e, ",") || js_is(peek(e, 0), "]")))
            return false;
        add_made(e, "\n", place);
    }
    if (!take(e, ".") || !take(e, "join") || !take(e, "("))
        return false;
    e->next += peek(e, 0).kind != JS_SIGN;
    return take(e, ")");
}

static bool add_constant(js_expression *e, const script *from, js_token name) {
    js_expression value = {from,        &from->tokens, script_look_up(&from->constants, name),
                           e->out,      e->budget,     from == e->script ? e->main_tag : &(size_t){0},
                           e->depth + 1};
    if (!value.next || !add_sum(&value))
        return false;
    const js_token after = peek(&value, 0);
    return after.kind != JS_SIGN || strchr(";,}", *after.start);
}

static bool add_from_module(js_expression *e, const char *module, js_token name) {
    static const char *const endings[] = {"", ".js", ".ts", "/index.js", "/index.ts"};
    arena *pool = e->script->pool;
    bool ok = false;
    for (size_t i = 0; !ok && i < COUNT_OF(endings); i++) {
        char *joined = path_beside(e->script->path, module);
        const char *path = arena_format(pool, "%s%s", joined, endings[i]);
        free(joined);
        size_t size = 0;
        char *bytes =
            script_is_script(path) ? file_read(path, LIMIT_SCRIPT_BYTES, (location){0}, &size, &(error){0}) : NULL;
        script *other = spend(e, size + 1000) && bytes ? script_open(bytes, path, pool, &(error){0}) : NULL;
        const js_token by_default = {JS_NAME, "default", &"default"[7]};
        ok = other && add_constant(e, other, script_look_up(&other->constants, name) ? name : by_default);
        script_destroy(other);
        free(bytes);
    }
    return ok;
}

static bool add_import(js_expression *e, js_token name) {
    const js_token quoted = js_unquoted(script_token(e->script, script_look_up(&e->script->imports, name)));
    if (quoted.kind != JS_STRING)
        return false;
    char *module = string_format("%.*s", (int)js_length(quoted), quoted.start);
    module[strcspn(module, "?")] = '\0'; /* Vite's ?raw */
    const bool is_glsl = *path_extension(module) && !script_is_script(module) && spend(e, 1000);
    bool ok = *module == '.' && add_from_module(e, module, name);
    if (!ok && is_glsl)
        add_directive(e, string_format("#include \"%s\"", module), name.start);
    free(module);
    return ok || is_glsl;
}

/* A number, perhaps with .toFixed(DIGITS). */
static bool add_number(js_expression *e, double number, const char *place) {
    int digits = -1;
    if (js_is(peek(e, 0), ".") && js_is(peek(e, 1), "toFixed") && peek(e, 3).kind == JS_NUMBER) {
        digits = (int)(strtol(peek(e, 3).start, NULL, 10) & 31);
        e->next += 5;
    }
    char *printed = digits < 0 ? string_format("%.15g", number) : string_format("%.*f", digits, number);
    add_made(e, printed, place);
    free(printed);
    return true;
}

static bool add_named(js_expression *e, js_token name) {
    if (js_is(name, "THREE") && take(e, "."))
        name = e->tokens->items[e->next++];
    if (js_is(name, "ShaderChunk") && (take(e, ".") || take(e, "["))) {
        const js_token chunk = js_unquoted(peek(e, 0));
        e->next += chunk.kind == JS_STRING ? 2 : 1;
        add_directive(e, string_format("#include <%.*s>", (int)js_length(chunk), chunk.start), name.start);
        return true;
    }
    if (js_is(name, "Math") && take(e, ".") && take(e, "PI"))
        return add_number(e, M_PI, name.start);
    if (peek(e, 0).kind == JS_TEMPLATE) /* a tag, such as glsl */
        return add_sum(e);
    stated_value value = {0};
    size_t index = script_look_up(&e->script->constants, name);
    if (index && script_numbers(e->script, &index, &value, 0) && value.count == 1)
        return !js_is(peek(e, 0), "+") && add_number(e, value.numbers[0], name.start);
    script_pass_text_property(e->tokens, &e->next); /* the constant may be a tag's element */
    if (js_is(peek(e, 0), "(") || js_is(peek(e, 0), "[") || js_is(peek(e, 0), "?"))
        return false;
    return script_look_up(&e->script->constants, name) ? add_constant(e, e->script, name) : add_import(e, name);
}

static bool add_tag(js_expression *e, size_t tag) {
    const located_text *body = &e->script->strings.items[tag - 1].text;
    const char *line = text_string(&body->code);
    if (!spend(e, body->code.length))
        return false;
    if (strstr(line, "main(") || strstr(line, "main ("))
        *e->main_tag = tag;
    for (size_t i = 0; i < body->lines.count; i++) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        add_run(e->out, line, length, body->lines.items[i]);
        line += length;
    }
    return true;
}

static bool add_term(js_expression *e) {
    const js_token token = peek(e, 0);
    if (token.kind == JS_END || e->depth > LIMIT_SCRIPT_DEPTH || !spend(e, js_length(token)))
        return false;
    const size_t tag = script_take_tag(e->script, e->tokens, &e->next);
    if (tag)
        return add_tag(e, tag);
    e->next++;
    if (token.kind == JS_STRING || token.kind == JS_TEMPLATE)
        add_literal(e, token);
    else if (token.kind == JS_NUMBER)
        return !js_is(peek(e, 0), "+") && add_number(e, strtod(token.start, NULL), token.start);
    else if (token.kind == JS_NAME)
        return add_named(e, token);
    else
        return js_is(token, "[") && add_list(e);
    if (js_is(peek(e, 0), ".") && js_is(peek(e, 1), "trim"))
        e->next += 4;
    return true;
}

static bool add_sum(js_expression *e) {
    e->depth++;
    bool ok = add_term(e);
    while (ok && take(e, "+"))
        ok = add_term(e);
    e->depth--;
    return ok;
}

size_t script_evaluate(const script *s, size_t *index, located_text *out, size_t *budget) {
    size_t main_tag = 0;
    js_expression e = {s, &s->tokens, *index, out, budget, &main_tag, 0};
    const bool whole = add_sum(&e);
    const js_token last = script_token(s, e.next - 1), method = peek(&e, 1);
    if (!whole && last.kind != JS_END)
        add_problem(&e, last.start, last.end);
    else if (js_is(peek(&e, 0), ".") && (js_is(method, "replace") || js_is(method, "replaceAll")))
        add_problem(&e, method.start, method.end);
    *index = e.next;
    return main_tag;
}
