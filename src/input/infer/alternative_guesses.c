/* A guess must neither hide a fault nor make one. So the normal's error is estimated on the CPU under each set of
 * values, and the set with a plain fault is the one that is reported. A set that disagrees with it becomes another
 * candidate. If the normal is wrong, other shapes and sizes are tried too, and one on which it is right becomes a
 * candidate. Where the verdict rests on a value that cannot be guessed, a doubt says so. */
#include <string.h>

#include "base/thresholds/roles.h"
#include "input/infer/fitted_size.h"
#include "input/infer/input_values.h"
#include "input/infer/names.h"
#include "input/infer/shapes.h"
#include "input/infer/state.h"
#include "input/infer/untried_values.h"
#include "shader/tape/differences.h"

static bool varies_between_sets(const inference_state *state, bool switches_of_the_normal_only) {
    EACH_INPUT (in, &state->shader) {
        const bool is_switch = in->variable->kind != SCALAR_FLOAT && !(in->feeds & RESULT_POSITION);
        if (numbers_are_chosen(in, 1) && in->feeds & (RESULT_POSITION | RESULT_OUTPUT(state->normal)) &&
            (is_switch || !switches_of_the_normal_only))
            return true;
    }
    return false;
}

/* On a nearly flat surface any normal is nearly right. */
static bool is_small_on(inference_state *state, const shape_spec *base, double angle) {
    return angle < state->tolerance && angle < MOST_ERROR_SHARE * estimate_surface(&state->shader, base).bend;
}

static bool feeds(const inference_state *state, builtin role, result_set results) {
    const shader_input *in = open_shader_find_role(&state->shader, role);
    return in && in->feeds & results;
}

static void add_shape(inference_state *state, shape_spec base) {
    const shape_spec likeliest = state->shape;
    state->shape = base;
    state_add_candidate(state);
    state->shape = likeliest;
}

static bool add_if_right_on(inference_state *state, shape_spec base) {
    const bool is_right = is_small_on(state, &base, estimate_error(&state->shader, &base, state->normal));
    if (is_right)
        add_shape(state, base);
    return is_right;
}

/* Only a normal that is made of the mesh's own claims to be right on any shape. */
static bool is_wrong_on(inference_state *state, shape_spec sphere, double angle) {
    return state->shape.kind == SHAPE_PLANE && feeds(state, BUILTIN_NORMAL, RESULT_OUTPUT(state->normal)) &&
           estimate_error(&state->shader, &sphere, state->normal) > angle;
}

/* Neighbours that are all moved along one normal are right on a plane, but leave out a sphere's curvature. */
static void add_sphere_if_wrong_on_it(inference_state *state) {
    const shape_spec sphere = shapes_sphere(state->set == LARGE_SET ? LARGE_SET_SCALE * DEFAULT_SIZE : DEFAULT_SIZE);
    if ((shapes_may_be_round(&state->shader) || state_plane_is_unlikely(state)) &&
        is_wrong_on(state, sphere, state->tolerance / WORST_OVER_ESTIMATE))
        add_shape(state, sphere);
}

void alternatives_add_shapes(inference_state *state) {
    const double size = shapes_size(&state->shape);
    const shape_spec others[] = {shapes_sphere(DEFAULT_SIZE), shapes_plane(FACING_Y, size),
                                 shapes_plane(FACING_Z, size)};
    for (size_t i = 0; i < COUNT_OF(others) && !state->shape_is_given && !state->shape_is_stated; i++)
        if (shapes_is_bent(&state->shader, &others[i]))
            add_shape(state, others[i]);
    for (size_t i = 1; i < state->out->count; i++)
        state->out->candidates[i].only_excuses = true;
}

void alternatives_doubt_matrices(inference_state *state) {
    EACH_INPUT (in, &state->shader)
        if (input_is_matrix(in) && input_is_unassigned(in) && !(in->feeds & RESULT_POSITION) &&
            feeds(state, BUILTIN_NORMAL, in->feeds))
            state->out->doubt_of_failure = arena_format(
                &state->out->pool,
                "The normal may go through `%s`, whose role is not known. Give it, as in `--bind %s=normalMatrix`.",
                in->variable->name, in->variable->name);
}

/* A mesh that is made as a ground already lies as it should in the world. One in another plane has to be turned. */
void alternatives_doubt_poses(inference_state *state) {
    if (state->shape_is_given || state->given->poses || state->shape.kind != SHAPE_PLANE ||
        !shapes_is_bent(&state->shader, &state->shape))
        return;
    if (state->shape.facing == FACING_Y)
        state->out->poses = (unlikely_poses){
            "skewed mirrored level",
            "It fails only once the model is turned or stretched, and a ground may never be. If yours is not, give "
            "`--poses identity`; if it is, the command that repeats this run gives the failure and its patch."};
    else
        state->out->poses = (unlikely_poses){
            "mirrored", "It fails only once the model is mirrored, and a sheet may never be. If yours is not, give "
                        "`--poses identity,skewed`."};
}

