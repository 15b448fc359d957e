/* A change replaces a stretch of one line. It is known both in the text that was compiled, where includes and script
 * strings have been joined, and in the user's file. The first place gives the source that the proof runs. The second
 * gives the diff and --fix, which keep the file's own bytes and line endings everywhere else. */
#include "analysis/mend/patch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/limits.h"

enum { CONTEXT_LINES = 3 };

static const char *in_file(const line_change *c) { return c->place.text.start + c->place.shift + c->column; }

static int in_file_order(const void *first, const void *second) {
    const line_change *a = first, *b = second;
    int order = strcmp(a->place.file, b->place.file);
    return order                      ? order
           : in_file(a) != in_file(b) ? (in_file(a) < in_file(b) ? -1 : 1)
                                      : (a->length > b->length) - (a->length < b->length);
}

static bool add_change(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
                       const char *with) {
    size_t index = parsed_shader_line_index(parsed, replaced.start);
    text_span code = parsed_shader_line(parsed, index);
    line_change made = {
        parsed->source->lines.items[index].at, code, (size_t)(replaced.start - code.start), span_length(replaced), with,
        line_origin_find(known, parsed, index)};
    if (made.place.kind != ORIGIN_USER || replaced.end > code.end || in_file(&made) < made.place.text.start ||
        in_file(&made) + made.length > made.place.text.end)
        return false;
    LIST_ADD(p->changes, made);
    qsort(p->changes.items, p->changes.count, sizeof made, in_file_order);
    return true;
}

bool patch_add(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
               const char *with) {
    text_span words = span_of(with);
    for (; span_length(replaced) && span_length(words) && *replaced.start == *words.start; replaced.start++)
        words.start++;
    for (; span_length(replaced) && span_length(words) && replaced.end[-1] == words.end[-1]; replaced.end--)
        words.end--;
    return !memchr(words.start, '\n', span_length(words)) &&
           add_change(p, known, parsed, replaced, arena_copy(&p->pool, words.start, span_length(words)));
}

bool patch_add_lines(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, const char *at,
                     const char *lines) {
    size_t index = parsed_shader_line_index(parsed, at);
    line_origin place = line_origin_find(known, parsed, index);
    if (place.kind != ORIGIN_USER)
        return false;
    size_t column = (size_t)(at - parsed_shader_line(parsed, index).start + place.shift),
           indent = strspn(place.text.start, " \t");
    if (strcspn(place.text.start, "\"'") < column) /* such a string of a script holds no line break */
        return false;
    text indented = {0};
    for (const char *line = lines; *line; line += strcspn(line, "\n") + 1)
        text_format(&indented, "%.*s\n%.*s", (int)strcspn(line, "\n"), line,
                    line[strcspn(line, "\n") + 1] == '\n' ? 0 : (int)indent, place.text.start);
    const char *with = arena_format(&p->pool, "%s", text_string(&indented));
    free(indented.chars);
    return add_change(p, known, parsed, (text_span){at, at}, with);
}

void patch_free(source_patch *p) {
    free(p->changes.items);
    arena_free(&p->pool);
    *p = (source_patch){0};
}

static bool is_on(const source_patch *p, const line_change *c, location at, text_span code) {
    const bool is_same_place =
        at.file && at.line == c->line.line && at.column == c->line.column && !strcmp(at.file, c->line.file);
    return (p->is_by_text || is_same_place) && spans_equal(code, c->code);
}

glsl_source patch_source(const source_patch *p, const glsl_source *source) {
    glsl_source made = *source;
    made.code = made.extensions = (text){0};
    made.lines.items = NULL;
    made.lines.count = made.lines.capacity = 0;
    text_add(&made.extensions, text_string(&source->extensions));
    text line = {0};
    const char *start = text_string(&source->code);
    for (size_t i = 0; i < source->lines.count; i++, start += strcspn(start, "\n") + 1) {
        const text_span code = {start, start + strcspn(start, "\n")};
        size_t done = line.length = 0;
        for (const line_change *c = p->changes.items; c < p->changes.items + p->changes.count; c++) {
            if (!is_on(p, c, source->lines.items[i].at, code))
                continue;
            text_format(&line, "%.*s%s", (int)(c->column - done), start + done, c->with);
            done = c->column + c->length;
        }
        text_add_bytes(&line, start + done, span_length(code) - done);
        source_add(&made, text_string(&line), source->lines.items[i].at);
    }
    free(line.chars);
    return made;
}

/* The file's text from `start` to `end`, with the changes from `first` to `last` made. */
static void add_changed(text *out, const line_change *first, const line_change *last, const char *start,
                        const char *end) {
    for (const line_change *c = first; c <= last; c++) {
        text_add_bytes(out, start, (size_t)(in_file(c) - start));
        const char *ending = strstr(c->place.bytes, "\r\n") ? "\r\n" : *c->place.text.end == '\r' ? "\r" : "\n";
        for (const char *added = c->with; *added; added++)
            text_add_bytes(out, *added == '\n' ? ending : added, *added == '\n' ? strlen(ending) : 1);
        start = in_file(c) + c->length;
    }
    text_add_bytes(out, start, (size_t)(end - start));
}

