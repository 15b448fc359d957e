#include "analysis/mend/suspects.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/wgsl_edit.h"
#include "base/text.h"

enum { MOST_SUSPECTS = 5 };

/* NULL if the list is full or has that line, or if the line is norma's. */
static suspect_line *add_entry(suspect_list *list, const parsed_shader *parsed, const char *at, const char *message) {
    check_result *result = list->result;
    size_t count = result->suspects.count;
    line_origin place = line_origin_at(list->known, parsed, at);
    if (!place.kind || count >= MOST_SUSPECTS)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (result->suspects.items[i].line == place.line && !strcmp(result->suspects.items[i].file, place.file))
            return NULL;
    LIST_ADD(result->suspects,
             (suspect_line){.file = check_result_keep(result, place.file),
                            .source = arena_copy(&result->pool, place.text.start, span_length(place.text)),
                            .message = check_result_keep(result, message),
                            .line = place.line,
                            .column = (int)(place.at - place.text.start) + 1});
    return &result->suspects.items[count];
}

/* The smallest expression that holds both, if they are on one line of one full expression. */
static size_t site_shown(const instrumented *s, const candidate_fix *fix, size_t index) {
    size_t own = fix->edits[index].site, other = fix->edits[fix->count - 1 - index].site;
    const parsed_shader *parsed = instrumented_shader(s, own);
    const expression_node *node = instrumented_site(s, own)->node, *second = instrumented_site(s, other)->node;
    if (instrumented_full_expression(s, own) != instrumented_full_expression(s, other) ||
        parsed_shader_line_index(parsed, node->span.start) != parsed_shader_line_index(parsed, second->span.start))
        return own;
    while (node->site < 0 || node->span.start > second->span.start || node->span.end < second->span.end)
        node = node->parent;
    return own - (size_t)instrumented_site(s, own)->node->site + (size_t)node->site;
}

/* Unless it is an edit of a translation, which would mean nothing to the author. */
static bool show_edit(suspect_list *list, suspect_line *entry, const parsed_shader *parsed, source_edit made) {
    arena *pool = &list->result->pool;
    const line_origin place = line_origin_at(list->known, parsed, made.replaced.start);
    if (line_origin_is_wgsl(list->known, place)) {
        made = wgsl_edit_find(parsed, place, made, pool);
        entry->column = made.with ? (int)(made.replaced.start - place.text.start) + 1 : entry->column;
    }
    const text_span was = made.replaced;
    const size_t first_line = made.with ? strcspn(was.start, "\n") : 0;
    if (!made.with || !memmem(entry->source, strlen(entry->source), was.start,
                              first_line < span_length(was) ? first_line : span_length(was)))
        return false;
    entry->was = arena_copy(pool, was.start, span_length(was));
    entry->now = check_result_keep(list->result, made.with);
    return true;
}

void suspects_add_fix(suspect_list *list, const ranked_fix *found, bool mends, double error_before) {
    arena pool = {0};
    const candidate_fix *fix = &found->fix;
    for (size_t k = 0; k < fix->count; k++) {
        size_t id = site_shown(list->instrumented, fix, k);
        const source_edit made = candidate_fix_write(fix, list->instrumented, id, &pool);
        const char *fault = fix->edits[k].fault, *message;
        bool is_part = fix->count > 1 && id != site_shown(list->instrumented, fix, (k + 1) % fix->count);
        if (!mends && found->holds)
            message = "A change here removes the error where it was sampled, but norma could not prove it as a patch.";
        else if (!mends && found->mends)
            message = "A change here mends it at these values, but not at others.";
        else if (!mends)
            message =
                arena_format(&pool, "A change here takes the mean error from %.3g° to %.3g°, but does not mend it.",
                             error_before, found->error);
        else if (fix->count > 1 && !is_part && strcmp(fault, fix->edits[(k + 1) % fix->count].fault) != 0)
            message = arena_format(&pool, "%s. %s.", fault, fix->edits[(k + 1) % fix->count].fault);
        else
            message = arena_format(&pool, "%s.%s", fault, is_part ? " It takes a second change too." : "");
        const parsed_shader *parsed = instrumented_shader(list->instrumented, id);
        suspect_line *entry = add_entry(list, parsed, made.replaced.start, message);
        if (entry && mends && show_edit(list, entry, parsed, made))
            entry->residual = found->error;
    }
    arena_free(&pool);
}