/* A ripple's slope is 0 / 0 at its centre, where a plane with an even number of segments has a vertex. */
static void add_plane_with_no_centre(inference_state *state) {
    if (state->shape.kind != SHAPE_PLANE || shapes_has_normal_at_centres(&state->shader, &state->shape, state->normal))
        return;
    shape_spec odd = state->shape;
    odd.segments[0] = odd.segments[1] = 2 * floor(odd.segments[0] / 2) + 1;
    add_shape(state, odd);
}

/* A shader that moves nothing runs on the plane, but its normal may be made for one shape, as normalize(position) is.
 */
static void add_shape_of_normal(inference_state *state) {
    const shape_spec others[] = {shapes_sphere(DEFAULT_SIZE), shapes_plane(FACING_Y, DEFAULT_SIZE)};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (!(estimate_error(&state->shader, &others[i], state->normal) < state->tolerance))
            continue;
        state->out->note_on_failure =
            i ? "The normal is that of the ground. If that is your mesh, give `--shape ground`."
              : "The normal is that of a sphere. If that is your mesh, give `--shape sphere`.";
        add_shape(state, others[i]);
    }
}

/* A leaf that sways in its own plane keeps its normal, though the same sway would bend a plane that faced another way.
 */
static void doubt_plane_that_stays_flat(inference_state *state) {
    static const struct {
        int facing;
        const char *axis;
    } planes[] = {{FACING_X, "x"}, {FACING_Y, "y"}, {FACING_Z, "z"}};
    if (feeds(state, BUILTIN_NORMAL, RESULT_OUTPUT(state->normal)))
        return;
    for (size_t i = 0; i < COUNT_OF(planes); i++) {
        const shape_spec plane = shapes_plane(planes[i].facing, shapes_size(&state->shape));
        if (!shapes_is_bent(&state->shader, &plane) &&
            estimate_error(&state->shader, &plane, state->normal) < state->tolerance)
            state->out->doubt_of_failure =
                arena_format(&state->out->pool,
                             "The normal is right on a plane that faces along %s, which the shader leaves flat, and "
                             "wrong on the shape that it bends. Give yours with `--shape`.",
                             planes[i].axis);
    }
}

