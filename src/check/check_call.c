#include "check/check_call.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/result/verdict.h"
#include "base/thresholds/roles.h"
#include "check/uniforms_away_from_rest.h"
#include "draw/roles/facing.h"
#include "draw/roles/idle_inputs.h"
#include "draw/roles/stand_ins.h"

judging_standard call_check_standard(const call_check_request *request) {
    return (judging_standard){.strict = request->strict, .fixed = {.values = true, .shape = true}};
}

static analysis_request analysis_of(const call_check_request *request, const bound_call *bound) {
    return (analysis_request){.gl = request->gl,
                              .variant = &bound->variant,
                              .depth = ANALYSE_JUDGE,
                              .standard = call_check_standard(request),
                              .maps = request->maps};
}

static void bound_call_destroy(bound_call *bound) {
    if (!bound)
        return;
    analysis_free(&bound->done);
    frame_destroy(bound->frame);
    free(bound);
}

/* NULL on failure. */
static bound_call *analyse_candidate(const call_check_request *request, const rest_mesh *rest,
                                     const normal_candidate *candidate, error *err) {
    bound_call *bound = NEW(bound_call, 1);
    bound->candidate = candidate;
    bound->draw = bind_call(request->found, rest, candidate, request->name);
    bound->variant = variant_of_shader(CAPTURED_VARIANT, request->tolerance);
    const draw *only = &bound->draw;
    bound->frame = frame_create(&(frame_spec){.camera = bind_camera(request->found, candidate)}, &only, 1);
    bound->lit = (lit_part){.found = request->found, .bound = candidate, .to_world = DMAT3_IDENTITY};
    bound->frame->lit = (lit_parts){&bound->lit, 1};
    const analysis_request asked = analysis_of(request, bound);
    if (draw_validate(only, err) && analyse(bound->frame, &asked, &bound->done, err))
        return bound;
    bound_call_destroy(bound);
    return NULL;
}

static bool choose_candidate(const call_check_request *request, call_check *out, error *err) {
    const roles *found = request->found;
    for (size_t i = 0; i < found->candidate_count && !(out->chosen && out->chosen->done.fits_surface); i++) {
        bound_call *next = analyse_candidate(request, &out->rest, &found->candidates[i], err);
        if (!next)
            return false;
        if (!out->chosen || next->done.fits_surface) {
            bound_call_destroy(out->chosen);
            out->chosen = next;
        } else {
            bound_call_destroy(next);
        }
    }
    return true;
}

/* A normal that is right in a space which the lights are not in has that one fault, whatever else would fit. */
static bool try_other_space(const call_check_request *request, const call_check *checked, error *err) {
    const normal_candidate *elsewhere = &request->found->misplaced;
    bound_call *other = analyse_candidate(request, &checked->rest, elsewhere, err);
    if (!other)
        return false;
    if (other->done.fits_surface) {
        explanation *said = &checked->chosen->done.result.explained;
        const char *message = arena_format(
            &said->pool,
            "The normals are in %s space, but the way to the lamp or the eye that they meet is in %s space.",
            coordinate_space_names[elsewhere->space], coordinate_space_names[checked->chosen->candidate->space]);
        said->causes.count = 0;
        LIST_ADD(said->causes, cause_in_words(CAUSE_WRONG_SPACE, message,
                                              "Bring the normals, the positions and the lights into one space."));
    }
    bound_call_destroy(other);
    return true;
}

/* Either can be meant, so neither is a fault. The words are those of `audit`. */
static const char *warn_of_facing(const roles *found, const bound_call *bound) {
    const dmat3 from_clip = bound->candidate->from_clip;
    const bool faces_inward = surface_facts_of(bound->frame->draws->surface)->stored.is_inside_out ||
                              facing_is_inward(found, found->lit.normal, from_clip);
    if (faces_inward && !facing_surrounds_eye(found, from_clip))
        return "inside-out: a solid faces inward, and is seen from outside; flip it, unless it is a room, a "
               "sky or an outline";
    if (!found->one_sided && facing_of_vectors(found, found->lit.normal->values, from_clip) < -ONE_SIDE_SHARE)
        return "inside-out: it is lit from behind, since its normals point away from the side that is seen; flip it, "
               "or turn them by gl_FrontFacing";
    return NULL;
}

