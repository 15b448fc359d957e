/* The search works on a few samples of a tape, so what it finds is only a candidate. The proof compiles the patched
 * text and runs it through analyse(), as the original was. A patch must pass each variant that the user
 * asked for, and leave every vertex where it was.
 *
 * An edit can be right by coincidence, as `2.0 * s` is while a frequency happens to be 2. So the first variant is
 * also run in five perturbed ways: at other values of its uniforms, at other values of its constants, in another pose,
 * on another shape, and as another instance. The first is demanded of every edit. But an author may have written a
 * constant out, or may count on a shape or on lying level, and a sign is worth mending even so. So each of the others
 * is demanded only of the edits that could be what makes it fail, and only as far as the unpatched position code allows
 * it. */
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

/* NULL if it does not differ, or has no verdict. */
static run_outcome *add_perturbed_run(proof *p, altered_draw *changed, bool differs, const char *how) {
    if (!differs)
        altered_draw_destroy(changed);
    return differs && add_run(p, 0, changed, how) ? &p->runs[p->count - 1].before : NULL;
}

static altered_draw *copy_of_first(const proof *p) { return altered_draw_create(p->runs[0].before.test.draw); }

/* Switching on what was 0 may leave no surface to judge, and then the zeros stay. */
static void add_other_values(proof *p) {
    for (int zeros_too = 1; zeros_too >= 0; zeros_too--) {
        altered_draw *changed = copy_of_first(p);
        const bool differs = altered_draw_perturb_uniforms(changed, p->instrumented, zeros_too);
        if (add_perturbed_run(p, changed, differs, "at other uniform values"))
            return;
    }
}

static void add_other_constants(proof *p) {
    altered_draw *changed = copy_of_first(p);
    const bool has_uniforms = altered_draw_scale_constant_uniforms(changed, p->instrumented),
               has_constants = altered_draw_scale_constants(changed, p->instrumented);
    run_outcome *run = add_perturbed_run(p, changed, has_uniforms || has_constants, "with other constants");
    if (run) {
        run->test.demanded_of = BRINGS_VALUE;
        run->test.scales_constants = has_constants;
    }
}

/* Whether the true normals of `run` are those of `others` under a matrix. With no others, they are the shape's own. */
static bool has_normals_of(const run_outcome *run, float (*others)[3], dmat3 carry) {
    const draw *d = run->test.draw;
    double same = 0, count = 0;
    for (size_t i = 0; i < draw_vertex_count(d); i++) {
        const dvec3 other = dvec3_load(others ? others[i] : d->base->mesh->vertices[i].normal);
        const double angle = dvec3_angle(dvec3_load(run->want[i]), dmat3_apply(carry, other));
        same += angle < degrees_from_rigid;
        count += !isnan(angle);
    }
    return same > share_turned_rigidly * count;
}

bool proof_surface_is_bent(const proof *p) {
    const run_outcome *first = &p->runs[0].before;
    return !has_normals_of(first, NULL, dmat3_inverse_transpose(first->test.draw->transform.linear));
}

/* A surface that is displaced in the world, as a level sea is, does not turn with its object. If the surface does and
 * its normals do not, their author may never turn it; but then no edit may bring in a vector that only fits this pose.
 */
static void add_other_pose(proof *p) {
    const run_outcome *first = &p->runs[0].before;
    altered_draw *changed = copy_of_first(p);
    const bool differs = altered_draw_rotate(changed, p->request->object_matrix);
    run_outcome *run = add_perturbed_run(p, changed, differs, "in another pose");
    if (!run)
        return;
    const dmat3 turn = affine_mul(changed->draw.transform, affine_inverse(first->test.draw->transform)).linear;
    if (!has_normals_of(run, first->want, turn))
        run->test.demanded_of = 0;
    else if (fabs(run->mean - first->mean) > share_of_error_that_pose_changes * first->mean)
        run->test.demanded_of = BRINGS_VECTOR | BRINGS_EXACT;
}

