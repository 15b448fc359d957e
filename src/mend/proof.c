#include "mend/proof.h"

#include <stdlib.h>

static bool add_run(proof *p, size_t variant, variation *changed, const char *how) {
    proof_run made = {variant, how, {0}};
    LIST_ADD(p->made, changed); // NOLINT(bugprone-sizeof-expression)
    if (!rerun_draw(&p->reruns, &p->request->variants[variant], &changed->draw, &made.before) ||
        (how && !made.before.passed && !made.before.failed))
        return false;
    made.before.shown.is_trial = how;
    p->runs[p->count++] = made;
    return true;
}

bool proof_open(proof *out, const mend_request *request) {
    *out = (proof){.request = request, .reruns = {.gl = request->gl, .standard = request->standard}};
    for (size_t i = 0; i < request->count; i++) {
        variation *changed = variation_of(request->variants[i].draw);
        variation_offer_inputs(changed);
        if (!add_run(out, i, changed, NULL))
            return false;
    }
    return true;
}

static void add_trial(proof *p, variation *changed, bool differs, const char *how, bool is_optional) {
    if (!differs)
        variation_destroy(changed);
    else if (add_run(p, 0, changed, how))
        p->runs[p->count - 1].before.shown.is_optional = is_optional;
}

/* A right shader may count on its shape, or on lying level, but not on its uniforms' values. */
void proof_add_trials(proof *p, const subject *s) {
    const draw *first = p->runs[0].before.shown.draw;
    variation *shaken = variation_of(first), *turned = variation_of(first), *reshaped = variation_of(first);
    add_trial(p, shaken, variation_shake(shaken, s), "at other uniform values", false);
    add_trial(p, turned, variation_turn(turned), "in another pose", true);
    bool differs = variation_reshape(reshaped);
    shape_kind kind = reshaped->draw.base->spec.kind;
    add_trial(p, reshaped, differs,
              kind == SHAPE_PLANE   ? "on another mesh"
              : kind == SHAPE_TORUS ? "on a torus"
                                    : "on a sphere",
              true);
}

/* A driver may order or fuse the same arithmetic otherwise in another program, which costs a few roundings. */
static bool stayed(const rehearsal *before, const rehearsal *after) {
    for (size_t i = 0; i < draw_vertex_count(before->shown.draw); i++) {
        dvec3 was = dvec3_load(before->positions[i]), now = dvec3_load(after->positions[i]);
        if (dvec3_is_finite(was) && !(dvec3_distance(was, now) <= 1e-6 * dvec3_length(was)))
            return false;
    }
    return true;
}

bool proof_try(proof *p, const source_patch *changes, text *said) {
    text trials = {0}, missed = {0};
    const variation *compiled = NULL;
    bool ok = true;
    for (const proof_run *run = p->runs; ok && run < p->runs + p->count; run++) {
        variation *patched = variation_of(run->before.shown.draw);
        LIST_ADD(p->made, patched); // NOLINT(bugprone-sizeof-expression)
        if (run->how && compiled) { /* a trial has the first variant's shaders */
            patched->draw.vertex = compiled->draw.vertex;
            patched->draw.fragment = compiled->draw.fragment;
            patched->draw.displace = compiled->draw.displace;
        }
        compiled = compiled ? compiled : patched;
        rehearsal after;
        ok = (run->how || variation_patch(patched, changes)) &&
             rerun_draw(&p->reruns, &p->request->variants[run->variant], &patched->draw, &after) &&
             stayed(&run->before, &after) && (after.passed || run->before.shown.is_optional);
        if (ok && run->how && after.passed)
            text_format(&trials, "%s%s", trials.length ? " and " : ", and it also passed ", run->how);
        else if (ok && run->how)
            text_format(&missed, "%s%s", missed.length ? " or " : " It does not hold ", run->how);
    }
    if (ok)
        text_format(said, "On GL the patched shader moved no vertex%s.%s%s", text_string(&trials), text_string(&missed),
                    missed.length ? "." : "");
    free(trials.chars);
    free(missed.chars);
    return ok;
}

void proof_free(proof *p) {
    reruns_free(&p->reruns);
    while (p->made.count)
        variation_destroy(p->made.items[--p->made.count]);
    free((void *)p->made.items);
}
