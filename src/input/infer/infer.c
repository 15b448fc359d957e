/* A shader file comes with no draw call, so one is chosen for it:
 *  1. Each attribute is given a part of the mesh, and each matrix one of the camera's or the object's (attributes.c,
 *     matrices.c).
 *  2. The other inputs are given numbers, and the mesh a shape, under which the surface bends (input_values.c,
 *     shapes.c).
 *  3. The role finder reads that draw, as it would a captured one, for the normal and its space (normal_output.c,
 * normal_space.c).
 *  4. The result is written as flags (guesses_as_flags.c). Every other choice that is as plausible and could change the
 *     verdict becomes another candidate set of flags (alternative_guesses.c), and the caller checks them all. */
#include "input/infer/infer.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/mend/macro_switches.h"
#include "input/assemble/assemble.h"
#include "input/infer/attributes.h"
#include "input/infer/hidden_normal.h"
#include "input/infer/input_values.h"
#include "input/infer/matrices.h"
#include "input/infer/names.h"
#include "input/infer/normal_output.h"
#include "input/infer/normal_space.h"
#include "input/infer/shapes.h"
#include "input/infer/state.h"
#include "input/infer/stated_shape.h"
#include "input/infer/untried_values.h"
#include "shader/program/language.h"
#include "shader/program/user_function.h"

/* Whether a --set gives this key of an object, or a part of it. */
static bool is_set(const scene_overrides *given, const char *key) {
    char *pattern = string_format("objects.+([!.=]).%s[.=]*", key);
    bool is_found = false;
    for (size_t i = 0; i < given->sets.count; i++)
        is_found |= !fnmatch(pattern, given->sets.items[i], FNM_EXTMATCH | FNM_CASEFOLD);
    free(pattern);
    return is_found;
}

static bool has_local_matrix(const open_shader *shader) {
    EACH_INPUT (in, shader)
        if (in->is_local)
            return true;
    return false;
}

bool state_use_value_set(inference_state *state, int set) {
    open_shader *shader = &state->shader;
    numbers_start(shader, state->set = set);
    if (state->shape_is_given || state->shape_is_stated) {
        state->shape = state->shape_is_given ? state->spec->shape : state->stated_shape;
        return numbers_tune(shader, set, &state->shape, false);
    }
    state->shape = shapes_choose(shader);
    const bool is_bent =
        shapes_is_bent(shader, &state->shape) || state->shape.kind != SHAPE_PLANE || state->shape.facing != FACING_Z;
    if (set == LARGE_SET)
        state->shape = shapes_resized(&state->shape, LARGE_SET_SCALE * DEFAULT_SIZE);
    const shape_spec untuned = state->shape;
    const bool is_fit = numbers_tune(shader, set, &state->shape, true);
    if (!is_bent && !is_fit)
        state->shape = has_local_matrix(shader) ? shapes_sphere(DEFAULT_SIZE) : untuned;
    return is_fit;
}

shape_spec state_shape_for_values(inference_state *state) {
    return state->shape_is_given || state->shape_is_stated ? state->shape : shapes_choose(&state->shader);
}

/* An instance's matrix turns and moves the object: leaving the normal behind is wrong under that, and so is carrying it
 * as a point. Bones stretch it too, as the model's matrix does. */
static void turn_local_matrices(open_shader *shader, bool turned) {
    const dmat3 stretched = dmat3_mul(MATRICES_TURN, (dmat3){{1.5, 0, 0}, {0, 1, 0}, {0, 0, 0.75}});
    EACH_INPUT (in, shader) {
        const affine moved = {input_is_bones(in) ? stretched : MATRICES_TURN, {0.25, 0.125, 0.375}};
        if (in->is_local)
            input_set_matrix(in, turned ? moved : AFFINE_IDENTITY);
    }
}

static bool is_left_to_lighting(const inference_state *state) {
    return state->given->fragment || (state->given->normal && !strcmp(state->given->normal, NORMAL_OF_LIGHTING));
}

