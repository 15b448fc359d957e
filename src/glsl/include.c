#include "glsl/include.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/suggest.h"

#define LIBRARY "glsl/library/"

typedef struct {
    glsl_source *source;
    const include_opts *opts;
    const char *open[LIMIT_INCLUDE_DEPTH + 1]; /* the real path of each file being read */
    size_t depth, bytes;
    string_list seen; /* real paths, whose indices name the guards of `#pragma once` */
    error *err;
} includer;

static bool add_text(includer *in, const char *code, location at, bool numbered, bool once);

static size_t newline_length(const char *at) { return *at == '\r' ? 1 + (at[1] == '\n') : *at == '\n'; }

/* Copies one logical line, with comments turned into spaces so that columns keep. Returns the physical lines used. */
static int take_line(const char **cursor, text *line) {
    const char *at = *cursor;
    enum { CODE, LINE_COMMENT, BLOCK_COMMENT } state = CODE;
    int lines = 1;
    bool directive = at[strspn(at, " \t")] == '#';
    line->length = 0;
    text_add(line, "");
    while (*at && (state == BLOCK_COMMENT || !newline_length(at))) {
        size_t step = 1;
        if (*at == '\\' && newline_length(at + 1) && state == CODE) {
            at += 1 + newline_length(at + 1);
            lines++;
            continue;
        }
        if (newline_length(at)) {
            text_add(line, directive ? " " : "\n");
            at += newline_length(at);
            lines++;
            continue;
        }
        bool blank = state != CODE;
        if (state == CODE && at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            state = at[1] == '/' ? LINE_COMMENT : BLOCK_COMMENT;
            step = 2;
        } else if (state == BLOCK_COMMENT && at[0] == '*' && at[1] == '/') {
            state = CODE;
            step = 2;
        } else if (string_starts_with(at, "\xC2\xA0")) { /* the no-break space of code copied from a web page */
            step = 2;
        }
        text_add_bytes(line, blank || step == 2 ? "  " : at, step);
        at += step;
    }
    *cursor = at + newline_length(at);
    return lines;
}

/* The rest of the line if it is the directive `name`, otherwise NULL. */
static const char *directive(const char *line, const char *name) {
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    size_t length = strlen(name);
    if (strncmp(line, name, length) != 0 || isalnum((unsigned char)line[length]))
        return NULL;
    return line + length + strspn(line + length, " \t");
}

static void add_problem(includer *in, location at, const char *problem) {
    source_add(in->source, "#error", at);
    in->source->lines.items[in->source->lines.count - 1].problem = problem;
}

static bool add_library_file(includer *in, const char *name, location at) {
    arena *pool = in->opts->pool;
    const char *file = arena_format(pool, "%s%s", name, *path_extension(name) ? "" : ".glsl");
    const char *code = embedded_text(arena_format(pool, LIBRARY "%s", file));
    if (code)
        return add_text(in, code, (location){arena_format(pool, "<norma/%s>", file), 1, 1}, true, true);
    string_list known = {0};
    for (const embedded_file *entry = embedded_files; entry->name; entry++)
        if (string_starts_with(entry->name, LIBRARY))
            LIST_ADD(known, entry->name + strlen(LIBRARY));
    add_problem(
        in, at,
        arena_format(pool, "norma's library has no '%s'; %s", file, suggest(file, known.items, known.count).text));
    free(known.items);
    return true;
}

static bool add_file(includer *in, const char *path, location named_at) {
    size_t size;
    char *code = file_read(path, LIMIT_GLSL_BYTES, named_at, &size, in->err);
    bool ok = code;
    if (ok && strlen(code) != size)
        ok = error_at(in->err, ((location){path, 1, 0}), "this is UTF-16 or binary, not GLSL text; save it as UTF-8");
    ok = ok && add_text(in, code, (location){path, 1, 1}, true, strstr(code, "#pragma once"));
    free(code);
    return ok;
}

