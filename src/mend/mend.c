#include "mend/mend.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/timing.h"
#include "derive/derive.h"
#include "diagnose/cause.h"
#include "mend/missing_term.h"
#include "mend/proof.h"
#include "mend/slice.h"
#include "mend/suspects.h"

/* Each costs a compilation by the driver. */
enum { MOST_PROOFS = 3 };

/* In bytes: some 1,500 lines. Nobody would take a longer patch, and a driver would take seconds over it. */
enum { LONGEST_EXACT_FUNCTION = 64 << 10 };

/* An engine's line is far less likely to be at fault than the user's own. */
static const float cost_elsewhere = 6;

typedef struct {
    proof proof;
    subject subject;
    origin_cache known;
    form_shelf shelf;
    edit_search search;
    float *site_costs;
    char *exact_function;

    ranked_remedy proved; /* it has no edits until one is */
    bool refuted;         /* GL failed a patch that the search took to mend */
    source_patch changes;
    text said;
} mending;

static const exhibit *first_exhibit(const mending *m) { return &m->proof.runs[0].before.shown; }

static bool find_site_costs(mending *m) {
    uint8_t *flags = slice_sites(&m->subject, first_exhibit(m));
    m->site_costs = NEW(float, m->subject.site_count);
    for (size_t id = 0; flags && id < m->subject.site_count; id++) {
        const outline *o = subject_outline(&m->subject, id);
        const char *at = subject_site(&m->subject, id)->node->span.start;
        origin_kind kind =
            flags[id] & FEEDS_NORMAL_ALONE ? origin_find(&m->known, o, outline_line_index(o, at)).kind : ORIGIN_NORMA;
        m->site_costs[id] = kind == ORIGIN_NORMA ? INFINITY : kind == ORIGIN_ELSEWHERE ? cost_elsewhere : 0;
    }
    free(flags);
    return flags;
}

static bool same_text(const program *a, const program *b) {
    return a == b || (a && b && !strcmp(text_string(&a->source.code), text_string(&b->source.code)));
}

/* A variant that its macros make another shader is left to the proof. */
static bool start_search(mending *m) {
    edit_search *s = &m->search;
    const draw *first = first_exhibit(m)->draw;
    *s = (edit_search){&m->subject, .site_costs = m->site_costs};
    for (const proof_run *run = m->proof.runs; run < m->proof.runs + m->proof.count; run++) {
        const draw *d = run->before.shown.draw;
        bool same = same_text(d->vertex, first->vertex) && same_text(d->fragment, first->fragment);
        if (same && (s->replays[s->replay_count] = replay_create(&m->subject, &run->before.shown, &m->shelf)))
            s->replay_count++;
        else if (run == m->proof.runs)
            return false;
    }
    return true;
}

static bool encloses(const subject *s, size_t outer, size_t inner) {
    text_span a = subject_site(s, outer)->node->span, b = subject_site(s, inner)->node->span;
    return subject_outline(s, outer) == subject_outline(s, inner) && a.start <= b.start && b.end <= a.end;
}

static bool make_patch(mending *m, const remedy *cure) {
    const subject *s = &m->subject;
    patch_free(&m->changes);
    bool ok = true;
    for (size_t k = 0; ok && k < cure->count; k++) {
        size_t id = cure->edits[k].site, other = cure->edits[cure->count - 1 - k].site;
        if (edit_is_exact(&cure->edits[k]))
            ok = patch_add_lines(&m->changes, &m->known, subject_outline(s, id), subject_clause(s, id)->function,
                                 m->exact_function);
        if (id == other ? k == 0 : !encloses(s, other, id))
            ok = ok && patch_add(&m->changes, &m->known, subject_outline(s, id), subject_site(s, id)->node->span,
                                 remedy_write(cure, s, id, &m->changes.pool));
    }
    return ok;
}

static bool is_exact(const ranked_remedy *c) { return edit_is_exact(&c->cure.edits[c->cure.count - 1]); }

/* Where the reference is fitted to a mesh, the verdict allows more than the search can know. */
static bool is_near(const mending *m, const ranked_remedy *c) { return !c->mends && c->error < 0.15 * m->search.error; }

