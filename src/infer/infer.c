#include "infer/infer.h"

#include <stdlib.h>
#include <string.h>

#include "infer/attributes.h"
#include "infer/inquest.h"
#include "infer/matrices.h"
#include "infer/names.h"
#include "infer/normal_output.h"
#include "infer/shapes.h"
#include "infer/trials.h"
#include "program/wrap.h"

#define DEFAULT_NORMAL "vNormal"

static const char *const space_names[] = {"view", "world", "object"};

static bool is_set(const scene_overrides *given, const char *key) {
    for (size_t i = 0; i < given->sets.count; i++) {
        const char *set = given->sets.items[i], *found = strcasestr(set, key);
        if (found && found < set + strcspn(set, "="))
            return true;
    }
    return false;
}

static bool has_local_matrix(const rig *r) {
    EACH_INPUT (in, r)
        if (in->is_local)
            return true;
    return false;
}

bool inquest_try_set(inquest *q, int set) {
    rig *r = &q->rig;
    trials_start(r, q->set = set);
    q->shape = q->shape_is_given ? q->spec->shape : shapes_choose(r);
    const bool is_bent = shapes_is_bent(r, &q->shape) || q->shape.kind != SHAPE_PLANE || q->shape.facing != FACING_Z;
    if (!q->shape_is_given && set == TRIAL_LARGE)
        q->shape = sampling_resized(&q->shape, TRIAL_ENLARGEMENT * DEFAULT_SIZE);
    const shape_spec untuned = q->shape;
    const bool is_fit = trials_tune(r, set, &q->shape, !q->shape_is_given);
    if (!q->shape_is_given && !is_bent && !is_fit)
        q->shape = has_local_matrix(r) ? sampling_sphere(DEFAULT_SIZE) : untuned;
    return is_fit;
}

/* A bone's or an instance's matrix turns the object and no more: any way of carrying a normal is right under that, and
 * leaving it behind is wrong. */
static void turn_local_matrices(rig *r, bool turned) {
    EACH_INPUT (in, r)
        if (in->is_local)
            input_set_matrix(in, (affine){.linear = turned ? MATRICES_TURN : DMAT3_IDENTITY});
}

static void add_reading(inquest *q, bool turned) {
    inference *out = q->out;
    if (out->count == MOST_READINGS)
        return;
    const char *normal = q->normal == NO_NORMAL ? NULL : q->rig.outputs[q->normal].variable->name;
    const guesses made = {.shape = q->shape_is_given ? NULL : &q->shape,
                          .normal = q->spec->shader.normal ? NULL : normal,
                          .space = q->space_is_given ? NULL : space_names[q->space],
                          .shape_is_default = q->shape.kind == SHAPE_PLANE && q->shape.facing == FACING_Z &&
                                              sampling_size(&q->shape) == DEFAULT_SIZE,
                          .normal_is_default = normal && !strcmp(normal, DEFAULT_NORMAL),
                          .space_is_default = q->space == SPACE_VIEW && (!normal || !strcmp(normal, DEFAULT_NORMAL)),
                          .needed = RESULT_POSITION | (normal ? RESULT_OUTPUT(q->normal) : 0),
                          .set = q->set,
                          .has_model = q->spec->shape.kind == SHAPE_MESH};
    turn_local_matrices(&q->rig, turned);
    shader_reading *added = &out->readings[out->count++];
    *added = spelling_of_reading(&q->rig, &made, q->given, &out->pool);
    turn_local_matrices(&q->rig, false);
    added->choice = spelling_of_difference(&added->flags, &out->readings[0].flags, &out->pool);
    added->instead = spelling_of_difference(&out->readings[0].flags, &added->flags, &out->pool);
    if (out->count > 1 && !*added->choice)
        out->count--;
}

void inquest_add_reading(inquest *q) { add_reading(q, true); }

static bool explain_no_normal(inquest *q, const char *lead, error *err) {
    text names = {0};
    for (size_t i = 0; i < q->rig.output_count; i++)
        text_format(&names, "%s%s", i ? ", " : "", q->rig.outputs[i].variable->name);
    const char *path = q->spec->shader.vertex.path;
    if (names.length)
        error_write_at(
            err, (location){.file = path},
            "%s; it writes %s: name the one to judge with --normal, or judge a fragment shader with --fragment", lead,
            names.chars);
    else
        error_write_at(err, (location){.file = path},
                       "%s, nor any other vec3 output that --normal could name; write the normal to one, or judge a "
                       "fragment shader with --fragment",
                       lead);
    free(names.chars);
    return false;
}

