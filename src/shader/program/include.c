/* Includes are expanded line by line, before any preprocessing, and each line remembers its own file and number.
 * That means an #include is followed even where a conditional leaves it out. So one that cannot be found is no error
 * here: it becomes an #error line with a message attached, which counts only if the compiler reaches it. For the
 * same reason `#pragma once` becomes an #ifndef guard. */
#include "shader/program/include.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/embedded.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/suggest.h"
#include "shader/program/glslify.h"
#include "shader/program/include_path.h"
#include "shader/program/line_reader.h"
#include "shader/program/unroll.h"

#define LIBRARY "shader/program/library/"

typedef struct {
    glsl_source *source;
    const include_opts *opts;
    const char *open[LIMIT_INCLUDE_DEPTH + 1]; /* the real path of each file being read */
    size_t depth, bytes;
    string_list seen; /* real paths, whose indices name the guards of `#pragma once` */
    json_t *names;    /* what glslify renames in the file being read */
    json_t *exports;  /* for each module that glslify has required, its export's name */
    size_t module_count;
    error *err;
} includer;

/* Text to add. Its lines follow one another from `at`, unless `places` has each one's own. */
typedef struct {
    const char *code;
    location at;
    const located_text *places;
    bool once;
} included;

static bool add_text(includer *in, included file);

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
        return add_text(in, (included){code, {arena_format(pool, "<norma/%s>", file), 1, 1}, .once = true});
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

static char *read_text(includer *in, const char *path, location named_at) {
    size_t size;
    char *code = file_read(path, LIMIT_GLSL_BYTES, named_at, &size, in->err);
    if (!code || strlen(code) == size)
        return code;
    error_write_at(in->err, (location){path, 1, 0}, "this is UTF-16 or binary, not GLSL text; save it as UTF-8");
    free(code);
    return NULL;
}

static bool add_file(includer *in, const char *path, location named_at) {
    char *code = read_text(in, path, named_at);
    bool ok = code && add_text(in, (included){code, {path, 1, 1}, .once = asks_for_once(code)});
    free(code);
    return ok;
}

static bool add_located(includer *in, const located_text *located) {
    return add_text(in, (included){located->code.chars, located->lines.items[0], .places = located});
}

/* A script that exports one string, as three.js's chunks and lygia's .js files do. */
static bool add_script(includer *in, const char *path, location named_at) {
    script *s = script_read(path, named_at, in->opts->pool, in->err);
    size_t count = 0;
    const script_string *strings = s ? script_strings(s, &count) : NULL;
    bool ok = s && (!count || add_located(in, &strings[count - 1].text));
    script_destroy(s);
    return ok;
}

/* three.js's chunks that touch no normal and move no vertex, and so can be done without. If the shader uses something
 * that one of them declares, it does not compile. */
static bool is_dispensable_chunk(const char *name) {
    return span_is_among(span_of(name),
                         "common packing tonemapping_fragment colorspace_fragment encodings_fragment "
                         "premultiplied_alpha_fragment dithering_pars_fragment dithering_fragment fog_pars_vertex "
                         "fog_vertex fog_pars_fragment fog_fragment logdepthbuf_pars_vertex logdepthbuf_vertex "
                         "logdepthbuf_pars_fragment logdepthbuf_fragment clipping_planes_pars_vertex "
                         "clipping_planes_vertex clipping_planes_pars_fragment clipping_planes_fragment");
}

static bool add_named(includer *in, const char *name, bool may_be_chunk, location at) {
    arena *pool = in->opts->pool;
    if (string_starts_with(name, "norma/"))
        return add_library_file(in, name + strlen("norma/"), at);
    const char *path = include_path_find(at.file, name, in->opts->folders, pool);
    if (!path && may_be_chunk && (path = include_path_find_three_chunk(at.file, name, pool)))
        source_add_own(in->source, "threejs_defines.glsl", at);
    if (path)
        return script_is_script(path) ? add_script(in, path, at) : add_file(in, path, at);
    if (may_be_chunk && !strcmp(name, "common"))
        source_add_own(in->source, "threejs_common.glsl", at);
    if (may_be_chunk && is_dispensable_chunk(name))
        return true;
    add_problem(in, at,
                arena_format(pool, "cannot find '%s' beside this file%s; name its folder with -I", name,
                             may_be_chunk   ? ", nor among the chunks of a three.js in node_modules (npm install three)"
                             : *name == '.' ? ""
                                            : " or in node_modules"));
    return true;
}

