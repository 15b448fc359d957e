/* A patch must name the exact bytes of the user's file, and the line map alone is not enough for that: the text that
 * ran has lost its comments, and a script may have put it together from strings. So the map's file is read, and the
 * line's text must be found on the line that the map names, with a space standing for any character of a comment.
 *
 * A captured shader has no map to a file, and a line that a script made of several strings has none to its columns.
 * Those are found by their statements (text_match.h). */
#include "analysis/mend/line_origin.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/language.h"
#include "shader/program/line_reader.h"
#include "shader/script/script.h"

static const char *next_line(const char *at) {
    at += strcspn(at, "\r\n");
    return at + (*at == '\r' && at[1] == '\n' ? 2 : *at != '\0');
}

static const char *numbered_line(const user_file *file, int number) {
    const char *line = file->bytes;
    while (--number > 0)
        line = next_line(line);
    return line;
}

/* A space in `code` may stand for a character of a comment. */
static bool stands_at(const char *at, text_span code) {
    for (const char *c = code.start; c < code.end; c++, at++)
        if (!*at || *at == '\n' || (*c != *at && *c != ' '))
            return false;
    return true;
}

static line_origin found_at(const user_file *file, const char *at) {
    line_origin made = {ORIGIN_USER, file->path, 1, {file->bytes, NULL}, at, file, NULL};
    for (const char *next; *(next = next_line(made.text.start)) && next <= at; made.line++)
        made.text.start = next;
    made.text.end = made.text.start + strcspn(made.text.start, "\r\n");
    return made;
}

static text_span trimmed(text_span line) {
    line.start += strspn(line.start, " \t");
    while (line.end > line.start && isspace((unsigned char)line.end[-1]))
        line.end--;
    return line;
}

static line_origin find_where_named(const user_file *file, location named, text_span whole, const char *at) {
    const text_span code = trimmed(whole);
    const char *line = numbered_line(file, named.line), *end = line + strcspn(line, "\r\n"), *found = line;
    const ptrdiff_t expected = named.column - 1 + (code.start - whole.start);
    if (named.column && expected < end - line && stands_at(line + expected, code))
        found = line + expected;
    while (found < end && !stands_at(found, code))
        found++;
    if (found == end || !span_length(code))
        return (line_origin){0};
    const ptrdiff_t column = found - line + (at - code.start);
    return found_at(file, line + (column < 0 ? 0 : column > end - line ? end - line : column));
}

const text_match *line_origin_match(line_origin_cache *known, const glsl_source *source, const user_file *in) {
    const char *code = text_string(&source->code);
    const user_file *within = known->captured ? NULL : in;
    for (size_t i = 0; i < known->matches.count; i++)
        if (known->matches.items[i].within == within && !strcmp(known->matches.items[i].match->code, code))
            return known->matches.items[i].match;
    user_file *only = (user_file *)within;
    const user_files *files = within ? &(user_files){&only, 1, 1} : capture_sources_files(known->captured);
    text_match *match = NEW(text_match, 1);
    *match = text_match_create(code, files->items, files->count);
    LIST_ADD(known->matches, (cached_match){within, match});
    return match;
}

static line_origin origin_of_token(const text_match *match, size_t token) {
    const token_source *from = &match->sources[token];
    if (!from->file || from->is_tied || from->file->is_library)
        return (line_origin){0};
    const text_span there = from->file->tokens.items[from->statement->first + token - from->first];
    line_origin made = found_at(from->file, from->file->bytes + (there.start - from->file->strings.text));
    made.match = match;
    return made;
}

/* The first of the user's tokens from `at` on, or else the last before it. Offsets are into the shader's code. */
static line_origin find_by_statement(const text_match *match, size_t start, size_t at, size_t end) {
    const size_t first = text_match_token_at(match, start), own = text_match_token_at(match, at),
                 last = text_match_token_at(match, end);
    line_origin made = {0};
    for (size_t token = own; token < last && !made.kind; token++)
        made = origin_of_token(match, token);
    for (size_t token = own; token > first && !made.kind; token--)
        made = origin_of_token(match, token - 1);
    return made;
}

text_span parsed_shader_line(const parsed_shader *parsed, size_t line_index) {
    return line_from(parsed->code + parsed->line_starts.items[line_index]);
}

