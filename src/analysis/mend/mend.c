/* Takes a failing draw to its suspects and its patch.
 *
 * 1. The draw is run again by itself, and at other uniform values, poses and shapes. A few samples of each run are its
 *    test case.
 * 2. The shader's text is sliced: which expressions feed the normal, and which feed the position too?
 * 3. Small edits of the first kind are tried on the CPU against the test cases. If none mends the normal, the exact one
 *    is tried in the place of each expression, and then in a statement of its own.
 * 4. The best few are proved: the patched text is compiled, and must pass every run on GL with no vertex moved.
 * 5. The lines of the edits that helped are the suspects, followed by the other lines that feed the normal. */
#include "analysis/mend/mend.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/exact_patch.h"
#include "analysis/mend/inline_normal.h"
#include "analysis/mend/patch_file.h"
#include "analysis/mend/proof.h"
#include "analysis/mend/sharpen_causes.h"
#include "analysis/mend/slice.h"
#include "analysis/mend/suspects.h"
#include "base/thresholds/mend.h"
#include "base/timing.h"
#include "shader/program/prefix.h"

typedef struct {
    proof proof;
    instrumented instrumented;
    line_origin_cache known;
    formula_cache formulas;
    edit_search search;
    float *site_costs;
    displacing_code displacing;
    exact_normal forms[1 + COUNT_OF(difference_steps)]; /* the exact normal as functions, in the order to try them */
    size_t form_count;
    const char *missing; /* why there is no such form, or NULL */
    double failed_step;  /* steps of differences from this one up will not do */
    arena pool;

    ranked_fix proved; /* it has no edits until one is */
    bool added;        /* a statement was proved in its place */
    bool refuted;      /* GL failed a patch that the search took to mend */
    source_patch changes;
    error refusal;
    text said;
} mending;

static const test_case *first_test_case(const mending *m) { return &m->proof.runs[0].before.test; }

