#include "check/mend_call.h"

#include "analysis/mend/mend.h"
#include "analysis/mend/mend_map.h"
#include "check/patched_call.h"

typedef struct {
    const call_check_request *request;
    const map_judgement *wrong; /* may be NULL */
} map_proof;

static bool proves(void *context, const source_patch *changes) {
    const map_proof *proof = context;
    return patched_call_is_mended(proof->request, changes, proof->wrong);
}

static bool mend_output(const call_check_request *request, const bound_call *bound, const call_mend_request *how,
                        check_result *result, error *err) {
    const matrix_chain *chain = &request->found->chain;
    const mend_request asked = {.variants = {{&bound->draw, bound->frame->spec, bound->variant}},
                                .count = 1,
                                .gl = request->gl,
                                .standard = call_check_standard(request),
                                .object_matrix = chain->length ? chain->names[chain->length - 1] : NULL,
                                .scope = how->scope,
                                .shape_is_guessed = how->shape_is_guessed,
                                .suits_any_shape = how->suits_any_shape,
                                .out = how->out,
                                .apply = how->fix};
    return mend_result(&asked, result, err);
}

static bool misreads_directx_map(const map_use *use) {
    for (size_t k = 0; k < use->lookups.count; k++)
        if (use->lookups.items[k].has_wrong_frame && use->lookups.items[k].map.green.convention == MAP_DIRECTX)
            return true;
    return false;
}

bool mend_call(const call_check_request *request, const call_check *checked, const call_mend_request *how,
               check_result *result, error *err) {
    const roles *found = request->found;
    const bound_call *bound = checked->chosen;
    const explanation *said = &result->variants.items[result->variants.count - 1].explained;
    if (!said->causes.count || explanation_blames_mesh(said))
        return true;
    const map_judgement *wrong = bound->done.lighting.misread;
    const char *output = wrong || found->scales_light ? NULL : bound->candidate->output;
    if (output && how->tries_edits)
        return mend_output(request, bound, how, result, err);

    const shader_vector *v = wrong ? wrong->use.normal.normal : bound->candidate->vector;
    const ref *written = output ? probe_output(&found->pipeline.vertex, output) : NULL;
    map_proof proof = {request, wrong};
    const map_mend_request asked = {.found = found,
                                    .normal = written ? written : v->refs,
                                    .stage = written || !v->in_fragment ? STAGE_VERTEX : STAGE_FRAGMENT,
                                    .fault = {said->causes.items[0].id, wrong && misreads_directx_map(&wrong->use)},
                                    .proves =
                                        how->tries_edits && (wrong || found->tangent_space.is_found) ? proves : NULL,
                                    .context = &proof,
                                    .scope = how->scope,
                                    .out = how->out,
                                    .apply = how->fix};
    return mend_map(&asked, result, err);
}
