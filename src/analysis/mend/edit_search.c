/* The search generates edits and tests each on a replay of the shader, without compiling anything.
 *
 * It goes through the sites that feed only the normal, from the normal backwards, once for each tier of the
 * catalogue. An edit is first screened on a few samples of one test case, where nearly all are seen to be useless.
 * One that mends those samples is tried on all samples of all test cases, and is ranked by its cost and by the error
 * that it leaves. Of the edits that only lower the error, each site keeps its best.
 *
 * If no single edit settles the matter, the best of those partial fixes become seeds, and the same search runs on
 * top of each. For example, vec3(s, 0.0, 1.0) may need both a sign and a factor: `-s` halves the error and becomes a
 * seed, and the second pass finds `-k * s`. If no pair will do, each seed's best pair is the seed of a third pass. All
 * work counts against one budget. thresholds/mend.h has every tuned number. */
#include "analysis/mend/edit_search.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/fit_constant.h"
#include "base/thresholds/mend.h"

/* What proposing one edit counts against the budget. */
enum { WORK_TO_PROPOSE = 40 };

/* One pass over the sites, on top of the edits in `base`. */
typedef struct {
    edit_search *search;
    candidate_fix base;
    replay *focus;   /* the test case that is furthest from mended */
    double screened; /* its error under `base` */
    size_t work_limit;
    int16_t exact;
    candidate_fix best; /* `base` with the edit that helps most, of those with no number to fit; or nothing */
    double best_error;
} pass;

static size_t work_done(const edit_search *s) {
    size_t work = 0;
    for (size_t i = 0; i < s->replay_count; i++)
        work += s->replays[i]->work;
    return work;
}

/* Pixels of a map or a crease may be off now and then; the proof on GL has the last word. */
static bool is_mended(const replay *r, const replay_result *found) {
    return !found->moved && found->wrong <= (draw_normal_is_color(r->test->draw) ? 1 : 0);
}

/* A perturbed run is no harder than the user's, so an edit that does much worse there was right by coincidence. */
static bool holds_on(const replay *perturbed, const replay_result *found, double left) {
    return is_mended(perturbed, found) &&
           found->mean <= perturbed_error_factor * left + perturbed_share_of_tolerance * perturbed->test->tolerance;
}

static double rank_of(const edit_search *s, const ranked_fix *tried, double cost) {
    if (!tried->mends)
        return first_partial_rank + 100 * tried->error / s->error + partial_cost_weight * cost;
    const double left = tried->error / s->replays[0]->test->tolerance;
    const double rank = cost + cost_per_tenfold_error * log10(1 + error_steps_per_tolerance * left);
    return tried->holds ? rank : rank + cost_of_failing_perturbed_run;
}

/* Tries a fix on every sample of every test case. The perturbed ones come after those that were asked for. */
static ranked_fix rank_fix(const edit_search *s, const candidate_fix *fix) {
    ranked_fix made = {*fix, .mends = true};
    replay_result found;
    size_t asked = 0;
    for (; asked < s->replay_count && !s->replays[asked]->test->is_perturbed; asked++) {
        replay_try(s->replays[asked], fix, TEST_SAMPLES, &found);
        made.mends &= is_mended(s->replays[asked], &found);
        made.error += found.moved ? INFINITY : found.mean;
    }
    made.error /= (double)asked;
    made.mends &= made.error <= (fix->count > 1 ? share_left_by_pair : share_left_by_edit) * s->error;
    made.holds = made.mends;
    double cost = 0;
    for (size_t i = asked; made.mends && i < s->replay_count; i++) {
        replay *perturbed = s->replays[i];
        replay_try(perturbed, fix, TEST_SAMPLES, &found);
        if (perturbed->test->demanded_of & candidate_fix_kinds(fix))
            made.holds &= holds_on(perturbed, &found, made.error);
        else if (!is_mended(perturbed, &found))
            cost += cost_of_failing_optional_run;
    }
    for (size_t k = 0; k < fix->count; k++)
        cost += fix->edits[k].cost + s->site_costs[fix->edits[k].site];
    made.rank = rank_of(s, &made, cost);
    return made;
}

static int by_rank(const void *first, const void *second) {
    const ranked_fix *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    const edit *x = &a->fix.edits[a->fix.count - 1], *y = &b->fix.edits[b->fix.count - 1];
    if (x->site != y->site)
        return x->site < y->site ? -1 : 1;
    int order = strcmp(x->formula->glsl, y->formula->glsl);
    return order ? order : x->named_operands[0].variable - y->named_operands[0].variable;
}

