/* A script is read in three passes. It is cut into tokens, which in a page means the contents of each script tag.
 * The tokens are indexed for `const NAME =` and for imports. Then each expression that starts with a string is
 * evaluated as far as it is constant (string_expressions.c), and is labelled with the name of the variable that was
 * last assigned before it. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/limits.h"
#include "shader/script/private.h"

enum {
    SHORTEST_STRING = 12, /* of those worth keeping: "void main(){" */
    LONGEST_LABEL = 60,
    WORK_PER_BYTE = 8, /* constants that are made of constants can double with every line */
};

static bool has_extension(const char *path, const char *const *extensions, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!strcasecmp(path_extension(path), extensions[i]))
            return true;
    return false;
}

static bool is_page(const char *path) {
    return has_extension(path, (const char *[]){"html", "htm", "vue", "svelte"}, 4);
}

bool script_is_script(const char *path) {
    return is_page(path) || has_extension(path, (const char *[]){"js", "mjs", "cjs", "ts", "mts", "jsx", "tsx"}, 7);
}

location script_locate(const script *s, const char *at) {
    size_t low = 0, high = s->line_starts.count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        *(s->line_starts.items[middle] <= at ? &low : &high) = middle;
    }
    return (location){s->path, (int)low + 1, (int)(at - s->line_starts.items[low]) + 1};
}

size_t script_look_up(const string_map *table, js_token name) {
    return name.kind == JS_NAME ? string_map_get_n(table, name.start, js_length(name)) : 0;
}

static void note(string_map *table, js_token name, size_t index) {
    if (name.kind == JS_NAME && !script_look_up(table, name))
        string_map_set_n(table, name.start, js_length(name), index);
}

static void index_names(script *s) {
    size_t import = 0; /* the token after the last `import`, until its `from` */
    for (size_t i = 0; i < s->tokens.count; i++) {
        const js_token token = script_token(s, i);
        if (js_is(token, "const") || js_is(token, "let") || js_is(token, "var")) {
            const size_t equals = i + (js_is(script_token(s, i + 2), ":") ? 4 : 2); /* past a TypeScript type */
            if (js_is(script_token(s, equals), "="))
                note(&s->constants, script_token(s, i + 1), equals + 1);
        } else if (js_is(token, "default") && js_is(script_token(s, i - 1), "export")) {
            note(&s->constants, token, i + 1);
        } else if (js_is(token, "import") || js_is(token, ";")) {
            import = js_is(token, ";") ? 0 : i + 1;
        } else if (import && js_is(token, "from") && script_token(s, i + 1).kind == JS_STRING) {
            for (; import < i; import++)
                note(&s->imports, script_token(s, import), i + 1);
            import = 0;
        }
    }
}

/* A label names a folder of pictures. */
static void add_string(script *s, js_token name, script_string string) {
    char *label = arena_copy(s->pool, name.start, js_length(name) < LONGEST_LABEL ? js_length(name) : LONGEST_LABEL);
    for (char *c = label; *c; c++)
        *c = isalnum((unsigned char)*c) || *c == '-' ? *c : '_';
    string.label = *label ? label : "shader";
    LIST_ADD(s->strings, string);
}

/* The value of an attribute in the tag from `tag` to `end`; empty if it has none. */
static js_token attribute_of(const char *tag, const char *end, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = tag; at + length + 1 < end; at++) {
        const char *value = at + 1 + length;
        if (!isspace((unsigned char)*at) || strncasecmp(at + 1, name, length) != 0 ||
            *(value += strspn(value, " ")) != '=')
            continue;
        value += 1 + strspn(value + 1, " \"'");
        return (js_token){JS_NAME, value, value + strcspn(value, " \t\r\n\"'>")};
    }
    return (js_token){JS_END, tag, tag};
}

/* Pages hide shaders from the browser under any other type. */
static bool is_code_type(js_token type) {
    static const char *const types[] = {"", "module", "text/javascript", "application/javascript", "text/babel"};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (js_length(type) == strlen(types[i]) && !strncasecmp(type.start, types[i], js_length(type)))
            return true;
    return false;
}

static bool read_tags(script *s) {
    bool ok = true;
    for (const char *at = s->bytes; ok && (at = strchr(at, '<'));) {
        const bool is_comment = !strncmp(at, "<!--", 4);
        if (!is_comment && strncasecmp(at, "<script", 7) != 0) {
            at++;
            continue;
        }
        const char *body = is_comment ? at : strchr(at, '>');
        const char *end = body ? strcasestr(body, is_comment ? "-->" : "</script") : NULL;
        if (!end)
            break;
        if (!is_comment && is_code_type(attribute_of(at, body, "type"))) {
            ok = js_lex(body + 1, end, &s->tokens);
        } else if (!is_comment) {
            script_string tag = {.token = s->tokens.count};
            located_add_verbatim(&tag.text, s, body + 1, end);
            add_string(s, attribute_of(at, body, "id"), tag);
            note(&s->tags, attribute_of(at, body, "id"), ++s->tag_count);
        }
        at = end;
    }
    return ok;
}

