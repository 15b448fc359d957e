#include "program/include.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "program/lines.h"

#define LIBRARY "program/library/"

typedef struct {
    glsl_source *source;
    const include_opts *opts;
    const char *open[LIMIT_INCLUDE_DEPTH + 1]; /* the real path of each file being read */
    size_t depth, bytes;
    string_list seen; /* real paths, whose indices name the guards of `#pragma once` */
    error *err;
} includer;

static bool add_text(includer *in, const char *code, location at, bool once);

static void add_problem(includer *in, location at, const char *problem) {
    at.column = 0;
    source_add(in->source, "#error problem", at); /* with no word, glslang blames the next line */
    in->source->lines.items[in->source->lines.count - 1].problem = problem;
}

static bool add_library_file(includer *in, const char *name, location at) {
    arena *pool = in->opts->pool;
    const char *file = arena_format(pool, "%s%s", name, *path_extension(name) ? "" : ".glsl");
    const char *code = embedded_text(arena_format(pool, LIBRARY "%s", file));
    if (code)
        return add_text(in, code, (location){arena_format(pool, "<norma/%s>", file), 1, 1}, true);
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

static bool asks_for_once(const char *code) {
    line_reader reader = {.rest = code};
    bool found = false;
    while (!found && line_next(&reader)) {
        const char *pragma = line_directive(reader.line.chars, "pragma");
        found = pragma && string_starts_with(pragma, "once");
    }
    free(reader.line.chars);
    return found;
}

static bool add_file(includer *in, const char *path, location named_at) {
    size_t size;
    char *code = file_read(path, LIMIT_GLSL_BYTES, named_at, &size, in->err);
    bool ok = code;
    if (ok && strlen(code) != size)
        ok = error_at(in->err, ((location){path, 1, 0}), "this is UTF-16 or binary, not GLSL text; save it as UTF-8");
    ok = ok && add_text(in, code, (location){path, 1, 1}, asks_for_once(code));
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
    bool is_chunk = *argument == '<' && !strpbrk(name, "./");
    add_problem(in, at,
                arena_format(pool, "cannot find '%s' beside this file; name its folder with -I%s", name,
                             is_chunk
                                 ? " (three.js's chunks are not built in: save each from THREE.ShaderChunk as a file)"
                                 : ""));
    return true;
}

static void note_extension(glsl_source *source, const char *argument) {
    /* ES extensions are part of GLSL 330, and includes are expanded here. */
    if (string_starts_with(argument, "GL_ARB_") && !string_starts_with(argument, "GL_ARB_shading_language_include"))
        text_format(&source->extensions, "#extension %.*s : enable\n", (int)strcspn(argument, " \t:"), argument);
}

static bool add_line(includer *in, const char *line, location at) {
    const char *argument;
    if ((argument = line_directive(line, "include")))
        return add_include(in, argument, at);
    if ((argument = line_directive(line, "version"))) {
        long version = strtol(argument, NULL, 10);
        in->source->version = version > in->source->version && version < 1000 ? (int)version : in->source->version;
        in->source->es = in->source->es || version == 100 || strstr(argument, "es");
    } else if ((argument = line_directive(line, "extension"))) {
        note_extension(in->source, argument);
    }
    if (argument || line_directive(line, "line") || line_directive(line, "pragma"))
        return true;
    const char *odd = line;
    while (*odd == '\t' || (*odd >= ' ' && *odd <= '~'))
        odd++;
    if (*odd)
        add_problem(in, at, "GLSL allows only ASCII outside comments; look for a typographic dash, quote or accent");
    else if (line[strspn(line, " \t")])
        source_add_line(in->source, span_of(line), (glsl_line){.at = at});
    return true;
}

/* Code from an option has no line numbers. */
static location lines_below(location start, int lines) {
    start.line += start.line ? lines : 0;
    return start;
}

static bool add_lines(includer *in, const char *code, location start) {
    line_reader reader = {.rest = code};
    bool ok = true;
    while (ok && line_next(&reader))
        ok = add_line(in, reader.line.chars, lines_below(start, reader.number));
    if (reader.in_comment)
        add_problem(in, lines_below(start, reader.comment_number), "this comment is never closed; end it with */");
    free(reader.line.chars);
    return ok;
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

static bool add_text(includer *in, const char *code, location at, bool once) {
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
    bool ok = add_lines(in, code, at);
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
    bool ok = add_text(&in, code, at, false);
    free(in.seen.items);
    return ok;
}
