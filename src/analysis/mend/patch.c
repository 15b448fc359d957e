/* A change replaces a stretch of one line. It is known both in the text that was compiled, where includes and script
 * strings have been joined, and in the user's file. The first place gives the source that the proof runs. The second
 * gives the diff and --fix, which keep the file's own bytes and line endings everywhere else. */
#include "analysis/mend/patch.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "shader/program/prefix.h"

static int in_file_order(const void *first, const void *second) {
    const file_edit *a = &((const line_change *)first)->edit, *b = &((const line_change *)second)->edit;
    int order = strcmp(a->file, b->file);
    return order                    ? order
           : a->offset != b->offset ? (a->offset < b->offset ? -1 : 1)
                                    : (a->length > b->length) - (a->length < b->length);
}

static bool is_blank(char c) { return c == ' ' || c == '\t'; }

/* The place's offset in `code`, where its token is `token`. Beyond the token it passes only over blanks. */
static size_t offset_of(const char *code, size_t token, size_t token_length, ptrdiff_t offset) {
    size_t at = token;
    for (; offset < 0 && at && is_blank(code[at - 1]); offset++)
        at--;
    for (; offset > 0 && (at < token + token_length || is_blank(code[at])); offset--)
        at++;
    return at;
}

static size_t offset_in_shader(const text_match *match, size_t first, statement_place place) {
    const text_span token = match->tokens.items[first + place.token];
    return offset_of(match->code, (size_t)(token.start - match->code), span_length(token), place.offset);
}

static size_t offset_in_file(const line_change *c, statement_place place) {
    const text_span token = c->file->tokens.items[c->statement->first + place.token];
    return offset_of(c->file->bytes, (size_t)(token.start - c->file->strings.text), span_length(token), place.offset);
}

/* False if that offset in the shader lies outside the statement and the blanks round it. */
static bool place_in_statement(const text_match *match, const token_source *from, size_t offset, statement_place *out) {
    size_t token = from->first;
    while (token + 1 < from->first + from->statement->count &&
           match->tokens.items[token + 1].start <= match->code + offset)
        token++;
    *out = (statement_place){token - from->first, match->code + offset - match->tokens.items[token].start};
    return offset_in_shader(match, from->first, *out) == offset;
}

/* The change must lie in one statement of the user's. Text that is added just before a `${}` joins the one before. */
static bool find_in_statement(line_change *c, const text_match *match, size_t start, size_t end) {
    const size_t next = text_match_token_at(match, start);
    for (size_t back = 0; back < 2 && back <= next; back++) {
        const token_source *from = next - back < match->tokens.count ? &match->sources[next - back] : NULL;
        if (!from || from->file != c->file || from->is_tied || !place_in_statement(match, from, start, &c->start) ||
            !place_in_statement(match, from, end, &c->end))
            continue;
        c->statement = from->statement;
        c->edit.offset = offset_in_file(c, c->start);
        c->edit.length = offset_in_file(c, c->end) - c->edit.offset;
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
    p->known = known;
    LIST_ADD(p->changes, made);
    qsort(p->changes.items, p->changes.count, sizeof made, in_file_order);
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

bool patch_add(source_patch *p, line_origin_cache *known, const parsed_shader *parsed, text_span replaced,
               const char *with) {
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

static void find_by_line(const line_change *c, const glsl_source *source, source_edits *edits) {
    const char *start = text_string(&source->code);
    for (size_t i = 0; i < source->lines.count; i++, start += strcspn(start, "\n") + 1) {
        const location at = source->lines.items[i].at;
        if (at.file && at.line == c->line.line && at.column == c->line.column && !strcmp(at.file, c->line.file) &&
            spans_equal((text_span){start, start + strcspn(start, "\n")}, c->code))
            LIST_ADD(*edits, (source_edit){{start + c->column, start + c->column + c->edit.length}, c->with});
    }
}

/* A statement that may as well have come from another place is changed too, so that a proof covers it. */
static void find_by_statement(const line_change *c, const text_match *match, const char *code, source_edits *edits) {
    for (size_t i = 0; i < match->tokens.count; i++) {
        const token_source *from = &match->sources[i];
        if ((from->statement == c->statement ? from->first == i : from->is_tied) &&
            text_match_has_at(match, i, c->file, c->statement))
            LIST_ADD(*edits, (source_edit){{code + offset_in_shader(match, i, c->start),
                                            code + offset_in_shader(match, i, c->end)},
                                           c->with});
    }
}

static int in_text_order(const void *first, const void *second) {
    const text_span a = ((const source_edit *)first)->replaced, b = ((const source_edit *)second)->replaced;
    return a.start != b.start ? (a.start < b.start ? -1 : 1) : (a.end > b.end) - (a.end < b.end);
}

glsl_source patch_source(const source_patch *p, const glsl_source *source) {
    const char *start = text_string(&source->code);
    source_edits edits = {0};
    for (size_t i = 0; i < p->changes.count; i++) {
        const line_change *c = &p->changes.items[i];
        if (c->statement)
            find_by_statement(c, line_origin_match(p->known, source, c->file), start, &edits);
        else
            find_by_line(c, source, &edits);
    }
    if (edits.count)
        qsort(edits.items, edits.count, sizeof *edits.items, in_text_order);

    glsl_source made = *source;
    made.code = made.extensions = made.vulkan_extensions = (text){0};
    made.lines.items = NULL;
    made.lines.count = made.lines.capacity = 0;
    text_add(&made.extensions, text_string(&source->extensions));
    text line = {0};
    for (size_t i = 0, next = 0; i < source->lines.count; i++) {
        const char *end = start + strcspn(start, "\n");
        line.length = 0;
        for (; next < edits.count && edits.items[next].replaced.start <= end; next++) {
            const source_edit *edit = &edits.items[next];
            if (edit->replaced.start < start || edit->replaced.end > end)
                continue;
            text_format(&line, "%.*s%s", (int)(edit->replaced.start - start), start, edit->with);
            start = edit->replaced.end;
        }
        text_add_bytes(&line, start, (size_t)(end - start));
        source_add(&made, text_string(&line), source->lines.items[i].at);
        start = end + 1;
    }
    free(line.chars);
    free(edits.items);
    return made;
}
