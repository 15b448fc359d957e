/* Edits are proposed on the user's own lines that the normal passes through, in both stages. Each is compiled and
 * judged in turn, likeliest first, until one is proved. */
#include "analysis/mend/mend_map.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/map_edits.h"
#include "analysis/mend/patch_file.h"
#include "analysis/mend/suspects.h"
#include "base/thresholds/mend.h"

typedef struct {
    const map_mend_request *request;
    parsed_shader *parsed[STAGE_COUNT];
    line_origin_cache known;
    map_edits edits;
    error refusal;
    arena pool;
} map_mending;

/* The lines, from 1, of the first and last operations that feed some values. Swizzles and copies are no operations,
 * so all lines between are taken to play a part. */
typedef struct {
    size_t first, last;
} line_range;

static line_range lines_that_feed(const tape *t, const bool *live) {
    line_range lines = {SIZE_MAX, 0};
    for (ref r = 0; r < t->nodes.count; r++) {
        const size_t line = tape_at(t, r)->line;
        if (live[r] && op_table[tape_at(t, r)->op].operands && line)
            lines = (line_range){line < lines.first ? line : lines.first, line > lines.last ? line : lines.last};
    }
    return lines;
}

/* The vertex shader's nodes that feed the normal, and not the position. To free(). */
static bool *find_live_in_vertex(const map_mend_request *request) {
    const pipeline *p = &request->found->pipeline;
    const dependencies inputs =
        request->stage == STAGE_FRAGMENT ? probe_dependencies(&p->fragment, request->normal, 3) : 0;
    LIST(ref) outputs = {0};
    for (size_t k = 0; k < 3 && request->stage == STAGE_VERTEX; k++)
        LIST_ADD(outputs, request->normal[k]);
    for (size_t i = 0; i < p->fragment.inputs.count; i++)
        for (size_t k = 0; inputs >> i & 1 && p->varyings[i] && k < p->fragment.inputs.items[i].variable->count; k++)
            LIST_ADD(outputs, p->varyings[i][k]);
    bool *live = tape_find_live(p->vertex.tape, outputs.items, outputs.count),
         *moving = tape_find_live(p->vertex.tape, p->clip, 4);
    for (size_t r = 0; r < p->vertex.tape->nodes.count; r++)
        live[r] &= !moving[r];
    free(moving);
    free(outputs.items);
    return live;
}

static void propose_in(map_mending *m, shader_stage stage, line_range lines) {
    const parsed_shader *parsed = m->parsed[stage];
    for (size_t i = 0; i < parsed->sites.count; i++) {
        const size_t index = parsed_shader_line_index(parsed, parsed->sites.items[i].node->span.start),
                     first = m->edits.count;
        if (index + 1 < lines.first || index + 1 > lines.last)
            continue;
        map_edits_propose(parsed, &parsed->sites.items[i], m->request->fault, &m->edits, &m->pool);
        if (m->edits.count > first && line_origin_find(&m->known, parsed, index).kind != ORIGIN_USER)
            m->edits.count = first;
    }
}

static int likeliest_first(const void *first, const void *second) {
    const map_edit *a = first, *b = second;
    const ptrdiff_t apart = (a->replaced.start - a->parsed->code) - (b->replaced.start - b->parsed->code);
    return a->cost != b->cost ? (a->cost > b->cost) - (a->cost < b->cost)
           : apart            ? (apart > 0) - (apart < 0)
                              : strcmp(a->with, b->with);
}

static void propose(map_mending *m) {
    const pipeline *p = &m->request->found->pipeline;
    bool *live = tape_find_live(p->fragment.tape, m->request->normal, m->request->stage == STAGE_FRAGMENT ? 3 : 0);
    propose_in(m, STAGE_FRAGMENT, lines_that_feed(p->fragment.tape, live));
    free(live);
    live = find_live_in_vertex(m->request);
    propose_in(m, STAGE_VERTEX, lines_that_feed(p->vertex.tape, live));
    free(live);
    if (m->edits.count)
        qsort(m->edits.items, m->edits.count, sizeof *m->edits.items, likeliest_first);
}

/* NULL if none is proved. */
static const map_edit *prove_first(map_mending *m, source_patch *changes) {
    const gpu_draw *call = m->request->found->pipeline.draw;
    size_t compiled = 0;
    for (size_t i = 0; i < m->edits.count && i < MOST_MAP_EDITS && compiled < MOST_MAP_EDIT_BYTES; i++) {
        const map_edit *each = &m->edits.items[i];
        patch_free(changes);
        if (!patch_add(changes, &m->known, each->parsed, each->replaced, each->with))
            continue;
        compiled += each->parsed->source->code.length;
        if (m->request->proves(m->request->context, changes) &&
            patch_scope_allows(&m->request->scope, changes, call->vertex, call->fragment, &m->refusal))
            return each;
    }
    return NULL;
}

static void sharpen_causes(check_result *result, cause_id id) {
    const suspect_line *best = result->suspects.items;
    const char *fix =
        *best->now ? arena_format(&result->pool, "At line %d, write `%s` for `%s`.", best->line, best->now, best->was)
                   : arena_format(&result->pool, "At line %d, delete `%s`.", best->line, best->was);
    for (size_t i = 0; i < result->variants.count; i++) {
        explanation *said = &result->variants.items[i].explained;
        for (size_t k = 0; k < said->causes.count; k++)
            if (said->causes.items[k].id == id)
                said->causes.items[k].fix = fix;
    }
}

bool mend_map(const map_mend_request *request, check_result *result, error *err) {
    const pipeline *p = &request->found->pipeline;
    map_mending m = {.request = request, .known.captured = request->scope.captured};
    m.parsed[STAGE_VERTEX] = parsed_shader_create(&p->draw->vertex->source, STAGE_VERTEX);
    m.parsed[STAGE_FRAGMENT] = parsed_shader_create(&p->draw->fragment->source, STAGE_FRAGMENT);
    if (request->proves)
        propose(&m);
    source_patch changes = {0};
    const map_edit *proved = prove_first(&m, &changes);
    suspect_list list = {NULL, &m.known, result};
    result->has_suspects = true;
    bool ok = true;
    if (proved) {
        suspects_add_edit(&list, proved->parsed, proved->replaced, proved->with, proved->fault);
        sharpen_causes(result, request->fault.id);
        messages_add(&result->notes,
                     "The patch was judged again: it mends this draw, and fails no other that has the line.");
        ok = patch_file_write(&changes, request->out, result, err);
    } else {
        const shader_stage stage = request->stage;
        suspects_add_lines(&list, m.parsed[stage], stage == STAGE_FRAGMENT ? p->fragment.tape : p->vertex.tape,
                           request->normal);
        patch_scope_add_note(&m.refusal, result);
        if (request->apply)
            messages_add(&result->notes, "No patch was proved, so --fix changed nothing.");
    }
    patch_free(&changes);
    free(m.edits.items);
    arena_free(&m.pool);
    line_origin_cache_free(&m.known);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++)
        parsed_shader_destroy(m.parsed[stage]);
    return ok;
}