/* Where a line of a captured shader's source stands among the user's files, if it does so just once. */
static line_origin find_only_copy(capture_sources *captured, text_span line) {
    const user_files *files = capture_sources_files(captured);
    line_origin made = {0};
    size_t copies = 0;
    for (size_t i = 0; i < files->count && span_length(line); i++) {
        const user_file *file = files->items[i];
        const char *end = file->bytes + strlen(file->bytes);
        for (const char *at = file->bytes;
             copies < 2 && (at = memmem(at, (size_t)(end - at), line.start, span_length(line))); at++)
            made = !copies++ && !file->is_library ? found_at(file, at) : (line_origin){0};
    }
    return made;
}

/* A translation's lines lead back to ones that read otherwise, so they have no columns. */
static line_origin find_translated(line_origin_cache *known, glsl_line from, text_span code, const char *at) {
    for (text_span rest = code, token; span_length(token = token_next(&rest));)
        if (name_is_normas(token))
            return (line_origin){0};
    const user_file *file =
        !known->captured && (from.original || from.at.line > 1) ? user_files_add(&known->named, from.at.file) : NULL;
    const char *line = file ? numbered_line(file, from.at.line) : "";
    line_origin made = *line ? found_at(file, line + strspn(line, " \t")) : (line_origin){0};
    if (known->captured && from.original)
        made = find_only_copy(known->captured, trimmed(span_of(from.original)));
    if (made.kind) {
        made.kind = ORIGIN_TRANSLATED;
        return made;
    }
    const text_span shown = from.original ? span_of(from.original) : code;
    return known->captured || from.original ? (line_origin){ORIGIN_ELSEWHERE,
                                                            from.at.file,
                                                            from.at.line,
                                                            shown,
                                                            from.original ? trimmed(shown).start : at,
                                                            NULL,
                                                            NULL}
                                            : made;
}

/* A file that the user asked norma to check is theirs, unless a package manager would replace it. */
static bool is_librarys(const user_file *file, const parsed_shader *parsed, location named) {
    const char *checked = source_line(parsed->source, 1).at.file;
    return checked && !strcmp(checked, named.file) ? strstr(checked, "node_modules/") != NULL : file->is_library;
}

/* `near` is the part of the line that may stand for `at`. */
static line_origin find_origin(line_origin_cache *known, const parsed_shader *parsed, text_span near, const char *at) {
    const size_t index = parsed_shader_line_index(parsed, at);
    const location named = parsed->source->lines.items[index].at;
    const text_span whole = parsed_shader_line(parsed, index);
    if (parsed->source->lines.items[index].is_translated)
        return find_translated(known, parsed->source->lines.items[index], whole, at);
    const user_file *file =
        !known->captured && named.file && named.line ? user_files_add(&known->named, named.file) : NULL;
    line_origin made = file ? find_where_named(file, named, whole, at) : (line_origin){0};
    if (known->captured || (file && !made.kind && script_is_script(named.file)))
        made = find_by_statement(line_origin_match(known, parsed->source, file), (size_t)(near.start - parsed->code),
                                 (size_t)(at - parsed->code), (size_t)(near.end - parsed->code));
    const bool was_given = named.column || (known->captured && named.line > 1); /* norma's own lines blame the first */
    if (made.kind && file && is_librarys(file, parsed, named))
        made.kind = ORIGIN_ELSEWHERE;
    if (!made.kind && was_given && named.file && *named.file != '<')
        made = (line_origin){ORIGIN_ELSEWHERE, named.file, named.line, whole, at, NULL, NULL};
    return made;
}

bool line_origin_is_wgsl(const line_origin_cache *known, line_origin place) {
    return place.kind == ORIGIN_TRANSLATED && !known->captured && language_of_file(place.file) == FILE_WGSL;
}

line_origin line_origin_at(line_origin_cache *known, const parsed_shader *parsed, const char *at) {
    const text_span line = parsed_shader_line(parsed, parsed_shader_line_index(parsed, at));
    text_span statement = {at, at + strcspn(at, ";{}\n")};
    while (statement.start > line.start && !strchr(";{}", statement.start[-1]))
        statement.start--;
    return find_origin(known, parsed, statement, at);
}

line_origin line_origin_find(line_origin_cache *known, const parsed_shader *parsed, size_t line_index) {
    const text_span line = parsed_shader_line(parsed, line_index);
    return find_origin(known, parsed, line, line.start + strspn(line.start, " \t"));
}

void line_origin_cache_free(line_origin_cache *known) {
    for (size_t i = 0; i < known->matches.count; i++) {
        text_match_free(known->matches.items[i].match);
        free(known->matches.items[i].match);
    }
    free(known->matches.items);
    user_files_free(&known->named);
}