static bool add_include(includer *in, const char *argument, location at) {
    arena *pool = in->opts->pool;
    size_t length = *argument ? strcspn(argument + 1, "\">") : 0;
    if (!length || !strchr("\"<", *argument) || !argument[1 + length]) {
        add_problem(in, at, "write it as #include \"file.glsl\"");
        return true;
    }
    const char *name = arena_copy(pool, argument + 1, length);
    if (string_starts_with(name, "norma/"))
        return add_library_file(in, name + strlen("norma/"), at);
    const string_list *folders = in->opts->folders;
    for (size_t i = 0; i <= folders->count; i++) {
        char *joined = path_beside(i ? arena_format(pool, "%s/", folders->items[i - 1]) : at.file, name);
        const char *path = arena_format(pool, "%s%s", joined, file_exists(joined) ? "" : ".glsl");
        free(joined);
        if (file_exists(path))
            return add_file(in, path, at);
    }
    add_problem(in, at, arena_format(pool, "cannot find '%s' beside this file; name its folder with -I", name));
    return true;
}

static void note_extension(glsl_source *source, const char *argument) {
    /* ES extensions are part of GLSL 330, and includes are expanded here. */
    if (string_starts_with(argument, "GL_ARB_") && !string_starts_with(argument, "GL_ARB_shading_language_include"))
        text_format(&source->extensions, "#extension %.*s : enable\n", (int)strcspn(argument, " \t:"), argument);
}

static bool add_line(includer *in, const char *line, location at, bool numbered) {
    const char *argument;
    if ((argument = directive(line, "include")))
        return add_include(in, argument, at);
    if ((argument = directive(line, "version"))) {
        long version = strtol(argument, NULL, 10);
        in->source->version = version > in->source->version && version < 1000 ? (int)version : in->source->version;
    } else if ((argument = directive(line, "extension"))) {
        note_extension(in->source, argument);
    }
    if (argument || directive(line, "line") || directive(line, "pragma"))
        return true;
    for (const char *end = line; *end; line = end + 1, at.line += numbered) {
        end = line + strcspn(line, "\n");
        const char *odd = line;
        while (odd < end && (unsigned char)*odd < 127)
            odd++;
        if (odd < end)
            add_problem(in, at,
                        "GLSL allows only ASCII outside comments; look for a typographic dash, quote or accent");
        else if (end > line)
            source_add(in->source, arena_copy(in->opts->pool, line, (size_t)(end - line)), at);
    }
    return true;
}

static size_t index_of_file(includer *in, const char *path) {
    char *real = realpath(path, NULL);
    const char *key = arena_format(in->opts->pool, "%s", real ? real : path);
    free(real);
    for (size_t i = 0; i < in->seen.count; i++)
        if (!strcmp(in->seen.items[i], key))
            return i;
    LIST_ADD(in->seen, key);
    return in->seen.count - 1;
}

static bool add_text(includer *in, const char *code, location at, bool numbered, bool once) {
    size_t index = index_of_file(in, at.file);
    /* A file that reaches itself again is guarded, or else endless: either way its second copy adds nothing. */
    for (size_t i = 0; i < in->depth; i++)
        if (in->open[i] == in->seen.items[index])
            return true;
    in->bytes += strlen(code) + 64;
    if (in->depth > LIMIT_INCLUDE_DEPTH)
        return error_at(in->err, at, "includes are nested deeper than the limit of %d levels", LIMIT_INCLUDE_DEPTH);
    if (in->bytes > LIMIT_GLSL_BYTES)
        return error_at(in->err, at, "with its includes, the shader is larger than the limit of %d KiB",
                        LIMIT_GLSL_BYTES / 1024);
    in->open[in->depth++] = in->seen.items[index];
    if (once)
        source_add(in->source,
                   arena_format(in->opts->pool, "#ifndef NORMA_ONCE_%zu\n#define NORMA_ONCE_%zu", index, index), at);
    code += string_starts_with(code, "\xEF\xBB\xBF") ? 3 : 0;
    text line = {0};
    bool ok = true;
    while (ok && *code) {
        int used = take_line(&code, &line);
        ok = add_line(in, line.chars, at, numbered);
        at.line += numbered ? used : 0;
    }
    free(line.chars);
    if (once)
        source_add(in->source, "#endif", at);
    in->depth--;
    return ok;
}

bool include_file(glsl_source *source, const char *path, location named_at, const include_opts *opts, error *err) {
    includer in = {.source = source, .opts = opts, .err = err};
    source_add(source, "", (location){.file = path});
    bool ok = add_file(&in, path, named_at);
    free(in.seen.items);
    return ok;
}

bool include_code(glsl_source *source, const char *code, location at, const include_opts *opts, error *err) {
    includer in = {.source = source, .opts = opts, .err = err};
    at.column = 0;
    source_add(source, "", at);
    bool ok = add_text(&in, code, at, at.line > 0, false);
    free(in.seen.items);
    return ok;
}