script *script_open(const char *bytes, const char *path, arena *pool, error *err) {
    script *s = NEW(script, 1);
    *s = (script){path, memory_copy_string(bytes), .pool = pool};
    LIST_ADD(s->line_starts, s->bytes);
    for (const char *at = s->bytes; *at; at++)
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            LIST_ADD(s->line_starts, at + 1);
    if (!(is_page(path) ? read_tags(s) : js_lex(s->bytes, s->bytes + strlen(s->bytes), &s->tokens))) {
        error_write_at(err, (location){.file = path}, "template strings are nested deeper than the limit of %d levels",
                       LIMIT_SCRIPT_DEPTH);
        script_destroy(s);
        return NULL;
    }
    index_names(s);
    return s;
}

static bool starts_string(const script *s, size_t i) {
    const js_token token = script_token(s, i), next = script_token(s, i + 1);
    size_t after = i;
    if (script_take_tag(s, &s->tokens, &after))
        return js_is(script_token(s, after), "+");
    after = i + 1;
    script_pass_text_property(&s->tokens, &after);
    return token.kind == JS_STRING || token.kind == JS_TEMPLATE ||
           (js_is(token, "[") && (next.kind == JS_STRING || next.kind == JS_TEMPLATE)) ||
           (js_is(script_token(s, after), "+") &&
            (script_look_up(&s->constants, token) || script_look_up(&s->imports, token)) &&
            !js_is(script_token(s, i - 1), "."));
}

static void free_text(located_text *located) {
    free(located->code.chars);
    free(located->lines.items);
    *located = (located_text){0};
}

/* A string is called after the variable that it, or the material that holds it, is put in. One that is made from a tag
 * with a main stands for that tag, and takes its id unless it has a variable of its own. */
static void find_strings(script *s) {
    bool *is_joined = NEW(bool, s->tag_count + 1);
    size_t budget = LIMIT_GLSL_BYTES + WORK_PER_BYTE * strlen(s->bytes);
    js_token name = {JS_END, s->bytes, s->bytes};
    for (size_t i = 0; i < s->tokens.count;) {
        const js_token token = script_token(s, i), before = script_token(s, i - 1);
        if (token.kind == JS_NAME &&
            (js_is(script_token(s, i + 1), "=") || js_is(before, "class") || js_is(before, "function") ||
             js_is(before, "const")) &&
            !js_is(before, ":"))
            name = token;
        if (!starts_string(s, i)) {
            i++;
            continue;
        }
        script_string string = {.token = i};
        const size_t tag = script_evaluate(s, &i, &string.text, &budget);
        i += i == string.token;
        if (tag)
            is_joined[tag - 1] = true;
        if (tag && !js_is(before, "=")) {
            string.label = s->strings.items[tag - 1].label;
            LIST_ADD(s->strings, string);
        } else if (string.text.code.length >= SHORTEST_STRING) {
            add_string(s, name, string);
        } else {
            free_text(&string.text);
        }
    }
    for (size_t i = 0; i < s->tag_count; i++)
        if (is_joined[i])
            free_text(&s->strings.items[i].text);
    free(is_joined);
}

script *script_parse(const char *bytes, const char *path, arena *pool, error *err) {
    script *s = script_open(bytes, path, pool, err);
    if (s)
        find_strings(s);
    return s;
}

script *script_read(const char *path, location named_at, arena *pool, error *err) {
    size_t size;
    char *bytes = file_read(path, LIMIT_SCRIPT_BYTES, named_at, &size, err);
    const bool is_text = bytes && (strlen(bytes) == size || error_at(err, ((location){path, 1, 0}),
                                                                     "this is UTF-16 or binary; save it as UTF-8"));
    script *s = is_text ? script_parse(bytes, path, pool, err) : NULL;
    free(bytes);
    return s;
}

const script_string *script_strings(const script *s, size_t *count) {
    *count = s->strings.count;
    return s->strings.items;
}

void script_destroy(script *s) {
    if (!s)
        return;
    for (size_t i = 0; i < s->strings.count; i++)
        free_text(&s->strings.items[i].text);
    free(s->strings.items);
    string_map_free(&s->constants);
    string_map_free(&s->imports);
    string_map_free(&s->tags);
    free(s->tokens.items);
    free(s->line_starts.items);
    free(s->bytes);
    free(s);
}
