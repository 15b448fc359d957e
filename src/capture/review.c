#include "capture/review.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/timing.h"
#include "capture/portrait.h"
#include "capture/roster.h"
#include "capture/shaders.h"
#include "mend/mend.h"
#include "roles/prune.h"

/* How many results of each verdict get pictures. Each shows the whole frame, so more would add little. */
static const size_t MOST_PICTURED[] = {[VERDICT_PASS] = 4, [VERDICT_INCONCLUSIVE] = 8, [VERDICT_FAIL] = 32};

/* How many failures are searched for an edit that mends them, which takes up to a second. */
enum { MOST_MENDED = 4 };

/* Over all the instances of one draw. It keeps norma under a gigabyte. */
enum { MOST_JUDGED_VERTICES = 2000000 };

typedef struct {
    const review_request *request;
    shader_cache shaders;
    texture_cache textures;
    gl_context *gl;
    json_t *results[VERDICT_FAIL + 1];
    json_t *skipped; /* by name and reason */
    json_t *names;   /* how often each has been used */
    error *err;
} reviewing;

typedef struct {
    call_request source;
    const char *label;
    json_t **crowd; /* its result for each verdict, or NULL for a draw that is in none */
    draw_call call;
    size_t instances; /* as drawn */
} case_file;

static void count_in(json_t *object, const char *key) {
    json_object_set_new(object, key, json_integer(json_integer_value(json_object_get(object, key)) + 1));
}

static void skip(reviewing *r, const case_file *file, const char *reason) {
    char *key = string_format("%s %s", file->label, reason);
    if (!json_object_get(r->skipped, key))
        json_object_set_new(r->skipped, key,
                            json_pack("{so so}", "name", json_format("%s/%s", r->request->name, file->label), "reason",
                                      json_text(reason)));
    count_in(json_object_get(r->skipped, key), "count");
    free(key);
}

