/* The file is copied with all but its shader text blanked, so that the GLSL scanner can read it, and each token's
 * offset is its offset in the file. With | for a mark that a string is interrupted or ends:
 *
 *     const v = `p.z = ${height} * s; // up` + "n = m;\n";
 *                p.z = |         * s;      |    n = m;  |
 */
#include "analysis/mend/shader_strings.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/text.h"
#include "base/thresholds/source_files.h"
#include "shader/program/token.h"
#include "shader/script/lexer.h"

typedef struct {
    const char *bytes;
    shader_strings *out;
    size_t tokens, spaced_tokens; /* of its scripts */
} string_finder;

typedef struct host_language {
    const char *extensions;
    void (*find)(string_finder *f, text_span code);
    const char *line_comment, *quotes; /* for find_in_program */
    const char *line_break;            /* within a string that cannot hold one as it is */
    const char *unsafe;                /* characters that mean something to its strings, or to what formats them */
} host_language;

static bool is_word_character(char c) { return isalnum((unsigned char)c) || c == '_' || c == '.'; }

/* Whether only spaces and a `+` lie between the last string's quote and the next one's. */
static bool continues_last(const string_finder *f, const char *start) {
    const shader_strings *out = f->out;
    const char *after = out->list.count ? f->bytes + out->list.items[out->list.count - 1].end + 1 : NULL;
    return after && after + strspn(after, " \t\r\n+") + 1 == start;
}

static void add_string(string_finder *f, text_span body, shader_string string) {
    char *copy = f->out->text;
    string.start = (size_t)(body.start - f->bytes);
    string.end = (size_t)(body.end - f->bytes);
    if (continues_last(f, body.start))
        copy[f->out->list.items[f->out->list.count - 1].end] = STRING_GOES_ON;
    memcpy(copy + string.start, body.start, span_length(body));
    for (size_t i = string.start; string.has_escapes && i + 1 < string.end; i++) {
        if (copy[i] != '\\')
            continue;
        const bool is_crlf = copy[i + 1] == '\r' && copy[i + 2] == '\n';
        copy[i++] = ' ';
        copy[i] = copy[i] == 'n' ? '\n' : ' ';
        if (is_crlf)
            copy[++i] = ' ';
    }
    if (*body.end)
        copy[string.end] = STRING_ENDS;
    LIST_ADD(f->out->list, string);
}

static void find_in_code(string_finder *f, text_span code, int depth);

/* What touches a `${}` is part of the same token, as in `${count}.0`, and so is left out with it. */
static void add_template(string_finder *f, text_span body, int depth) {
    const shader_string string = {.quote = '`', .has_escapes = true, .may_break = true};
    const char *start = body.start;
    for (const char *at = start; at + 1 < body.end; at += *at == '\\' ? 2 : 1) {
        if (at[0] != '$' || at[1] != '{')
            continue;
        const char *end = at, *close = js_interpolation_end(at + 2, body.end);
        while (end > start && is_word_character(end[-1]))
            end--;
        add_string(f, (text_span){start, end}, string);
        f->out->text[end - f->bytes] = STRING_GOES_ON;
        find_in_code(f, (text_span){at + 2, close}, depth + 1);
        if (close == body.end)
            return;
        for (start = close + 1; start < body.end && is_word_character(*start);)
            start++;
        at = close;
    }
    add_string(f, (text_span){start, body.end}, string);
}

/* Such a string quotes the engine's text, to find it. */
static bool is_searched_for(const js_tokens *tokens, size_t i) {
    if (i < 2 || !js_is(tokens->items[i - 1], "("))
        return false;
    const js_token called = tokens->items[i - 2];
    return span_is_among((text_span){called.start, called.end}, "replace replaceAll includes indexOf split");
}

static void find_in_code(string_finder *f, text_span code, int depth) {
    js_tokens tokens = {0};
    const bool ok = depth < LIMIT_SCRIPT_DEPTH && js_lex(code.start, code.end, &tokens);
    for (size_t i = 0; ok && i < tokens.count; i++) {
        const js_token token = tokens.items[i], body = js_unquoted(token);
        f->tokens++;
        f->spaced_tokens += i && tokens.items[i - 1].end < token.start;
        if (token.kind == JS_TEMPLATE && !is_searched_for(&tokens, i))
            add_template(f, (text_span){body.start, body.end}, depth);
        else if (token.kind == JS_STRING && !is_searched_for(&tokens, i))
            add_string(f, (text_span){body.start, body.end},
                       (shader_string){.quote = *token.start, .has_escapes = true});
    }
    free(tokens.items);
}

static void find_in_script(string_finder *f, text_span code) { find_in_code(f, code, 0); }

/* Pages hide shaders from the browser in script tags of a type that is no code's. */
static bool is_code_tag(text_span tag) {
    char *copy = string_format("%.*s", SPAN_ARGUMENTS(tag));
    const bool is_code = !strcasestr(copy, "type") || strcasestr(copy, "module") || strcasestr(copy, "/javascript") ||
                         strcasestr(copy, "/babel") || strcasestr(copy, "json") || strcasestr(copy, "importmap");
    free(copy);
    return is_code;
}