static bool check_normal(const call_check_request *request, call_check *out, error *err) {
    const roles *found = request->found;
    *out = (call_check){.rest = rest_mesh_create(found)};
    if (!choose_candidate(request, out, err))
        return false;

    variant_result *variant = &out->chosen->done.result;
    const bool misfits = variant->status == VERDICT_FAIL && !out->chosen->done.fits_surface;
    if (misfits && found->misplaced.vector && !try_other_space(request, out, err))
        return false;
    if (variant->status == VERDICT_PASS) {
        const analysis_request asked = analysis_of(request, out->chosen);
        variant->doubts.of_pass =
            away_from_rest_doubt(out->chosen->frame, &asked, found->chain.names[0], &variant->pool);
        if (!variant->doubts.of_pass)
            variant->doubts.of_pass = facing_doubt_backs(found);
        if (!variant->doubts.of_pass)
            variant->doubts.of_pass = stand_ins_doubt_lookup(found);
        if (!variant->doubts.of_pass)
            variant->doubts.of_pass = idle_inputs_doubt(found, out->chosen->candidate, &variant->pool);
    }
    verdict_decide(variant);
    if (variant->status == VERDICT_PASS)
        out->warning = warn_of_facing(found, out->chosen);
    return true;
}

static verdict status_of(const call_check *checked) { return checked->chosen->done.result.status; }

typedef struct {
    normal_results results;
    arena pool;
} normal_list;

static const stats *keep_stats(const stats *figures, arena *pool) {
    return figures ? memcpy(ARENA_NEW(pool, stats, 1), figures, sizeof *figures) : NULL;
}

/* A vector that is only an argument of normalize() goes by the name of the result. May be NULL. */
static const char *name_of(const pipeline *p, const shader_vector *v) {
    const tape *t = v->in_fragment ? p->fragment.tape : p->vertex.tape;
    const char *name = v->varying ? v->varying : tape_at(t, v->refs[0])->label;
    for (ref r = v->refs[0]; !name && r < t->nodes.count; r++)
        if (tape_is(t, r, OP_MUL) && tape_at(t, r)->operands[0] == v->refs[0])
            name = tape_at(t, r)->label;
    return name;
}

static void add_normal(normal_list *list, const pipeline *p, const shader_vector *v, verdict status, levels figures) {
    const char *name = name_of(p, v);
    LIST_ADD(list->results,
             (normal_result){name ? arena_format(&list->pool, "%s", name) : NULL,
                             status,
                             {keep_stats(figures.vertex, &list->pool), keep_stats(figures.pixel, &list->pool)}});
}

/* The normal that was judged, and the others that were made from its base with other maps, as a clear coat's is. */
static void add_normals(normal_list *list, const roles *found, const analysis *done) {
    const map_judgements *maps = done->lighting.maps;
    const shader_vector *own = found->tangent_space.is_found ? found->lit.mapped[0].normal : found->lit.normal;
    const map_judgement *wrong = done->lighting.misread;
    if (!wrong)
        add_normal(list, &found->pipeline, own, done->result.status, done->result.figures);
    else if (!maps->count || maps->items[0].use.normal.normal != own)
        add_normal(list, &found->pipeline, own, VERDICT_PASS, (levels){done->result.figures.vertex, NULL});
    for (size_t i = 0; i < maps->count; i++) {
        const map_judgement *each = &maps->items[i];
        const verdict status = each->explained.causes.count ? VERDICT_FAIL
                               : each->doubt                ? VERDICT_INCONCLUSIVE
                                                            : VERDICT_PASS;
        if (wrong || each->use.normal.normal != own)
            add_normal(list, &found->pipeline, each->use.normal.normal, status, (levels){NULL, &each->figures});
    }
}

/* What is found borrows the roles of its own normal, so the worst is judged again unless it was the last. */
bool check_call(const call_check_request *request, call_check *out, error *err) {
    roles *found = request->found;
    normal_list list = {0};
    const size_t count = found->normals.count > 1 ? found->normals.count : 1;
    size_t reported = 0, last = 0;
    verdict worst = VERDICT_PASS;
    bool ok = true, leaves_one = false;
    *out = (call_check){0};
    for (size_t i = 0; ok && i < count; i++) {
        if (count > 1 && !roles_choose_normal(found, last = i)) {
            leaves_one |= found->lit.normal && !found->skipped;
            continue;
        }
        call_check_free(out);
        if (!(ok = check_normal(request, out, err)))
            break;
        add_normals(&list, found, &out->chosen->done);
        if (status_of(out) > worst) {
            worst = status_of(out);
            reported = i;
        }
    }
    if (ok && reported != last) {
        roles_choose_normal(found, reported);
        call_check_free(out);
        ok = check_normal(request, out, err);
    }
    if (ok && leaves_one && status_of(out) == VERDICT_PASS) {
        out->chosen->done.result.doubts.of_pass =
            "it lights with a second normal, whose space cannot be told; pass the projection or the model matrix as a "
            "uniform of its own";
        verdict_decide(&out->chosen->done.result);
    }
    if (ok && list.results.count > 1) {
        out->chosen->done.result.normals = list.results;
        arena_adopt(&out->chosen->done.result.pool, &list.pool);
    } else {
        free(list.results.items);
    }
    arena_free(&list.pool);
    return ok;
}

void call_check_free(call_check *checked) {
    bound_call_destroy(checked->chosen);
    rest_mesh_free(&checked->rest);
}