/* The start of the line that lies `lines` below the one that holds `at`, or above it. */
static const char *line_start(const char *bytes, const char *at, int lines) {
    for (int above = lines < 0 ? -lines : 0; at > bytes && (at[-1] != '\n' || above--);)
        at--;
    for (; lines > 0 && *at; lines--)
        at += strcspn(at, "\n") + (at[strcspn(at, "\n")] != '\0');
    return at;
}

static int add_marked(text *out, char mark, const char *start, const char *end) {
    int count = 0;
    for (const char *next; start < end; start = next, count++) {
        next = line_start(start, start, 1);
        if (out)
            text_format(out, "%c%.*s%s", mark, (int)(next - start), start,
                        next[-1] == '\n' ? "" : "\n\\ No newline at end of file\n");
    }
    return count;
}

/* Returns how many lines it adds. `gained` is the sum of that for the file's earlier hunks. */
static int add_hunk(text *out, const line_change *first, const line_change *last, int gained) {
    const char *bytes = first->place.bytes, *start = line_start(bytes, in_file(first), -CONTEXT_LINES), *done = start;
    text body = {0};
    int before = 0, after = 0;
    for (const line_change *c = first, *same = first; c <= last; c = ++same) {
        const char *line = line_start(bytes, in_file(c), 0), *next = line_start(bytes, line, 1);
        while (same < last && in_file(same + 1) < next)
            same++;
        text changed = {0};
        add_changed(&changed, c, same, line, next);
        const char *end = changed.chars + changed.length, *own = line_start(changed.chars, end - 1, 0);
        bool kept = spans_equal((text_span){own, end}, (text_span){line, next}); /* lines were only put before it */
        int common = add_marked(&body, ' ', done, line);
        before += common + add_marked(&body, '-', line, kept ? line : next);
        after += common + add_marked(&body, '+', changed.chars, kept ? own : end);
        done = kept ? line : next;
        free(changed.chars);
    }
    int common = add_marked(&body, ' ', done, line_start(bytes, in_file(last), 1 + CONTEXT_LINES)),
        number = 1 + add_marked(NULL, ' ', bytes, start);
    text_format(out, "@@ -%d,%d +%d,%d @@\n%s", number, before + common, number + gained, after + common,
                text_string(&body));
    free(body.chars);
    return after - before;
}

/* patch(1) refuses an absolute name, and one with "..". */
static void add_header(text *out, const char *path) {
    char *real = realpath(path, NULL), *here = getcwd(NULL, 0);
    size_t length = here ? strlen(here) : 0;
    if (real && here && !strncmp(real, here, length) && real[length] == '/')
        path = real + length + 1;
    const char *end = strchr(path, ' ') ? "\t" : "";
    text_format(out, "--- %s%s\n+++ %s%s\n", path, end, path, end);
    free(real);
    free(here);
}

static const line_change *last_in_file(const source_patch *p, const line_change *c) {
    while (c + 1 < p->changes.items + p->changes.count && c[1].place.bytes == c->place.bytes)
        c++;
    return c;
}

char *patch_to_diff(const source_patch *p) {
    text out = {0};
    for (const line_change *c = p->changes.items; c < p->changes.items + p->changes.count;) {
        add_header(&out, c->place.file);
        int gained = 0;
        for (const line_change *end = last_in_file(p, c), *last = c; c <= end; c = ++last) {
            while (last < end && in_file(last + 1) < line_start(c->place.bytes, in_file(last), 2 + 2 * CONTEXT_LINES))
                last++;
            gained += add_hunk(&out, c, last, gained);
        }
    }
    return out.chars;
}

/* Through a link, and keeping the file's permissions. */
static bool replace_file(const line_change *first, const line_change *last, error *err) {
    const char *bytes = first->place.bytes;
    char *real = realpath(first->place.file, NULL);
    struct stat facts;
    text changed = {0};
    add_changed(&changed, first, last, bytes, bytes + strlen(bytes));
    bool ok =
        (real && !stat(real, &facts)) || error_in(err, first->place.file, "this file has gone, so it is not fixed");
    ok = ok && file_write(real, changed.chars, changed.length, err);
    if (ok)
        chmod(real, facts.st_mode & 07777);
    free(changed.chars);
    free(real);
    return ok;
}

bool patch_apply(const source_patch *p, error *err) {
    const line_change *end = p->changes.items + p->changes.count;
    for (const line_change *c = p->changes.items; c < end; c = last_in_file(p, c) + 1) {
        size_t size = 0;
        char *now = file_read(c->place.file, LIMIT_GLSL_BYTES, (location){0}, &size, &(error){0});
        bool same = now && size == strlen(c->place.bytes) && !strcmp(now, c->place.bytes);
        free(now);
        if (!same)
            return error_in(err, c->place.file,
                            "this file changed while norma ran, so it is not fixed; run norma again");
        if (access(c->place.file, W_OK))
            return error_in(err, c->place.file, "this file is read-only, so it is not fixed");
    }
    for (const line_change *c = p->changes.items; c < end; c = last_in_file(p, c) + 1)
        if (!replace_file(c, last_in_file(p, c), err))
            return false;
    return true;
}
