#include "check/judge_call.h"

#include <stdlib.h>

#include "analysis/result/verdict.h"
#include "draw/roles/drop_degenerate.h"
#include "draw/roles/stand_ins.h"

/* Of one call's instances. Each takes some seconds. */
enum { MOST_BATCHES = 16 };

void call_judge_close(call_judge *judge) {
    gl_close(judge->gl);
    known_maps_free(&judge->maps);
    *judge = (call_judge){.shared = judge->shared};
}

static roles *find_roles(shader_cache *shaders, draw_call *call, error *fault) {
    gpu_draw *raw = &call->raw;
    roles *found = roles_find(raw, fault);
    if (!found || found->skipped || !found->chain.needs_division)
        return found;
    matrix_chain chain = found->chain;
    roles_destroy(found);
    uniforms_add_numbers(&raw->values, SHADER_DIVISOR, chain.divisor, COUNT_OF(chain.divisor));
    call->shaders[STAGE_VERTEX].form |= FORM_DIVIDED;
    raw->vertex = shader_cache_get(shaders, &call->shaders[STAGE_VERTEX], fault);
    return raw->vertex ? roles_find_divided(raw, &chain, fault) : NULL;
}

/* GL's storage buffers are not recorded. Lights may be stood in for, but not what the normal rests on. */
static roles *find_roles_with_stand_ins(shader_cache *shaders, draw_call *call, error *fault) {
    string_list names = {0};
    if (call->raw.fragment && call->raw.fragment->has_storage_buffers)
        stand_ins_add(&call->raw, &names);
    roles *found = find_roles(shaders, call, fault);
    const char *decisive = NULL;
    if (found && names.count)
        decisive = found->skipped ? stand_ins_find_hiding(&call->raw, &names) : stand_ins_find_decisive(found, &names);
    free((void *)names.items);
    /* A buffer that is also written gets no stand-ins, and hides every product that it is in. */
    const bool is_hidden =
        found && !found->skipped && call->raw.fragment->has_storage_buffers && !found->vectors.colour_is_known;
    if (decisive)
        error_write(fault, ERR_INPUT,
                    "the normal that it lights with rests on '%s', and a fragment shader's storage buffers are not "
                    "recorded; pass that as a uniform, or `--exclude` the mesh",
                    decisive);
    else if (is_hidden)
        error_write(fault, ERR_INPUT,
                    "its colour rests on something that norma cannot follow, such as a storage buffer that it also "
                    "writes; `--exclude` the mesh");
    else
        return found;
    roles_destroy(found);
    return NULL;
}

static bool can_be_replayed(const draw_call *call, error *why) {
    if (call->batch_count > MOST_BATCHES)
        return error_set(
            why, ERR_INPUT,
            "its %zu instances are past the limit of about %d million vertices for one draw; draw fewer of them",
            call->drawn_instances, MOST_BATCHES * (CALL_BATCH_VERTICES / 1000000));
    return replay_check(&call->raw, &call->positions, why);
}

static bool prepare_mesh(shader_cache *shaders, judged_call *out, error *err) {
    draw_call *call = &out->call;
    error faults[2] = {0};
    if (!call_decode_shaders(call, &out->source, shaders, faults, err))
        return false;
    if (!call->raw.vertex)
        out->obstacle = faults[STAGE_VERTEX];
    if (!call->raw.vertex || call->unread)
        return true;
    error fault = faults[STAGE_FRAGMENT], obstacle = {0};
    const bool replayable = can_be_replayed(call, &obstacle);
    out->found = find_roles_with_stand_ins(shaders, call, &fault);
    const bool is_unlit = out->found && out->found->skipped == roles_unlit;
    /* What lights nothing does so wherever its vertices are. */
    if (!replayable && !is_unlit)
        out->obstacle = obstacle;
    else if (!out->found)
        out->obstacle = fault;
    else if (is_unlit && call->offscreen)
        out->skipped = "unlit and offscreen, as a shadow or depth pass is";
    else
        out->skipped = out->found->skipped;
    return true;
}