/* `feeds` flags some of the vertex shader's expressions. */
static bool reads_mesh_normal(const proof *p, const bool *feeds) {
    const instrumented_stage *own = &p->instrumented->stages[STAGE_VERTEX];
    const draw *d = p->runs[0].before.test.draw;
    for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++)
        for (size_t k = 0; feeds[i] && k < d->stream_count; k++)
            if (d->streams[k].source == SOURCE_NORMAL &&
                token_find(own->parsed_shader->full_expressions.items[i].value->span, span_of(d->streams[k].name)))
                return true;
    return false;
}

/* A shader that moves along the normal, or moves nothing, could be meant for any shape. So could a twist or a sway that
 * starts from the mesh's normal. Others are written for one kind, but a guess at its size is still a guess. */
static shape_change choose_shape_change(const proof *p) {
    const shape_kind kind = p->runs[0].before.test.draw->base->spec.kind;
    const bool moves_nothing = !proof_surface_is_bent(p);
    const instrumented_stage *own = &p->instrumented->stages[STAGE_VERTEX];
    const bool is_for_any = moves_nothing || reads_mesh_normal(p, own->feeds_position) ||
                            (p->request->suits_any_shape && reads_mesh_normal(p, own->feeds_normal));
    if (p->request->shape_is_guessed)
        return is_for_any ? OTHER_KIND : OTHER_SIZE;
    return kind == SHAPE_SPHERE || kind == SHAPE_TORUS || (kind != SHAPE_PLANE && moves_nothing) ? OTHER_KIND
                                                                                                 : OTHER_MESH;
}

static void add_other_shape(proof *p) {
    altered_draw *changed = copy_of_first(p);
    const shape_change change = choose_shape_change(p);
    const bool differs = altered_draw_change_shape(changed, change);
    const char *how = change == OTHER_MESH ? "on another mesh" : "at another size";
    if (change == OTHER_KIND)
        how = changed->draw.base->spec.kind == SHAPE_TORUS ? "on a torus" : "on a sphere";
    run_outcome *run = add_perturbed_run(p, changed, differs, how);
    if (!run)
        return;
    run->test.demanded_of = p->request->shape_is_guessed ? BRINGS_VALUE : 0;
    /* No attribute tells a torus's curvature, and a sphere is guessed only for a shader that fits no plane. */
    if (changed->draw.base->spec.kind == SHAPE_TORUS)
        run->test.demanded_of &= ~(unsigned)BRINGS_EXACT;
}

/* An instance whose data nobody gave may have no surface. */
static void add_other_instance(proof *p) {
    altered_draw *changed = copy_of_first(p);
    const bool differs = altered_draw_add_instance(changed);
    run_outcome *run = add_perturbed_run(p, changed, differs, "as a second instance");
    if (!run)
        return;
    const size_t count = draw_vertex_count(run->test.draw);
    size_t with_normal = 0;
    for (size_t i = count / 2; i < count; i++)
        with_normal += dvec3_length(dvec3_load(run->want[i])) > 0;
    run->test.demanded_of = with_normal > count / 4 ? BRINGS_VALUE : 0;
}

/* NULL if it does not compile. The proof keeps it. */
static const draw *with_macro_toggled(proof *p, const draw *d, text_span name) {
    altered_draw *changed = altered_draw_create(d);
    LIST_ADD(p->made, changed); // NOLINT(bugprone-sizeof-expression)
    return altered_draw_toggle_macro(changed, name) ? &changed->draw : NULL;
}

static run_outcome outcome_of(proof *p, const draw *d) {
    run_outcome outcome;
    return rerun_draw(&p->reruns, p->request->variants, d, &outcome) ? outcome : (run_outcome){0};
}