static candidate_flags flags_of(inference_state *state, bool turned, bool with_every_input) {
    const char *normal = state->normal == NO_NORMAL ? NULL : state->shader.outputs[state->normal].variable->name;
    const guesses made = {
        .shape = state->shape_is_given ? NULL : &state->shape,
        .normal = state->spec->shader.normal ? NULL : normal,
        .space = state->space_is_given ? NULL : coordinate_space_names[state->space],
        .shape_is_default = state->shape.kind == SHAPE_PLANE && state->shape.facing == FACING_Z &&
                            shapes_size(&state->shape) == DEFAULT_SIZE,
        .normal_is_default = normal && !strcmp(normal, DEFAULT_NORMAL),
        .space_is_default = state->space == SPACE_VIEW && (!normal || !strcmp(normal, DEFAULT_NORMAL)),
        .poses = state->poses,
        .needed = with_every_input ? ~(result_set)0 : RESULT_POSITION | (normal ? RESULT_OUTPUT(state->normal) : 0),
        .set = state->set,
        .has_model = state->spec->shape.kind == SHAPE_MESH};
    turn_local_matrices(&state->shader, turned);
    const candidate_flags flags = flags_for_guesses(&state->shader, &made, state->given, &state->out->pool);
    turn_local_matrices(&state->shader, false);
    return flags;
}

static void add_candidate(inference_state *state, bool turned) {
    inference *out = state->out;
    if (out->count == MOST_CANDIDATE_FLAGS)
        return;
    if (!out->count)
        out->every_input = flags_of(state, turned, true).flags;
    candidate_flags *added = &out->candidates[out->count++];
    *added = flags_of(state, turned, is_left_to_lighting(state));
    added->is_transformed = state->normal != NO_NORMAL &&
                            matrices_apply(&state->shader, RESULT_OUTPUT(state->normal), HAS_MODEL | HAS_VIEW);
    added->choice = flags_difference(&added->flags, &out->candidates[0].flags, &out->pool);
    added->instead = flags_difference(&out->candidates[0].flags, &added->flags, &out->pool);
    if (out->count > 1 && !*added->choice)
        out->count--;
}

void state_add_candidate(inference_state *state) { add_candidate(state, true); }

void state_add_doubting_candidate(inference_state *state) {
    const size_t place = state->out->count;
    if (place == MOST_CANDIDATE_FLAGS)
        state->out->doubt_of_pass = "Its uniforms choose among more branches than norma tries. Give yours with `-u`.";
    state_add_candidate(state);
    if (place < state->out->count)
        state->out->candidates[place].only_doubts_pass = true;
}

static bool explain_no_normal(inference_state *state, const char *lead, error *err) {
    text names = {0};
    for (size_t i = 0; i < state->shader.output_count; i++)
        text_format(&names, "%s%s", i ? ", " : "", state->shader.outputs[i].variable->name);
    const char *path = state->spec->shader.vertex.path;
    const char *macro = hidden_normal_macro(&state->shader.vertex->source, &state->out->pool);
    if (macro && state->out->normal == NORMAL_ABSENT)
        state->out->normal = NORMAL_BEHIND_MACRO;
    if (macro)
        error_write_at(err, (location){.file = path},
                       "%s without the macro %s; if your program defines that, give `-D %s`", lead, macro, macro);
    else if (names.length)
        error_write_at(
            err, (location){.file = path},
            "%s; it writes %s: name the one to judge with --normal, or judge a fragment shader with --fragment", lead,
            names.chars);
    else if (language_of_file(path) == FILE_WGSL)
        error_write_at(err, (location){.file = path},
                       "%s; in WGSL, return it as a vec3f with a @location, in a struct beside the position", lead);
    else
        error_write_at(err, (location){.file = path},
                       "%s, nor any other vec3 output that --normal could name; write the normal to one, or judge a "
                       "fragment shader with --fragment",
                       lead);
    free(names.chars);
    return false;
}

