/* A patch must name the exact bytes of the user's file, and the line map alone is not enough for that: the text that
 * ran has lost its comments, and a script may have put it together from strings. So the map's file is read, and the
 * line's text must be found on the line that the map names, with a space standing for any character of a comment.
 *
 * A captured shader has no map to a file. Each of its lines is looked for in the source files under a folder, and is
 * taken to be the user's only if it stands in exactly one place. */
#include "analysis/mend/line_origin.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/thresholds/mend.h"
#include "shader/program/line_reader.h"

static const char searched_extensions[] =
    "glsl vert frag vs fs vsh fsh shader gdshader html htm js mjs ts jsx tsx c cc cpp h py rs";

static const char *read_file(line_origin_cache *known, const char *path) {
    for (size_t i = 0; i < known->files.count; i++)
        if (!strcmp(known->files.items[i].path, path))
            return known->files.items[i].bytes;
    struct stat facts; /* a pipe has been read already, and would block */
    char *bytes = !stat(path, &facts) && S_ISREG(facts.st_mode)
                      ? file_read(path, LIMIT_GLSL_BYTES, (location){0}, NULL, &(error){0})
                      : NULL;
    LIST_ADD(known->files, (user_file){arena_copy(&known->pool, path, strlen(path)), bytes});
    return bytes;
}

static void read_folder(line_origin_cache *known, const char *folder, int depth, size_t *entries) {
    struct dirent **names;
    int count = scandir(folder, &names, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        const char *name = names[i]->d_name;
        bool skipped = *name == '.' || span_is_among(span_of(name), "node_modules vendor third_party") ||
                       ++*entries > MOST_FOLDER_ENTRIES || known->files.count >= MOST_SEARCHED_FILES;
        char *path = strcmp(folder, ".") ? string_format("%s/%s", folder, name) : memory_copy_string(name);
        if (!skipped && file_is_folder(path) && depth < MOST_FOLDER_DEPTH)
            read_folder(known, path, depth + 1, entries);
        else if (!skipped && span_is_among(span_of(path_extension(name)), searched_extensions))
            read_file(known, path);
        free(path);
        free(names[i]);
    }
    if (count >= 0)
        free((void *)names);
}

static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    return at + (*at == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

/* A space in `code` may stand for a character of a comment. */
static bool stands_at(const char *at, text_span code) {
    for (const char *c = code.start; c < code.end; c++, at++)
        if (!*at || *at == '\n' || (*c != *at && *c != ' '))
            return false;
    return true;
}

static line_origin found_at(const user_file *file, const char *at, ptrdiff_t indent) {
    line_origin made = {ORIGIN_USER, file->path, 1, {file->bytes, NULL}, 0, file->bytes};
    for (; next_line(made.text.start) <= at; made.line++)
        made.text.start = next_line(made.text.start);
    made.text.end = made.text.start + strcspn(made.text.start, "\r\n");
    made.shift = at - made.text.start - indent;
    return made;
}

/* Only a line that stands in exactly one place is taken for the user's. */
static line_origin find_anywhere(line_origin_cache *known, text_span code, ptrdiff_t indent) {
    if (!known->searched)
        read_folder(known, known->search_folder, 0, &(size_t){0});
    known->searched = true;
    line_origin made = {0};
    for (const user_file *file = known->files.items; file < known->files.items + known->files.count; file++) {
        const char *end = file->bytes ? file->bytes + strlen(file->bytes) : NULL;
        for (const char *at = file->bytes; at && (at = memmem(at, (size_t)(end - at), code.start, span_length(code)));
             at++) {
            if (made.kind)
                return (line_origin){0};
            made = found_at(file, at, indent);
        }
    }
    return made;
}

static line_origin find_where_named(line_origin_cache *known, location named, text_span code, ptrdiff_t indent) {
    const user_file file = {named.file, (char *)read_file(known, named.file)};
    const char *line = file.bytes;
    if (!line)
        return (line_origin){0};
    for (int number = 1; number < named.line; number++)
        line = next_line(line);
    ptrdiff_t length = (ptrdiff_t)strcspn(line, "\r\n"), expected = named.column - 1 + indent;
    if (named.column && expected < length && stands_at(line + expected, code))
        return found_at(&file, line + expected, indent);
    for (ptrdiff_t column = 0; column < length; column++)
        if (stands_at(line + column, code))
            return found_at(&file, line + column, indent);
    return (line_origin){0};
}

text_span parsed_shader_line(const parsed_shader *parsed, size_t line_index) {
    return line_from(parsed->code + parsed->line_starts.items[line_index]);
}

/* A translation has no columns at all, and its lines lead back to ones that read otherwise. */
static line_origin find_translated(line_origin_cache *known, const parsed_shader *parsed, location named,
                                   text_span code) {
    for (size_t i = 0; i < parsed->source->lines.count; i++)
        if (parsed->source->lines.items[i].at.column)
            return (line_origin){0};
    for (text_span token; span_length(token = token_next(&code));)
        if (name_is_normas(token))
            return (line_origin){0};
    const user_file file = {named.file, (char *)read_file(known, named.file)};
    const char *line = file.bytes;
    for (int number = 1; line && number < named.line; number++)
        line = next_line(line);
    line_origin made = line && *line ? found_at(&file, line, 0) : (line_origin){0};
    made.kind = made.kind ? ORIGIN_TRANSLATED : ORIGIN_NORMA;
    return made;
}

line_origin line_origin_find(line_origin_cache *known, const parsed_shader *parsed, size_t line_index) {
    location named = parsed->source->lines.items[line_index].at;
    const text_span whole = parsed_shader_line(parsed, line_index);
    text_span code = {whole.start + strspn(whole.start, " \t"), whole.end};
    while (code.end > code.start && (code.end[-1] == ' ' || code.end[-1] == '\t'))
        code.end--;
    line_origin made = {0};
    bool was_given = named.column || (known->search_folder && named.line > 1); /* norma's own lines blame the first */
    if (known->search_folder && was_given && span_length(code) >= SHORTEST_SEARCHED_LINE)
        made = find_anywhere(known, code, code.start - whole.start);
    else if (!known->search_folder && named.file && named.line && span_length(code))
        made = find_where_named(known, named, code, code.start - whole.start);
    if (!made.kind && !was_given && named.file && named.line > 1)
        return find_translated(known, parsed, named, code);
    if (made.kind && strstr(made.file, "node_modules/"))
        made.kind = ORIGIN_ELSEWHERE;
    if (!made.kind && was_given && named.file && *named.file != '<')
        made = (line_origin){ORIGIN_ELSEWHERE, named.file, named.line, whole, 0, NULL};
    return made;
}

void line_origin_cache_free(line_origin_cache *known) {
    for (size_t i = 0; i < known->files.count; i++)
        free(known->files.items[i].bytes);
    free(known->files.items);
    arena_free(&known->pool);
}
