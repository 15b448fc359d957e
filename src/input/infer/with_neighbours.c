/* What lies beside a shader is read before anything is guessed. The script gives the shape and the values. A first
 * guess at the rest then lets the shaders run, so that their lighting can show the normal and its space. If that says
 * more than the guess did, the rest is guessed again round it. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "input/infer/lighting_evidence.h"
#include "input/infer/state.h"
#include "shader/program/line_reader.h"

/* Fills in the flags that the evidence decides, and returns whether any differs from the first guess. */
static bool follow_evidence(lighting_evidence shown, const char *fragment, const inference *first,
                            scene_overrides *flags) {
    const scene_overrides *guessed = &first->candidates[0].flags;
    const bool has_output = first->normal == NORMAL_FOUND && first->count && guessed->normal;
    if (!shown.is_lit || (shown.rests_on && !shown.output && has_output))
        return false;
    if (!fragment && has_output && !(shown.output && !strcmp(shown.output, guessed->normal)))
        return false; /* the fragment shader, which is not known, may light with that output */
    if (shown.is_output || (shown.output && shown.rests_on)) {
        flags->normal = shown.output;
        flags->space = flags->space ? flags->space : shown.space;
    } else {
        flags->normal = NORMAL_OF_LIGHTING;
        flags->fragment = fragment;
    }
    return true;
}

static void doubt_unknown_values(inference *out, lighting_evidence shown, const char *fragment) {
    if (!shown.rests_on)
        return;
    const char *doubt = arena_format(&out->pool,
                                     "The normal that %s lights with rests on `%s`, whose value is not known. Give it "
                                     "with `-u`, or check the real draw with `norma run`.",
                                     fragment ? fragment : "the shader", shown.rests_on);
    if (!shown.output)
        out->doubt_of_pass = out->doubt_of_failure = doubt;
    else if (out->normal_ignores_bend) /* a map may well supply the slopes */
        out->doubt_of_failure = doubt;
    else
        out->note = arena_format(&out->pool, "What %s adds to this normal rests on `%s`, and is not judged.", fragment,
                                 shown.rests_on);
}

static void name_sources(assumptions *assumed, const scene_overrides *given, const scene_overrides *decided,
                         const neighbours *beside, bool read_fragment) {
    assumed->script = beside->script_path;
    assumed->fragment = read_fragment ? beside->fragment_path : NULL;
    if (!given->normal && decided->normal && strcmp(decided->normal, DEFAULT_NORMAL) != 0)
        assumed->normal = decided->normal;
    if (!given->space && decided->space)
        assumed->space = decided->space;
}

/* Unless it is empty, such a shader may do anything to the normal. With screen derivatives it may not use it at all. */
static void doubt_unread_fragment(inference *out, const char *fragment, const char *why) {
    const char *doubt = arena_format(&out->pool,
                                     "%s could not be run, so what it does to the normal is not known: %s. To judge "
                                     "the vertex shader by itself, give `--alone`.",
                                     fragment, why);
    char *bytes = file_read(fragment, LIMIT_SCRIPT_BYTES, (location){0}, NULL, &(error){0});
    char *code = bytes ? lines_without_comments(bytes) : NULL;
    if (!code || code[strspn(code, " \t\r\n")])
        out->doubt_of_pass = doubt;
    if (code && strstr(code, "dFdx"))
        out->doubt_of_failure = doubt;
    free(code);
    free(bytes);
}

/* dot(-n, ray) is as right as dot(n, -ray), so a fragment shader may reverse a normal that is right. */
static void add_unreversed(inference *out, candidate_flags of_vertex, const char *reversed) {
    if (!reversed || !out->count || out->count == MOST_CANDIDATE_FLAGS || !of_vertex.flags.normal ||
        strcmp(reversed, of_vertex.flags.normal) != 0)
        return;
    of_vertex.choice = arena_format(&out->pool, "--normal %s", reversed);
    of_vertex.instead = "--normal " NORMAL_OF_LIGHTING;
    of_vertex.only_excuses = true;
    out->candidates[out->count++] = of_vertex;
}

