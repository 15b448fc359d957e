#include "capture/hearing.h"

#include "diagnose/cause.h"
#include <stdlib.h>

static const camera at_origin = {
    .target = {0, 0, -1}, .up = {0, 1, 0}, .fov = 45, .aspect = 1, .near = 0.1, .far = 100};

static void take(hearing *h, const reading *r, vertices_result judged, actor *a) {
    json_decref(h->variant);
    free(h->angles);
    free(h->clip);
    *h = (hearing){judged.status, judged.variant, r, h->rest, a->clip, judged.angles, r->faceted};
    a->clip = NULL;
    if (r->note)
        json_array_append_new(json_object_get(h->variant, "notes"), json_text(r->note));
}

static bool try_reading(hearing *h, const hearing_request *request, const reading *r, error *err) {
    draw d = casting_draw(request->found, &h->rest, r, request->name);
    actor a = actor_of(&d);
    bool ok = draw_validate(&d, err) && vertices_prepare(&a, request->gl, &at_origin, err);
    if (ok) {
        vec4_array *given = r->output ? NULL : roles_evaluate(request->found, r);
        double tolerance = r->is_detail ? 180 : request->tolerance;
        vertices_result judged =
            vertices_judge(&a, &(vertices_request){CAPTURED_VARIANT, &at_origin, tolerance, request->strict,
                                                   (const vec4_array *)given, r->faceted});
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

static void fail_for_length(hearing *h) {
    h->status = VERDICT_FAIL;
    json_array_append_new(json_object_get(h->variant, "causes"), cause_to_json(CAUSE_NOT_UNIT, NAN, NULL, NULL));
    json_object_set_new(h->variant, "status", json_string(verdict_names[h->status]));
    json_object_update_new(
        json_array_get(json_object_get(h->variant, "checks"), 0),
        json_pack("{ss ss}", "value", cause_ids[CAUSE_NOT_UNIT], "status", verdict_names[h->status]));
}

bool hearing_hold(hearing *h, const hearing_request *request, error *err) {
    const roles *found = request->found;
    *h = (hearing){.status = VERDICT_FAIL, .rest = rest_mesh_create(found)};
    bool ok = true;
    for (size_t i = 0; ok && i < found->reading_count && h->status != VERDICT_PASS; i++)
        ok = try_reading(h, request, &found->readings[i], err);
    if (ok && h->status == VERDICT_FAIL && found->doubt) {
        h->status = VERDICT_INCONCLUSIVE;
        json_object_update_new(
            h->variant, json_pack("{ss so}", "status", verdict_names[h->status], "message", json_text(found->doubt)));
    }
    if (ok && h->status == VERDICT_PASS && found->scales_light)
        fail_for_length(h);
    return ok;
}

void hearing_free(hearing *h) {
    rest_mesh_free(&h->rest);
    json_decref(h->variant);
    free(h->clip);
    free(h->angles);
}
