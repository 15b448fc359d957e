#include "capture/hearing.h"

#include <stdlib.h>

#include "check/mending.h"
#include "diagnose/cause.h"
#include "mend/mend.h"

const char *const hearing_space_names[] = {[SPACE_VIEW] = "view", [SPACE_WORLD] = "world", [SPACE_OBJECT] = "object"};
const camera hearing_camera = {.target = {0, 0, -1}, .up = {0, 1, 0}, .fov = 45, .aspect = 1, .near = 0.1, .far = 100};

static vec4_array *world_positions(const actor *a) {
    vec4_array *positions = NEW(vec4_array, draw_vertex_count(a->draw));
    affine to_world = draw_position_to_world(a->draw, &hearing_camera);
    for (size_t i = 0; i < draw_vertex_count(a->draw); i++)
        dvec3_store(positions[i], affine_apply(to_world, dvec3_load(actor_positions(a)[i])));
    return positions;
}

static void take(hearing *h, const reading *r, vertices_result judged, actor *a) {
    json_decref(h->variant);
    free(h->angles);
    free(h->clip);
    free(h->positions);
    h->status = judged.status;
    h->variant = judged.variant;
    h->reading = r;
    h->clip = a->clip;
    h->angles = judged.angles;
    h->faceted = r->faceted;
    h->positions = world_positions(a);
    a->clip = NULL;
    if (r->note)
        json_array_append_new(json_object_get(h->variant, "notes"), json_text(r->note));
}

static bool try_reading(hearing *h, const hearing_request *request, const reading *r, error *err) {
    draw d = casting_draw(request->found, &h->rest, r, request->name);
    actor a = actor_of(&d);
    bool ok = draw_validate(&d, err) && vertices_prepare(&a, request->gl, &hearing_camera, err);
    if (ok) {
        vec4_array *given = r->output ? NULL : roles_evaluate(request->found, r);
        double tolerance = r->is_detail ? 180 : request->tolerance;
        vertices_request asked = {CAPTURED_VARIANT, &hearing_camera,           tolerance,
                                  request->strict,  (const vec4_array *)given, r->faceted};
        vertices_result judged = vertices_judge(&a, &asked);
        if (!h->variant || judged.status == VERDICT_PASS) {
            take(h, r, judged, &a);
        } else {
            json_decref(judged.variant);
            free(judged.angles);
        }
        free(given);
    }
    actor_free(&a, request->gl);
    return ok;
}

/* Puts a cause that only the roles can show in place of the others. `message` and `fix` may be NULL. */
static void blame(hearing *h, cause id, const char *message, const char *fix) {
    h->status = VERDICT_FAIL;
    json_object_update_new(h->variant, json_pack("{s[o] ss}", "causes", cause_to_json(id, NAN, message, fix), "status",
                                                 verdict_names[h->status]));
    json_object_update_new(json_array_get(json_object_get(h->variant, "checks"), 0),
                           json_pack("{ss ss}", "value", cause_ids[id], "status", verdict_names[h->status]));
}

static bool try_misplaced(hearing *h, const hearing_request *request, error *err) {
    const reading *elsewhere = &request->found->misplaced;
    hearing other = {.status = VERDICT_FAIL, .rest = h->rest};
    bool ok = try_reading(&other, request, elsewhere, err);
    if (other.status == VERDICT_PASS) {
        char *message = string_format(
            "The normals are in %s space, but the way to the lamp or the eye that they meet is in %s space.",
            hearing_space_names[elsewhere->space], hearing_space_names[h->reading->space]);
        blame(h, CAUSE_WRONG_SPACE, message, "Bring the normals, the positions and the lights into one space.");
        free(message);
    }
    other.rest = (rest_mesh){0};
    hearing_free(&other);
    return ok;
}

bool hearing_hold(hearing *h, const hearing_request *request, error *err) {
    const roles *found = request->found;
    *h = (hearing){.status = VERDICT_FAIL, .rest = rest_mesh_create(found)};
    bool ok = true;
    for (size_t i = 0; ok && i < found->reading_count && h->status != VERDICT_PASS; i++)
        ok = try_reading(h, request, &found->readings[i], err);
    if (ok && h->status == VERDICT_FAIL && found->misplaced.vector)
        ok = try_misplaced(h, request, err);
    if (ok && h->status == VERDICT_FAIL && found->doubt) {
        h->status = VERDICT_INCONCLUSIVE;
        json_object_update_new(
            h->variant, json_pack("{ss so}", "status", verdict_names[h->status], "message", json_text(found->doubt)));
    }
    if (ok && h->status == VERDICT_PASS && found->scales_light)
        blame(h, CAUSE_NOT_UNIT, NULL, NULL);
    return ok;
}

bool hearing_find_suspects(const hearing *h, const hearing_request *request, const suspect_search *search,
                           json_t *result, error *err) {
    const roles *found = request->found;
    const shader_vector *v = h->reading->vector;
    if (search->tries_edits && h->reading->output && !found->scales_light) {
        const draw d = casting_draw(found, &h->rest, h->reading, request->name);
        const vertices_request asked = {
            CAPTURED_VARIANT, &hearing_camera, request->tolerance, request->strict, NULL, false};
        return mending_for_draw(&(draw_mending){&d, &asked, request->gl, search->sources, search->out, search->fix},
                                result, err);
    }
    const pipeline *p = &found->pipeline;
    const ref *written = h->reading->output ? probe_output(&p->vertex, h->reading->output) : NULL;
    if (v->in_fragment && (!written || found->scales_light))
        mend_suspect_slice(p->draw->fragment, STAGE_FRAGMENT, p->fragment.tape, v->refs, search->sources, result);
    else
        mend_suspect_slice(p->draw->vertex, STAGE_VERTEX, p->vertex.tape, written ? written : v->refs, search->sources,
                           result);
    return true;
}

void hearing_free(hearing *h) {
    rest_mesh_free(&h->rest);
    json_decref(h->variant);
    free(h->clip);
    free(h->angles);
    free(h->positions);
}