/* The set of outputs that may be the normal. Empty if that is an error, or if there is nothing to say. */
static result_set find_normals(inquest *q, bool *ok, error *err) {
    const char *named = q->spec->shader.normal, *name = named ? named : DEFAULT_NORMAL;
    for (size_t i = 0; i < q->rig.output_count; i++)
        if (builtin_is_bound_as(q->rig.outputs[i].variable->name, strrchr(name, '.') ? strrchr(name, '.') + 1 : name))
            return RESULT_OUTPUT(i);
    const shader_variable *declared = module_find(q->rig.vertex->module, STORAGE_OUTPUT, name);
    if (q->given->fragment || (named && !declared))
        return 0;
    const result_set found = declared ? 0 : normal_output_choose(&q->rig, &q->shape);
    q->out->writes_no_normal = !found && !declared;
    *ok =
        found || explain_no_normal(
                     q,
                     declared ? arena_format(&q->out->pool, "the shader declares '%s' but writes no normal to it", name)
                              : "the shader writes no normal",
                     err);
    return found;
}

/* The likeliest space of the normal, and another that is as plausible, or the same again. */
typedef struct {
    coordinate_space likeliest, rival;
} space_choice;

static space_choice only(coordinate_space space) { return (space_choice){space, space}; }

/* `reached` is where the normal's matrices take it, and `named` what its name says, or -1. */
static space_choice choose_space(inquest *q, coordinate_space reached, int named, bool is_default) {
    if (q->space_is_given)
        return only(q->spec->shader.space);
    if (q->given->fragment)
        return only(is_default || reached == SPACE_OBJECT ? SPACE_VIEW : reached);
    const bool lacks_matrix = reached == SPACE_OBJECT && matrices_have_unprojected_model(&q->rig);
    if (is_default && (q->is_three_js || lacks_matrix)) {
        if (reached != SPACE_VIEW)
            q->out->note_on_failure = arena_format(&q->out->pool,
                                                   "An output called vNormal is taken to be in view space. If yours is "
                                                   "meant to be in %s space, give `--space %s`.",
                                                   space_names[reached], space_names[reached]);
        return only(SPACE_VIEW);
    }
    if (named >= 0) /* a normal that no matrix takes to the space in its name is at fault */
        return (space_choice){(coordinate_space)named, reached == SPACE_OBJECT ? (coordinate_space)named : reached};
    if (lacks_matrix) /* it may have been forgotten, or left to the fragment shader */
        return (space_choice){rig_find_role(&q->rig, BUILTIN_MODEL) ? SPACE_WORLD : SPACE_VIEW, SPACE_OBJECT};
    return only(reached == SPACE_OBJECT && !matrices_apply(&q->rig, RESULT_POSITION, HAS_MODEL) ? SPACE_WORLD
                                                                                                : reached);
}

/* Sets the space, and returns its rival. */
static coordinate_space find_space(inquest *q, rig_input **unsure) {
    const char *name = q->rig.outputs[q->normal].variable->name;
    const bool is_default = builtin_is_bound_as(name, DEFAULT_NORMAL);
    const int named = q->space_is_given ? (int)q->spec->shader.space : name_as_space(name);
    *unsure =
        normal_output_assign_matrices(&q->rig, &q->shape, q->normal, named < 0 && is_default ? SPACE_VIEW : named);
    const space_choice chosen = choose_space(q, normal_output_space(&q->rig, &q->shape, q->normal), named, is_default);
    q->space = chosen.likeliest;
    return chosen.rival;
}

static void add_rival_matrices(inquest *q, rig_input *unsure) {
    bool leaves_uniform_behind = false;
    EACH_INPUT (in, &q->rig)
        leaves_uniform_behind |= in->is_local && !input_is_attribute(in) && !in->variable->elements &&
                                 in->variable->rows == 4 && !(in->feeds & RESULT_OUTPUT(q->normal));
    if (leaves_uniform_behind) /* the program may put it into the normal matrix */
        add_reading(q, false);
    if (!unsure)
        return;
    const builtin likeliest = unsure->role;
    unsure->role = likeliest == BUILTIN_NORMAL_MATRIX ? BUILTIN_MODEL_VIEW : BUILTIN_MODEL;
    inquest_add_reading(q);
    unsure->role = likeliest;
}

/* A shader that leaves the projection to a geometry shader ends in a matrix that only looks like one. */
static void doubt_projection(inquest *q) {
    const rig_input *last = q->rig.outermost;
    if (last && !last->is_bound && last->feeds & RESULT_OUTPUT(q->normal) &&
        name_has(last->variable->name, "view* model* world* mv") &&
        !name_has(last->variable->name, "proj* viewproj* modelviewproj* worldviewproj*"))
        q->out->doubt_of_failure = arena_format(
            &q->out->pool,
            "`%s` is the last matrix before gl_Position, so it was taken to project, yet the normal goes through it "
            "too. If a later stage projects, multiply by `projectionMatrix` under `#ifdef NORMA`.",
            last->variable->name);
}

static void read_normals(inquest *q, result_set normals) {
    for (size_t i = 0; i < q->rig.output_count; i++) {
        if (!(normals & RESULT_OUTPUT(i)))
            continue;
        q->normal = i;
        rig_input *unsure;
        const coordinate_space rival = find_space(q, &unsure);
        if (q->out->count || q->given->fragment) {
            trials_settle_normal(&q->rig, q->set, &q->shape, i, q->tolerance);
            inquest_add_reading(q);
            continue;
        }
        inquest_weigh_values(q);
        doubt_projection(q);
        add_rival_matrices(q, unsure);

        q->space = rival;
        inquest_add_reading(q);
    }
}