/* vite-plugin-glsl needs no quotes, and allows a semicolon. */
static bool add_include(includer *in, const char *argument, location at) {
    const bool quoted = *argument && strchr("\"'<", *argument);
    const size_t length = quoted ? strcspn(argument + 1, *argument == '<'   ? ">"
                                                         : *argument == '"' ? "\""
                                                                            : "'")
                                 : strcspn(argument, " \t;");
    if (!length || (quoted && !argument[1 + length])) {
        add_problem(in, at, "write it as #include \"file.glsl\"");
        return true;
    }
    const char *name = arena_copy(in->opts->pool, argument + quoted, length);
    return add_named(in, name, *argument == '<' && !strpbrk(name, "./"), at);
}

static const char *real_path(includer *in, const char *path) {
    char *real = realpath(path, NULL);
    const char *key = arena_format(in->opts->pool, "%s", real ? real : path);
    free(real);
    return key;
}

/* The export takes the name that it is first required under, so the requiring file's text stays as it is. */
static bool add_module(includer *in, const glslify_pragma *pragma, location at) {
    arena *pool = in->opts->pool;
    const char *module = arena_format(pool, "%.*s", SPAN_ARGUMENTS(pragma->module));
    const char *path = include_path_find(at.file, module, in->opts->folders, pool);
    if (!path || !span_length(pragma->name))
        return add_named(in, module, false, at);
    const char *name = arena_format(pool, "%.*s", SPAN_ARGUMENTS(pragma->name));
    const char *key = arena_format(pool, "%s%.*s", real_path(in, path), (int)strcspn(pragma->mappings.start, ")"),
                                   pragma->mappings.start);
    json_t *outer = in->names, *known = json_object_get(in->exports, key);
    if (known)
        return !json_object_set_nocheck(outer, name, known);
    if (json_object_get(outer, name))
        name = json_get_text(outer, name);
    json_object_set_new_nocheck(in->exports, key, json_text(name));
    char *code = read_text(in, path, at);
    if (!code)
        return false;
    in->names = glslify_names(code, pragma, name, outer, ++in->module_count);
    const bool ok = add_text(in, (included){code, .at = {path, 1, 1}});
    json_decref(in->names);
    in->names = outer;
    free(code);
    return ok;
}

static void note_extension(glsl_source *source, const char *argument) {
    /* ES extensions are part of GLSL 330, and includes are expanded here. */
    if (string_starts_with(argument, "GL_ARB_") && !string_starts_with(argument, "GL_ARB_shading_language_include"))
        text_format(&source->extensions, "#extension %.*s : enable\n", (int)strcspn(argument, " \t:"), argument);
    else if (string_starts_with(argument, "GL_EXT_"))
        text_format(&source->vulkan_extensions, "#extension %.*s : enable\n", (int)strcspn(argument, " \t:"), argument);
}

static bool add_line(includer *in, const char *line, location at) {
    const char *argument;
    glslify_pragma pragma;
    if ((argument = line_directive(line, "include")) || (argument = line_directive(line, "import")))
        return add_include(in, argument, at);
    if (glslify_read_pragma(line, &pragma))
        return span_is(pragma.verb, "export") || add_module(in, &pragma, at);
    if ((argument = line_directive(line, SCRIPT_PROBLEM))) {
        add_problem(in, at, arena_format(in->opts->pool, "%s", argument));
        return true;
    }
    if ((argument = line_directive(line, "version"))) {
        long version = strtol(argument, NULL, 10);
        if (version > in->source->version && version < 1000)
            in->source->version = (int)version;
        in->source->es = in->source->es || version == 100 || strstr(argument, "es");
    } else if ((argument = line_directive(line, "extension"))) {
        note_extension(in->source, argument);
        /* three.js tests this extension's macro, and without it reads a uniform in place of gl_DrawID. */
        if (string_starts_with(argument, "GL_ANGLE_multi_draw"))
            source_add(in->source, "#define Gl_ANGLE_multi_draw 1", at);
    }
    if (argument || line_directive(line, "line") || (line_directive(line, "pragma") && !unroll_is_pragma(line)))
        return true;
    const char *renamed = glslify_rename(span_of(line), in->names, in->opts->pool);
    if (renamed) {
        in->bytes += strlen(renamed);
        line = renamed;
        at.column = 0;
    }
    const char *odd = line;
    while (*odd == '\t' || (*odd >= ' ' && *odd <= '~'))
        odd++;
    if (*odd)
        add_problem(in, at, "GLSL allows only ASCII outside comments; look for a typographic dash, quote or accent");
    else if (line[strspn(line, " \t")])
        source_add_line(in->source, span_of(line), (glsl_line){.at = at});
    return true;
}

