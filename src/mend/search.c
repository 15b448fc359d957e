#include "mend/search.h"

#include <stdlib.h>
#include <string.h>

#include "mend/fit.h"

/* In blocks of lanes, not seconds, so that every machine gives the same answer. It takes about half a second. */
enum { BUDGET = 30000000 };

enum { SEEDS = 5 };

/* One pass over the sites, on top of the edits in `base`. */
typedef struct {
    edit_search *search;
    remedy base;
    replay *focus;   /* the exhibit that is furthest from mended */
    double screened; /* its error under `base` */
    size_t work_limit;
    int16_t exact;
} pass;

static size_t work_done(const edit_search *s) {
    size_t work = 0;
    for (size_t i = 0; i < s->replay_count; i++)
        work += s->replays[i]->work;
    return work;
}

/* Pixels of a map or a crease may be off now and then; the proof on GL has the last word. */
static bool is_mended(const replay *r, const replayed *found) {
    return !found->moved && found->wrong <= (r->shown->draw->fragment != NULL);
}

/* A trial's surface is no harder than the user's, so an edit that does much worse there was right by coincidence. */
static bool holds_on(const replay *trial, const replayed *found, double left) {
    return is_mended(trial, found) && found->mean <= 3 * left + 0.1 * trial->shown->tolerance;
}

/* The trials come after the exhibits that were asked for. */
static ranked_remedy judge(const edit_search *s, const remedy *cure) {
    ranked_remedy made = {*cure, .mends = true};
    replayed found;
    size_t asked = 0;
    for (; asked < s->replay_count && !s->replays[asked]->shown->is_trial; asked++) {
        replay_try(s->replays[asked], cure, SPECIMENS, &found);
        made.mends &= is_mended(s->replays[asked], &found);
        made.error += found.moved ? INFINITY : found.mean;
    }
    made.error /= (double)asked;
    made.mends &= made.error <= (cure->count > 1 ? 0.15 : 0.35) * s->error; /* not a slight fault made slighter */
    made.holds = made.mends;
    double cost = 0;
    for (replay *const *trial = s->replays + asked; made.holds && trial < s->replays + s->replay_count; trial++) {
        replay_try(*trial, cure, SPECIMENS, &found);
        if ((*trial)->shown->is_optional)
            cost += is_mended(*trial, &found) ? 0 : 2.5;
        else
            made.holds = holds_on(*trial, &found, made.error);
    }
    for (size_t k = 0; k < cure->count; k++)
        cost += cure->edits[k].cost + s->site_costs[cure->edits[k].site];

    /* An edit that leaves ten times as much must be that much more natural: near the tolerance, much fits by luck. */
    double left = made.error / s->replays[0]->shown->tolerance;
    made.rank = made.mends ? cost + 2 * log10(1 + 50 * left) + (made.holds ? 0 : 20)
                           : 100 + 100 * made.error / s->error + 2 * cost;
    return made;
}

static int by_rank(const void *first, const void *second) {
    const ranked_remedy *a = first, *b = second;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    const edit *x = &a->cure.edits[a->cure.count - 1], *y = &b->cure.edits[b->cure.count - 1];
    if (x->site != y->site)
        return x->site < y->site ? -1 : 1;
    int order = strcmp(x->form->glsl, y->form->glsl);
    return order ? order : x->donors[0].variable - y->donors[0].variable;
}

static void keep(edit_search *s, const remedy *cure) {
    ranked_remedy made = judge(s, cure);
    const edit *last = &cure->edits[cure->count - 1];
    bool adds_little = cure->count > 1 && (made.error > 0.5 * judge(s, &(remedy){{cure->edits[0]}, 1}).error ||
                                           made.error > 0.5 * judge(s, &(remedy){{*last}, 1}).error);
    if ((made.mends || made.error < 0.97 * s->error) && !adds_little)
        LIST_ADD(s->found, made);
}

/* Two numbers, or a number found before the other edit was made, settle by turns. */
static void keep_spelled(const pass *p, const visit *at, remedy cure) {
    size_t last = cure.count - 1;
    for (size_t turn = 0; turn < (last ? 4 : 1); turn++)
        if (cure.edits[turn % cure.count].form->uses[SLOT_NUMBER])
            fit_polish(p->focus, &cure, turn % cure.count);
    edit_list spellings = {0};
    if (last && cure.edits[0].form->uses[SLOT_NUMBER]) {
        fit_spell(p->focus, NULL, &cure, 0, &spellings);
        cure.edits[0] = spellings.items[--spellings.count];
    }
    if (cure.edits[last].form->uses[SLOT_NUMBER])
        fit_spell(p->focus, at, &cure, last, &spellings);
    else
        LIST_ADD(spellings, cure.edits[last]);
    for (size_t i = 0; i < spellings.count; i++) {
        cure.edits[last] = spellings.items[i];
        keep(p->search, &cure);
    }
    free(spellings.items);
}

