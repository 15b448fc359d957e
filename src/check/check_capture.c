/* The calls of all frames are judged side by side, and their outcomes are then taken in the calls' order, so that the
 * results do not depend on the number of threads. A call that lights a mesh gets a name, is held to the baseline, and
 * may get a patch and pictures. Any other is listed as skipped. Very many calls of one mesh and material get one result
 * for each verdict. */
#include "check/check_capture.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/patch_file.h"
#include "base/glob.h"
#include "base/parallel.h"
#include "base/string_map.h"
#include "base/timing.h"
#include "check/check_g_buffer.h"
#include "check/draw_names.h"
#include "check/mend_capture.h"
#include "output/pictures/capture_pictures.h"

/* In the order of the report. */
typedef enum { RANK_FAIL, RANK_INCONCLUSIVE, RANK_KNOWN, RANK_PASS, RANK_COUNT } result_rank;

/* How many results of each rank get pictures. Each shows the whole frame, so more would add little. */
static const size_t MOST_PICTURED[] = {[RANK_FAIL] = 32, [RANK_INCONCLUSIVE] = 8, [RANK_KNOWN] = 8, [RANK_PASS] = 4};

/* Each thread has a GL context, which compiles the shaders and holds the textures again. That pays only over several
 * draws, and costs memory. */
enum { MOST_THREADS = 4, DRAWS_WORTH_A_THREAD = 6 };

/* A call that runs more vertices than this keeps the cores busy by itself, and two at once would double the memory. */
static const double MOST_VERTICES_BESIDE_OTHERS = 1e6;

typedef enum { LIT_UNKNOWN, LIT_YES, LIT_NO } lit_state;

/* For a group of calls, the place of its result among those of each rank, from 1; 0 while it has none. */
typedef struct {
    size_t places[RANK_COUNT];
} group_results;

typedef struct {
    const captured_frame *frame;
    const char *prefix; /* of its draws' names, below the capture's */
    draw_list draws;
    lit_state *lit;
    group_results *groups;
    normal_encodings in_g_buffer; /* what the calls so far have written */
} listed_frame;

typedef struct {
    listed_frame *in;
    size_t place; /* in that frame's list */
} listed_call;

typedef struct {
    call_judge judge;
    judged_call judged;
    error err; /* of judging that call */
    gl_description gl;
} judging_thread;

typedef struct {
    const capture_check_request *request;
    LIST(listed_call) calls;
    judging_thread threads[MOST_THREADS];
    capture_mending mending;
    LIST(check_result) by_rank[RANK_COUNT];
    string_map name_uses, label_uses; /* by the name in lower case */
    string_map skipped_places;        /* by label and reason: the place in `out->skipped` */
    capture_results *out;
    error *err;
} capture_check;

static const listed_draw *draw_of(listed_call call) { return &call.in->draws.list.items[call.place]; }

static const char *name_below(capture_check *c, listed_call call, const char *own) {
    return arena_format(&c->out->pool, "%s/%s%s", c->request->name, call.in->prefix, own);
}

static bool is_excluded(const capture_check_request *request, const char *name) {
    for (size_t i = 0; i < request->excluded->count; i++)
        if (glob_matches_draw(request->excluded->items[i], name))
            return true;
    return false;
}

static bool entry_is_excluded(const void *context, const json_t *entry) {
    const capture_check_request *request = context;
    char *name = string_format("%s/%s", request->name, json_get_text(entry, "where"));
    const bool excluded = is_excluded(request, name);
    free(name);
    return excluded;
}

static void skip(capture_check *c, const char *label, const char *reason) {
    capture_results *out = c->out;
    char *key = string_format("%s %s", label, reason);
    if (!string_map_has(&c->skipped_places, key)) {
        string_map_set(&c->skipped_places, key, out->skipped.count);
        LIST_ADD(out->skipped, (skipped_calls){.name = arena_format(&out->pool, "%s/%s", c->request->name, label),
                                               .reason = arena_format(&out->pool, "%s", reason)});
    }
    out->skipped.items[string_map_get(&c->skipped_places, key)].count++;
    free(key);
}

/* Adds a number to a name that has been used. Names differ in more than case, for file systems that ignore it. */
static const char *numbered(string_map *uses, const char *name, arena *pool) {
    char *key = memory_copy_string(name);
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    const size_t count = string_map_count_up(uses, key);
    free(key);
    return count > 1 ? arena_format(pool, "%s.%zu", name, count) : arena_format(pool, "%s", name);
}

typedef struct {
    call_judge *judge;
    listed_frame *in;
} lit_query;

/* A later call is looked at ahead of its turn. If it is damaged, that will be reported in its turn. */
static bool has_result(void *context, size_t place) {
    const lit_query *query = context;
    listed_frame *in = query->in;
    if (in->lit[place] == LIT_UNKNOWN) {
        judged_call later;
        call_prepare(query->judge, in->frame, &in->draws.list.items[place], &later, &(error){0});
        in->lit[place] = later.skipped ? LIT_NO : LIT_YES;
        judged_call_free(&later);
    }
    return in->lit[place] == LIT_YES;
}