static location place_of(const included *file, int line) {
    if (file->places && (size_t)line < file->places->lines.count)
        return file->places->lines.items[line];
    location at = file->at;
    at.line += at.line ? line : 0; /* code from an option has no line numbers */
    return at;
}

static bool check_size(includer *in, location at) {
    return in->bytes <= LIMIT_GLSL_BYTES ||
           error_at(in->err, at, "with its includes, the shader is larger than the limit of %d KiB",
                    LIMIT_GLSL_BYTES / 1024);
}

static bool add_lines(includer *in, const included *file) {
    line_reader reader = {.rest = file->code};
    bool ok = true;
    while (ok && line_next(&reader))
        ok = add_line(in, reader.line.chars, place_of(file, reader.number)) && check_size(in, file->at);
    if (reader.in_comment)
        add_problem(in, place_of(file, reader.comment_number), "this comment is never closed; end it with */");
    free(reader.line.chars);
    return ok;
}

static size_t index_of_file(includer *in, const char *path) {
    const char *key = real_path(in, path);
    for (size_t i = 0; i < in->seen.count; i++)
        if (!strcmp(in->seen.items[i], key))
            return i;
    LIST_ADD(in->seen, key);
    return in->seen.count - 1;
}

static bool add_text(includer *in, included file) {
    const location at = file.at;
    size_t index = index_of_file(in, at.file);
    /* A file that reaches itself again is guarded, or else endless: either way its second copy adds nothing. */
    for (size_t i = 0; i < in->depth; i++)
        if (in->open[i] == in->seen.items[index])
            return true;
    in->bytes += strlen(file.code) + 64;
    if (in->depth > LIMIT_INCLUDE_DEPTH)
        return error_at(in->err, at, "includes are nested deeper than the limit of %d levels", LIMIT_INCLUDE_DEPTH);
    if (!check_size(in, at))
        return false;
    in->open[in->depth++] = in->seen.items[index];
    if (file.once)
        source_add(in->source,
                   arena_format(in->opts->pool, "#ifndef NORMA_ONCE_%zu\n#define NORMA_ONCE_%zu", index, index), at);
    bool ok = add_lines(in, &file);
    if (file.once)
        source_add(in->source, "#endif", at);
    in->depth--;
    return ok;
}

static includer begin(glsl_source *source, location at, const include_opts *opts, error *err) {
    source_add(source, "", at);
    return (includer){.source = source, .opts = opts, .names = json_object(), .exports = json_object(), .err = err};
}

static bool end(includer *in, bool ok) {
    free(in->seen.items);
    json_decref(in->names);
    json_decref(in->exports);
    return ok;
}

bool include_file(glsl_source *source, const char *path, location named_at, const include_opts *opts, error *err) {
    includer in = begin(source, (location){.file = path}, opts, err);
    return end(&in, add_file(&in, path, named_at));
}

bool include_code(glsl_source *source, const char *code, location at, const include_opts *opts, error *err) {
    includer in = begin(source, at, opts, err);
    at.column = 0;
    return end(&in, add_text(&in, (included){code, .at = at}));
}

bool include_located(glsl_source *source, const located_text *located, const include_opts *opts, error *err) {
    includer in = begin(source, located->lines.items[0], opts, err);
    return end(&in, add_located(&in, located));
}
