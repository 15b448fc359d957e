/* Finds the mistakes that give the measured normals.
 *
 * Every mistake that this draw could have made is applied to the true normals of a few samples, and the mean angle
 * from the result to the measured normals is its residual. For example, normals that are 20 degrees off, and that lie
 * 0.01 degrees from "the true normal through the model matrix", have that cause. Mistakes with a parameter, such as a
 * step or a factor, are fitted first. If no single mistake is convincing, pairs are tried. Of the hypotheses that fit
 * about as well as the best, the simplest are named, as alternatives. */
#include "analysis/diagnose/cause_search.h"

#include <stdlib.h>

#include "base/thresholds/diagnose.h"

enum { SCREENED_SAMPLES = 8, SEEDS = 3, MOST_TIES = 64 };

typedef LIST(mistake_instance) instance_list;
typedef LIST(hypothesis) hypothesis_list;

/* Code that takes no slopes cannot get them wrong. */
static bool can_be_made(const picked_samples *picked, const mistake *kind) {
    bool is_in_slopes = kind->needs & IS_DISPLACED && kind->id != CAUSE_STALE;
    return !(kind->needs & ~picked->traits) && !(is_in_slopes && picked->traits & IGNORES_SURFACE);
}

static instance_list possible_mistakes(const picked_samples *picked, const mistake *const *tables) {
    instance_list mistakes = {0};
    for (size_t table = 0; tables[table]; table++)
        for (const mistake *kind = tables[table]; kind->make; kind++)
            for (int k = 0; k == 0 || k < kind->form_count; k++)
                if (can_be_made(picked, kind) && (!kind->has_form || kind->has_form(picked, kind->first_form + k)))
                    LIST_ADD(mistakes, (mistake_instance){kind, kind->first_form + k, 0});
    return mistakes;
}

bool cause_search_is_convincing(const picked_samples *picked, double residual) {
    double unexplained = picked_samples_error(picked, picked->count);
    double allowed = fmin(MOST_RESIDUAL_SHARE * unexplained,
                          fmax(picked->tolerance, 1) + RESIDUAL_SHARE_OVER_TOLERANCE * unexplained);
    if (picked->traits & IS_PICTURE)
        allowed = MOST_RESIDUAL_SHARE_IN_PICTURES * unexplained;
    return residual <=
           fmin(allowed + RESIDUAL_PER_SLACK * picked_samples_slack(picked), MOST_BLURRED_RESIDUAL_SHARE * unexplained);
}

/* A parameter can imitate a plain mistake, as a factor near zero does stale normals. */
static int complexity(const hypothesis *t) {
    int sum = 0;
    for (size_t i = 0; i < t->count; i++)
        sum += t->mistakes[i].kind->fits ? 3 : t->mistakes[i].kind->yields;
    return sum;
}

static bool is_bold_factor(const hypothesis *t) {
    return t->mistakes[0].kind->fits == FITS_FACTOR && t->mistakes[0].value < MILDEST_BOLD_FACTOR;
}

/* In a picture a fitted rotation always does a shade better than the flip that it imitates, so there the table's order
 * decides. */
static bool is_likelier(const picked_samples *picked, const hypothesis *a, const hypothesis *b) {
    return picked->traits & IS_PICTURE ? a->mistakes[0].kind < b->mistakes[0].kind
                                       : is_bold_factor(a) > is_bold_factor(b);
}

/* Keeps the hypothesis if it leaves less than `bound`. Most are far off, which a few samples show. */
static void consider(picked_samples *picked, hypothesis t, double bound, hypothesis_list *kept) {
    for (size_t i = 0; i < COUNT_OF(t.mistakes); i++)
        if (t.mistakes[i].kind && t.mistakes[i].kind->fits && !hypothesis_fit(picked, &t, &t.mistakes[i]))
            return;
    if (hypothesis_residual(picked, &t, SCREENED_SAMPLES) > SCREENING_FACTOR * bound)
        return;
    t.residual = hypothesis_residual(picked, &t, picked->count);
    if (t.residual < bound)
        LIST_ADD(*kept, t);
}

static double least_residual(const hypothesis_list *hypotheses, double otherwise) {
    for (size_t i = 0; i < hypotheses->count; i++)
        otherwise = fmin(otherwise, hypotheses->items[i].residual);
    return otherwise;
}

/* Fitting costs more, and is not needed once a plain mistake gives the normals to their last digits. */
static hypothesis_list find_singles(picked_samples *picked, const instance_list *mistakes) {
    hypothesis_list kept = {0};
    double unexplained = picked_samples_error(picked, picked->count);
    for (int fitted = 0; fitted < 2 && least_residual(&kept, unexplained) > EXACT_FIT_SHARE * unexplained; fitted++)
        for (const mistake_instance *s = mistakes->items; s < mistakes->items + mistakes->count; s++)
            if ((s->kind->fits != FITS_NOTHING) == fitted)
                consider(picked, (hypothesis){{*s}, .count = 1}, KEPT_SINGLE_SHARE * unexplained, &kept);
    return kept;
}

static void consider_pair(picked_samples *picked, mistake_instance a, mistake_instance b, double bound,
                          hypothesis_list *kept) {
    if (a.kind->when != b.kind->when && a.kind->id != b.kind->id && !(a.kind->fits && b.kind->fits))
        consider(picked,
                 a.kind->when < b.kind->when ? (hypothesis){{a, b}, .count = 2} : (hypothesis){{b, a}, .count = 2},
                 bound, kept);
}