static result_rank rank_of(const variant_result *variant) {
    if (variant->known)
        return RANK_KNOWN;
    return variant->status == VERDICT_FAIL   ? RANK_FAIL
           : variant->status == VERDICT_PASS ? RANK_PASS
                                             : RANK_INCONCLUSIVE;
}

/* Takes the call's variant. Returns the new result, which stays where it is until the next is added, or NULL if one of
 * the call's group stands for it. */
static check_result *add_result(capture_check *c, listed_call call, const char *name, judged_call *judged) {
    const listed_draw *listed = draw_of(call);
    const result_rank rank = rank_of(&judged->variant);
    size_t *place_in_group = listed->group ? &call.in->groups[listed->group - 1].places[rank] : NULL;
    if (place_in_group && *place_in_group) {
        c->by_rank[rank].items[*place_in_group - 1].call.copies++;
        return NULL;
    }
    check_result result = {.call = {.frame = call.in->frame->number, .number = listed->index + 1, .copies = 1}};
    result.name = numbered(&c->name_uses, name, &result.pool);
    result.call.numbered_name = numbered(&c->label_uses, name_below(c, call, listed->label), &result.pool);
    result.call.material = check_result_keep(&result, listed->material.hex);
    LIST_ADD(result.variants, judged->variant);
    judged->variant = (variant_result){0};
    LIST_ADD(c->by_rank[rank], result);
    if (place_in_group)
        *place_in_group = c->by_rank[rank].count;
    return &c->by_rank[rank].items[c->by_rank[rank].count - 1];
}

static void describe_roles(check_result *result, const judged_call *judged) {
    const sampling *s = &judged->found->sampling;
    const normal_candidate *used = judged->checked.chosen->candidate;
    result->call.instances = judged->call.drawn_instances;
    result->call.position_attribute = check_result_keep(result, s->position ? s->position->name : NULL);
    result->call.normal_attribute = check_result_keep(result, s->normal ? s->normal->name : NULL);
    result->call.normal = check_result_keep(result, used->output);
    result->call.space = coordinate_space_names[used->space];
    const draw_call *call = &judged->call;
    if (call->positions.absent)
        messages_add(&result->notes, REPLAY_UNCONFIRMED_NOTE);
    if (call->batch_count > 1)
        messages_add(&result->notes,
                     "Its %zu instances are judged in %zu batches, and these figures are for instances %zu to %zu.",
                     call->drawn_instances, call->batch_count, call->first_instance,
                     call->first_instance + call->raw.instance_count - 1);
}

static bool write_pictures(const capture_check *c, const judged_call *judged, check_result *result) {
    image *screen = c->request->pictures ? call_picture(&judged->source) : NULL;
    if (!screen)
        return true;
    capture_pictures_request asked = {
        c->request->out, c->request->pictures, screen, {0, 0, screen->width, screen->height}};
    if (!judged->call.offscreen) /* what is drawn offscreen mostly comes to fill the screen */
        memcpy(asked.viewport, judged->call.viewport, sizeof asked.viewport);
    return capture_pictures_write(&asked, &judged->checked.chosen->done, result, c->err);
}

static bool complete_result(capture_check *c, judging_thread *thread, check_result *result) {
    const judged_call *judged = &thread->judged;
    patch_file_remove(c->request->out, result->name);
    if (!judged_call_is_lit(judged))
        return true;
    describe_roles(result, judged);
    if (judged->checked.warning)
        messages_add(&result->warnings, "%s: warning: %s", result->name, judged->checked.warning);
    const result_rank rank = rank_of(&result->variants.items[0]);
    if (c->by_rank[rank].count > MOST_PICTURED[rank])
        return true;
    return (rank != RANK_FAIL || mend_captured_call(&c->mending, &thread->judge, judged, result, c->err)) &&
           write_pictures(c, judged, result);
}

static bool report_call(capture_check *c, judging_thread *thread, listed_call call) {
    const draw_name own =
        draw_name_of(&call.in->draws, call.place, has_result, &(lit_query){&thread->judge, call.in}, &c->out->pool);
    const char *name = name_below(c, call, own.whole);
    if (is_excluded(c->request, name)) {
        LIST_ADD(c->out->excluded, name);
        return true;
    }
    if (c->request->known)
        baseline_match_variant(c->request->known, arena_format(&c->out->pool, "%s%s", call.in->prefix, own.lasting),
                               &thread->judged.variant);
    check_result *result = add_result(c, call, name, &thread->judged);
    return !result || complete_result(c, thread, result);
}

static bool is_large(void *context, size_t item) {
    const capture_check *c = context;
    return draw_of(c->calls.items[item])->size > MOST_VERTICES_BESIDE_OTHERS;
}