static void prove_best(mending *m, bool exact) {
    size_t proofs = 0;
    for (const ranked_remedy *c = m->search.found.items; c < m->search.found.items + m->search.found.count; c++) {
        if (m->proved.cure.count || proofs >= MOST_PROOFS)
            return;
        if (is_exact(c) != exact || !(c->holds || is_near(m, c)) || !make_patch(m, &c->cure))
            continue;
        proofs += c->holds ? 1 : MOST_PROOFS;
        if (proof_try(&m->proof, &m->changes, &m->said))
            m->proved = *c;
        else
            m->refuted = true;
    }
}

static void search_with_exact_normal(mending *m) {
    const draw *d = first_exhibit(m)->draw;
    bool in_world = false;
    char *function = draw_is_users(d) && !source_mentions(&d->vertex->source, EXACT_FUNCTION)
                         ? derive_for_shader(d, EXACT_FUNCTION, &in_world, &(error){0})
                         : NULL;
    if (function && strlen(function) <= LONGEST_EXACT_FUNCTION)
        m->exact_function = string_format("%s\n", function);
    free(function);
    if (m->exact_function)
        edit_search_exact(&m->search, in_world ? DONOR_EXACT_IN_WORLD : DONOR_EXACT);
}

static void find_and_prove(mending *m) {
    edit_search_small(&m->search);
    timing_mark("edit-search");
    bool is_settled = edit_search_is_settled(&m->search);
    if (is_settled)
        prove_best(m, false);
    if (!m->proved.cure.count)
        search_with_exact_normal(m);
    bool exact_first = m->search.found.count && is_exact(m->search.found.items);
    for (int turn = 0; turn < 2; turn++)
        if (exact_first != turn || !is_settled)
            prove_best(m, exact_first != turn);
    timing_mark("proof");
}

/* An exact normal mends any line that the normal passes through, so it tells less than a change that halves the error.
 */
static void list_suspects(mending *m, suspect_list *list) {
    const ranked_remedy *first = m->search.found.items, *end = first + m->search.found.count;
    double before = m->search.error;
    bool trusted = !m->refuted || (m->proved.cure.count && !is_exact(&m->proved));
    if (m->proved.cure.count && !is_exact(&m->proved))
        suspects_add_remedy(list, &m->proved, true, before);
    if (!m->proved.cure.count && !first_exhibit(m)->draw->fragment)
        suspects_add_mover(list);
    for (const ranked_remedy *c = first; c < end; c++)
        if (!is_exact(c) && (c->mends ? c->rank < first->rank + 6 || !m->proved.cure.count
                                      : c->error < 0.5 * before && !json_array_size(list->entries)))
            suspects_add_remedy(list, c, c->holds && trusted, before);
    if (m->proved.cure.count && is_exact(&m->proved))
        suspects_add_remedy(list, &m->proved, true, before);
    bool is_mended = m->proved.cure.count && !is_exact(&m->proved);
    for (const ranked_remedy *c = first; c < end && !is_mended; c++)
        if (!is_exact(c) && c->error < 0.8 * before)
            suspects_add_remedy(list, c, c->holds && trusted, before);
    if (!is_mended)
        suspects_add_slice(list);
}

static void add_note(json_t *result, const char *sentence) {
    if (!json_object_get(result, "notes"))
        json_object_set_new(result, "notes", json_array());
    json_array_append_new(json_object_get(result, "notes"), json_text(sentence));
}