/* Stable, so that ties stay in the order of the tables. */
static void sort_by_residual(hypothesis_list *hypotheses) {
    for (size_t i = 1; i < hypotheses->count; i++) {
        hypothesis moved = hypotheses->items[i];
        size_t place = i;
        for (; place && hypotheses->items[place - 1].residual > 1.001 * moved.residual + 1e-6; place--)
            hypotheses->items[place] = hypotheses->items[place - 1];
        hypotheses->items[place] = moved;
    }
}

/* Every pair of plain mistakes is tried. A fitted one is only paired where one of the two was among the best alone. */
static hypothesis_list find_pairs(picked_samples *picked, const instance_list *mistakes, const hypothesis_list *singles,
                                  double bound) {
    hypothesis_list kept = {0};
    const mistake_instance *end = mistakes->items + mistakes->count;
    for (const mistake_instance *a = mistakes->items; a < end; a++)
        for (const mistake_instance *b = a + 1; b < end && !a->kind->fits; b++)
            if (!b->kind->fits)
                consider_pair(picked, *a, *b, bound, &kept);
    if (least_residual(&kept, bound) < EXACT_PAIR_SHARE * bound)
        return kept;
    bool seeded[CAUSE_COUNT] = {0};
    for (size_t i = 0, seeds = 0; i < singles->count && seeds < SEEDS; i++) {
        mistake_instance seed = singles->items[i].mistakes[0];
        if (seeded[seed.kind->id])
            continue;
        seeded[seed.kind->id] = true;
        seeds++;
        for (const mistake_instance *other = mistakes->items; other < end; other++)
            if (seed.kind->fits || other->kind->fits)
                consider_pair(picked, seed, *other, bound, &kept);
    }
    return kept;
}

/* The hypotheses that are named together. */
typedef struct {
    const hypothesis *items[MOST_TIES];
    size_t count;
} tie;

static bool all_have(const tie *named, cause_id id) {
    for (size_t i = 0; i < named->count; i++)
        if (named->items[i]->mistakes[0].kind->id != id &&
            named->items[i]->mistakes[named->items[i]->count - 1].kind->id != id)
            return false;
    return true;
}

static void add_cause(picked_samples *picked, const mistake_instance *made, double residual, int either,
                      explanation *out) {
    for (size_t i = 0; i < out->causes.count; i++)
        if (out->causes.items[i].id == made->kind->id)
            return;
    cause named = cause_in_words(made->kind->id, made->kind->message, made->kind->fix);
    named.residual = residual;
    named.either = either;
    if (made->kind->add_fields)
        made->kind->add_fields(picked, made, &named, &out->pool);
    LIST_ADD(out->causes, named);
}

/* Of a pair, the mistake that explains more by itself comes first. What not every hypothesis holds is an alternative.
 */
static void add_hypothesis(picked_samples *picked, const hypothesis *t, const tie *named, explanation *out) {
    size_t first = t->count > 1 && !(picked->traits & IS_PICTURE) &&
                   hypothesis_residual(picked, &(hypothesis){{t->mistakes[1]}, .count = 1}, picked->count) <
                       hypothesis_residual(picked, &(hypothesis){{t->mistakes[0]}, .count = 1}, picked->count);
    int choices = 0;
    for (size_t i = 0; i < t->count; i++) {
        const mistake_instance *made = &t->mistakes[(first + i) % 2];
        add_cause(picked, made, t->residual, all_have(named, made->kind->id) ? 0 : ++choices, out);
    }
}

/* Of the hypotheses that fit as well as the best, only the simplest are named. */
static hypothesis add_ties(picked_samples *picked, const hypothesis_list *sorted, explanation *out) {
    double bound =
        TIE_FACTOR * sorted->items[0].residual + EXACT_FIT_SHARE * picked_samples_error(picked, picked->count);
    if (picked->traits & IS_PICTURE)
        bound += TIE_SLACK_SHARE_IN_PICTURES * picked_samples_slack(picked);
    const hypothesis *end = sorted->items, *first = sorted->items;
    for (; end < sorted->items + sorted->count && end->residual <= bound; end++)
        if (complexity(end) < complexity(first) ||
            (complexity(end) == complexity(first) && is_likelier(picked, end, first)))
            first = end;
    tie named = {{first}, 1};
    for (const hypothesis *t = sorted->items; t < end && named.count < MOST_TIES; t++)
        if (t != first && complexity(t) == complexity(first))
            named.items[named.count++] = t;
    for (size_t i = 0; i < named.count; i++)
        add_hypothesis(picked, named.items[i], &named, out);
    return *first;
}

bool cause_search_run(picked_samples *picked, const mistake *const *tables, hypothesis *best, explanation *out) {
    instance_list mistakes = possible_mistakes(picked, tables);
    hypothesis_list singles = find_singles(picked, &mistakes), pairs = {0};
    sort_by_residual(&singles);
    double left = least_residual(&singles, picked_samples_error(picked, picked->count));
    if (!cause_search_is_convincing(picked, left) ||
        left > picked->tolerance + RESIDUAL_PER_SLACK * picked_samples_slack(picked)) {
        pairs = find_pairs(picked, &mistakes, &singles, KEPT_PAIR_SHARE * left);
        sort_by_residual(&pairs);
    }
    const hypothesis_list *chosen =
        pairs.count && cause_search_is_convincing(picked, pairs.items[0].residual) ? &pairs : &singles;
    bool found = chosen->count && cause_search_is_convincing(picked, chosen->items[0].residual);
    if (found)
        *best = add_ties(picked, chosen, out);
    free(mistakes.items);
    free(singles.items);
    free(pairs.items);
    return found;
}