/* To take the matrix off the normal would make the spaces agree, but would also turn the lights with the model. */
static void note_lit_in_object_space(inference *out, const char *reached) {
    if (!strcmp(reached, coordinate_space_names[SPACE_OBJECT]))
        return;
    out->fault_is_in_lighting = true;
    out->note_on_failure =
        arena_format(&out->pool,
                     "The normal is taken to %s space, and lit with a position in object space. Take "
                     "that position to %s space too, and then run norma again for a patch.",
                     reached, reached);
}

static bool infer_with(inference *out, inference_request request, error *err) {
    const scene_overrides *given = request.given;
    scene_overrides decided = *given;
    bool ok = infer_from_file(out, &request, err);
    const char *fragment = request.beside->fragment_path, *unread = NULL;
    lighting_evidence shown = {0};
    if (out->count && !given->normal && !given->fragment) {
        shown = lighting_evidence_find(request.path, out, fragment);
        if (!shown.is_lit && fragment) {
            unread = shown.unread;
            shown = lighting_evidence_find(request.path, out, fragment = NULL);
        }
    }
    if (follow_evidence(shown, fragment, out, &decided)) {
        const char *doubt_of_base = shown.is_output ? NULL : out->doubt_of_failure;
        const candidate_flags of_vertex = out->candidates[0];
        const bool is_base = shown.output && of_vertex.flags.normal && !strcmp(shown.output, of_vertex.flags.normal);
        const bool may_be_at_fault = is_base && !out->doubt_of_failure;
        *out = (inference){.pool = out->pool,
                           .undefined_macros = out->undefined_macros,
                           .normal_is_reversed = is_base && out->normal_is_reversed,
                           .doubt_of_pass = is_base && !shown.is_output ? out->doubt_of_pass : NULL,
                           .doubt_of_failure = shown.output ? doubt_of_base : NULL};
        *err = (error){0};
        request.given = &decided;
        request.normal_is_carried = shown.is_carried;
        ok = infer_from_file(out, &request, err);
        if (!given->space && is_base && shown.is_lit_in_object_space && of_vertex.is_transformed &&
            of_vertex.flags.space)
            note_lit_in_object_space(out, of_vertex.flags.space);
        if (decided.fragment && may_be_at_fault)
            out->without_detail = of_vertex;
        add_unreversed(out, of_vertex, shown.reversed);
    }
    if (shown.meets_incident_ray && out->normal_is_reversed) {
        out->fault_is_in_lighting = true;
        out->note_on_failure = "The normal points into the surface, and the fragment shader may count on that, since "
                               "it uses the way from the eye. Reverse both, and then run norma again for a patch.";
    }
    if (shown.is_lit && !fragment && !shown.output && !out->note_on_failure)
        out->note_on_failure = "Only a normal that is an output gets a patch. Write it to one, such as `out vec3 "
                               "vNormal`, and run norma again.";
    doubt_unknown_values(out, shown, fragment);
    if (unread)
        doubt_unread_fragment(out, request.beside->fragment_path, unread);
    name_sources(&out->candidates[0].assumed, given, &decided, request.beside, shown.is_lit && fragment);
    return ok;
}

/* The script's macros go before the user's, which so count for more. */
static string_list all_defines(const neighbours *beside, const string_list *given, arena *pool) {
    string_list defines = {0};
    script_defines(beside->loader, &beside->use, &defines, pool);
    for (size_t i = 0; i < given->count; i++)
        LIST_ADD(defines, given->items[i]);
    string_list kept = {ARENA_NEW(pool, const char *, defines.count), defines.count, 0};
    for (size_t i = 0; i < defines.count; i++)
        kept.items[i] = defines.items[i];
    free((void *)defines.items);
    return kept;
}

bool infer_flags(inference *out, const char *path, const scene_overrides *given, error *err) {
    *out = (inference){0};
    scene_overrides flags = *given;
    neighbours beside = {0};
    program *vertex = given->alone ? NULL : infer_load(path, given, &out->pool, &(error){0});
    if (!given->alone)
        beside = neighbours_find(path, vertex, &out->pool);
    program_destroy(vertex);
    if (beside.loader)
        flags.defines = all_defines(&beside, &given->defines, &out->pool);
    const bool ok = infer_with(out, (inference_request){path, &flags, &beside, false}, err);
    if (beside.may_be_flat_shaded)
        out->doubt_of_failure = "Its script sets `flatShading`, with which three.js does not use this normal. If that "
                                "is on another material, give `--alone`.";
    neighbours_free(&beside);
    return ok;
}