/* The set of outputs that may be the normal. Empty if that is an error, or if there is nothing to say. */
static result_set find_normals(inference_state *state, bool *ok, error *err) {
    const char *named = state->spec->shader.normal, *name = named ? named : DEFAULT_NORMAL;
    for (size_t i = 0; i < state->shader.output_count; i++)
        if (builtin_is_bound_as(state->shader.outputs[i].variable->name,
                                strrchr(name, '.') ? strrchr(name, '.') + 1 : name))
            return RESULT_OUTPUT(i);
    const shader_variable *declared = module_find(state->shader.vertex->module, STORAGE_OUTPUT, name);
    if (is_left_to_lighting(state) || (named && !declared))
        return 0;
    const result_set found = declared ? 0 : normal_output_choose(&state->shader, &state->shape);
    state->out->normal = found || declared ? NORMAL_FOUND : NORMAL_ABSENT;
    *ok =
        found || explain_no_normal(state,
                                   declared ? arena_format(&state->out->pool,
                                                           "the shader declares '%s' but writes no normal to it", name)
                                            : "the shader writes no normal",
                                   err);
    return found;
}

static void add_alternative_matrices(inference_state *state, shader_input *unsure) {
    bool leaves_uniform_behind = false;
    EACH_INPUT (in, &state->shader)
        leaves_uniform_behind |= in->is_local && !input_is_attribute(in) && !in->variable->elements &&
                                 !input_is_bones(in) && in->variable->rows == 4 &&
                                 !(in->feeds & RESULT_OUTPUT(state->normal));
    if (leaves_uniform_behind) /* the program may put it into the normal matrix */
        add_candidate(state, false);
    if (!unsure)
        return;
    const builtin likeliest = unsure->role;
    unsure->role = likeliest == BUILTIN_NORMAL_MATRIX ? BUILTIN_MODEL_VIEW : BUILTIN_MODEL;
    state_add_candidate(state);
    unsure->role = likeliest;
}

/* A shader that leaves the projection to a geometry shader ends in a matrix that only looks like one. */
static void doubt_projection(inference_state *state) {
    const shader_input *last = state->shader.outermost;
    if (last && !last->is_bound && last->feeds & RESULT_OUTPUT(state->normal) &&
        name_has(last->variable->name, "view* model* world* mv") &&
        !name_has(last->variable->name, "proj* viewproj* modelviewproj* worldviewproj*"))
        state->out->doubt_of_failure = arena_format(
            &state->out->pool,
            "`%s` is the last matrix before gl_Position, so it was taken to project, yet the normal goes through it "
            "too. If a later stage projects, multiply by `projectionMatrix` under `#ifdef NORMA`.",
            last->variable->name);
}

static void note_normal(inference_state *state) {
    bool follows_place = false;
    EACH_INPUT (in, &state->shader) {
        follows_place |=
            (in->role == BUILTIN_POSITION || in->role == BUILTIN_UV) && in->feeds & RESULT_OUTPUT(state->normal);
        if (in->is_local && input_is_bones(in) && in->feeds & RESULT_OUTPUT(state->normal) &&
            !state->out->note_on_failure)
            state->out->note_on_failure =
                arena_format(&state->out->pool,
                             "The bones were scaled unevenly. If yours never are, give `%s` a rotation with `-u`.",
                             in->variable->name);
    }
    state->out->normal_is_reversed = estimate_error_of_opposite(&state->shader, &state->shape, state->normal) <
                                     estimate_error(&state->shader, &state->shape, state->normal);
    state->out->normal_ignores_bend = !follows_place && shapes_is_bent(&state->shader, &state->shape);
}

static void add_normals(inference_state *state, result_set normals) {
    for (size_t i = 0; i < state->shader.output_count; i++) {
        if (!(normals & RESULT_OUTPUT(i)))
            continue;
        state->normal = i;
        shader_input *unsure;
        const coordinate_space alternative = normal_space_find(state, &unsure);
        if (state->out->count || state->given->fragment) {
            if (!state->out->count)
                alternatives_doubt_held_attributes(state);
            numbers_choose_for_normal(&state->shader, state->set, &state->shape, i, state->tolerance);
            state_add_candidate(state);
            state->space = alternative;
            state_add_candidate(state);
            continue;
        }
        alternatives_add(state);
        note_normal(state);
        doubt_projection(state);
        add_alternative_matrices(state, unsure);

        state->space = alternative;
        state_add_candidate(state);
    }
}