static void find_in_page(string_finder *f, text_span page) {
    for (const char *at = page.start; at && (at = strchr(at, '<'));) {
        const char *body = strncasecmp(at, "<script", strlen("<script")) ? NULL : strchr(at, '>');
        const char *end = body ? strcasestr(body, "</script") : NULL;
        if (end && is_code_tag((text_span){at, body}))
            find_in_script(f, (text_span){body + 1, end});
        else if (end)
            add_string(f, (text_span){body + 1, end}, (shader_string){.may_break = true});
        at = body ? end : string_starts_with(at, "<!--") ? strstr(at, "-->") : at + 1;
    }
}

/* Adds the string whose first quote is at `at`, and returns its end. It may be C++'s R"x(...)x", Rust's r#"..."#, or
 * Python's """...""". */
static const char *add_program_string(string_finder *f, const char *at) {
    enum { LONGEST_DELIMITER = 16 };
    const char before = at > f->bytes ? at[-1] : ' ', *start = at + 1;
    const int delimiter = (int)strcspn(start, "(\"\n");
    shader_string string = {.quote = *at, .has_escapes = !strchr("Rr#", before)};
    char close[LONGEST_DELIMITER + 3] = {*at};
    if (at[1] == *at && at[2] == *at) {
        memset(close, *at, 3);
        start = at + 3;
    } else if (before == 'R' && delimiter <= LONGEST_DELIMITER && start[delimiter] == '(') {
        snprintf(close, sizeof close, ")%.*s\"", delimiter, start);
        start += delimiter + 1;
    } else if (before == '#') {
        close[1] = '#';
    }
    string.may_break = close[1];
    const char *end = start;
    while (*end && !string_starts_with(end, close))
        end += *end == '\\' && string.has_escapes && end[1] ? 2 : 1;
    add_string(f, (text_span){start, end}, string);
    return *end ? end + strlen(close) : end;
}

static void find_in_program(string_finder *f, text_span code) {
    const host_language *host = f->out->host;
    for (const char *at = code.start; at && *(at += strcspn(at, "/#\"'"));) {
        if (string_starts_with(at, host->line_comment))
            at += strcspn(at, "\n");
        else if (string_starts_with(at, "/*"))
            at = strstr(at, "*/");
        else if (strchr(host->quotes, *at))
            at = add_program_string(f, at);
        else
            at += string_starts_with(at, "'\"'") ? 3 : string_starts_with(at, "'\\\"'") ? 4 : 1;
    }
}

/* An escaped line break, and then a backslash that continues the string on the file's next line. */
#define CONTINUED "\\n\\\n"

static const host_language hosts[] = {
    {"js mjs cjs ts mts jsx tsx", find_in_script, .line_break = CONTINUED, .unsafe = "\\$"},
    {"json gltf", find_in_script, .line_break = "\\n", .unsafe = "\\"},
    {"html htm vue svelte", find_in_page, .line_break = CONTINUED, .unsafe = "\\$"},
    {"c cc cpp cxx h hh hpp", find_in_program, "//", "\"", CONTINUED, "\\%\""},
    {"rs", find_in_program, "//", "\"", CONTINUED, "\\{}\""},
    {"py", find_in_program, "#", "\"'", CONTINUED, "\\%{}$\"'"},
};

static void blank_comments(char *copy) {
    static const char line_ends[] = {'\r', '\n', STRING_ENDS, 0}, block_ends[] = {'*', STRING_ENDS, 0};
    for (char *at = copy; (at = strchr(at, '/'));) {
        char *end = at + 1;
        if (*end == '/') {
            end += strcspn(end, line_ends);
        } else if (*end == '*') {
            for (end++; *(end += strcspn(end, block_ends)) == '*' && end[1] != '/';)
                end++;
            end += *end == '*' ? 2 : 0;
        }
        if (end > at + 1)
            memset(at, ' ', (size_t)(end - at));
        at = end;
    }
}

shader_strings shader_strings_find(const char *path, const char *bytes) {
    const size_t size = strlen(bytes);
    shader_strings out = {.text = memset(NEW(char, size + 1), ' ', size)};
    for (size_t i = 0; i < COUNT_OF(hosts); i++)
        if (span_is_among(span_of(path_extension(path)), hosts[i].extensions))
            out.host = &hosts[i];
    string_finder f = {bytes, &out, 0, 0};
    if (out.host)
        out.host->find(&f, span_of(bytes));
    else
        add_string(&f, span_of(bytes), (shader_string){.may_break = true});
    blank_comments(out.text);
    out.is_minified = f.tokens >= FEWEST_MINIFIED_TOKENS &&
                      (double)f.spaced_tokens < most_spaced_share_of_minified * (double)f.tokens;
    return out;
}

void shader_strings_free(shader_strings *strings) {
    free(strings->text);
    free(strings->list.items);
}

const char *shader_strings_escape(const shader_strings *strings, size_t start, size_t end, const char *code,
                                  arena *pool) {
    const shader_string *string = NULL;
    for (size_t i = 0; i < strings->list.count; i++)
        if (strings->list.items[i].start <= start && end <= strings->list.items[i].end)
            string = &strings->list.items[i];
    if (!string || (strings->host && strpbrk(code, strings->host->unsafe)))
        return NULL;
    if (strchr(code, '\n') && !string->may_break && !string->has_escapes)
        return NULL;
    text written = {0};
    for (const char *c = code; *c; c++) {
        if (*c == '\n' && !string->may_break)
            text_add(&written, strings->host->line_break);
        else
            text_format(&written, *c == string->quote ? "\\%c" : "%c", *c);
    }
    const char *kept = arena_format(pool, "%s", text_string(&written));
    free(written.chars);
    return kept;
}
