/* The search works on a few samples of a tape, so what it finds is only a candidate. The proof compiles the patched
 * text and runs it through analyse(), as the original was. A patch must pass each variant that the user
 * asked for, and leave every vertex where it was.
 *
 * An edit can be right by coincidence, as `2.0 * s` is while a frequency happens to be 2. So the first variant is
 * also run in three perturbed ways: with other values of its uniforms, in another pose, and on another shape. The
 * first of these must pass. A right shader may count on its shape or on lying level, so the other two are only
 * reported. */
#include "analysis/mend/proof.h"

#include <stdlib.h>

#include "base/thresholds/mend.h"

static bool add_run(proof *p, size_t variant, altered_draw *changed, const char *how) {
    proof_run made = {variant, how, {0}};
    LIST_ADD(p->made, changed); // NOLINT(bugprone-sizeof-expression)
    if (!rerun_draw(&p->reruns, &p->request->variants[variant], &changed->draw, &made.before) ||
        (how && !made.before.passed && !made.before.failed))
        return false;
    made.before.test.is_perturbed = how;
    p->runs[p->count++] = made;
    return true;
}

bool proof_open(proof *out, const mend_request *request) {
    *out = (proof){.request = request, .reruns = {.gl = request->gl, .standard = request->standard}};
    for (size_t i = 0; i < request->count; i++) {
        altered_draw *changed = altered_draw_create(request->variants[i].draw);
        altered_draw_declare_normal_inputs(changed);
        if (!add_run(out, i, changed, NULL))
            return false;
    }
    return true;
}

static void add_perturbed_run(proof *p, altered_draw *changed, bool differs, const char *how, bool is_optional) {
    if (!differs)
        altered_draw_destroy(changed);
    else if (add_run(p, 0, changed, how))
        p->runs[p->count - 1].before.test.is_optional = is_optional;
}

void proof_add_perturbed_runs(proof *p, const instrumented *s) {
    const draw *first = p->runs[0].before.test.draw;
    altered_draw *other_values = altered_draw_create(first), *turned = altered_draw_create(first),
                 *reshaped = altered_draw_create(first);
    add_perturbed_run(p, other_values, altered_draw_perturb_uniforms(other_values, s), "at other uniform values",
                      false);
    add_perturbed_run(p, turned, altered_draw_rotate(turned), "in another pose", true);
    bool differs = altered_draw_change_shape(reshaped);
    shape_kind kind = reshaped->draw.base->spec.kind;
    add_perturbed_run(p, reshaped, differs,
                      kind == SHAPE_PLANE   ? "on another mesh"
                      : kind == SHAPE_TORUS ? "on a torus"
                                            : "on a sphere",
                      true);
}

static bool stayed(const run_outcome *before, const run_outcome *after) {
    for (size_t i = 0; i < draw_vertex_count(before->test.draw); i++) {
        dvec3 was = dvec3_load(before->positions[i]), now = dvec3_load(after->positions[i]);
        if (dvec3_is_finite(was) && !(dvec3_distance(was, now) <= share_a_vertex_may_move * dvec3_length(was)))
            return false;
    }
    return true;
}

bool proof_try(proof *p, const source_patch *changes, text *said) {
    text also_passed = {0}, missed = {0};
    const altered_draw *compiled = NULL;
    bool ok = true;
    for (const proof_run *run = p->runs; ok && run < p->runs + p->count; run++) {
        altered_draw *patched = altered_draw_create(run->before.test.draw);
        LIST_ADD(p->made, patched); // NOLINT(bugprone-sizeof-expression)
        if (run->how && compiled) { /* a perturbed run has the first variant's shaders */
            patched->draw.vertex = compiled->draw.vertex;
            patched->draw.fragment = compiled->draw.fragment;
            patched->draw.displace = compiled->draw.displace;
        }
        if (!compiled)
            compiled = patched;
        run_outcome after;
        ok = (run->how || altered_draw_apply_patch(patched, changes)) &&
             rerun_draw(&p->reruns, &p->request->variants[run->variant], &patched->draw, &after) &&
             stayed(&run->before, &after) && (after.passed || run->before.test.is_optional);
        if (ok && run->how && after.passed)
            text_format(&also_passed, "%s%s", also_passed.length ? " and " : ", and it also passed ", run->how);
        else if (ok && run->how)
            text_format(&missed, "%s%s", missed.length ? " or " : " It does not hold ", run->how);
    }
    if (ok)
        text_format(said, "On GL the patched shader moved no vertex%s.%s%s", text_string(&also_passed),
                    text_string(&missed), missed.length ? "." : "");
    free(also_passed.chars);
    free(missed.chars);
    return ok;
}

void proof_free(proof *p) {
    reruns_free(&p->reruns);
    while (p->made.count)
        altered_draw_destroy(p->made.items[--p->made.count]);
    free((void *)p->made.items);
}
