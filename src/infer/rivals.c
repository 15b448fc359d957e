/* A guess must neither hide a fault nor make one. So other values and shapes are tried on the CPU, and those that would
 * change the verdict become rival readings. */
#include "infer/inquest.h"
#include "infer/names.h"
#include "infer/shapes.h"
#include "infer/trials.h"

/* An error of this many tolerances is a fault at any values. A smaller one may be an approximation that the user's own
 * values keep small. */
#define PLAIN_FAULT 4.0

static bool varies_between_sets(const inquest *q, bool switches_of_the_normal_only) {
    EACH_INPUT(in, &q->rig) {
        const bool is_switch = in->variable->kind != SCALAR_FLOAT && !(in->feeds & RESULT_POSITION);
        if (trials_choose(in, 1) && in->feeds & (RESULT_POSITION | RESULT_OUTPUT(q->normal)) &&
            (is_switch || !switches_of_the_normal_only))
            return true;
    }
    return false;
}

static double error_now(inquest *q, const rig_input **decisive) {
    *decisive = trials_settle_normal(&q->rig, q->set, &q->shape, q->normal, q->tolerance);
    return sampling_error(&q->rig, &q->shape, q->normal);
}

/* On a nearly flat surface any normal is nearly right. */
static bool is_right_on(inquest *q, const shape_spec *base) {
    const double angle = sampling_error(&q->rig, base, q->normal);
    return angle < q->tolerance && angle < 0.1 * sampling_surface(&q->rig, base).bend;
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

static void doubt_failure(inquest *q, const rig_input *decisive, double angle) {
    arena *pool = &q->out->pool;
    if (decisive && input_is_attribute(decisive))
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
    else if (!q->shape_is_given && angle > 180 - q->tolerance && !feeds(q, BUILTIN_NORMAL, RESULT_OUTPUT(q->normal)) &&
             sampling_surface(&q->rig, &q->shape).facing < 0.5)
        q->out->doubt_of_failure =
            "The shader builds a surface of its own, and its normal fits that but for its sign. Which side is out "
            "depends on how your triangles wind: give your mesh with `--shape '{type: mesh, file: FILE}'`.";
}

/* One value for all vertices cannot show how an attribute that moves them tilts the surface. */
static void doubt_pass(inquest *q) {
    EACH_INPUT(in, &q->rig) {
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

void inquest_weigh_values(inquest *q) {
    const rig_input *decisive;
    int likeliest = q->set, rival = -1;
    double angle = error_now(q, &decisive);
    const bool may_change = !varies_between_sets(q, true);
    for (int set = likeliest + 1; set < TRIAL_SETS && rival < 0 && varies_between_sets(q, false); set++) {
        trials_start(&q->rig, likeliest);
        const bool fails = angle > q->tolerance / 2; /* the worst vertex is worse than the estimate */
        if ((set == TRIAL_LARGE && !fails) ||
            (may_change && set != TRIAL_LARGE && angle > PLAIN_FAULT * q->tolerance) || !inquest_try_set(q, set))
            continue;
        const double other = error_now(q, &decisive);
        if (!fails && may_change && other > PLAIN_FAULT * q->tolerance) {
            likeliest = set;
            angle = other;
        } else if (fails ? other < q->tolerance / 2 && is_right_on(q, &q->shape) : other > q->tolerance) {
            rival = set;
        }
    }
    if (varies_between_sets(q, false))
        inquest_try_set(q, likeliest);
    angle = error_now(q, &decisive);
    inquest_add_reading(q);
    doubt_pass(q);
    if (angle > q->tolerance)
        doubt_failure(q, decisive, angle);
    if (angle > q->tolerance && !q->shape_is_given &&
        !(q->uses_norma_names && !json_object_size(q->out->readings[0].assumed)))
        add_other_shapes(q);
    if (rival < 0)
        return;
    trials_start(&q->rig, likeliest);
    inquest_try_set(q, rival);
    error_now(q, &decisive);
    inquest_add_reading(q);
    inquest_try_set(q, likeliest);
    error_now(q, &decisive);
}
