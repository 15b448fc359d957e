/* Mending for a draw that is judged at its vertices alone, as a captured one is. */
#include <stdlib.h>
#include <string.h>

#include "check/exhibits.h"
#include "check/mending.h"
#include "mend/mend.h"

typedef struct {
    const draw_mending *asked;
    LIST(actor *) actors;
    LIST(uniforms) values;
} draw_runner;

static bool run_vertices(void *context, size_t variant, const draw *d, rehearsal *out) {
    (void)variant;
    draw_runner *runner = context;
    const vertices_request *how = runner->asked->judged;
    actor *a = NEW(actor, 1);
    *a = actor_of(d);
    LIST_ADD(runner->actors, a); // NOLINT(bugprone-sizeof-expression)
    if (!vertices_prepare(a, runner->asked->gl, how->lens, &(error){0}))
        return false;
    vertices_result judged = vertices_judge(a, how);
    size_t count = draw_vertex_count(d);
    vec4_array *got = memcpy(NEW(vec4_array, count), a->own_normals, count * sizeof(vec4_array));
    draw_normals_to_world(d, how->lens, got, count);
    const samples measured = {count, (const vec4_array *)got, judged.want, .angles = judged.angles,
                              .slack = judged.slack};
    *out = (rehearsal){judged.status == VERDICT_PASS, judged.status == VERDICT_FAIL,
                       .positions = (vec4_array *)actor_positions(a)};
    bool ok = exhibit_pick(
        &(judged_samples){a, how->lens, measured, .tolerance = how->tolerance, .strict = how->strict}, &out->shown);
    if (ok)
        LIST_ADD(runner->values, out->shown.values);
    json_decref(judged.variant);
    free(judged.angles);
    free(got);
    return ok;
}

static void release_vertices(void *context) {
    draw_runner *runner = context;
    for (size_t i = 0; i < runner->actors.count; i++) {
        actor_free(runner->actors.items[i], runner->asked->gl);
        free(runner->actors.items[i]);
    }
    for (size_t i = 0; i < runner->values.count; i++)
        uniforms_free(&runner->values.items[i]);
    gl_forget_all(runner->asked->gl);
    free((void *)runner->actors.items);
    free(runner->values.items);
}

bool mending_for_draw(const draw_mending *asked, json_t *result, error *err) {
    draw_runner runner = {.asked = asked};
    const mend_request request = {{asked->draw}, 1,
                                  run_vertices,  release_vertices,
                                  &runner,       asked->search_folder,
                                  asked->out,    json_get_text(result, "name"),
                                  asked->fix};
    return mend_result(&request, result, err);
}