/* A term that mends as well by itself has only drowned what stood there. */
static bool drowns_site(const pass *p, remedy cure) {
    edit *last = &cure.edits[cure.count - 1];
    if (strcmp(last->form->glsl, "v + w") != 0 && strcmp(last->form->glsl, "v - w") != 0)
        return false;
    last->form = form_named(p->focus->shelf, last->form->glsl[2] == '+' ? "0.0 * v + w" : "0.0 * v - w");
    replayed found;
    replay_try(p->focus, &cure, SCREENED, &found);
    return is_mended(p->focus, &found);
}

static void search_site(const pass *p, const visit *at, tier which) {
    edit_search *s = p->search;
    edit_list edits = {0};
    catalogue_propose(s->subject, p->focus, at, which, p->exact, &edits);
    p->focus->work += 40 * edits.count;
    remedy cure = p->base, helper = {0};
    size_t last = cure.count++;
    double least = 0.97 * p->screened;
    for (size_t i = 0; i < edits.count && work_done(s) < p->work_limit; i++) {
        cure.edits[last] = edits.items[i];
        if (which == TIER_FITTED && !(fit_number(s->subject, p->focus, &cure, last) < p->screened))
            continue;
        replayed found;
        replay_try(p->focus, &cure, SCREENED, &found);
        double weighed = found.mean * (1 + 0.05 * (cure.edits[last].cost - 2));
        if (is_mended(p->focus, &found) && found.mean < p->screened) {
            if (!drowns_site(p, cure))
                keep_spelled(p, at, cure);
        } else if (!found.moved && weighed < least) {
            least = weighed;
            helper = cure;
        }
    }
    if (helper.count && (!last || least < 0.3 * p->screened))
        keep_spelled(p, at, helper);
    free(edits.items);
}

/* From the normal backwards: the sites nearest to it cost least to try, should the budget run out. */
static void search_sites(const pass *p, tier which) {
    edit_search *s = p->search;
    const transcript *made = &p->focus->recorded;
    bool *done = NEW(bool, s->subject->site_count);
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

static pass begin_pass(edit_search *s, remedy base) {
    pass made = {s, base, s->replays[0], .screened = 0};
    double worst = -1;
    for (size_t i = 0; i < s->replay_count; i++) {
        replayed found;
        replay_try(s->replays[i], &base, SCREENED, &found);
        double weight = found.wrong && !s->replays[i]->shown->is_optional
                            ? found.mean + (s->replays[i]->shown->is_trial ? 0 : 1000)
                            : 0;
        if (weight > worst) {
            worst = weight;
            made.focus = s->replays[i];
            made.screened = found.mean;
        }
    }
    return made;
}

bool edit_search_is_settled(const edit_search *s) {
    const exhibit *shown = s->replays[0]->shown;
    return s->found.count && s->found.items[0].holds &&
           (shown->draw->fragment || s->found.items[0].error < fmax(0.1 * shown->tolerance, 0.02 * s->error));
}

/* Each tier may spend an equal part of what is left of `share`. */
static void search_tiers(edit_search *s, remedy base, size_t share) {
    pass p = begin_pass(s, base);
    size_t end = work_done(s) + share;
    for (tier which = TIER_PLAIN; which <= TIER_FITTED && work_done(s) < end; which++) {
        p.work_limit = work_done(s) + (end - work_done(s)) / (which == TIER_FITTED ? 1 : 2);
        if (which < TIER_FITTED || !edit_search_is_settled(s) || s->found.items[0].rank > 2.6)
            search_sites(&p, which);
    }
}

/* The edits that help most, and no two to the same effect. */
static size_t pick_seeds(const edit_search *s, remedy seeds[SEEDS]) {
    double errors[SEEDS];
    size_t count = 0;
    for (const ranked_remedy *c = s->found.items; c < s->found.items + s->found.count && count < SEEDS; c++) {
        bool fresh = c->cure.count == 1 && c->error < 0.9 * s->error;
        for (size_t i = 0; i < count; i++)
            fresh &= fabs(errors[i] - c->error) > 1e-3 * c->error;
        if (fresh) {
            errors[count] = c->error;
            seeds[count++] = c->cure;
        }
    }
    return count;
}

void edit_search_small(edit_search *s) {
    s->error = judge(s, &(remedy){0}).error;
    search_tiers(s, (remedy){0}, 2 * BUDGET / 3);
    remedy seeds[SEEDS];
    size_t count = pick_seeds(s, seeds);
    for (size_t i = 0; i < count && !edit_search_is_settled(s); i++) {
        s->cut_short |= work_done(s) >= BUDGET;
        if (work_done(s) < BUDGET)
            search_tiers(s, seeds[i], BUDGET - work_done(s));
    }
}

void edit_search_exact(edit_search *s, int16_t exact) {
    pass p = begin_pass(s, (remedy){0});
    p.exact = exact;
    p.work_limit = work_done(s) + BUDGET / 4;
    search_sites(&p, TIER_EXACT);
}