/* Whether the position's attributes and matrices all have three.js's names, in the file or through --bind. */
static bool follows_three_js(const rig *r) {
    EACH_INPUT (in, r)
        if (in->feeds & RESULT_POSITION && in->role != BUILTIN_NONE && !in->is_bound)
            return false;
    return true;
}

static void assign_inputs(inquest *q) {
    rig *r = &q->rig;
    trials_start(r, 1);
    const rig_input *rival = attributes_assign(r);
    if (rival)
        q->out->doubt_of_failure = arena_format(
            &q->out->pool, "Either `%s` or `%s` may be the mesh's normal. Say which with `--bind NAME=normal`.",
            rig_find_role(r, BUILTIN_NORMAL)->variable->name, rival->variable->name);
    matrices_assign(r);
    EACH_INPUT (in, r) {
        if (input_is_open(in) && !input_is_attribute(in) && in->variable->count == 3 &&
            name_has(in->variable->name, "camera cam eye view") && name_has(in->variable->name, "pos*"))
            in->role = BUILTIN_CAMERA_POSITION;
    }
    q->is_three_js = follows_three_js(r);
    rig_input *normal_matrix = rig_find_role(r, BUILTIN_NORMAL_MATRIX); /* outside three.js that name says no space */
    if (normal_matrix && !q->is_three_js && !rig_is_named_by_flag(q->spec, normal_matrix->variable))
        normal_matrix->is_bound = false;
}

/* The first set under which the surface is fit to judge on; failing that, one under which it bends at all. */
static void start_from_a_fit_set(inquest *q) {
    int bent = -1;
    for (int set = 0; set < TRIAL_LARGE; set++) {
        if (inquest_try_set(q, set))
            return;
        bent = bent < 0 && shapes_is_bent(&q->rig, &q->shape) ? set : bent;
    }
    inquest_try_set(q, bent < 0 ? 0 : bent);
}

static bool inquire(inquest *q, error *err) {
    assign_inputs(q);
    start_from_a_fit_set(q);
    bool ok = true;
    const result_set normals = find_normals(q, &ok, err);
    read_normals(q, normals);
    if (!normals)
        inquest_add_reading(q);
    return ok;
}

static program_request request_for(const object_spec *spec, const glsl_ref *file, const scene_overrides *given) {
    return (program_request){file, spec->shader.defines, &given->defines, &given->include_dirs, spec->shader.binds};
}

bool infer_readings(inference *out, const char *path, const scene_overrides *given, error *err) {
    *out = (inference){0};
    const scene *read = scene_load(path, given, &out->pool, err);
    if (!read)
        return false;
    const object_spec *spec = read->variants->setting->objects;
    const program_request request = request_for(spec, &spec->shader.vertex, given);
    program *vertex = program_load(&request, STAGE_VERTEX, err);
    if (!vertex)
        return false;
    inquest q = {out,
                 given,
                 spec,
                 read->variants->tolerance,
                 .shape_is_given = given->shape || is_set(given, ".shape"),
                 .space_is_given = given->space || is_set(given, ".shader.space"),
                 .normal = NO_NORMAL};
    const bool ok = !rig_create(&q.rig, vertex, "gl_Position", spec) || inquire(&q, err);
    if (ok && !out->count)
        out->readings[out->count++] = (shader_reading){.flags = *given};
    rig_free(&q.rig);
    program_destroy(vertex);

    return ok;
}

void infer_free(inference *found) { arena_free(&found->pool); }

bool infer_list_entries(const char *path, const scene_overrides *given, string_list *names, arena *pool, error *err) {
    const scene *read = scene_load(path, given, pool, err);
    if (!read)
        return false;
    const object_spec *spec = read->variants->setting->objects;
    const program_request request = request_for(spec, &spec->shader.vertex, given);
    return program_list_entries(&request, names, pool, err);
}

const char *infer_displaced_shape(const char *path, const scene_overrides *given) {
    static const named_text own[] = {
        {"normaPosition", "position", {0}}, {"normaNormal", "normal", {0}}, {"normaUv", "uv", {0}}};
    arena pool = {0};
    const scene *read = scene_for_displacement(path, given, &pool, &(error){0});
    bool is_ground = false;
    if (read && !is_set(given, ".shape")) {
        object_spec spec = *read->variants->setting->objects;
        const program_request request = request_for(&spec, &spec.displace, given);
        user_function displace = {0};
        program *vertex = wrap_load_displace(&request, false, &displace, &(error){0});
        spec.shader.binds = (named_texts){own, COUNT_OF(own)};
        rig r = {0};
        if (vertex && rig_create(&r, vertex, "normaMoved", &spec)) {
            trials_start(&r, 1);
            const shape_spec base = shapes_choose(&r);
            is_ground = base.kind == SHAPE_PLANE && base.facing == FACING_Y;
        }
        rig_free(&r);
        program_destroy(vertex);
        user_function_free(&displace);
    }
    arena_free(&pool);
    return is_ground ? "ground" : NULL;
}
