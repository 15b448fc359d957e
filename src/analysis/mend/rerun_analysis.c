#include "analysis/mend/rerun_analysis.h"

#include <stdlib.h>

#include "analysis/mend/pick_test_case.h"

bool rerun_draw(reruns *all, const judged_draw *original, const draw *d, run_outcome *out) {
    evaluated_frame *frame = frame_create(&original->frame, &d, 1);
    LIST_ADD(all->frames, frame); // NOLINT(bugprone-sizeof-expression)
    analysis_request request = {
        .gl = all->gl, .variant = &original->variant, .depth = ANALYSE_JUDGE, .standard = all->standard};
    request.standard.fixed.values = true; /* norma chose them, if the user did not */
    analysis done;
    bool ok = analyse(frame, &request, &done, &(error){0});
    if (ok) {
        *out = (run_outcome){.passed = done.result.status == VERDICT_PASS,
                             .failed = done.result.status == VERDICT_FAIL,
                             .positions = (vec4_array *)evaluated_draw_positions(frame->draws)};
        if (done.result.status == VERDICT_INCONCLUSIVE && done.result.message)
            out->doubt = arena_format(&all->pool, "%s", done.result.message);
        ok = pick_test_case(&done, &out->test);
    }
    if (ok) {
        LIST_ADD(all->values, out->test.values);
        out->want = surface_facts_of(frame->draws->surface)->want;
        const stats *figures = &measured_draw_judgement(done.measured.draws)->figures;
        out->mean = figures->sum / (double)figures->count;
    }
    analysis_free(&done);
    return ok;
}

void reruns_free(reruns *all) {
    while (all->frames.count)
        frame_destroy(all->frames.items[--all->frames.count]);
    for (size_t i = 0; i < all->values.count; i++)
        uniforms_free(&all->values.items[i]);
    free((void *)all->frames.items);
    free(all->values.items);
    arena_free(&all->pool);
}
