/* Each draw call of each frame is decoded, and roles/ finds what its parts mean. A call that lights a mesh is judged by
 * check_call.c, and any other is listed as skipped. Very many calls of one mesh and material get one result for each
 * verdict. A call with more instances than fit in memory is judged in batches, and its result is that of the worst. */
#include "check/check_capture.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/patch_file.h"
#include "analysis/result/verdict.h"
#include "base/string_map.h"
#include "base/timing.h"
#include "check/mend_call.h"
#include "check/patched_call.h"
#include "check/patched_capture.h"
#include "draw/roles/drop_degenerate.h"
#include "input/capture/decode_call.h"
#include "input/capture/draw_list.h"
#include "input/capture/shaders.h"
#include "output/pictures/capture_pictures.h"

/* How many results of each verdict get pictures. Each shows the whole frame, so more would add little. */
static const size_t MOST_PICTURED[] = {[VERDICT_PASS] = 4, [VERDICT_INCONCLUSIVE] = 8, [VERDICT_FAIL] = 32};

/* How many failures are searched for an edit that mends them, which takes up to a second. */
enum { MOST_MENDED = 4 };

/* A result's search gives up after so many patches that harm other draws, since each has those judged again. */
enum { MOST_HARMFUL_PATCHES = 8 };

/* Of one call's instances. Each takes some seconds. */
enum { MOST_BATCHES = 16 };

typedef struct {
    const capture_check_request *request;
    shader_cache shaders;
    texture_cache textures;
    known_maps maps;
    capture_sources sources;
    json_t *patched_programs; /* by the results so far; see patched_capture.h */
    gl_context *gl;
    LIST(check_result) by_verdict[VERDICT_COUNT];
    string_map name_uses;      /* by the name in lower case */
    string_map skipped_places; /* by label and reason: the place in `out->skipped` */
    capture_results *out;
    error *err;
} capture_check;

/* For a group of calls, the place of its result among those of each verdict, from 1; 0 while it has none. */
typedef struct {
    size_t places[VERDICT_COUNT];
} group_results;

typedef struct {
    call_request source;
    const char *label;
    group_results *group; /* NULL for a call that is in none */
    draw_call call;
    verdict *trial;            /* if not NULL, it gets the verdict, and nothing is reported */
    const source_patch *patch; /* if not NULL, the trial fails only if this would harm the call */
} listed_call;

static void skip(capture_check *c, const listed_call *listed, const char *reason) {
    if (listed->trial)
        return;
    capture_results *out = c->out;
    char *key = string_format("%s %s", listed->label, reason);
    if (!string_map_has(&c->skipped_places, key)) {
        string_map_set(&c->skipped_places, key, out->skipped.count);
        LIST_ADD(out->skipped,
                 (skipped_calls){.name = arena_format(&out->pool, "%s/%s", c->request->name, listed->label),
                                 .reason = arena_format(&out->pool, "%s", reason)});
    }
    out->skipped.items[string_map_get(&c->skipped_places, key)].count++;
    free(key);
}

