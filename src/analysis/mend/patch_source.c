#include "analysis/mend/patch_source.h"

#include <stdlib.h>
#include <string.h>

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
            LIST_ADD(*edits, (source_edit){{code + statement_place_in_shader(match, i, c->start),
                                            code + statement_place_in_shader(match, i, c->end)},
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
        else if (!c->is_in_wgsl)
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

program *patch_wgsl(const source_patch *p, const program *own, shader_stage stage) {
    text edited = {0};
    const char *rest = NULL;
    for (size_t i = 0; i < p->changes.count; i++) {
        const file_edit *edit = &p->changes.items[i].edit;
        if (strcmp(edit->file, own->wgsl.path) != 0)
            continue;
        rest = rest ? rest : edit->bytes;
        text_format(&edited, "%.*s%s", (int)(edit->bytes + edit->offset - rest), rest, edit->with);
        rest = edit->bytes + edit->offset + edit->length;
    }
    text_add(&edited, rest ? rest : "");
    glsl_ref patched = own->wgsl;
    patched.code = rest ? edited.chars : NULL;
    program *made =
        program_load(&(program_request){.ref = &patched, .more_defines = &own->wgsl_defines}, stage, &(error){0});
    free(edited.chars);
    return made;
}
