#include "mend/fit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NEWTON_STEPS = 6, MOST_DIGITS = 6, MOST_BORROWED_NUMBERS = 12 };

typedef struct {
    replay *replay;
    remedy *cure;
    float *number;
    size_t count;
    float best_number;
    replayed best;
} fitting;

static replayed try_number(fitting *f, double number) {
    replayed found;
    *f->number = (float)number;
    replay_try(f->replay, f->cure, f->count, &found);
    found.mean = found.moved || !isfinite(*f->number) ? INFINITY : found.mean;
    if (found.mean < f->best.mean) {
        f->best = found;
        f->best_number = *f->number;
    }
    *f->number = f->best_number;
    return found;
}

/* Gauss-Newton on the normals themselves, with slopes from the last two numbers tried. */
static void refine(fitting *f) {
    double number = f->best_number, before = number + 0.02 * fabs(number) + (number == 0 ? 1e-3 : 0);
    replayed now = f->best, last = try_number(f, before);
    for (int step = 0, idle = 0; step < NEWTON_STEPS && idle < 2 && fabs(number - before) > 1e-6 * fabs(number);
         step++) {
        double along = 0, squared = 0, least = f->best.mean;
        for (size_t i = 0; i < f->count; i++) {
            dvec3 rate = dvec3_scale(dvec3_sub(now.normals[i], last.normals[i]), 1 / (number - before));
            along += dvec3_is_finite(rate)
                         ? dvec3_dot(rate, dvec3_sub(f->replay->shown->specimens[i].want, now.normals[i]))
                         : 0;
            squared += dvec3_is_finite(rate) ? dvec3_dot(rate, rate) : 0;
        }
        if (!(squared > 0))
            return;
        last = now;
        before = number;
        now = try_number(f, number += along / squared);
        idle += f->best.mean > 0.95 * least;
    }
}

/* A frequency has a narrow valley, which only the shader's own numbers are likely to hit. */
static void try_other_numbers(fitting *f, const outline *o, size_t near) {
    double tried[MOST_BORROWED_NUMBERS];
    size_t count = 0;
    for (size_t k = 1; k < 2 * o->sites.count && count < MOST_BORROWED_NUMBERS; k++) {
        size_t index = k % 2 ? near - (k + 1) / 2 : near + k / 2; /* nearest first; below 0 it wraps out of range */
        if (index >= o->sites.count || o->sites.items[index].node->kind != EXPRESSION_NUMBER)
            continue;
        double number = strtod(o->sites.items[index].node->word.start, NULL);
        bool fresh = true;
        for (size_t i = 0; i < count; i++)
            fresh &= tried[i] != number;
        if (fresh)
            try_number(f, tried[count++] = number);
    }
}

double fit_number(const subject *s, replay *r, remedy *cure, size_t index) {
    static const double factors[] = {0.5, 2, 0.1, 10, -0.3, -3, 0.01, 100, -0.03, -30, 1e-3, 1e3, 1e4};
    edit *made = &cure->edits[index];
    fitting f = {r, cure, &made->number, SCREENED, .best.mean = INFINITY};
    const expression_node *node = subject_site(s, made->site)->node;
    bool is_literal = node->kind == EXPRESSION_NUMBER, is_offset = strstr(made->form->glsl, "+ k");
    double start = is_literal ? strtod(node->word.start, NULL) : !is_offset, unit = start != 0 ? start : 1;
    try_number(&f, start);
    for (size_t i = 0; i < (is_literal ? COUNT_OF(factors) : is_offset ? 0 : 10); i++)
        try_number(&f, unit * factors[i]);
    if (is_literal)
        try_other_numbers(&f, subject_outline(s, made->site), (size_t)node->site);
    if (isfinite(f.best.mean))
        refine(&f);
    return f.best.mean;
}

void fit_polish(replay *r, remedy *cure, size_t index) {
    fitting f = {r, cure, &cure->edits[index].number, SPECIMENS, cure->edits[index].number, .best.mean = INFINITY};
    if (isfinite(try_number(&f, f.best_number).mean))
        refine(&f);
}

static float rounded(double number, int digits) {
    char written[32];
    snprintf(written, sizeof written, "%.*e", digits - 1, number);
    return strtof(written, NULL);
}

/* The fewest digits of `number` that leave no more than `bound`, or 0. */
static int shorten(replay *r, remedy *cure, size_t index, double number, int most, double bound) {
    for (int digits = 1; digits <= most; digits++) {
        replayed found;
        cure->edits[index].number = rounded(number, digits);
        replay_try(r, cure, SPECIMENS, &found);
        if (found.mean <= bound)
            return digits;
    }
    return 0;
}

static form *with_number_as(form_shelf *shelf, const form *of, const char *spelling) {
    text glsl = {0};
    for (const char *c = of->glsl; *c; c++)
        text_add_bytes(&glsl, *c == 'k' ? spelling : c, *c == 'k' ? strlen(spelling) : 1);
    form *made = form_named(shelf, glsl.chars);
    free(glsl.chars);
    return made;
}

/* Its value, if that is the same at every specimen; otherwise NaN. */
static double steady_value(const replay *r, const visit *at, const edit *made) {
    tape_value slots[SLOT_COUNT];
    replay_operands(r, at, made, slots);
    const word *lanes = replay_lanes(r, slots[SLOT_DONOR].scalars[0]);
    for (size_t i = 1; i < SPECIMENS * r->lanes_each; i++)
        if (lanes[i].u != lanes[0].u)
            return NAN;
    return lanes[0].f;
}

void fit_spell(replay *r, const visit *at, const remedy *cure, size_t index, edit_list *out) {
    const edit original = cure->edits[index];
    remedy spelled = *cure;
    edit *made = &spelled.edits[index];
    replayed found;
    replay_try(r, cure, SPECIMENS, &found);
    double allowed = r->shown->tolerance; /* a fit also soaks up error that is not the number's */
    double bound = fmin(3 * found.mean, 1.1 * found.mean + 0.05 * allowed) + 1e-3 * allowed;
    int digits = shorten(r, &spelled, index, original.number, MOST_DIGITS, bound);
    made->cost += 0.4f * (float)(digits ? digits - 1 : MOST_DIGITS);
    LIST_ADD(*out, *made);

    donor donors[MOST_DONORS];
    size_t count = found.wrong || !at || original.form->uses[SLOT_DONOR] ? 0 : catalogue_donors(r, at, donors);
    for (size_t i = 0; i < 2 * count; i++) {
        bool divides = i % 2;
        *made = original;
        made->donors[0] = donors[i / 2];
        made->form = with_number_as(r->shelf, original.form, divides ? "(k / w)" : "(k * w)");
        double value = donors[i / 2].is_scalar ? steady_value(r, at, made) : NAN;
        double rest = divides ? original.number * value : original.number / value;
        if (!(fabs(rest) >= 0.01 && fabs(rest) <= 100) || fabs(value) == 1 ||
            fabs(rounded(rest, 2) / rest - 1) > 0.01 || !(digits = shorten(r, &spelled, index, rest, 2, bound)))
            continue;
        made->cost += (fabsf(made->number) == 2 || fabsf(made->number) == 0.5f ? 0.15f : 0.55f) +
                      0.6f * (float)(digits - 1) + (divides ? 0.05f : 0);
        LIST_ADD(*out, *made);
    }
}