/* A call whose label alone excludes it is only looked at, since it may be one that takes long to judge. */
static void judge_one(void *context, size_t thread_index, size_t item) {
    capture_check *c = context;
    judging_thread *thread = &c->threads[thread_index];
    const listed_call call = c->calls.items[item];
    char *name = string_format("%s/%s%s", c->request->name, call.in->prefix, draw_of(call)->label);
    (is_excluded(c->request, name) ? call_prepare : call_judge_whole)(&thread->judge, call.in->frame, draw_of(call),
                                                                      &thread->judged, &thread->err);
    free(name);
}

static bool commit_one(void *context, size_t thread_index, size_t item) {
    capture_check *c = context;
    judging_thread *thread = &c->threads[thread_index];
    const listed_call call = c->calls.items[item];
    if (thread->err.kind) {
        *c->err = thread->err;
        return false;
    }
    check_g_buffer(&thread->judged, &call.in->in_g_buffer);
    const char *skipped = thread->judged.skipped;
    call.in->lit[call.place] = skipped ? LIT_NO : LIT_YES;
    if (skipped)
        skip(c, draw_of(call)->label, skipped);
    const bool ok = skipped || report_call(c, thread, call);
    judged_call_free(&thread->judged);
    c->request->progress(c->request->name, item + 1, c->calls.count);
    return ok;
}

static void leave(void *context, size_t thread_index) {
    judging_thread *thread = &((capture_check *)context)->threads[thread_index];
    judged_call_free(&thread->judged);
    thread->gl = gl_describe(thread->judge.gl);
    call_judge_close(&thread->judge);
}

static bool judge_all(capture_check *c) {
    const capture_check_request *request = c->request;
    capture_judging shared = {
        .from = request->from, .backend = request->backend, .tolerance = request->tolerance, .strict = request->strict};
    size_t count = 1;
    while (count < MOST_THREADS && count < (size_t)parallel_cores() && count * DRAWS_WORTH_A_THREAD < c->calls.count)
        count++;
    for (size_t i = 0; i < count; i++)
        c->threads[i].judge.shared = &shared;
    const bool ok =
        parallel_in_order(&(ordered_work){c->calls.count, count, c, is_large, judge_one, commit_one, leave});
    for (size_t i = 0; i < count; i++)
        if (c->threads[i].gl.backend != BACKEND_AUTO)
            c->out->gl = c->threads[i].gl;
    shader_cache_free(&shared.shaders);
    texture_cache_free(&shared.textures);
    return ok;
}

static void list_frame(capture_check *c, const captured_frame *frame, listed_frame *listed) {
    const capture *from = c->request->from;
    *listed = (listed_frame){.frame = frame, .prefix = "", .draws = draw_list_of(from, frame)};
    arena *pool = &listed->draws.pool;
    if (from->frames.count > 1)
        listed->prefix = arena_format(pool, "frame-%d/", frame->number);
    listed->lit = ARENA_NEW(pool, lit_state, listed->draws.list.count);
    listed->groups = ARENA_NEW(pool, group_results, listed->draws.group_count);
    for (size_t place = 0; place < listed->draws.list.count; place++)
        LIST_ADD(c->calls, (listed_call){listed, place});
}

bool check_capture(const capture_check_request *request, capture_results *out, error *err) {
    gl_prepare_process();
    const capture *from = request->from;
    *out = (capture_results){0};
    capture_check c = {.request = request, .out = out, .err = err};
    c.mending = capture_mending_create(from, request->sources, request->out, request->fix);
    listed_frame *frames = NEW(listed_frame, from->frames.count);
    for (size_t i = 0; i < from->frames.count; i++)
        list_frame(&c, &from->frames.items[i], &frames[i]);
    const bool ok = judge_all(&c);
    timing_mark("judged");
    if (request->known)
        baseline_match_keep(request->known, entry_is_excluded, request);
    for (size_t rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < c.by_rank[rank].count; i++)
            LIST_ADD(out->results, c.by_rank[rank].items[i]);
        free(c.by_rank[rank].items);
    }
    if (out->results.count)
        capture_add_warnings(from, &out->results.items[0].warnings);
    for (size_t i = 0; i < from->frames.count; i++) {
        draw_list_free(&frames[i].draws);
        free(frames[i].in_g_buffer.items);
    }
    free(frames);
    free(c.calls.items);
    capture_mending_free(&c.mending);
    string_map_free(&c.name_uses);
    string_map_free(&c.label_uses);
    string_map_free(&c.skipped_places);
    return ok;
}

void capture_results_free(capture_results *all) {
    for (size_t i = 0; i < all->results.count; i++)
        check_result_free(&all->results.items[i]);
    free(all->results.items);
    free(all->skipped.items);
    free(all->excluded.items);
    arena_free(&all->pool);
}
