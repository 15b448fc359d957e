/* infer/ guesses the flags that the user left out, and the shader is then checked in the scene that those imply. Where
 * the file could be meant in other ways too, each is checked first. If one of them has the opposite verdict, the result
 * is inconclusive, and its figures and causes are those of the likeliest. */
#include "check/check_shader_file.h"

#include <stdlib.h>

#include "input/infer/guesses_as_flags.h"
#include "input/infer/names.h"
#include "shader/program/pipeline_constants.h"

/* Each costs a whole check. */
enum { MOST_MACROS_TRIED = 12 };

static const char *say_it_depends(const char *passes_with, const char *fails_with, arena *pool) {
    return arena_format(pool,
                        "It passes with `%s` and fails with `%s`, and the file does not say which is meant. Give the "
                        "flags that are true of your program.",
                        passes_with, fails_with);
}

/* Flags with which the shader cannot be run count for neither verdict. */
static verdict verdict_with(const check_request *request, const scene_overrides *flags) {
    check_request other = *request;
    other.overrides = *flags;
    other.pictures = 0;
    other.verdict_only = true;
    check_result result;
    verdict status = VERDICT_INCONCLUSIVE;
    if (check_scene(&other, &result, &(gl_description){0}, &(error){0}))
        status = check_result_status(&result);
    check_result_free(&result);
    return status;
}

/* The least likely goes first, so that the likeliest that disagrees is the one that is named. */
static doubts find_doubts(const check_request *request, inference *found) {
    doubts about_file = {.of_pass = found->doubt_of_pass, .of_failure = found->doubt_of_failure};
    bool needs_likeliest = false;
    for (size_t i = 1; request->judge && i < found->count; i++)
        needs_likeliest |= found->candidates[i].only_excuses || found->candidates[i].only_doubts_pass;
    const verdict likeliest =
        needs_likeliest ? verdict_with(request, &found->candidates[0].flags) : VERDICT_INCONCLUSIVE;
    for (size_t i = found->count - 1; request->judge && i > 0; i--) {
        const candidate_flags *other = &found->candidates[i];
        if ((other->only_excuses && likeliest != VERDICT_FAIL) ||
            (other->only_doubts_pass && likeliest != VERDICT_PASS))
            continue;
        verdict status = verdict_with(request, &other->flags);
        if (status == VERDICT_PASS)
            about_file.of_failure = say_it_depends(other->choice, other->instead, &found->pool);
        else if (status == VERDICT_FAIL)
            about_file.of_pass =
                say_it_depends(*other->instead ? other->instead : "the stated values", other->choice, &found->pool);
    }
    return about_file;
}

/* What is switched on may be what displaces, and then all else has to be guessed again. Returns the flags that do it,
 * if the shader fails with them; otherwise NULL. */
static const char *fails_with_defines(const check_request *request, const char *const *more, size_t count,
                                      arena *pool) {
    const string_list *given = &request->overrides.defines;
    scene_overrides switched = request->overrides;
    switched.defines = (string_list){0};
    for (size_t i = 0; i < given->count; i++)
        LIST_ADD(switched.defines, given->items[i]);
    for (size_t i = 0; i < count; i++)
        if (!name_has(more[i], WORDS_FLIP))
            LIST_ADD(switched.defines, more[i]);
    inference found = {0};
    const bool fails =
        switched.defines.count > given->count && infer_flags(&found, request->input, &switched, &(error){0}) &&
        verdict_with(request, &found.candidates[0].flags) == VERDICT_FAIL && !find_doubts(request, &found).of_failure;
    const char *flags = fails ? flags_difference(&switched, &request->overrides, pool) : NULL;
    infer_free(&found);
    free((void *)switched.defines.items);
    return flags;
}

