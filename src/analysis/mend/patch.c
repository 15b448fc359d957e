/* A change replaces a stretch of one line. It is known both in the text that was compiled, where includes and script
 * strings have been joined, and in the user's file. The first place gives the source that the proof runs. The second
 * gives the diff and --fix, which keep the file's own bytes and line endings everywhere else. */
#include "analysis/mend/patch.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/wgsl_edit.h"
#include "shader/program/prefix.h"

static int in_file_order(const void *first, const void *second) {
    const file_edit *a = &((const line_change *)first)->edit, *b = &((const line_change *)second)->edit;
    int order = strcmp(a->file, b->file);
    return order                    ? order
           : a->offset != b->offset ? (a->offset < b->offset ? -1 : 1)
                                    : (a->length > b->length) - (a->length < b->length);
}

/* The change must lie in one statement of the user's. Text that is added just before a `${}` joins the one before. */
static bool find_in_statement(line_change *c, const text_match *match, size_t start, size_t end) {
    const size_t next = text_match_token_at(match, start);
    for (size_t back = 0; back < 2 && back <= next; back++) {
        const token_source *from = next - back < match->tokens.count ? &match->sources[next - back] : NULL;
        if (!from || from->file != c->file || from->is_tied || !statement_place_find(match, from, start, &c->start) ||
            !statement_place_find(match, from, end, &c->end))
            continue;
        c->statement = from->statement;
        c->edit.offset = statement_place_in_file(c->file, c->statement, c->start);
        c->edit.length = statement_place_in_file(c->file, c->statement, c->end) - c->edit.offset;
        return true;
    }
    return false;
}

static const char *with_line_endings(const char *written, const line_origin *place, arena *pool) {
    const char *ending = strstr(place->in->bytes, "\r\n") ? "\r\n" : *place->text.end == '\r' ? "\r" : "\n";
    text out = {0};
    for (const char *c = written; *c; c++)
        text_add_bytes(&out, *c == '\n' ? ending : c, *c == '\n' ? strlen(ending) : 1);
    const char *kept = arena_format(pool, "%s", text_string(&out));
    free(out.chars);
    return kept;
}

static void keep_change(source_patch *p, line_origin_cache *known, line_change made) {
    p->known = known;
    LIST_ADD(p->changes, made);
    qsort(p->changes.items, p->changes.count, sizeof made, in_file_order);
}

static bool add_change(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
                       const char *with) {
    const size_t index = parsed_shader_line_index(parsed, replaced.start);
    const text_span code = parsed_shader_line(parsed, index);
    const line_origin place = line_origin_at(known, parsed, replaced.start);
    if (place.kind != ORIGIN_USER || replaced.end > code.end)
        return false;
    const char *bytes = place.in->bytes;
    line_change made = {.file = place.in,
                        .edit = {place.file, bytes, (size_t)(place.at - bytes), span_length(replaced), NULL},
                        .with = with,
                        .line = parsed->source->lines.items[index].at,
                        .code = code,
                        .column = (size_t)(replaced.start - code.start)};
    if (place.match && !find_in_statement(&made, place.match, (size_t)(replaced.start - parsed->code),
                                          (size_t)(replaced.end - parsed->code)))
        return false;
    const size_t start = made.edit.offset;
    const char *written = shader_strings_escape(&place.in->strings, start, start + made.edit.length, with, &p->pool);
    if (!written || strcspn(bytes + start, "\r\n\\") < made.edit.length)
        return false;
    made.edit.with = with_line_endings(written, &place, &p->pool);
    keep_change(p, known, made);
    return true;
}

static size_t leading_spaces(text_span code) {
    size_t count = 0;
    while (count < span_length(code) && isspace((unsigned char)code.start[count]))
        count++;
    return count;
}

/* Any run of white space matches any other, so that a sum which spans lines keeps its layout. */
static void drop_common_start(text_span *a, text_span *b) {
    while (span_length(*a) && span_length(*b)) {
        const size_t spaces[] = {leading_spaces(*a), leading_spaces(*b)};
        const bool are_spaces = spaces[0] && spaces[1];
        if (!are_spaces && *a->start != *b->start)
            return;
        a->start += are_spaces ? spaces[0] : 1;
        b->start += are_spaces ? spaces[1] : 1;
    }
}

static bool add_wgsl_change(source_patch *p, line_origin_cache *known, const user_file *in, source_edit own) {
    if (own.with)
        keep_change(p, known,
                    (line_change){.file = in,
                                  .is_in_wgsl = true,
                                  .edit = {in->path, in->bytes, (size_t)(own.replaced.start - in->bytes),
                                           span_length(own.replaced), own.with}});
    return own.with;
}

bool patch_add(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
               const char *with) {
    const line_origin place = line_origin_at(known, parsed, replaced.start);
    if (line_origin_is_wgsl(known, place))
        return add_wgsl_change(p, known, place.in,
                               wgsl_edit_find(parsed, place, (source_edit){replaced, with}, &p->pool));
    text_span words = span_of(with);
    drop_common_start(&replaced, &words);
    for (; span_length(replaced) && span_length(words) && replaced.end[-1] == words.end[-1]; replaced.end--)
        words.end--;
    return !memchr(words.start, '\n', span_length(words)) &&
           add_change(p, known, parsed, replaced, arena_copy(&p->pool, words.start, span_length(words)));
}

bool patch_add_lines(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, const char *at,
                     const char *lines) {
    const line_origin place = line_origin_at(known, parsed, at);
    if (place.kind != ORIGIN_USER)
        return false;
    const size_t indent = strspn(place.text.start, " \t");
    text indented = {0};
    for (const char *line = lines; *line; line += strcspn(line, "\n") + 1)
        text_format(&indented, "%.*s\n%.*s", (int)strcspn(line, "\n"), line,
                    line[strcspn(line, "\n") + 1] == '\n' ? 0 : (int)indent, place.text.start);
    const char *with = prefix_respell(parsed->source, text_string(&indented), &p->pool);
    free(indented.chars);
    return add_change(p, known, parsed, (text_span){at, at}, with);
}

void patch_free(source_patch *p) {
    free(p->changes.items);
    arena_free(&p->pool);
    *p = (source_patch){0};
}
