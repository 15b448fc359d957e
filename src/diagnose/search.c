/* Finds the mistakes that give the measured normals.
 *
 * Every mistake that this draw could have made is applied to the true normals of a few samples, and the mean angle
 * from the result to the measured normals is its residual. For example, normals that are 20 degrees off, and that lie
 * 0.01 degrees from "the true normal through the model matrix", have that cause. Mistakes with a parameter, such as a
 * step or a factor, are fitted first. If no single mistake is convincing, pairs are tried. Of the hypotheses that fit
 * about as well as the best, the simplest are named, as alternatives. */
#include "diagnose/search.h"

#include <stdlib.h>

#include "thresholds/diagnose.h"

enum { SCREENED_WITNESSES = 8, SEEDS = 3, MOST_TIES = 64 };

typedef LIST(slip) slip_list;
typedef LIST(theory) theory_list;

/* Code that takes no slopes cannot get them wrong. */
static bool can_be_made(const inquiry *q, const mistake *kind) {
    bool is_in_slopes = kind->needs & IS_DISPLACED && kind->id != CAUSE_STALE;
    return !(kind->needs & ~q->traits) && !(is_in_slopes && q->traits & IGNORES_SURFACE);
}

static slip_list possible_slips(const inquiry *q, const mistake *const *tables) {
    slip_list slips = {0};
    for (size_t table = 0; tables[table]; table++)
        for (const mistake *kind = tables[table]; kind->make; kind++)
            for (int k = 0; k == 0 || k < kind->form_count; k++)
                if (can_be_made(q, kind) && (!kind->has_form || kind->has_form(q, kind->first_form + k)))
                    LIST_ADD(slips, (slip){kind, kind->first_form + k, 0});
    return slips;
}

bool search_is_convincing(const inquiry *q, double residual) {
    double unexplained = inquiry_error(q, q->count);
    double allowed =
        fmin(MOST_RESIDUAL_SHARE * unexplained, fmax(q->tolerance, 1) + RESIDUAL_SHARE_OVER_TOLERANCE * unexplained);
    if (q->traits & IS_PICTURE)
        allowed = MOST_RESIDUAL_SHARE_IN_PICTURES * unexplained;
    return residual <=
           fmin(allowed + RESIDUAL_PER_SLACK * inquiry_slack(q, q->count), MOST_BLURRED_RESIDUAL_SHARE * unexplained);
}

/* A parameter can imitate a plain mistake, as a factor near zero does stale normals. */
static int complexity(const theory *t) {
    int sum = 0;
    for (size_t i = 0; i < t->count; i++)
        sum += t->slips[i].kind->fits ? 3 : t->slips[i].kind->yields;
    return sum;
}

static bool is_bold_factor(const theory *t) {
    return t->slips[0].kind->fits == FITS_FACTOR && t->slips[0].value < MILDEST_BOLD_FACTOR;
}

/* In a picture a fitted rotation always does a shade better than the flip that it imitates, so there the table's order
 * decides. */
static bool is_likelier(const inquiry *q, const theory *a, const theory *b) {
    return q->traits & IS_PICTURE ? a->slips[0].kind < b->slips[0].kind : is_bold_factor(a) > is_bold_factor(b);
}

/* Keeps the theory if it leaves less than `bound`. Most are far off, which a few witnesses show. */
static void consider(inquiry *q, theory t, double bound, theory_list *kept) {
    for (size_t i = 0; i < COUNT_OF(t.slips); i++)
        if (t.slips[i].kind && t.slips[i].kind->fits && !theory_fit(q, &t, &t.slips[i]))
            return;
    if (theory_residual(q, &t, SCREENED_WITNESSES) > SCREENING_FACTOR * bound)
        return;
    t.residual = theory_residual(q, &t, q->count);
    if (t.residual < bound)
        LIST_ADD(*kept, t);
}

static double least_residual(const theory_list *theories, double otherwise) {
    for (size_t i = 0; i < theories->count; i++)
        otherwise = fmin(otherwise, theories->items[i].residual);
    return otherwise;
}

/* Fitting costs more, and is not needed once a plain mistake gives the normals to their last digits. */
static theory_list find_singles(inquiry *q, const slip_list *slips) {
    theory_list kept = {0};
    double unexplained = inquiry_error(q, q->count);
    for (int fitted = 0; fitted < 2 && least_residual(&kept, unexplained) > EXACT_FIT_SHARE * unexplained; fitted++)
        for (const slip *s = slips->items; s < slips->items + slips->count; s++)
            if ((s->kind->fits != FITS_NOTHING) == fitted)
                consider(q, (theory){{*s}, .count = 1}, KEPT_SINGLE_SHARE * unexplained, &kept);
    return kept;
}

static void consider_pair(inquiry *q, slip a, slip b, double bound, theory_list *kept) {
    if (a.kind->when != b.kind->when && a.kind->id != b.kind->id && !(a.kind->fits && b.kind->fits))
        consider(q, a.kind->when < b.kind->when ? (theory){{a, b}, .count = 2} : (theory){{b, a}, .count = 2}, bound,
                 kept);
}