/* Names differ in more than case, for file systems that ignore it. */
static json_t *unique_name(reviewing *r, const case_file *file) {
    bool many_frames = r->request->from->frames.count > 1;
    char *stem = many_frames
                     ? string_format("%s/frame-%d/%s", r->request->name, file->source.frame->number, file->label)
                     : string_format("%s/%s", r->request->name, file->label);
    char *key = memory_copy_string(stem);
    for (char *c = key; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    count_in(r->names, key);
    json_int_t uses = json_integer_value(json_object_get(r->names, key));
    json_t *name = uses > 1 ? json_format("%s.%lld", stem, uses) : json_text(stem);
    free(key);
    free(stem);
    return name;
}

/* Returns the new result, borrowed, or NULL if one of its crowd stands for it. */
static json_t *add_result(reviewing *r, const case_file *file, verdict status, json_t *variant) {
    if (file->crowd && file->crowd[status]) {
        count_in(json_object_get(file->crowd[status], "draw"), "copies");
        return NULL;
    }
    json_t *result = json_pack("{so ss s[] s[O] s{si sI si}}", "name", unique_name(r, file), "status",
                               verdict_names[status], "warnings", "variants", variant, "draw", "frame",
                               file->source.frame->number, "number", (json_int_t)file->source.index + 1, "copies", 1);
    json_array_append_new(r->results[status], result);
    if (file->crowd)
        file->crowd[status] = result;
    return result;
}

/* Takes over `why`. */
static void add_unjudged(reviewing *r, const case_file *file, json_t *why) {
    json_t *variant = json_pack("{ss ss ss so}", "name", CAPTURED_VARIANT, "method", "shader", "status",
                                verdict_names[VERDICT_INCONCLUSIVE], "message", why);
    add_result(r, file, VERDICT_INCONCLUSIVE, variant);
    json_decref(variant);
}

/* Always true: one draw that cannot be judged does not end the review. */
static bool give_up_on(reviewing *r, const case_file *file, const error *fault) {
    add_unjudged(r, file,
                 fault->line ? json_format("line %d of its %s: %s", fault->line, fault->file, fault->reason)
                             : json_text(fault->reason));
    return true;
}

static void describe_roles(json_t *result, const case_file *file, const roles *found, const reading *used) {
    const sampling *s = &found->sampling;
    json_object_update_new(json_object_get(result, "draw"),
                           json_pack("{sI ss* ss* ss* ss}", "instances", (json_int_t)file->instances,
                                     "position_attribute", s->position ? s->position->name : NULL, "normal_attribute",
                                     s->normal ? s->normal->name : NULL, "normal", used->output, "space",
                                     hearing_space_names[used->space]));
    if (file->instances > file->call.raw.instance_count)
        json_array_append_new(json_object_get(result, "warnings"),
                              json_format("only the first %zu of its %zu instances were judged",
                                          file->call.raw.instance_count, file->instances));
}

static bool illustrate(reviewing *r, const case_file *file, const hearing_request *asked, const hearing *heard,
                       json_t *result) {
    const review_request *request = r->request;
    size_t place = json_array_size(r->results[heard->status]);
    mend_forget(request->out, json_get_text(result, "name"));
    if (place > MOST_PICTURED[heard->status])
        return true;
    suspect_search search = {request->sources, request->out, place <= MOST_MENDED, request->fix};
    portrait_request sitting = {&file->source, &file->call, heard, request->out, request->pictures};
    return (heard->status != VERDICT_FAIL || hearing_find_suspects(heard, asked, &search, result, r->err)) &&
           portrait_write(&sitting, result, r->err);
}

static bool judge_lit(reviewing *r, case_file *file, const roles *found) {
    const review_request *request = r->request;
    if (!r->gl && !(r->gl = gl_open(request->backend, r->err)))
        return false;
    prune_collapsed(&file->call.raw, found);
    prune_apexes(&file->call.raw, found);
    hearing_request asked = {found, file->label, r->gl, request->tolerance, request->strict};
    hearing heard;
    error fault = {0};
    bool held = hearing_hold(&heard, &asked, &fault), ok = held || give_up_on(r, file, &fault);
    json_t *result = held ? add_result(r, file, heard.status, heard.variant) : NULL;
    if (result) {
        describe_roles(result, file, found, heard.reading);
        ok = illustrate(r, file, &asked, &heard, result);
    }
    hearing_free(&heard);
    gl_forget_all(r->gl);
    return ok;
}

static roles *find_roles(reviewing *r, case_file *file, error *fault) {
    raw_draw *raw = &file->call.raw;
    roles *found = roles_find(raw, fault);
    if (!found || found->skipped || !found->chain.needs_division)
        return found;
    matrix_chain chain = found->chain;
    roles_destroy(found);
    uniforms_add_numbers(&raw->values, SHADER_DIVISOR, chain.divisor, COUNT_OF(chain.divisor));
    raw->vertex = shader_cache_get(&r->shaders, file->call.vertex_text, FORM_DIVIDED_VERTEX, fault);
    return raw->vertex ? roles_find_divided(raw, &chain, fault) : NULL;
}

static bool judge_mesh(reviewing *r, case_file *file) {
    raw_draw *raw = &file->call.raw;
    error fault = {0};
    raw->vertex = shader_cache_get(&r->shaders, file->call.vertex_text, FORM_VERTEX, &fault);
    if (!raw->vertex)
        return give_up_on(r, file, &fault);
    raw->fragment = shader_cache_get(&r->shaders, file->call.fragment_text, FORM_FRAGMENT, &fault);
    file->instances = raw->instance_count;
    size_t size = raw->vertex_count > raw->triangle_count / 2 ? raw->vertex_count : raw->triangle_count / 2;
    if (raw->instance_count * size > MOST_JUDGED_VERTICES)
        raw->instance_count = size > MOST_JUDGED_VERTICES ? 1 : MOST_JUDGED_VERTICES / size;
    if (!call_decode_inputs(&file->call, &file->source, r->err))
        return false;
    roles *found = find_roles(r, file, &fault);
    bool ok = found ? found->skipped || judge_lit(r, file, found) : give_up_on(r, file, &fault);
    if (found && found->skipped)
        skip(r, file,
             found->skipped == roles_unlit && file->call.offscreen ? "unlit and offscreen, as a shadow or depth pass is"
                                                                   : found->skipped);
    roles_destroy(found);
    return ok;
}

static bool review_frame(reviewing *r, const captured_frame *frame) {
    roster draws = roster_of(r->request->from, frame);
    json_t *(*crowds)[VERDICT_FAIL + 1] = memory_new(draws.crowd_count, sizeof *crowds);
    bool ok = true;
    for (const roster_entry *each = draws.list.items; ok && each < draws.list.items + draws.list.count; each++) {
        case_file file = {.source = {r->request->from, frame, each->index, &r->textures},
                          .label = each->label,
                          .crowd = each->crowd ? crowds[each->crowd - 1] : NULL};
        ok = call_decode(&file.call, &file.source, r->err);
        if (ok && file.call.skipped)
            skip(r, &file, file.call.skipped);
        else if (ok && file.call.unread)
            add_unjudged(r, &file, json_format("it could not be recorded: %s", file.call.unread));
        else if (ok)
            ok = judge_mesh(r, &file);
        call_free(&file.call);
    }
    free(crowds);
    roster_free(&draws);
    return ok;
}

static review gather(const reviewing *r) {
    review all = {json_array(), json_array(), r->gl ? gl_describe(r->gl) : NULL};
    for (int status = VERDICT_FAIL; status >= VERDICT_PASS; status--)
        json_array_extend(all.results, r->results[status]);
    for (void *at = json_object_iter(r->skipped); at; at = json_object_iter_next(r->skipped, at))
        json_array_append(all.skipped, json_object_iter_value(at));
    const json_t *warnings = json_object_get(r->request->from->manifest, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        if (json_is_string(json_array_get(warnings, i)))
            json_array_append(json_object_get(json_array_get(all.results, 0), "warnings"), json_array_get(warnings, i));
    return all;
}

bool review_capture(const review_request *request, review *out, error *err) {
    gl_prepare_process();
    reviewing r = {.request = request,
                   .results = {json_array(), json_array(), json_array()},
                   .skipped = json_object(),
                   .names = json_object(),
                   .err = err};
    bool ok = true;
    for (size_t i = 0; ok && i < request->from->frames.count; i++)
        ok = review_frame(&r, &request->from->frames.items[i]);
    *out = ok ? gather(&r) : (review){0};
    timing_mark("judged");
    gl_close(r.gl);
    shader_cache_free(&r.shaders);
    texture_cache_free(&r.textures);
    for (size_t i = 0; i < COUNT_OF(r.results); i++)
        json_decref(r.results[i]);
    json_decref(r.skipped);
    json_decref(r.names);
    return ok;
}