/* Whether the position's attributes and matrices all have three.js's names, in the file or through --bind. */
static bool follows_three_js(const open_shader *shader) {
    EACH_INPUT (in, shader)
        if (in->feeds & RESULT_POSITION && in->role != BUILTIN_NONE && !in->is_bound)
            return false;
    return true;
}

static void assign_inputs(inference_state *state) {
    open_shader *shader = &state->shader;
    numbers_start(shader, 1);
    const shader_input *alternative = attributes_assign(shader);
    if (alternative)
        state->out->doubt_of_failure = arena_format(
            &state->out->pool, "Either `%s` or `%s` may be the mesh's normal. Say which with `--bind NAME=normal`.",
            open_shader_find_role(shader, BUILTIN_NORMAL)->variable->name, alternative->variable->name);
    matrices_assign(shader);
    EACH_INPUT (in, shader) {
        if (input_is_unassigned(in) && !input_is_attribute(in) && in->variable->count == 3 &&
            name_has(in->variable->name, "camera cam eye view") && name_has(in->variable->name, "pos*"))
            in->role = BUILTIN_CAMERA_POSITION;
    }
    state->is_three_js = follows_three_js(shader);
    /* Outside three.js, that name says no space. */
    shader_input *normal_matrix = open_shader_find_role(shader, BUILTIN_NORMAL_MATRIX);
    if (normal_matrix && !state->is_three_js && !input_is_named_by_flag(state->spec, normal_matrix->variable))
        normal_matrix->is_bound = false;
}

/* The first set under which the surface is fit to judge on; failing that, one under which it bends at all. */
static void start_from_a_fit_set(inference_state *state) {
    int bent = -1, first = 0;
    /* A fragment shader's normal is judged under one set only, which must not leave a clock at 0. */
    EACH_INPUT (in, &state->shader)
        if (is_left_to_lighting(state) && in->origin == VALUE_STARTING && in->feeds & RESULT_POSITION)
            first = 2; /* its switches are those of set 0 */
    for (int i = 0; i < LARGE_SET; i++) {
        const int set = (first + i) % LARGE_SET;
        if (state_use_value_set(state, set))
            return;
        if (bent < 0 && shapes_is_bent(&state->shader, &state->shape))
            bent = set;
    }
    state_use_value_set(state, bent < 0 ? 0 : bent);
}

static void list_unmoving(inference_state *state) {
    string_list *names = &state->out->unmoving;
    names->items = ARENA_NEW(&state->out->pool, const char *, state->shader.inputs.count);
    EACH_INPUT (in, &state->shader)
        if (numbers_are_chosen(in, 0) && !(in->feeds & RESULT_POSITION))
            names->items[names->count++] = arena_format(&state->out->pool, "%s", in->variable->name);
}

static bool infer(inference_state *state, script_geometry geometry, error *err) {
    assign_inputs(state);
    state->shape_is_stated =
        !state->shape_is_given && stated_shape_find(&state->shader, geometry, &state->stated_shape);
    state->is_on_other_solid = geometry.kind == GEOMETRY_OTHER_SOLID;
    state->solid_radius = geometry.sizes[0];
    state->out->shape_is_known = state->shape_is_given || state->shape_is_stated;
    start_from_a_fit_set(state);
    state->out->suits_any_shape = state->shape.kind == SHAPE_PLANE
                                      ? !shapes_is_height_field(&state->shader) || state_plane_is_unlikely(state)
                                      : shapes_stay_flat(&state->shader);
    if (!state->given->poses)
        state->poses = shapes_level_poses(&state->shader, &state->shape);
    bool ok = true;
    const result_set normals = find_normals(state, &ok, err);
    add_normals(state, normals);
    if (!normals)
        state_add_candidate(state);
    if (!normals && is_left_to_lighting(state)) {
        alternatives_add_shapes(state);
        alternatives_doubt_matrices(state);
    }
    if (ok && is_left_to_lighting(state))
        untried_values_add_candidates(state);
    alternatives_doubt_poses(state);
    list_unmoving(state);
    return ok;
}