/* Names differ in more than case, for file systems that ignore it. */
static const char *unique_name(capture_check *c, const listed_call *listed, arena *pool) {
    const char *stem =
        c->request->from->frames.count > 1
            ? arena_format(pool, "%s/frame-%d/%s", c->request->name, listed->source.frame->number, listed->label)
            : arena_format(pool, "%s/%s", c->request->name, listed->label);
    char *key = memory_copy_string(stem);
    for (char *letter = key; *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    size_t uses = string_map_count_up(&c->name_uses, key);
    free(key);
    return uses > 1 ? arena_format(pool, "%s.%zu", stem, uses) : stem;
}

/* Takes over the variant. Returns the new result, which stays where it is until the next is added, or NULL if one of
 * the call's group stands for it, or if this is a trial. */
static check_result *add_result(capture_check *c, const listed_call *listed, variant_result variant) {
    verdict status = variant.status;
    if (listed->trial) {
        *listed->trial = status;
        variant_result_free(&variant);
        return NULL;
    }
    if (listed->group && listed->group->places[status]) {
        c->by_verdict[status].items[listed->group->places[status] - 1].call.copies++;
        variant_result_free(&variant);
        return NULL;
    }
    check_result result = {
        .call = {.frame = listed->source.frame->number, .number = listed->source.index + 1, .copies = 1}};
    result.name = unique_name(c, listed, &result.pool);
    LIST_ADD(result.variants, variant);
    LIST_ADD(c->by_verdict[status], result);
    if (listed->group)
        listed->group->places[status] = c->by_verdict[status].count;
    return &c->by_verdict[status].items[c->by_verdict[status].count - 1];
}

/* One call that cannot be judged does not end the check. */
static void add_unjudged(capture_check *c, const listed_call *listed, const error *why) {
    variant_result variant = variant_result_create(CAPTURED_VARIANT, NULL, method_names[METHOD_SHADER]);
    variant.doubts.of_any =
        why->line ? arena_format(&variant.pool, "line %d of its %s: %s", why->line, why->file, why->reason)
                  : arena_format(&variant.pool, "%s", why->reason);
    verdict_decide(&variant);
    add_result(c, listed, variant);
}

static void describe_roles(check_result *result, const listed_call *listed, const roles *found,
                           const normal_candidate *used) {
    const sampling *s = &found->sampling;
    result->call.instances = listed->call.drawn_instances;
    result->call.position_attribute = check_result_keep(result, s->position ? s->position->name : NULL);
    result->call.normal_attribute = check_result_keep(result, s->normal ? s->normal->name : NULL);
    result->call.normal = check_result_keep(result, used->output);
    result->call.space = coordinate_space_names[used->space];
    const draw_call *call = &listed->call;
    if (call->positions.absent)
        messages_add(&result->notes, REPLAY_UNCONFIRMED_NOTE);
    if (call->batch_count > 1)
        messages_add(&result->notes,
                     "Its %zu instances are judged in %zu batches, and these figures are for instances %zu to %zu.",
                     call->drawn_instances, call->batch_count, call->first_instance,
                     call->first_instance + call->raw.instance_count - 1);
}

static bool write_pictures(const capture_check *c, const listed_call *listed, const analysis *done,
                           check_result *result) {
    image *screen = c->request->pictures ? call_picture(&listed->source) : NULL;
    if (!screen)
        return true;
    capture_pictures_request asked = {
        c->request->out, c->request->pictures, screen, {0, 0, screen->width, screen->height}};
    if (!listed->call.offscreen) /* what is drawn offscreen mostly comes to fill the screen */
        memcpy(asked.viewport, listed->call.viewport, sizeof asked.viewport);
    return capture_pictures_write(&asked, done, result, c->err);
}

static bool check_batch(capture_check *c, const listed_call *whole, size_t batch, verdict *trial);

/* The mending of one call. */
typedef struct {
    capture_check *check;
    const listed_call *own;
    json_t *programs; /* that the last patch to be tried changes */
    size_t harmful_count;
} call_mending;

/* The call that is being mended is left to its own proof. */
static bool harms_in_frame(const call_mending *m, const captured_frame *frame, const json_t *programs,
                           const source_patch *changes, error *why) {
    capture_check *c = m->check;
    draw_list draws = draw_list_of(c->request->from, frame);
    verdict worst = VERDICT_PASS;
    for (size_t i = 0; i < draws.list.count && worst != VERDICT_FAIL; i++) {
        const listed_draw *each = &draws.list.items[i];
        const listed_call listed = {
            .source = {c->request->from, frame, each->index, &c->textures, 0}, .label = each->label, .patch = changes};
        if ((frame == m->own->source.frame && each->index == m->own->source.index) ||
            !patched_capture_has_draw(programs, json_array_get(frame->draws, each->index)))
            continue;
        if (!check_batch(c, &listed, 0, &worst))
            worst = VERDICT_FAIL;
        if (worst == VERDICT_FAIL)
            error_write(why, ERR_INPUT, "would break the draw '%s', which shares the line", each->label);
    }
    draw_list_free(&draws);
    return worst == VERDICT_FAIL;
}

static bool patch_harms_any(void *context, const source_patch *changes, error *why) {
    call_mending *m = context;
    capture_check *c = m->check;
    const capture *from = c->request->from;
    if (m->harmful_count >= MOST_HARMFUL_PATCHES)
        return true;
    json_decref(m->programs);
    m->programs = patched_capture_programs(from, &c->shaders, changes, c->patched_programs, why);
    bool harms = !m->programs;
    for (size_t i = 0; i < from->frames.count && !harms; i++)
        harms = harms_in_frame(m, &from->frames.items[i], m->programs, changes, why);
    m->harmful_count += harms;
    return harms;
}

static bool mend_and_picture(capture_check *c, const listed_call *listed, const call_check_request *asked,
                             const call_check *checked, check_result *result) {
    const capture_check_request *request = c->request;
    verdict status = check_result_status(result);
    size_t place = c->by_verdict[status].count;
    patch_file_remove(request->out, result->name);
    if (place > MOST_PICTURED[status])
        return true;
    call_mending mending = {.check = c, .own = listed};
    const call_mend_request how = {
        .scope = {.captured = &c->sources, .harms_others = patch_harms_any, .context = &mending},
        .out = request->out,
        .tries_edits = place <= MOST_MENDED,
        .fix = request->fix};
    const bool ok = status != VERDICT_FAIL || mend_call(asked, checked, &how, result, c->err);
    if (result->patch)
        json_object_update(c->patched_programs, mending.programs);
    json_decref(mending.programs);
    return ok && write_pictures(c, listed, &checked->chosen->done, result);
}

static bool check_lit_call(capture_check *c, listed_call *listed, roles *found) {
    const capture_check_request *request = c->request;
    if (!c->gl && !(c->gl = gl_open(request->backend, c->err)))
        return false;
    drop_collapsed(&listed->call.raw, found);
    drop_apexes(&listed->call.raw, found);
    const call_check_request asked = {found, listed->label, c->gl, request->tolerance, request->strict, &c->maps};
    if (listed->patch) {
        *listed->trial = patched_call_is_harmed(&asked, listed->patch) ? VERDICT_FAIL : VERDICT_PASS;
        return true;
    }
    call_check checked;
    error fault = {0};
    check_result *result = NULL;
    if (check_call(&asked, &checked, &fault))
        result = add_result(c, listed, analysis_take_result(&checked.chosen->done));
    else
        add_unjudged(c, listed, &fault);
    if (result)
        describe_roles(result, listed, found, checked.chosen->candidate);
    if (result && checked.warning)
        messages_add(&result->warnings, "%s: warning: %s", result->name, checked.warning);
    bool ok = !result || mend_and_picture(c, listed, &asked, &checked, result);
    call_check_free(&checked);
    return ok;
}

static shader_form vertex_form(const draw_call *call) { return call->first_instance ? FORM_LATER_BATCH : FORM_VERTEX; }

static roles *find_roles(capture_check *c, listed_call *listed, error *fault) {
    gpu_draw *raw = &listed->call.raw;
    roles *found = roles_find(raw, fault);
    if (!found || found->skipped || !found->chain.needs_division)
        return found;
    matrix_chain chain = found->chain;
    roles_destroy(found);
    uniforms_add_numbers(&raw->values, SHADER_DIVISOR, chain.divisor, COUNT_OF(chain.divisor));
    raw->vertex =
        shader_cache_get(&c->shaders, listed->call.vertex_text, vertex_form(&listed->call) | FORM_DIVIDED, fault);
    return raw->vertex ? roles_find_divided(raw, &chain, fault) : NULL;
}

static bool can_be_replayed(const draw_call *call, error *why) {
    if (call->batch_count > MOST_BATCHES)
        return error_set(
            why, ERR_INPUT,
            "its %zu instances are past the limit of about %d million vertices for one draw; draw fewer of them",
            call->drawn_instances, MOST_BATCHES * (CALL_BATCH_VERTICES / 1000000));
    return replay_check(&call->raw, &call->positions, why);
}

static bool check_mesh(capture_check *c, listed_call *listed) {
    gpu_draw *raw = &listed->call.raw;
    error fault = {0};
    raw->vertex = shader_cache_get(&c->shaders, listed->call.vertex_text, vertex_form(&listed->call), &fault);
    if (!raw->vertex) {
        add_unjudged(c, listed, &fault);
        return true;
    }
    raw->fragment = shader_cache_get(&c->shaders, listed->call.fragment_text, FORM_FRAGMENT, &fault);
    if (!call_decode_inputs(&listed->call, &listed->source, c->err))
        return false;
    error obstacle = {0};
    const bool replayable = can_be_replayed(&listed->call, &obstacle);
    roles *found = find_roles(c, listed, &fault);
    bool ok = true;
    /* What lights nothing does so wherever its vertices are. */
    if (!replayable && !(found && found->skipped == roles_unlit))
        add_unjudged(c, listed, &obstacle);
    else if (!found)
        add_unjudged(c, listed, &fault);
    else if (found->skipped == roles_unlit && listed->call.offscreen)
        skip(c, listed, "unlit and offscreen, as a shadow or depth pass is");
    else if (found->skipped)
        skip(c, listed, found->skipped);
    else
        ok = check_lit_call(c, listed, found);
    roles_destroy(found);
    return ok;
}

static bool check_batch(capture_check *c, const listed_call *whole, size_t batch, verdict *trial) {
    listed_call part = {
        .source = whole->source, .label = whole->label, .group = whole->group, .trial = trial, .patch = whole->patch};
    part.source.batch = batch;
    const bool ok = call_decode(&part.call, &part.source, c->err) &&
                    (part.call.skipped || part.call.unread || check_mesh(c, &part));
    call_free(&part.call);
    return ok;
}

/* The first batch is left for last, since it is the one to report if all the others pass. */
static bool check_batches(capture_check *c, const listed_call *listed) {
    verdict worst = VERDICT_PASS;
    size_t reported = 0;
    for (size_t batch = 1; batch < listed->call.batch_count && worst != VERDICT_FAIL; batch++) {
        verdict status = VERDICT_PASS;
        if (!check_batch(c, listed, batch, &status))
            return false;
        if (status > worst) {
            worst = status;
            reported = batch;
        }
    }
    return check_batch(c, listed, reported, NULL);
}

static bool check_listed_call(capture_check *c, listed_call *listed) {
    if (!call_decode(&listed->call, &listed->source, c->err))
        return false;
    if (listed->call.skipped) {
        skip(c, listed, listed->call.skipped);
    } else if (listed->call.unread) {
        error why;
        error_write(&why, ERR_INPUT, "it could not be recorded: %s", listed->call.unread);
        add_unjudged(c, listed, &why);
    } else if (listed->call.batch_count > 1 && listed->call.batch_count <= MOST_BATCHES) {
        return check_batches(c, listed);
    } else {
        return check_mesh(c, listed);
    }
    return true;
}

static bool check_frame(capture_check *c, const captured_frame *frame) {
    draw_list draws = draw_list_of(c->request->from, frame);
    group_results *groups = NEW(group_results, draws.group_count);
    bool ok = true;
    for (size_t i = 0; ok && i < draws.list.count; i++) {
        const listed_draw *each = &draws.list.items[i];
        listed_call listed = {.source = {c->request->from, frame, each->index, &c->textures, 0},
                              .label = each->label,
                              .group = each->group ? &groups[each->group - 1] : NULL};
        ok = check_listed_call(c, &listed);
        call_free(&listed.call);
    }
    free(groups);
    draw_list_free(&draws);
    return ok;
}

bool check_capture(const capture_check_request *request, capture_results *out, error *err) {
    gl_prepare_process();
    *out = (capture_results){0};
    capture_check c = {.request = request, .patched_programs = json_object(), .out = out, .err = err};
    c.sources =
        (capture_sources){.loaded = json_object_get(request->from->manifest, "loaded"), .served = request->sources};
    bool ok = true;
    for (size_t i = 0; ok && i < request->from->frames.count; i++)
        ok = check_frame(&c, &request->from->frames.items[i]);
    for (int status = VERDICT_FAIL; status >= VERDICT_PASS; status--) {
        for (size_t i = 0; i < c.by_verdict[status].count; i++)
            LIST_ADD(out->results, c.by_verdict[status].items[i]);
        free(c.by_verdict[status].items);
    }
    if (out->results.count)
        capture_add_warnings(request->from, &out->results.items[0].warnings);
    out->gl = gl_describe(c.gl);
    timing_mark("judged");
    gl_close(c.gl);
    shader_cache_free(&c.shaders);
    texture_cache_free(&c.textures);
    known_maps_free(&c.maps);
    user_files_free(&c.sources.files);
    json_decref(c.patched_programs);
    string_map_free(&c.name_uses);
    string_map_free(&c.skipped_places);
    return ok;
}

void capture_results_free(capture_results *all) {
    for (size_t i = 0; i < all->results.count; i++)
        check_result_free(&all->results.items[i]);
    free(all->results.items);
    free(all->skipped.items);
    arena_free(&all->pool);
}
