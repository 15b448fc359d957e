/* A guess must neither hide a fault nor make one. So other values and shapes are tried on the CPU, and those that would
 * change the verdict become rival readings. */
#include "infer/inquest.h"
#include "infer/names.h"
#include "infer/shapes.h"
#include "infer/trials.h"
#include "roles/thresholds.h"

static bool varies_between_sets(const inquest *q, bool switches_of_the_normal_only) {
    EACH_INPUT (in, &q->rig) {
        const bool is_switch = in->variable->kind != SCALAR_FLOAT && !(in->feeds & RESULT_POSITION);
        if (trials_choose(in, 1) && in->feeds & (RESULT_POSITION | RESULT_OUTPUT(q->normal)) &&
            (is_switch || !switches_of_the_normal_only))
            return true;
    }
    return false;
}

/* On a nearly flat surface any normal is nearly right. */
static bool is_right_on(inquest *q, const shape_spec *base) {
    const double angle = sampling_error(&q->rig, base, q->normal);
    return angle < q->tolerance && angle < MOST_ERROR_SHARE * sampling_surface(&q->rig, base).bend;
}

static bool feeds(const inquest *q, builtin role, result_set results) {
    const rig_input *in = rig_find_role(&q->rig, role);
    return in && in->feeds & results;
}

static bool add_if_right_on(inquest *q, shape_spec base) {
    const bool is_right = is_right_on(q, &base);
    const shape_spec likeliest = q->shape;
    q->shape = base;
    if (is_right)
        inquest_add_reading(q);
    q->shape = likeliest;
    return is_right;
}

/* A shader that moves nothing runs on the plane, but its normal may be made for one shape, as normalize(position) is.
 */
static void add_shape_of_normal(inquest *q) {
    const shape_spec others[] = {sampling_sphere(DEFAULT_SIZE), sampling_plane(FACING_Y, DEFAULT_SIZE)},
                     likeliest = q->shape;
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (!(sampling_error(&q->rig, &others[i], q->normal) < q->tolerance))
            continue;
        q->out->note_on_failure = i ? "The normal is that of the ground. If that is your mesh, give `--shape ground`."
                                    : "The normal is that of a sphere. If that is your mesh, give `--shape sphere`.";
        q->shape = others[i];
        inquest_add_reading(q);
        q->shape = likeliest;
    }
}