static program *load_vertex_shader(const scene *read, const scene_overrides *given, error *err) {
    const object_spec *spec = read->variants->setting->objects;
    const program_request request = assemble_program_request(spec, &spec->shader.vertex, given);
    return program_load(&request, STAGE_VERTEX, err);
}

program *infer_load(const char *path, const scene_overrides *given, arena *pool, error *err) {
    const scene *read = scene_load(path, given, pool, err);
    return read ? load_vertex_shader(read, given, err) : NULL;
}

/* Under some, a shader draws a pass that is not lit by its normal. */
static void list_untried_macros(inference *out, const program *vertex, const inference_request *request) {
    string_list *macros = &out->undefined_macros;
    macros->count = 0;
    macro_switches_list_undefined(&vertex->source, macros, &out->pool);
    size_t kept = 0;
    for (size_t i = 0; i < macros->count; i++)
        if (!name_has_only(macros->items[i], "flat shaded shading depth shadow* outline pick* wire* debug unlit only "
                                             "pass prepass map caster use is") &&
            neighbours_may_define(request->beside, request->path, macros->items[i], &out->pool))
            macros->items[kept++] = macros->items[i];
    macros->count = kept;
}

bool infer_from_file(inference *out, const inference_request *request, error *err) {
    const scene_overrides *given = request->given;
    const scene *read = scene_load(request->path, given, &out->pool, err);
    program *vertex = read ? load_vertex_shader(read, given, err) : NULL;
    if (!vertex)
        return false;
    const object_spec *spec = read->variants->setting->objects;
    inference_state state = {out,
                             given,
                             spec,
                             read->variants->tolerance,
                             .shape_is_given = given->shape || is_set(given, "shape"),
                             .space_is_given = given->space || is_set(given, "shader.space"),
                             .normal_is_carried = request->normal_is_carried,
                             .has_fragment = request->beside->fragment_path,
                             .normal = NO_NORMAL};
    const bool ok = !open_shader_create(&state.shader, vertex, "gl_Position", spec, request->beside) ||
                    infer(&state, request->beside->geometry, err);
    list_untried_macros(out, vertex, request);
    if (ok && !out->count)
        out->candidates[out->count++] = (candidate_flags){.flags = *given};
    open_shader_free(&state.shader);
    program_destroy(vertex);

    return ok;
}

void infer_free(inference *found) {
    free((void *)found->undefined_macros.items);
    arena_free(&found->pool);
}

bool infer_list_entries(const char *path, const scene_overrides *given, string_list *names, arena *pool, error *err) {
    const scene *read = scene_load(path, given, pool, err);
    if (!read)
        return false;
    const object_spec *spec = read->variants->setting->objects;
    const program_request request = assemble_program_request(spec, &spec->shader.vertex, given);
    return program_list_entries(&request, names, pool, err);
}

const char *infer_displaced_shape(const char *path, const scene_overrides *given) {
    static const named_text own[] = {
        {"normaPosition", "position", {0}}, {"normaNormal", "normal", {0}}, {"normaUv", "uv", {0}}};
    arena pool = {0};
    const scene *read = scene_for_displacement(path, given, &pool, &(error){0});
    bool is_ground = false;
    if (read && !is_set(given, "shape")) {
        object_spec spec = *read->variants->setting->objects;
        const program_request request = assemble_program_request(&spec, &spec.displace, given);
        user_function displace = {0};
        program *vertex = user_function_load_displace(&request, false, &displace, &(error){0});
        spec.shader.binds = (named_texts){own, COUNT_OF(own)};
        open_shader shader = {0};
        if (vertex && open_shader_create(&shader, vertex, "normaMoved", &spec, &(neighbours){0})) {
            numbers_start(&shader, 1);
            const shape_spec base = shapes_choose(&shader);
            is_ground = base.kind == SHAPE_PLANE && base.facing == FACING_Y;
        }
        open_shader_free(&shader);
        program_destroy(vertex);
        user_function_free(&displace);
    }
    arena_free(&pool);
    return is_ground ? "ground" : NULL;
}