static bool has_idle_edit(const edit_search *s, const ranked_fix *several) {
    for (size_t idle = 0; idle < several->fix.count; idle++) {
        candidate_fix others = {0};
        for (size_t k = 0; k < several->fix.count; k++)
            if (k != idle)
                others.edits[others.count++] = several->fix.edits[k];
        const ranked_fix fewer = rank_fix(s, &others);
        const bool makes_it_hold = several->holds && fewer.mends && !fewer.holds;
        if (several->error > share_left_of_fewer_edits * fewer.error && !makes_it_hold)
            return true;
    }
    return false;
}

/* Three edits can do a little good to anything, so they count only if they mend. */
static void keep(edit_search *s, const candidate_fix *fix) {
    const ranked_fix made = rank_fix(s, fix);
    const bool helps = fix->count < MOST_EDITS && made.error < share_left_to_list * s->error;
    if ((made.mends || helps) && (fix->count == 1 || !has_idle_edit(s, &made)))
        LIST_ADD(s->found, made);
}

/* Two numbers, or a number found before the other edit was made, settle by turns. */
static void keep_with_numbers_written(const pass *p, const visit *at, candidate_fix fix) {
    size_t last = fix.count - 1;
    for (size_t turn = 0; turn < (last ? PAIR_FITTING_TURNS : 1); turn++)
        if (fix.edits[turn % 2 * last].formula->uses[SLOT_NUMBER])
            fit_refine_number(p->focus, &fix, turn % 2 * last);
    if (!last)
        fit_widen_step(p->search->instrumented, p->focus, &fix);
    edit_list spellings = {0};
    if (last && fix.edits[0].formula->uses[SLOT_NUMBER]) {
        fit_write_number(p->focus, NULL, &fix, 0, &spellings);
        fix.edits[0] = spellings.items[--spellings.count];
    }
    if (fix.edits[last].formula->uses[SLOT_NUMBER])
        fit_write_number(p->focus, at, &fix, last, &spellings);
    else
        LIST_ADD(spellings, fix.edits[last]);
    for (size_t i = 0; i < spellings.count; i++) {
        fix.edits[last] = spellings.items[i];
        keep(p->search, &fix);
    }
    free(spellings.items);
}

/* Whether an added term mends as well with the old value taken away, and so mends only by being the larger. */
static bool only_outweighs_site(const pass *p, candidate_fix fix) {
    edit *last = &fix.edits[fix.count - 1];
    if (strcmp(last->formula->glsl, "v + w") != 0 && strcmp(last->formula->glsl, "v - w") != 0)
        return false;
    last->formula =
        formula_cache_get(p->focus->formulas, last->formula->glsl[2] == '+' ? "0.0 * v + w" : "0.0 * v - w");
    replay_result found;
    replay_try(p->focus, &fix, SCREENING_SAMPLES, &found);
    return is_mended(p->focus, &found);
}

static void search_site(pass *p, const visit *at, tier which) {
    edit_search *s = p->search;
    edit_list edits = {0};
    catalogue_propose(s->instrumented, p->focus, at, which, p->exact, &edits);
    p->focus->work += WORK_TO_PROPOSE * edits.count;
    candidate_fix fix = p->base, best_partial = {0};
    size_t last = fix.count++;
    double least = share_left_to_list * p->screened;
    for (size_t i = 0; i < edits.count && work_done(s) < p->work_limit; i++) {
        fix.edits[last] = edits.items[i];
        if (which == TIER_FITTED && !(fit_number(s->instrumented, p->focus, &fix, last) < p->screened))
            continue;
        replay_result found;
        replay_try(p->focus, &fix, SCREENING_SAMPLES, &found);
        double weighed = found.mean * (1 + share_per_cost * (fix.edits[last].cost - cost_of_slip));
        if (is_mended(p->focus, &found) && found.mean < p->screened) {
            if (!only_outweighs_site(p, fix))
                keep_with_numbers_written(p, at, fix);
        } else if (!found.moved && weighed < least) {
            least = weighed;
            best_partial = fix;
        }
    }
    if (best_partial.count && which != TIER_FITTED && least < p->best_error) {
        p->best = best_partial;
        p->best_error = least;
    }
    if (best_partial.count && (!last || least < share_left_by_second_edit * p->screened))
        keep_with_numbers_written(p, at, best_partial);
    free(edits.items);
}