void suspects_add_edit(suspect_list *list, const parsed_shader *parsed, text_span was, const char *now,
                       const char *fault) {
    suspect_line *entry = add_entry(list, parsed, was.start, fault);
    if (entry) {
        entry->was = arena_copy(&list->result->pool, was.start, span_length(was));
        entry->now = check_result_keep(list->result, now);
    }
}

void suspects_add_slice(suspect_list *list) {
    for (int round = 0; round < 4; round++) {
        bool shared = round % 2, anyones = round / 2;
        for (size_t stage = STAGE_COUNT; stage--;) {
            const instrumented_stage *own = &list->instrumented->stages[stage];
            for (size_t i = own->parsed_shader ? own->parsed_shader->full_expressions.count : 0; i--;) {
                const char *at = own->parsed_shader->full_expressions.items[i].value->span.start;
                if (own->feeds_normal[i] && (own->depths[i] == WATCH_NOTHING) == shared &&
                    list->result->suspects.count < MOST_SUSPECTS - 2 &&
                    (anyones || line_origin_at(list->known, own->parsed_shader, at).kind == ORIGIN_USER))
                    add_entry(list, own->parsed_shader, at,
                              shared ? "Both the normal and the position depend on this."
                                     : "The normal depends on this.");
            }
        }
    }
}

void suspects_add_mover(suspect_list *list) {
    const instrumented_stage *own = &list->instrumented->stages[STAGE_VERTEX];
    size_t last = SIZE_MAX;
    for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++) {
        const char *at = own->parsed_shader->full_expressions.items[i].value->span.start;
        if (!(own->feeds_normal[i] || own->feeds_position[i]) ||
            line_origin_at(list->known, own->parsed_shader, at).kind != ORIGIN_USER)
            continue;
        if (own->depths[i] != WATCH_NOTHING)
            return;
        last = i;
    }
    if (last != SIZE_MAX)
        add_entry(list, own->parsed_shader, own->parsed_shader->full_expressions.items[last].value->span.start,
                  "This moves the vertices, and no line of yours changes the normal to match.");
}

void suspects_add_lines(suspect_list *list, const parsed_shader *parsed, const tape *t, const ref normal[3]) {
    bool *live = tape_find_live(t, normal, 3), *listed = NEW(bool, parsed->line_starts.count);
    for (int anyones = 0; anyones < 2; anyones++) {
        memset(listed, 0, parsed->line_starts.count);
        for (ref r = (ref)t->nodes.count; r--;) {
            size_t index = tape_at(t, r)->line - (size_t)1;
            if (!live[r] || !op_table[tape_at(t, r)->op].operands || index >= parsed->line_starts.count ||
                listed[index])
                continue;
            listed[index] = true;
            const char *line = parsed_shader_line(parsed, index).start;
            const bool is_users = line_origin_find(list->known, parsed, index).kind == ORIGIN_USER;
            if (anyones || is_users)
                add_entry(list, parsed, line + strspn(line, " \t"),
                          is_users || !list->known->captured
                              ? "The normal depends on this."
                              : "The normal depends on this line, which is not in your files: it may be the engine's.");
        }
    }
    free(listed);
    free(live);
}

void suspects_add_output(suspect_list *list, const draw *d) {
    shader_stage stage = draw_normal_is_color(d) ? STAGE_FRAGMENT : STAGE_VERTEX;
    const parsed_shader *parsed = list->instrumented->stages[stage].parsed_shader;
    const module *m = (draw_normal_is_color(d) ? d->fragment : d->vertex)->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        bool judged =
            v->storage == STORAGE_OUTPUT &&
            (draw_normal_is_color(d) || (d->bindings.normal.name && !strcmp(v->name, d->bindings.normal.name)));
        if (judged && v->first_use && v->first_use <= parsed->line_starts.count) {
            const char *line = parsed_shader_line(parsed, v->first_use - 1).start;
            add_entry(list, parsed, line + strspn(line, " \t"), "The normal is written here.");
        }
    }
    const char *entry_point = strstr(parsed->code, d->displace ? "displacedNormal" : "void main");
    if (!list->result->suspects.count && entry_point)
        add_entry(list, parsed, entry_point, "The normal is left to this function.");
}
