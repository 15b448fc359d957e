#include "check/mend_capture.h"

#include "check/mend_call.h"
#include "check/patched_call.h"
#include "check/patched_capture.h"

/* How many failures are searched for an edit that mends them, which takes up to a second. */
enum { MOST_MENDED = 4 };

/* A result's search gives up after so many patches that harm other draws, since each has those judged again. */
enum { MOST_HARMFUL_PATCHES = 8 };

capture_mending capture_mending_create(const capture *from, const char *served, const char *out, bool fix) {
    return (capture_mending){.sources = {.loaded = json_object_get(from->manifest, "loaded"), .served = served},
                             .patched_programs = json_object(),
                             .out = out,
                             .fix = fix};
}

void capture_mending_free(capture_mending *mending) {
    user_files_free(&mending->sources.files);
    json_decref(mending->patched_programs);
}

/* The mending of one call. */
typedef struct {
    const capture_mending *all;
    call_judge *judge;
    const call_request *own;
    json_t *programs; /* that the last patch to be tried changes */
    size_t harmful_count;
} call_mending;

static bool harms_call(call_judge *judge, const captured_frame *frame, const listed_draw *listed,
                       const source_patch *changes) {
    judged_call other;
    error unheard;
    bool harms = !call_prepare(judge, frame, listed, &other, &unheard);
    if (!harms && judged_call_is_lit(&other))
        harms = !call_make_request(judge, &other, &unheard) || patched_call_is_harmed(&other.request, changes);
    judged_call_free(&other);
    return harms;
}

/* The call that is being mended is left to its own proof. */
static bool harms_in_frame(const call_mending *m, const captured_frame *frame, const source_patch *changes,
                           error *why) {
    draw_list draws = draw_list_of(m->own->from, frame);
    bool harms = false;
    for (size_t i = 0; i < draws.list.count && !harms; i++) {
        const listed_draw *each = &draws.list.items[i];
        if ((frame == m->own->frame && each->index == m->own->index) ||
            !patched_capture_has_draw(m->programs, json_array_get(frame->draws, each->index)))
            continue;
        harms = harms_call(m->judge, frame, each, changes);
        if (harms)
            error_write(why, ERR_INPUT, "would break the draw '%s', which shares the line", each->label);
    }
    draw_list_free(&draws);
    return harms;
}

static bool patch_harms_any(void *context, const source_patch *changes, error *why) {
    call_mending *m = context;
    const capture *from = m->own->from;
    if (m->harmful_count >= MOST_HARMFUL_PATCHES)
        return true;
    json_decref(m->programs);
    m->programs = patched_capture_programs(from, &m->judge->shared->shaders, changes, m->all->patched_programs, why);
    bool harms = !m->programs;
    for (size_t i = 0; i < from->frames.count && !harms; i++)
        harms = harms_in_frame(m, &from->frames.items[i], changes, why);
    m->harmful_count += harms;
    return harms;
}

bool mend_captured_call(capture_mending *mending, call_judge *judge, const judged_call *failed, check_result *result,
                        error *err) {
    call_mending m = {.all = mending, .judge = judge, .own = &failed->source};
    const call_mend_request how = {
        .scope = {.captured = &mending->sources, .harms_others = patch_harms_any, .context = &m},
        .out = mending->out,
        .tries_edits = mending->searched_count++ < MOST_MENDED,
        .fix = mending->fix};
    const bool ok = mend_call(&failed->request, &failed->checked, &how, result, err);
    if (result->patch)
        json_object_update(mending->patched_programs, m.programs);
    json_decref(m.programs);
    return ok;
}