static bool find_site_costs(mending *m) {
    uint8_t *flags = slice_sites(&m->instrumented, first_test_case(m));
    m->site_costs = NEW(float, m->instrumented.site_count);
    for (size_t id = 0; flags && id < m->instrumented.site_count; id++) {
        const parsed_shader *parsed = instrumented_shader(&m->instrumented, id);
        const char *at = instrumented_site(&m->instrumented, id)->node->span.start;
        line_origin_kind kind = flags[id] & FEEDS_NORMAL_ALONE
                                    ? line_origin_find(&m->known, parsed, parsed_shader_line_index(parsed, at)).kind
                                    : ORIGIN_NORMA;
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
    const draw *first = first_test_case(m)->draw;
    *s = (edit_search){&m->instrumented, .site_costs = m->site_costs};
    for (const proof_run *run = m->proof.runs; run < m->proof.runs + m->proof.count; run++) {
        const draw *d = run->before.test.draw;
        bool same = run->how || (same_text(d->vertex, first->vertex) && same_text(d->fragment, first->fragment));
        if (same && (s->replays[s->replay_count] = replay_create(&m->instrumented, &run->before.test, &m->formulas)))
            s->replay_count++;
        else if (run == m->proof.runs)
            return false;
    }
    return true;
}

static bool encloses(const instrumented *s, size_t outer, size_t inner) {
    text_span a = instrumented_site(s, outer)->node->span, b = instrumented_site(s, inner)->node->span;
    return instrumented_shader(s, outer) == instrumented_shader(s, inner) && a.start <= b.start && b.end <= a.end;
}

/* Whether it is written along with another edit: one round it, or an earlier one of the same site. */
static bool is_written_by_another(const instrumented *s, const candidate_fix *fix, size_t index) {
    const size_t own = fix->edits[index].site;
    for (size_t k = 0; k < fix->count; k++)
        if (fix->edits[k].site == own ? k < index : encloses(s, fix->edits[k].site, own))
            return true;
    return false;
}

static bool is_in_scope(mending *m) {
    const draw *d = first_test_case(m)->draw;
    return patch_scope_allows(&m->proof.request->scope, &m->changes, d->vertex, d->fragment, &m->refusal);
}

/* Adds the edits to what `changes` has. */
static bool add_edits(mending *m, const candidate_fix *fix) {
    const instrumented *s = &m->instrumented;
    bool ok = true;
    for (size_t k = 0; ok && k < fix->count; k++) {
        const size_t id = fix->edits[k].site;
        if (is_written_by_another(s, fix, k))
            continue;
        const source_edit made = candidate_fix_write(fix, s, id, &m->changes.pool);
        ok = patch_add(&m->changes, &m->known, instrumented_shader(s, id), made.replaced, made.with);
    }
    return ok;
}

static bool is_exact(const ranked_fix *c) { return edit_is_exact(&c->fix.edits[c->fix.count - 1]); }

static bool has_patch(const mending *m) { return m->proved.fix.count || m->added; }

static bool has_small_patch(const mending *m) { return m->proved.fix.count && !is_exact(&m->proved); }

/* Where the reference is fitted to a mesh, the verdict allows more than the search can know. */
static bool is_near(const mending *m, const ranked_fix *c) {
    return !c->mends && c->error < share_left_worth_a_proof * m->search.error;
}

/* `changes` has all that the fix needs beside its edits. Returns whether it came to a proof. */
static bool prove(mending *m, const ranked_fix *c) {
    if (!add_edits(m, &c->fix) || !is_in_scope(m))
        return false;
    if (proof_try(&m->proof, &m->changes, candidate_fix_kinds(&c->fix), &m->said))
        m->proved = *c;
    else
        m->refuted = true;
    return true;
}

/* A proof is dear, so a step of differences that has failed one is not tried again. */
static bool prove_with_step(mending *m, const ranked_fix *c, double step) {
    if (step > 0 && step >= m->failed_step)
        return false;
    const bool was_tried = prove(m, c);
    if (was_tried && step > 0 && !has_patch(m))
        m->failed_step = step;
    return was_tried;
}

static bool prove_inline(mending *m, ranked_fix c) {
    edit *exact = &c.fix.edits[c.fix.count - 1];
    const expression_node *used = instrumented_site(&m->instrumented, exact->site)->node;
    inline_normal made = {.step = INFINITY};
    bool was_tried = false;
    for (size_t i = 0; i < COUNT_OF(difference_steps) && made.step > 0 && !has_patch(m); i++) {
        patch_free(&m->changes);
        if (!inline_normal_write(&made, &m->displacing, used, difference_steps[i], &m->pool) ||
            !patch_add_lines(&m->changes, &m->known, m->displacing.parsed, made.place, made.lines))
            break;
        exact->exact = made.normal;
        was_tried |= prove_with_step(m, &c, made.step);
    }
    return was_tried;
}

/* The shortest form goes first. Within a branch, the exact normal would leave the other branch as it is. */
static bool prove_exact(mending *m, const ranked_fix *c) {
    const full_expression *user = instrumented_full_expression(&m->instrumented, c->fix.edits[c->fix.count - 1].site);
    const statement *whole = displacing_code_find_statement(&m->displacing, user->value->span.start);
    if (user->function != m->displacing.users_main || !whole || whole->kind == STATEMENT_IF)
        return false;
    bool was_tried = prove_inline(m, *c);
    for (size_t i = 0; i < m->form_count && !has_patch(m); i++) {
        patch_free(&m->changes);
        was_tried |=
            exact_patch_add_function(&m->changes, &m->known, &m->forms[i]) && prove_with_step(m, c, m->forms[i].step);
    }
    return was_tried;
}

static void prove_best(mending *m, bool exact) {
    size_t proofs = 0;
    for (const ranked_fix *c = m->search.found.items; c < m->search.found.items + m->search.found.count; c++) {
        if (m->proved.fix.count || proofs >= MOST_PROOFS)
            return;
        if (is_exact(c) != exact || !(c->holds || is_near(m, c)))
            continue;
        patch_free(&m->changes);
        if (exact ? prove_exact(m, c) : prove(m, c))
            proofs += c->holds ? 1 : MOST_PROOFS;
    }
}

/* Derivatives of the shader's functions are exact, so they go first unless they are long. */
static void write_forms(mending *m) {
    exact_normal derived;
    const bool is_derived = exact_normal_write(&derived, &m->displacing, 0, &m->pool);
    const bool is_short = is_derived && derived.function_tokens <= MOST_TOKENS_BEFORE_DIFFERENCES;
    for (size_t i = 0; !is_short && i < COUNT_OF(difference_steps); i++) {
        exact_normal *form = &m->forms[m->form_count];
        m->form_count += exact_normal_write(form, &m->displacing, difference_steps[i], &m->pool) && form->step > 0;
    }
    if (is_derived)
        m->forms[m->form_count++] = derived;
    m->missing = derived.missing;
}

static bool is_normal_idle(mending *m, const draw *d) {
    for (const stream *from = d->streams; from < d->streams + d->stream_count; from++)
        if (from->source == SOURCE_NORMAL &&
            instrumented_readers(&m->instrumented, prefix_respell(&d->vertex->source, from->name, &m->pool)) !=
                READ_BY_NEITHER)
            return false;
    return true;
}

static void search_with_exact_normal(mending *m) {
    const draw *d = first_test_case(m)->draw;
    const bool is_guessed = m->proof.request->shape_is_guessed;
    const double mean = m->proof.runs[0].before.mean;
    m->displacing =
        (displacing_code){m->instrumented.stages[STAGE_VERTEX].parsed_shader,
                          d->base,
                          is_guessed,
                          .shape_is_in_doubt = is_guessed && (m->proof.request->suits_any_shape ||
                                                              !(fmin(mean, 180 - mean) < degrees_that_bear_out_shape)),
                          .suits_any_shape = m->proof.request->suits_any_shape,
                          .normal_is_idle = is_normal_idle(m, d)};
    if (!draw_is_users(d) || !displacing_code_read(&m->displacing, d, &m->known, &m->pool))
        return;
    m->failed_step = longest_step_share_of_mesh * d->base->extent;
    write_forms(m);
    if (m->form_count || !m->displacing.reads[SOURCE_UV])
        edit_search_exact(&m->search, m->displacing.model_matrix ? OPERAND_EXACT_IN_WORLD : OPERAND_EXACT);
}

/* For a shader that leaves its normal to the engine, and so has no expression to edit. */
static void prove_added_statement(mending *m, exact_normal *form) {
    added_statement statements[MOST_ADDED_STATEMENTS];
    const size_t count = exact_patch_list_statements(form, first_test_case(m)->draw, statements);
    for (size_t i = 0; i < count && !m->added; i++) {
        patch_free(&m->changes);
        m->added = exact_patch_add_statement(&m->changes, &m->known, form, statements[i]) && is_in_scope(m) &&
                   proof_try(&m->proof, &m->changes, BRINGS_EXACT, &m->said);
    }
}

static void find_and_prove(mending *m) {
    edit_search_small(&m->search);
    timing_mark("edit-search");
    bool is_settled = edit_search_is_settled(&m->search);
    if (is_settled)
        prove_best(m, false);
    if (!m->proved.fix.count)
        search_with_exact_normal(m);
    bool exact_first = m->search.found.count && is_exact(m->search.found.items);
    for (int turn = 0; turn < 2; turn++)
        if (exact_first != turn || !is_settled)
            prove_best(m, exact_first != turn);
    for (size_t i = 0; i < m->form_count && !has_patch(m); i++)
        prove_added_statement(m, &m->forms[i]);
    timing_mark("proof");
}

/* An exact normal mends any line that the normal passes through, so it tells less than a change that halves the error.
 */
static void list_suspects(mending *m, suspect_list *list) {
    const ranked_fix *first = m->search.found.items, *end = first + m->search.found.count;
    double before = m->search.error;
    bool trusted = !m->refuted || has_small_patch(m);
    if (has_small_patch(m))
        suspects_add_fix(list, &m->proved, true, before);
    if (!m->proved.fix.count && !draw_normal_is_color(first_test_case(m)->draw))
        suspects_add_mover(list);
    for (const ranked_fix *c = first; c < end; c++)
        if (!is_exact(c) &&
            (c->mends ? c->rank < first->rank + rank_spread_of_suspects || !m->proved.fix.count
                      : c->error < share_left_by_first_suspect * before && !list->result->suspects.count))
            suspects_add_fix(list, c, c->holds && trusted, before);
    if (m->proved.fix.count && is_exact(&m->proved))
        suspects_add_fix(list, &m->proved, true, before);
    bool is_mended = has_small_patch(m);
    for (const ranked_fix *c = first; c < end && !is_mended; c++)
        if (!is_exact(c) && c->error < share_left_by_suspect * before)
            suspects_add_fix(list, c, c->holds && trusted, before);
    if (!is_mended)
        suspects_add_slice(list);
}

static void say_why_no_patch(const mending *m, const draw *d, check_result *result) {
    patch_scope_add_note(&m->refusal, result);
    if (m->proof.doubt)
        messages_add(&result->notes, "A patch was tried, but the check of the patched shader is inconclusive: %s.",
                     m->proof.doubt);
    if (m->missing)
        messages_add(&result->notes, "%s", m->missing);
    else if (!m->refusal.kind && !m->proof.doubt && m->displacing.parsed && !draw_normal_is_color(d) &&
             proof_surface_is_bent(&m->proof))
        messages_add(&result->notes, "There is no patch. For a normal that follows the displacement, displace two "
                                     "neighbouring points too, and take the cross product.");
    if (m->proof.request->apply)
        messages_add(&result->notes, "No patch was proved, so --fix changed nothing.");
}

static void mending_free(mending *m) {
    for (size_t i = 0; i < m->search.replay_count; i++)
        replay_destroy(m->search.replays[i]);
    free(m->search.found.items);
    free(m->site_costs);
    arena_free(&m->pool);
    free(m->said.chars);
    patch_free(&m->changes);
    formula_cache_free(&m->formulas);
    instrumented_free(&m->instrumented);
    line_origin_cache_free(&m->known);
    proof_free(&m->proof);
}

bool mend_result(const mend_request *request, check_result *result, error *err) {
    mending m = {.known.captured = request->scope.captured};
    timing_mark("mending");
    bool ran = proof_open(&m.proof, request);
    const draw *d = ran ? first_test_case(&m)->draw : request->variants[0].draw;
    m.instrumented = instrumented_create(d);
    bool sliced = ran && slice_watch_normal(&m.instrumented, first_test_case(&m));
    if (sliced)
        proof_add_perturbed_runs(&m.proof, &m.instrumented, &m.known);
    timing_mark("slice");
    if (sliced && m.proof.runs[0].before.failed && find_site_costs(&m) && start_search(&m))
        find_and_prove(&m);

    suspect_list list = {&m.instrumented, &m.known, result};
    result->has_suspects = true;
    if (sliced)
        list_suspects(&m, &list);
    if (!result->suspects.count)
        suspects_add_output(&list, d);
    if (sliced)
        sharpen_causes(
            &list, first_test_case(&m),
            (patch_summary){has_small_patch(&m) ? m.proved.fix.count : 0, has_patch(&m) && !has_small_patch(&m)});
    if (m.search.cut_short && !has_small_patch(&m))
        messages_add(&result->notes,
                     "The search for a small edit stopped at its budget, before it had tried them all.");
    if (has_patch(&m))
        messages_add(&result->notes, "%s", text_string(&m.said));
    else
        say_why_no_patch(&m, d, result);
    bool ok = !has_patch(&m) || patch_file_write(&m.changes, request->out, result, err);
    mending_free(&m);
    return ok;
}