/* What passed must go on passing. Another branch may have a fault of its own, but another count has this one. */
static void add_switches(proof *p, line_origin_cache *known) {
    const draw *first = p->runs[0].before.test.draw;
    const parsed_shader *parsed = p->instrumented->stages[STAGE_VERTEX].parsed_shader;
    macro_switch found[MOST_SWITCHES];
    const size_t count = draw_is_users(first) ? macro_switches_find(parsed, known, found) : 0;
    for (size_t i = 0; i < count; i++) {
        const draw *toggled = with_macro_toggled(p, first, found[i].name);
        if (!toggled)
            continue;
        const run_outcome before = outcome_of(p, toggled);
        proof_switch made = {found[i].name, before.passed ? EVERY_EDIT : 0};
        if (before.failed && found[i].is_count)
            made.demanded_of = BRINGS_VALUE;
        p->switches[p->switch_count++] = made;
    }
}

static bool survives_switches(proof *p, const draw *patched, edit_kinds kinds) {
    for (size_t i = 0; i < p->switch_count; i++) {
        const draw *toggled = with_macro_toggled(p, patched, p->switches[i].name);
        if (!toggled || ((p->switches[i].demanded_of & kinds) && !outcome_of(p, toggled).passed))
            return false;
    }
    return true;
}

void proof_add_perturbed_runs(proof *p, const instrumented *s, line_origin_cache *known) {
    p->instrumented = s;
    add_other_values(p);
    add_other_constants(p);
    add_other_pose(p);
    add_other_shape(p);
    add_other_instance(p);
    add_switches(p, known);
}

static bool stayed(const run_outcome *before, const run_outcome *after) {
    for (size_t i = 0; i < draw_vertex_count(before->test.draw); i++) {
        dvec3 was = dvec3_load(before->positions[i]), now = dvec3_load(after->positions[i]);
        if (dvec3_is_finite(was) && !(dvec3_distance(was, now) <= share_a_vertex_may_move * dvec3_length(was)))
            return false;
    }
    return true;
}

static bool is_small_fault(const proof *p) {
    for (const proof_run *run = p->runs; run < p->runs + p->request->count; run++)
        if (!(run->before.mean < small_fault_tolerances * run->before.test.tolerance))
            return false;
    return true;
}

/* On steep slopes a wrong formula stays near the right one. But an edit that was exact in the first run, and is only
 * near in another, fitted the first by chance. */
static bool removes_fault(const proof *p, const run_outcome *before, const run_outcome *after, edit_kinds kinds,
                          bool was_exact) {
    if (!after->passed || !(kinds & (BRINGS_SCALAR | BRINGS_VECTOR)))
        return after->passed;
    if (was_exact)
        return after->mean <= degrees_of_rounding;
    return !is_small_fault(p) || after->mean <= fmax(share_of_small_fault_left * before->mean, degrees_of_rounding);
}

bool proof_try(proof *p, const source_patch *changes, edit_kinds kinds, text *said) {
    const char *passed[MOST_RUNS];
    size_t passed_count = 0;
    text also_passed = {0}, missed = {0};
    const altered_draw *compiled = NULL;
    bool ok = true, is_exact = false;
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
        run_outcome after = {0};
        ok = (run->how || altered_draw_apply_patch(patched, changes)) &&
             (!run->before.test.scales_constants || altered_draw_scale_constants(patched, p->instrumented)) &&
             rerun_draw(&p->reruns, &p->request->variants[run->variant], &patched->draw, &after) &&
             stayed(&run->before, &after) &&
             (!(run->before.test.demanded_of & kinds) ||
              removes_fault(p, &run->before, &after, kinds, run->how && is_exact));
        if (run == p->runs)
            is_exact = after.mean <= degrees_of_exact_edit;
        if (!ok && !run->how && !p->doubt)
            p->doubt = after.doubt;
        if (ok && run->how && after.passed)
            passed[passed_count++] = run->how;
        else if (ok && run->how)
            text_format(&missed, "%s%s", missed.length ? " or " : " It does not hold ", run->how);
    }
    ok = ok && compiled && survives_switches(p, &compiled->draw, kinds);
    for (size_t i = 0; i < passed_count; i++)
        text_format(&also_passed, "%s%s",
                    !i                     ? ", and it also passed "
                    : i + 1 < passed_count ? ", "
                                           : " and ",
                    passed[i]);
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