static bool prepare_batch(call_judge *judge, call_request source, const char *label, judged_call *out, error *err) {
    *out = (judged_call){.source = source, .label = label};
    if (!call_decode(&out->call, &out->source, err))
        return false;
    out->skipped = out->call.skipped;
    if (!out->skipped && !out->call.unread && !prepare_mesh(&judge->shared->shaders, out, err))
        return false;
    if (!out->skipped && out->call.unread)
        error_write(&out->obstacle, ERR_INPUT, "it could not be recorded: %s", out->call.unread);
    return true;
}

static call_request source_of(const call_judge *judge, const captured_frame *frame, const listed_draw *listed) {
    return (call_request){judge->shared->from, frame, listed->index, &judge->shared->textures, 0};
}

bool call_prepare(call_judge *judge, const captured_frame *frame, const listed_draw *listed, judged_call *out,
                  error *err) {
    return prepare_batch(judge, source_of(judge, frame, listed), listed->label, out, err);
}

bool call_make_request(call_judge *judge, judged_call *out, error *err) {
    const capture_judging *shared = judge->shared;
    if (!judge->gl && !(judge->gl = gl_open(shared->backend, err)))
        return false;
    drop_collapsed(&out->call.raw, out->found);
    drop_apexes(&out->call.raw, out->found);
    out->request =
        (call_check_request){out->found, out->label, judge->gl, shared->tolerance, shared->strict, &judge->maps};
    return true;
}

void judged_call_obstruct(judged_call *judged, const error *why) {
    variant_result *variant = &judged->variant;
    *variant = variant_result_create(CAPTURED_VARIANT, NULL, method_names[METHOD_SHADER]);
    variant->doubts.of_any =
        why->line ? arena_format(&variant->pool, "line %d of its %s: %s", why->line, why->file, why->reason)
                  : arena_format(&variant->pool, "%s", why->reason);
    verdict_decide(variant);
    judged->obstacle = *why;
    judged->skipped = NULL;
}

static bool judge_batch(call_judge *judge, call_request source, const char *label, judged_call *out, error *err) {
    if (!prepare_batch(judge, source, label, out, err) ||
        (judged_call_is_lit(out) && !call_make_request(judge, out, err)))
        return false;
    error fault = out->obstacle;
    if (judged_call_is_lit(out) && check_call(&out->request, &out->checked, &fault))
        out->variant = analysis_take_result(&out->checked.chosen->done);
    else if (fault.kind)
        judged_call_obstruct(out, &fault);
    return true;
}

/* Only one batch is in memory at a time, so the worst is judged again, unless it fails or is the last. */
bool call_judge_whole(call_judge *judge, const captured_frame *frame, const listed_draw *listed, judged_call *out,
                      error *err) {
    call_request source = source_of(judge, frame, listed), worst = source;
    bool ok = judge_batch(judge, source, listed->label, out, err);
    const size_t count = out->call.batch_count <= MOST_BATCHES ? out->call.batch_count : 1;
    int gravest = out->skipped ? -1 : (int)out->variant.status;
    while (ok && gravest != VERDICT_FAIL && source.batch + 1 < count) {
        source.batch++;
        judged_call_free(out);
        ok = judge_batch(judge, source, listed->label, out, err);
        if (!out->skipped && (int)out->variant.status >= gravest) {
            gravest = (int)out->variant.status;
            worst = source;
        }
    }
    if (!ok || worst.batch == source.batch)
        return ok;
    judged_call_free(out);
    return judge_batch(judge, worst, listed->label, out, err);
}

void judged_call_free(judged_call *judged) {
    variant_result_free(&judged->variant);
    call_check_free(&judged->checked);
    roles_destroy(judged->found);
    call_free(&judged->call);
    *judged = (judged_call){0};
}