/* From the normal backwards: the sites nearest to it cost least to try, should the budget run out. */
static void search_sites(pass *p, tier which) {
    edit_search *s = p->search;
    const watched_tape *made = &p->focus->recorded;
    bool *done = NEW(bool, s->instrumented->site_count);
    for (size_t i = made->visits.count; i--;) {
        const visit *at = &made->visits.items[i];
        if (done[at->site] || !isfinite(s->site_costs[at->site]))
            continue;
        done[at->site] = true;
        search_site(p, at, which);
        if (work_done(s) >= p->work_limit) {
            s->cut_short = true;
            break;
        }
    }
    free(done);
    if (s->found.count)
        qsort(s->found.items, s->found.count, sizeof *s->found.items, by_rank);
}

/* A pass screens its edits on one test case: the worst that the user asked for, or else the worst perturbed one. */
static pass begin_pass(edit_search *s, candidate_fix base) {
    const double ahead_of_any_angle = 1000;
    pass made = {s, base, s->replays[0], .screened = 0};
    double worst = -1;
    for (size_t i = 0; i < s->replay_count; i++) {
        const test_case *test = s->replays[i]->test;
        replay_result found;
        replay_try(s->replays[i], &base, SCREENING_SAMPLES, &found);
        double weight = 0;
        if (found.wrong && (test->demanded_of & (BRINGS_NOTHING | candidate_fix_kinds(&base))))
            weight = test->is_perturbed ? found.mean : found.mean + ahead_of_any_angle;
        if (weight > worst) {
            worst = weight;
            made.focus = s->replays[i];
            made.screened = found.mean;
        }
    }
    made.best_error = share_left_to_seed_third * made.screened;
    return made;
}

bool edit_search_is_settled(const edit_search *s) {
    const test_case *test = s->replays[0]->test;
    if (!s->found.count || !s->found.items[0].holds)
        return false;
    return draw_normal_is_color(test->draw) ||
           s->found.items[0].error < fmax(settled_share_of_tolerance * test->tolerance, settled_share * s->error);
}

/* Each tier may spend half of what is left of `budget`, and the last all of it. Returns the pass's `best`. */
static candidate_fix search_tiers(edit_search *s, candidate_fix base, size_t budget) {
    pass p = begin_pass(s, base);
    size_t end = work_done(s) + budget;
    for (tier which = TIER_PLAIN; which <= TIER_FITTED && work_done(s) < end; which++) {
        p.work_limit = work_done(s) + (end - work_done(s)) / (which == TIER_FITTED ? 1 : 2);
        if (which < TIER_FITTED || !edit_search_is_settled(s) || s->found.items[0].rank > rank_that_needs_no_fitting)
            search_sites(&p, which);
    }
    return p.best;
}

/* The edits that help most, and no two to the same effect. */
static size_t pick_seeds(const edit_search *s, candidate_fix seeds[PAIR_SEEDS]) {
    double errors[PAIR_SEEDS];
    size_t count = 0;
    for (const ranked_fix *c = s->found.items; c < s->found.items + s->found.count && count < PAIR_SEEDS; c++) {
        bool fresh = c->fix.count == 1 && c->error < share_left_to_seed * s->error;
        for (size_t i = 0; i < count; i++)
            fresh &= fabs(errors[i] - c->error) > share_between_seeds * c->error;
        if (fresh) {
            errors[count] = c->error;
            seeds[count++] = c->fix;
        }
    }
    return count;
}

void edit_search_small(edit_search *s) {
    s->error = rank_fix(s, &(candidate_fix){0}).error;
    search_tiers(s, (candidate_fix){0}, SINGLE_EDIT_BUDGET);
    candidate_fix seeds[PAIR_SEEDS];
    size_t count = pick_seeds(s, seeds);
    for (size_t edits = 1; edits < MOST_EDITS; edits++) {
        for (size_t i = 0; i < count && !edit_search_is_settled(s); i++) {
            s->cut_short |= work_done(s) >= SEARCH_BUDGET;
            if (seeds[i].count == edits && work_done(s) < SEARCH_BUDGET)
                seeds[i] = search_tiers(s, seeds[i], SEARCH_BUDGET - work_done(s));
        }
    }
}

void edit_search_exact(edit_search *s, int16_t exact) {
    pass p = begin_pass(s, (candidate_fix){0});
    p.exact = exact;
    p.work_limit = work_done(s) + EXACT_NORMAL_BUDGET;
    search_sites(&p, TIER_EXACT);
}