/* Heights by uv have slopes that depend on the size of the plane, which the normal's formula may have built in. */
static void add_other_shapes(inference_state *state) {
    const double size = shapes_size(&state->shape);
    const shape_spec others[] = {shapes_sphere(DEFAULT_SIZE), shapes_plane(FACING_Y, size),
                                 shapes_plane(FACING_Z, size)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (add_if_right_on(state, others[i]))
            return;
    shape_spec cylinder = shape_types[SHAPE_CYLINDER]->defaults;
    cylinder.kind = SHAPE_CYLINDER;
    cylinder.radius = state->solid_radius > 0 ? state->solid_radius : 1;
    if (state->is_on_other_solid && add_if_right_on(state, cylinder))
        return;
    if (feeds(state, BUILTIN_UV, RESULT_POSITION) || state->shape.kind == SHAPE_SPHERE)
        add_if_right_on(state, fitted_size(&state->shader, &state->shape, state->normal, estimate_error));
}

/* On three.js's ground v runs against z, as on norma's. On a grid that a program builds it mostly runs along z. */
static void doubt_direction_of_v(inference_state *state) {
    if (state->is_three_js || state->shape.kind != SHAPE_PLANE || !feeds(state, BUILTIN_UV, RESULT_POSITION))
        return;
    const shape_spec plane = fitted_size(&state->shader, &state->shape, state->normal, estimate_error_with_v_reversed);
    if (is_small_on(state, &plane, estimate_error_with_v_reversed(&state->shader, &plane, state->normal)))
        state->out->doubt_of_failure =
            arena_format(&state->out->pool,
                         "The normal is right on a plane of size %g whose v runs the other way. Give your mesh "
                         "with `--shape '{type: mesh, file: FILE}'`, or check the real draw with `norma run`.",
                         shapes_size(&plane));
}

/* Values that have to fit each other, as the rows of an instance's matrix or a morph's offsets do, cannot be guessed.
 */
static void doubt_invented_data(inference_state *state) {
    const result_set normal = RESULT_OUTPUT(state->normal);
    const shader_input *array = NULL, *row = NULL;
    size_t rows = 0;
    bool is_by_vertex = false;
    EACH_INPUT (in, &state->shader) {
        const shader_variable *v = in->variable;
        is_by_vertex |= !strcmp(v->name, "gl_VertexID") && in->feeds & normal;
        if (!numbers_are_chosen(in, 0) || !(in->feeds & normal))
            continue;
        if (v->elements || strchr(v->name, '['))
            array = in;
        if (input_is_attribute(in) && v->kind == SCALAR_FLOAT && v->rows == 4 && in->feeds & RESULT_POSITION &&
            ++rows == 3)
            row = in;
    }
    const shader_input *invented = row ? row : is_by_vertex ? array : NULL;
    if (invented && state->spec->shape.kind != SHAPE_MESH)
        state->out->doubt_of_failure = arena_format(
            &state->out->pool,
            "The normal rests on `%s`, which holds data for each %s that is not in the file. Check the real "
            "draw with `norma run`.",
            invented->variable->name, row ? "instance" : "vertex");
}

static void doubt_failure(inference_state *state, const shader_input *decisive) {
    arena *pool = &state->out->pool;
    result_set fed = 0;
    EACH_INPUT (in, &state->shader)
        fed |= in->feeds;
    if (!(fed & RESULT_OUTPUT(state->normal)) && !dvec3_is_finite(open_shader_output(&state->shader, state->normal, 0)))
        state->out->doubt_of_failure = "The normal is a constant with no direction. If your program defines macros for "
                                       "this shader, give them with `-D`.";
    else if (decisive && input_is_attribute(decisive))
        state->out->doubt_of_failure =
            arena_format(pool,
                         "The normal rests on the attribute `%s`, whose values are not in the "
                         "file. Bind it with `--bind`, or check the real draw with `norma run`.",
                         decisive->variable->name);
    else if (decisive)
        state->out->doubt_of_failure = arena_format(
            pool,
            "The normal rests on `%s` in a way that the position does not, so the "
            "verdict is that of its value. Give it with `-u %s=%s`.",
            decisive->variable->name, decisive->variable->name, input_is_sampler(decisive) ? "{image: FILE}" : "VALUE");
    else if (!state->shape_is_given &&
             estimate_error_of_opposite(&state->shader, &state->shape, state->normal) <
                 estimate_error(&state->shader, &state->shape, state->normal) &&
             !feeds(state, BUILTIN_NORMAL, RESULT_OUTPUT(state->normal)) &&
             estimate_surface(&state->shader, &state->shape).facing < OWN_SURFACE_FACING)
        state->out->doubt_of_failure =
            "The shader builds a surface of its own, and its normal is on the other side. Which side is out "
            "depends on how your triangles wind: give your mesh with `--shape '{type: mesh, file: FILE}'`.";
}

void alternatives_doubt_held_attributes(inference_state *state) {
    EACH_INPUT (in, &state->shader) {
        const char *name = in->variable->name;
        const bool is_held = input_is_attribute(in) && numbers_are_chosen(in, 0) && in->feeds & RESULT_POSITION &&
                             state->spec->shape.kind != SHAPE_MESH;
        if (is_held && !(in->feeds & RESULT_OUTPUT(state->normal)) &&
            !name_has(name, WORDS_MAY_BE_INSTANCE " scale* size"))
            state->out->doubt_of_pass =
                arena_format(&state->out->pool,
                             "The attribute `%s` moves the vertices and not the normal, and its values are not in the "
                             "file. If it is the same all over a mesh, give it with `--set "
                             "objects.0.shader.attributes.%s=VALUE`; if not, check the real draw with `norma run`.",
                             name, name);
    }
}

/* The estimate of one set of values. */
typedef struct {
    int set;
    double angle, share; /* the error, and that over the bend */
    const shader_input *decisive;
} set_estimate;

/* `set` takes its integers from `after`, if it keeps any. The angle is NaN if the surface is unfit. */
static set_estimate estimate_set(inference_state *state, int set, int after, bool even_if_unfit) {
    set_estimate found = {set, NAN, NAN, NULL};
    numbers_start(&state->shader, after);
    if (!state_use_value_set(state, set) && !even_if_unfit)
        return found;
    found.decisive = numbers_choose_for_normal(&state->shader, set, &state->shape, state->normal, state->tolerance);
    found.angle = estimate_error(&state->shader, &state->shape, state->normal);
    found.share = found.angle / estimate_surface(&state->shader, &state->shape).bend;
    return found;
}

static bool may_fail(const inference_state *state, set_estimate found) {
    return found.angle > state->tolerance / WORST_OVER_ESTIMATE;
}

/* One that moves the vertices, such as a mask, whose effect long waves may take away. */
static bool normal_lacks_input(const inference_state *state) {
    EACH_INPUT (in, &state->shader)
        if (numbers_are_chosen(in, 1) && in->feeds & RESULT_POSITION && !(in->feeds & RESULT_OUTPUT(state->normal)))
            return true;
    return false;
}

/* An error of differences that shrinks as the surface grows is the step's, and the guessed values made it. Returns
 * whether it is small enough to be put down to them; a larger one may hide a term that long waves take away. */
static bool is_excused_by_long_waves(inference_state *state, set_estimate found) {
    const open_shader *shader = &state->shader;
    if (!may_fail(state, found) || state->shape_is_stated ||
        !tape_may_take_differences(shader->tape, shader->position, shader->outputs[state->normal].refs))
        return false;
    const set_estimate large = estimate_set(state, LARGE_SET, found.set, false);
    if (!(large.share < found.share / STEP_SHRINKAGE))
        return false;
    /* On a sphere, the error of ignoring its curvature shrinks too, and that is a fault. */
    if (state->shape.kind == SHAPE_PLANE && large.angle < state->tolerance / 2 && found.angle < MOST_STEP_ERROR &&
        !normal_lacks_input(state))
        return true;
    state->out->doubt_of_failure = "The error shrinks as the waves grow longer, so the guessed values decide it. "
                                   "Give yours with `-u`, and the size of your mesh with `--shape`.";
    return false;
}

/* Returns the set to report: one with a plain fault, if there is any. `*alternative` is one that disagrees, or -1. */
static int compare_sets(inference_state *state, set_estimate first, int *alternative) {
    const bool is_users_choice = varies_between_sets(state, true);
    const double plain = PLAIN_FAULT * state->tolerance;
    if (is_excused_by_long_waves(state, first))
        return LARGE_SET;
    for (int set = first.set + 1; set < LARGE_SET && (is_users_choice || first.angle <= plain); set++) {
        const set_estimate other = estimate_set(state, set, set, false);
        if (!is_users_choice && other.angle > plain)
            return set;
        if (first.angle > state->tolerance ? !may_fail(state, other) && other.share < MOST_ERROR_SHARE
                                           : other.angle > state->tolerance && other.share > 2 * first.share)
            *alternative = set;
    }
    return first.set;
}

void alternatives_add(inference_state *state) {
    const int first = state->set;
    int alternative = -1;
    set_estimate likeliest = estimate_set(state, first, first, true);
    if (varies_between_sets(state, false))
        likeliest = estimate_set(state, compare_sets(state, likeliest, &alternative), first, true);
    const bool is_guess = !state->shape_is_given && !state->shape_is_stated;
    const bool is_right_on_guess = is_guess && !(likeliest.angle > state->tolerance);
    if (is_right_on_guess && is_wrong_on(state, shapes_sphere(DEFAULT_SIZE), PLAIN_FAULT * state->tolerance) &&
        !shapes_is_bent(&state->shader, &state->shape)) {
        state->shape = shapes_sphere(DEFAULT_SIZE); /* it hands on the normals of any mesh, and a plane has only one */
        state_add_candidate(state);
        return;
    }
    state_add_candidate(state);
    if (is_right_on_guess) {
        add_sphere_if_wrong_on_it(state);
        add_plane_with_no_centre(state);
    }
    if (likeliest.set == LARGE_SET)
        state->out->note =
            "Long waves were chosen, since the step of the differences is too large for short ones. Give "
            "your values with `-u`.";
    alternatives_doubt_held_attributes(state);
    if (!(likeliest.angle > PLAIN_FAULT * state->tolerance))
        untried_values_doubt(state, likeliest.angle);
    doubt_invented_data(state);
    if (likeliest.angle > state->tolerance)
        doubt_failure(state, likeliest.decisive);
    const bool may_be_misplaced = likeliest.angle > state->tolerance && is_guess;
    if (may_be_misplaced && !shapes_is_bent(&state->shader, &state->shape) &&
        !feeds(state, BUILTIN_NORMAL, RESULT_OUTPUT(state->normal)))
        add_shape_of_normal(state);
    else if (may_be_misplaced)
        add_other_shapes(state);
    if (may_be_misplaced && shapes_is_bent(&state->shader, &state->shape)) {
        doubt_plane_that_stays_flat(state);
        doubt_direction_of_v(state);
    }
    if (alternative < 0 || likeliest.set != first)
        return;
    estimate_set(state, alternative, alternative, true);
    state_add_candidate(state);
    estimate_set(state, first, first, true);
}