/* The causes of every variant are of the same shader, so what is learned of it goes for all. */
static void sharpen_causes(mending *m, const json_t *best, json_t *result) {
    json_t *missing = NULL, *variants = json_object_get(result, "variants");
    bool looked = false, is_small = m->proved.cure.count && !is_exact(&m->proved);
    for (size_t i = 0; i < json_array_size(variants); i++) {
        json_t *causes = json_object_get(json_array_get(variants, i), "causes");
        for (size_t k = 0; k < json_array_size(causes); k++) {
            json_t *entry = json_array_get(causes, k);
            bool is_unknown = !strcmp(json_get_text(entry, "id"), cause_ids[CAUSE_UNKNOWN]);
            if (strcmp(json_get_text(entry, "object"), first_exhibit(m)->draw->name) != 0)
                continue;
            if (is_unknown && !looked)
                missing = missing_term_find(&m->subject, &m->known, first_exhibit(m));
            looked |= is_unknown;
            if (is_unknown && missing)
                json_object_update(entry, missing);
            else if (is_unknown && is_small)
                json_object_set(entry, "message", json_object_get(best, "message"));
            if (is_small && m->proved.cure.count == 1)
                json_object_set_new(entry, "fix",
                                    json_format("At line %.0f, write `%s` for `%s`.", json_get_number(best, "line"),
                                                json_get_text(best, "now"), json_get_text(best, "was")));
            else if (m->proved.cure.count && is_unknown)
                json_object_set_new(
                    entry, "fix",
                    json_string(is_small ? "The patch makes two small changes." : "The patch adds the exact normal."));
        }
    }
    json_decref(missing);
}

static char *patch_path(const char *out, const char *name) { return string_format("%s/%s/fix.patch", out, name); }

static bool publish_patch(const mend_request *request, mending *m, json_t *result, error *err) {
    char *diff = patch_to_diff(&m->changes), *path = patch_path(request->out, request->name);
    bool ok = file_write(path, diff, strlen(diff), err) && (!request->apply || patch_apply(&m->changes, err));
    json_object_update_new(result, json_pack("{so so so*}", "patch", json_format("%s/fix.patch", request->name), "diff",
                                             json_text(diff), "fixed", request->apply ? json_true() : NULL));
    add_note(result, text_string(&m->said));
    free(diff);
    free(path);
    return ok;
}

static void mending_free(mending *m) {
    for (size_t i = 0; i < m->search.replay_count; i++)
        replay_destroy(m->search.replays[i]);
    free(m->search.found.items);
    free(m->site_costs);
    free(m->exact_function);
    free(m->said.chars);
    patch_free(&m->changes);
    form_shelf_free(&m->shelf);
    subject_free(&m->subject);
    origins_free(&m->known);
    m->proof.request->release(m->proof.request->context);
    proof_free(&m->proof);
}

bool mend_result(const mend_request *request, json_t *result, error *err) {
    mending m = {.known.search_folder = request->search_folder};
    timing_mark("mending");
    bool ran = proof_open(&m.proof, request);
    const draw *d = ran ? first_exhibit(&m)->draw : request->draws[0];
    m.subject = subject_of(d);
    bool sliced = ran && slice_watch_normal(&m.subject, first_exhibit(&m));
    if (sliced)
        proof_add_trials(&m.proof, &m.subject);
    timing_mark("slice");
    if (sliced && m.proof.runs[0].before.failed && find_site_costs(&m) && start_search(&m))
        find_and_prove(&m);

    suspect_list list = {&m.subject, &m.known, json_array()};
    if (sliced)
        list_suspects(&m, &list);
    if (!json_array_size(list.entries))
        suspects_add_output(&list, d);
    json_object_set_new(result, "suspects", list.entries);
    if (sliced)
        sharpen_causes(&m, json_array_get(list.entries, 0), result);
    if (m.search.cut_short && !(m.proved.cure.count && !is_exact(&m.proved)))
        add_note(result, "The search for a small edit stopped at its budget, before it had tried them all.");
    if (request->apply && !m.proved.cure.count)
        add_note(result, "No patch was proved, so --fix changed nothing.");
    bool ok = !m.proved.cure.count || publish_patch(request, &m, result, err);
    mending_free(&m);
    return ok;
}

void mend_suspect_slice(const program *stage, shader_stage which, const tape *t, const ref normal[3],
                        const char *search_folder, json_t *result) {
    outline *o = outline_create(&stage->source, which);
    origin_cache known = {.search_folder = search_folder};
    suspect_list list = {NULL, &known, json_array()};
    suspects_add_lines(&list, o, t, normal);
    json_object_set_new(result, "suspects", list.entries);
    origins_free(&known);
    outline_destroy(o);
}

void mend_forget(const char *out, const char *name) {
    char *path = patch_path(out, name);
    unlink(path);
    free(path);
}