static const char *doubt_pipeline_constants(const check_request *request, arena *pool) {
    string_list unset = {0};
    pipeline_constants_list_unset(request->input, &request->overrides.defines, &unset, pool);
    const char *flags = fails_with_defines(request, unset.items, unset.count, pool);
    free((void *)unset.items);
    return flags ? arena_format(pool,
                                "It passes at its constants' defaults, and fails with `%s`. Give your pipeline's "
                                "values with `-D`.",
                                flags)
                 : NULL;
}

/* One at a time, since two may exclude each other. Whoever gives any macro is taken to have given them all. */
static const char *doubt_macros(const check_request *request, inference *found) {
    const string_list *macros = &found->undefined_macros;
    if (!macros->count || request->overrides.defines.count ||
        verdict_with(request, &found->candidates[0].flags) != VERDICT_PASS)
        return NULL;
    for (size_t i = 0; i < macros->count && i < MOST_MACROS_TRIED; i++) {
        const char *flags = fails_with_defines(request, &macros->items[i], 1, &found->pool);
        if (flags)
            return arena_format(&found->pool,
                                "It passes with none of its macros defined, and fails with `%s`. Give your program's "
                                "macros with `-D`, or `-D NONE` if it defines none.",
                                flags);
    }
    return macros->count > MOST_MACROS_TRIED ? "It tests more macros than norma tries. Give your program's with `-D`, "
                                               "or `-D NONE` if it defines none."
                                             : NULL;
}

/* If a pair fails, and so does the output that its fragment shader adds detail to, the fault is in the vertex shader.
 * By itself, that can be mended in every pose and on other shapes. */
static bool fails_without_detail(const check_request *pair, inference *found) {
    scene_overrides *output = &found->without_detail.flags;
    if (!output->normal || !pair->judge || pair->verdict_only)
        return false;
    flags_add_uniforms(output, &pair->swept, &found->pool);
    return verdict_with(pair, output) == VERDICT_FAIL && verdict_with(pair, &pair->overrides) == VERDICT_FAIL;
}

static void leave_out_detail(check_request *pair, inference *found) {
    const assumptions of_pair = found->candidates[0].assumed;
    found->candidates[0] = found->without_detail;
    found->candidates[0].assumed.script = of_pair.script;
    found->candidates[0].assumed.fragment = of_pair.fragment;
    found->note = arena_format(&found->pool, "The normal that %s lights with is made from this one, and fails too.",
                               of_pair.fragment);
    pair->overrides = found->candidates[0].flags;
}

bool check_shader_file(const check_request *request, check_result *out, gl_description *gl, normal_presence *normal,
                       error *err) {
    *out = (check_result){0};
    inference found;
    bool ok = infer_flags(&found, request->input, &request->overrides, err);
    for (size_t i = 0; ok && i < found.count; i++)
        flags_add_uniforms(&found.candidates[i].flags, &request->swept, &found.pool);
    if (ok) {
        check_request likeliest = *request;
        likeliest.overrides = found.candidates[0].flags;
        likeliest.shape_is_guessed = !request->overrides.shape && !found.shape_is_known;
        likeliest.suits_any_shape = found.suits_any_shape;
        likeliest.unlikely_poses = found.poses;
        likeliest.skips_mending = found.fault_is_in_lighting;
        likeliest.doubts = find_doubts(request, &found);
        if (request->judge && !likeliest.doubts.of_pass)
            likeliest.doubts.of_pass = doubt_pipeline_constants(request, &found.pool);
        if (request->judge && !likeliest.doubts.of_pass)
            likeliest.doubts.of_pass = doubt_macros(request, &found);
        if (fails_without_detail(&likeliest, &found))
            leave_out_detail(&likeliest, &found);
        ok = check_scene(&likeliest, out, gl, err);
    }
    if (ok && found.note_on_failure && check_result_status(out) == VERDICT_FAIL)
        messages_add(&out->notes, "%s", found.note_on_failure);
    if (ok && found.note)
        messages_add(&out->notes, "%s", found.note);
    out->assumed = found.candidates[0].assumed;
    arena_adopt(&out->pool, &found.pool);
    *normal = found.normal;
    infer_free(&found);
    return ok;
}