/* Stable, so that ties stay in the order of the tables. */
static void sort_by_residual(theory_list *theories) {
    for (size_t i = 1; i < theories->count; i++) {
        theory moved = theories->items[i];
        size_t place = i;
        for (; place && theories->items[place - 1].residual > 1.001 * moved.residual + 1e-6; place--)
            theories->items[place] = theories->items[place - 1];
        theories->items[place] = moved;
    }
}

/* Every pair of plain mistakes is tried. A fitted one is only paired where one of the two was among the best alone. */
static theory_list find_pairs(inquiry *q, const slip_list *slips, const theory_list *singles, double bound) {
    theory_list kept = {0};
    const slip *end = slips->items + slips->count;
    for (const slip *a = slips->items; a < end; a++)
        for (const slip *b = a + 1; b < end && !a->kind->fits; b++)
            if (!b->kind->fits)
                consider_pair(q, *a, *b, bound, &kept);
    if (least_residual(&kept, bound) < EXACT_PAIR_SHARE * bound)
        return kept;
    bool seeded[CAUSE_COUNT] = {0};
    for (size_t i = 0, seeds = 0; i < singles->count && seeds < SEEDS; i++) {
        slip seed = singles->items[i].slips[0];
        if (seeded[seed.kind->id])
            continue;
        seeded[seed.kind->id] = true;
        seeds++;
        for (const slip *other = slips->items; other < end; other++)
            if (seed.kind->fits || other->kind->fits)
                consider_pair(q, seed, *other, bound, &kept);
    }
    return kept;
}

/* The theories that are named together. */
typedef struct {
    const theory *items[MOST_TIES];
    size_t count;
} tie;

static bool all_have(const tie *named, cause_id id) {
    for (size_t i = 0; i < named->count; i++)
        if (named->items[i]->slips[0].kind->id != id &&
            named->items[i]->slips[named->items[i]->count - 1].kind->id != id)
            return false;
    return true;
}

static void add_cause(inquiry *q, const slip *made, double residual, int either, explanation *out) {
    for (size_t i = 0; i < out->causes.count; i++)
        if (out->causes.items[i].id == made->kind->id)
            return;
    cause named = cause_in_words(made->kind->id, made->kind->message, made->kind->fix);
    named.residual = residual;
    named.either = either;
    if (made->kind->add_fields)
        made->kind->add_fields(q, made, &named, &out->pool);
    LIST_ADD(out->causes, named);
}

/* Of a pair, the mistake that explains more by itself comes first. What not every theory holds is an alternative. */
static void add_theory(inquiry *q, const theory *t, const tie *named, explanation *out) {
    size_t first = t->count > 1 && !(q->traits & IS_PICTURE) &&
                   theory_residual(q, &(theory){{t->slips[1]}, .count = 1}, q->count) <
                       theory_residual(q, &(theory){{t->slips[0]}, .count = 1}, q->count);
    int choices = 0;
    for (size_t i = 0; i < t->count; i++) {
        const slip *made = &t->slips[(first + i) % 2];
        add_cause(q, made, t->residual, all_have(named, made->kind->id) ? 0 : ++choices, out);
    }
}

/* Of the theories that fit as well as the best, only the simplest are named. */
static theory add_ties(inquiry *q, const theory_list *sorted, explanation *out) {
    double bound = TIE_FACTOR * sorted->items[0].residual + EXACT_FIT_SHARE * inquiry_error(q, q->count);
    if (q->traits & IS_PICTURE)
        bound += TIE_SLACK_SHARE_IN_PICTURES * inquiry_slack(q, q->count);
    const theory *end = sorted->items, *first = sorted->items;
    for (; end < sorted->items + sorted->count && end->residual <= bound; end++)
        if (complexity(end) < complexity(first) || (complexity(end) == complexity(first) && is_likelier(q, end, first)))
            first = end;
    tie named = {{first}, 1};
    for (const theory *t = sorted->items; t < end && named.count < MOST_TIES; t++)
        if (t != first && complexity(t) == complexity(first))
            named.items[named.count++] = t;
    for (size_t i = 0; i < named.count; i++)
        add_theory(q, named.items[i], &named, out);
    return *first;
}

bool search_causes(inquiry *q, const mistake *const *tables, theory *best, explanation *out) {
    slip_list slips = possible_slips(q, tables);
    theory_list singles = find_singles(q, &slips), pairs = {0};
    sort_by_residual(&singles);
    double left = least_residual(&singles, inquiry_error(q, q->count));
    if (!search_is_convincing(q, left) || left > q->tolerance + RESIDUAL_PER_SLACK * inquiry_slack(q, q->count)) {
        pairs = find_pairs(q, &slips, &singles, KEPT_PAIR_SHARE * left);
        sort_by_residual(&pairs);
    }
    const theory_list *chosen = pairs.count && search_is_convincing(q, pairs.items[0].residual) ? &pairs : &singles;
    bool found = chosen->count && search_is_convincing(q, chosen->items[0].residual);
    if (found)
        *best = add_ties(q, chosen, out);
    free(slips.items);
    free(singles.items);
    free(pairs.items);
    return found;
}