/* Heights by uv have slopes that depend on the size of the plane, which the normal's formula may have built in. */
static void add_other_shapes(inquest *q) {
    static const double sizes[] = {1, 2, 4, 5, 8, 10, 16, 20, 32, 50, 64, 100, 128, 200, 256, 500, 512, 1000, 1024};
    const double size = sampling_size(&q->shape);
    const shape_spec others[] = {sampling_sphere(DEFAULT_SIZE), sampling_plane(FACING_Y, size),
                                 sampling_plane(FACING_Z, size)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (add_if_right_on(q, others[i]))
            return;
    for (size_t i = 0; (feeds(q, BUILTIN_UV, RESULT_POSITION) || q->shape.kind == SHAPE_SPHERE) && i < COUNT_OF(sizes);
         i++)
        if (add_if_right_on(q, sampling_resized(&q->shape, sizes[i])))
            return;
}

static void doubt_failure(inquest *q, const rig_input *decisive) {
    arena *pool = &q->out->pool;
    result_set fed = 0;
    EACH_INPUT (in, &q->rig)
        fed |= in->feeds;
    if (!(fed & RESULT_OUTPUT(q->normal)) && !dvec3_is_finite(rig_output_at(&q->rig, q->normal, 0)))
        q->out->doubt_of_failure = "The normal is a constant with no direction. If your program defines macros for "
                                   "this shader, give them with `-D`.";
    else if (decisive && input_is_attribute(decisive))
        q->out->doubt_of_failure = arena_format(pool,
                                                "The normal rests on the attribute `%s`, whose values are not in the "
                                                "file. Bind it with `--bind`, or check the real draw with `norma run`.",
                                                decisive->variable->name);
    else if (decisive)
        q->out->doubt_of_failure = arena_format(pool,
                                                "The normal rests on `%s` in a way that the position does not, so the "
                                                "verdict is that of its value. Give it with `-u %s=%s`.",
                                                decisive->variable->name, decisive->variable->name,
                                                input_is_sampler(decisive) ? "{image: FILE}" : "VALUE");
    else if (!q->shape_is_given &&
             sampling_error_of_opposite(&q->rig, &q->shape, q->normal) < PLAIN_FAULT * q->tolerance &&
             !feeds(q, BUILTIN_NORMAL, RESULT_OUTPUT(q->normal)) &&
             sampling_surface(&q->rig, &q->shape).facing < OWN_SURFACE_FACING)
        q->out->doubt_of_failure =
            "The shader builds a surface of its own, and its normal fits that but for its sign. Which side is out "
            "depends on how your triangles wind: give your mesh with `--shape '{type: mesh, file: FILE}'`.";
}

/* One value for all vertices cannot show how an attribute that moves them tilts the surface. */
static void doubt_pass(inquest *q) {
    EACH_INPUT (in, &q->rig) {
        const char *name = in->variable->name;
        const bool is_held = input_is_attribute(in) && trials_choose(in, 0) && in->feeds & RESULT_POSITION &&
                             q->spec->shape.kind != SHAPE_MESH;
        if (is_held && !(in->feeds & RESULT_OUTPUT(q->normal)) && !name_has(name, WORDS_INSTANCE " i scale* size"))
            q->out->doubt_of_pass =
                arena_format(&q->out->pool,
                             "The attribute `%s` moves the vertices and not the normal, and its values are not in the "
                             "file. If it is the same all over a mesh, give it with `--set "
                             "objects.0.shader.attributes.%s=VALUE`; if not, check the real draw with `norma run`.",
                             name, name);
    }
}

/* The estimate of one set of trial values. */
typedef struct {
    int set;
    double angle, share; /* the error, and that over the bend */
    const rig_input *decisive;
} set_estimate;

/* `set` takes its integers from `after`, if it keeps any. The angle is NaN if the surface is unfit. */
static set_estimate estimate(inquest *q, int set, int after, bool even_if_unfit) {
    set_estimate found = {set, NAN, NAN, NULL};
    trials_start(&q->rig, after);
    if (!inquest_try_set(q, set) && !even_if_unfit)
        return found;
    found.decisive = trials_settle_normal(&q->rig, set, &q->shape, q->normal, q->tolerance);
    found.angle = sampling_error(&q->rig, &q->shape, q->normal);
    found.share = found.angle / sampling_surface(&q->rig, &q->shape).bend;
    return found;
}

static bool may_fail(const inquest *q, set_estimate found) { return found.angle > q->tolerance / WORST_OVER_ESTIMATE; }

/* Returns the set to report: one with a plain fault, if there is any. `*rival` is one that disagrees with it, or -1. */
static int compare_sets(inquest *q, set_estimate first, int *rival) {
    const bool is_users_choice = varies_between_sets(q, true);
    const double plain = PLAIN_FAULT * q->tolerance;
    if (may_fail(q, first)) { /* an error that shrinks as the surface grows is the step's, and the values made it */
        const set_estimate large = estimate(q, TRIAL_LARGE, first.set, false);
        /* On a sphere, so does the error of ignoring its curvature, which is a fault. */
        if (q->shape.kind == SHAPE_PLANE && large.angle < q->tolerance / 2 &&
            large.share < first.share / STEP_SHRINKAGE)
            return TRIAL_LARGE;
        if (large.share < first.share / STEP_SHRINKAGE)
            q->out->doubt_of_failure = "The error shrinks as the waves grow longer, so the trial values decide it. "
                                       "Give yours with `-u`, and the size of your mesh with `--shape`.";
    }
    for (int set = first.set + 1; set < TRIAL_LARGE && (is_users_choice || first.angle <= plain); set++) {
        const set_estimate other = estimate(q, set, set, false);
        if (!is_users_choice && other.angle > plain)
            return set;
        if (first.angle > q->tolerance ? !may_fail(q, other) && other.share < MOST_ERROR_SHARE
                                       : other.angle > q->tolerance && other.share > 2 * first.share)
            *rival = set;
    }
    return first.set;
}

void inquest_weigh_values(inquest *q) {
    const int first = q->set;
    int rival = -1;
    set_estimate likeliest = estimate(q, first, first, true);
    if (varies_between_sets(q, false))
        likeliest = estimate(q, compare_sets(q, likeliest, &rival), first, true);
    inquest_add_reading(q);
    doubt_pass(q);
    if (likeliest.angle > q->tolerance)
        doubt_failure(q, likeliest.decisive);
    const bool may_be_misplaced = likeliest.angle > q->tolerance && !q->shape_is_given;
    if (may_be_misplaced && !shapes_is_bent(&q->rig, &q->shape) && !feeds(q, BUILTIN_NORMAL, RESULT_OUTPUT(q->normal)))
        add_shape_of_normal(q);
    else if (may_be_misplaced)
        add_other_shapes(q);
    if (rival < 0 || likeliest.set != first)
        return;
    estimate(q, rival, rival, true);
    inquest_add_reading(q);
    estimate(q, first, first, true);
}
