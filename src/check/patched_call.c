#include "check/patched_call.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/patch_source.h"
#include "base/thresholds/mend.h"

typedef struct {
    gpu_draw call;
    program *stages[2]; /* NULL where the patch changes nothing */
    bool is_changed;
    roles *found; /* NULL unless it is changed, compiles, and still lights with a normal */
} patched_call;

static bool patch_stage(patched_call *patched, shader_stage stage, const source_patch *changes) {
    const program **own = stage == STAGE_VERTEX ? &patched->call.vertex : &patched->call.fragment;
    glsl_source source = patch_source(changes, &(*own)->source);
    if (!strcmp(text_string(&source.code), text_string(&(*own)->source.code))) {
        source_free(&source);
        return true;
    }
    patched->is_changed = true;
    return (*own = patched->stages[stage] = program_compile(source, stage, &(error){0}));
}

static void patched_call_open(patched_call *out, const roles *original, const source_patch *changes) {
    *out = (patched_call){.call = *original->pipeline.draw};
    if (!patch_stage(out, STAGE_VERTEX, changes) || !patch_stage(out, STAGE_FRAGMENT, changes) || !out->is_changed)
        return;
    out->found = roles_find_divided(&out->call, &original->chain, &(error){0});
    if (out->found && !out->found->candidate_count) {
        roles_destroy(out->found);
        out->found = NULL;
    }
}

static void patched_call_free(patched_call *patched) {
    roles_destroy(patched->found);
    program_destroy(patched->stages[STAGE_VERTEX]);
    program_destroy(patched->stages[STAGE_FRAGMENT]);
}

static verdict verdict_of(const call_check_request *like, roles *found) {
    call_check_request request = *like;
    request.found = found;
    call_check checked;
    const verdict status =
        check_call(&request, &checked, &(error){0}) ? checked.chosen->done.result.status : VERDICT_INCONCLUSIVE;
    call_check_free(&checked);
    return status;
}

static bool is_judged_worse(const call_check_request *request, roles *patched) {
    const verdict after = verdict_of(request, patched);
    return after != VERDICT_PASS && after > verdict_of(request, request->found);
}

static bool keeps_vertices(const roles *before, const roles *after) {
    const sampling *s = &before->sampling;
    vertex_query queries[MOST_SITES] = {0};
    for (size_t i = 0; i < s->count; i++)
        queries[i].at = site_corner(&s->sites[i], 0);
    float *was = pipeline_at_vertices(&before->pipeline, before->pipeline.clip, 4, queries, s->count);
    float *now = pipeline_at_vertices(&after->pipeline, after->pipeline.clip, 4, queries, s->count);
    const bool is_same = !memcmp(was, now, 4 * s->count * sizeof *was);
    free(was);
    free(now);
    return is_same;
}

/* The sites are the same, since the mesh is. */
static bool has_right_normals(const call_check_request *request, const roles *patched, const map_judgement *wrong) {
    map_judgements maps = judge_maps(patched, request->tolerance, request->maps);
    bool has_them = false;
    for (size_t k = 0; k < maps.count; k++) {
        double left = 0;
        for (size_t i = 0; i < wrong->set.count; i++)
            left += wrong->set.excluded[i]
                        ? 0
                        : dvec3_angle(dvec3_load(maps.items[k].set.got[i]), dvec3_load(wrong->set.want[i]));
        has_them |= left < share_left_by_map_patch * wrong->figures.sum;
    }
    map_judgements_free(&maps);
    return has_them;
}

bool patched_call_is_mended(const call_check_request *request, const source_patch *changes,
                            const map_judgement *wrong) {
    patched_call patched;
    patched_call_open(&patched, request->found, changes);
    const bool is_mended = patched.found && keeps_vertices(request->found, patched.found) &&
                           (!wrong || has_right_normals(request, patched.found, wrong)) &&
                           verdict_of(request, patched.found) == VERDICT_PASS;
    patched_call_free(&patched);
    return is_mended;
}

bool patched_call_is_harmed(const call_check_request *request, const source_patch *changes) {
    patched_call patched;
    patched_call_open(&patched, request->found, changes);
    const bool is_harmed = patched.is_changed && (!patched.found || !keeps_vertices(request->found, patched.found) ||
                                                  is_judged_worse(request, patched.found));
    patched_call_free(&patched);
    return is_harmed;
}
