/* A replay rests on the recorder's account of GL's state, and on norma's idea of what GL does with it. A mistake in
 * either would have another surface judged than the one that was drawn. So the vertex shader is traced, and run at the
 * vertices whose positions were recorded. Most agree to the last few bits. Each of the rest is run again many times
 * with the errors that a driver may make (see driver_rounding.c), and disagrees only if those cannot explain it. */
#include "draw/replay_check.h"

#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "base/thresholds/replay.h"
#include "draw/binder.h"
#include "draw/traced_shader.h"
#include "shader/tape/driver_rounding.h"

/* A variable whose scalars are inputs of the tape. */
typedef struct {
    const shader_variable *variable;
    ref first;          /* the node of its first scalar, which the others follow */
    const stream *from; /* NULL for a matrix uniform and for gl_InstanceID */
} open_variable;

typedef struct {
    const gpu_draw *draw;
    tape *tape;
    LIST(open_variable) open;
    ref outputs[5]; /* gl_Position, and whether a loop was cut short */
    bool *live;
    float_precision precision;
} replay;

enum { OVERFLOW_OUTPUT = 4 };

/* Matrices stay open, or else their products would be folded to constants, with no error. */
static bool bind_open(void *context, const shader_variable *v, ref *scalars) {
    replay *r = context;
    const stream *from =
        v->storage == STORAGE_INPUT ? stream_find(r->draw->streams, r->draw->stream_count, v->name) : NULL;
    const bool is_matrix = v->columns > 1 && !v->elements && uniforms_find(&r->draw->values, v->name);
    if (!from && !is_matrix && strcmp(v->name, "gl_InstanceID") != 0)
        return false;
    binder_add_inputs(r->tape, v, false, scalars);
    LIST_ADD(r->open, (open_variable){v, scalars[0], from});
    return true;
}

static bool require_recorded_textures(const replay *r, error *err) {
    const tape *t = r->tape;
    for (ref node = 0; node < t->nodes.count; node++)
        if (r->live[node] && tape_is(t, node, OP_TEXEL) &&
            t->samplers.items[tape_at(t, node)->detail / 4].value.image == r->draw->placeholder)
            return error_set(err, ERR_INPUT,
                             "its position rests on a texture that was not recorded; use a 2D one, or a smaller one");
    return true;
}

/* Fails if the position is not known. Call replay_free either way. */
static bool replay_trace(replay *r, const gpu_draw *d, uint32_t loop_cap, error *err) {
    *r = (replay){.draw = d, .tape = tape_create()};
    r->tape->hidden_zero = tape_input(r->tape, TYPE_FLOAT, false, "normaZero");
    const module *m = d->vertex->module;
    const shader_variable *position = module_find(m, STORAGE_OUTPUT, "gl_Position");
    if (!position || position->count != 4)
        return error_set(err, ERR_INPUT, "its vertex shader does not write gl_Position");
    trace_result loops = {0};
    ref *memory = binder_trace(r->tape, &(binder_request){m, &d->values, loop_cap, bind_open, NULL, r}, &loops, err);
    if (!memory)
        return false;
    memcpy(r->outputs, memory + position->offset, sizeof(ref[4]));
    free(memory);
    r->outputs[OVERFLOW_OUTPUT] = tape_is(r->tape, loops.overflow, OP_UNKNOWN) ? 0 : loops.overflow;
    if (!trace_require_known(m, r->tape, r->outputs, 4, err))
        return false;
    r->live = tape_find_live(r->tape, r->outputs, COUNT_OF(r->outputs));
    return require_recorded_textures(r, err);
}

static void replay_free(replay *r) {
    tape_destroy(r->tape);
    free(r->open.items);
    free(r->live);
}

static void feed_lane(const replay *r, instance_vertex at, word *values, size_t lanes, size_t lane) {
    for (const open_variable *each = r->open.items; each < r->open.items + r->open.count; each++) {
        const uniform *matrix = each->from ? NULL : uniforms_find(&r->draw->values, each->variable->name);
        for (size_t k = 0; k < each->variable->count; k++) {
            double number = at.instance;
            if (each->from)
                number = stream_component(each->from, at, k);
            else if (matrix)
                number = k < matrix->count ? matrix->numbers[k] : 0;
            values[(each->first + k) * lanes + lane] = binder_word(each->variable, number);
        }
    }
}

/* Sets `replayed` to gl_Position at each recorded vertex. Returns false if a loop was cut short at any. */
static bool replay_run(const replay *r, const recorded_position *recorded, size_t count, float (*replayed)[4]) {
    const size_t lanes = (count + NODE_LANE_BLOCK - 1) / NODE_LANE_BLOCK * NODE_LANE_BLOCK;
    word *values = NEW(word, (r->tape->nodes.count * lanes));
    for (size_t i = 0; i < count; i++)
        feed_lane(r, recorded[i].at, values, lanes, i);
    tape_evaluate_lanes(r->tape, r->live, values, lanes);
    bool finished = true;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < 4; k++)
            replayed[i][k] = values[r->outputs[k] * lanes + i].f;
        finished &= !values[r->outputs[OVERFLOW_OUTPUT] * lanes + i].u;
    }
    free(values);
    return finished;
}

/* The largest difference of a component. Positions that are not finite draw nothing, and so are all one. */
static double distance_between(const float a[4], const float b[4]) {
    bool a_finite = true, b_finite = true;
    double largest = 0;
    for (size_t k = 0; k < 4; k++) {
        a_finite &= isfinite(a[k]);
        b_finite &= isfinite(b[k]);
        largest = fmax(largest, fabs((double)a[k] - b[k]));
    }
    if (a_finite && b_finite)
        return largest;
    return a_finite || b_finite ? INFINITY : 0;
}

static float_precision precision_of(const program *vertex, const recorded_positions *recorded) {
    if (recorded->half)
        return PRECISION_HALF;
    const glsl_source *source = &vertex->source;
    return source_mentions(source, "mediump") || source_mentions(source, "lowp") ? PRECISION_RELAXED : PRECISION_HIGH;
}

/* How far from `replayed` a driver's errors can move the vertex. */
static double reach_of_errors(const replay *r, instance_vertex at, const float replayed[4]) {
    word *values = NEW(word, (r->tape->nodes.count * ROUNDING_TRIALS));
    for (size_t trial = 0; trial < ROUNDING_TRIALS; trial++)
        feed_lane(r, at, values, ROUNDING_TRIALS, trial);
    tape_evaluate_with_errors(r->tape, r->live, values, ROUNDING_TRIALS, r->precision);
    double reach = 0;
    for (size_t trial = 0; trial < ROUNDING_TRIALS; trial++) {
        float moved[4];
        for (size_t k = 0; k < 4; k++)
            moved[k] = values[(size_t)r->outputs[k] * ROUNDING_TRIALS + trial].f;
        reach = fmax(reach, distance_between(moved, replayed));
    }
    free(values);
    return reach;
}

static bool agrees(const replay *r, const recorded_position *recorded, const float replayed[4]) {
    const double distance = distance_between(recorded->clip, replayed),
                 size = distance_between(replayed, (float[4]){0});
    const double allowed = isfinite(size) ? POSITION_AGREEMENT * size : 0;
    return distance <= allowed || distance <= allowed + ROUNDING_MARGIN * reach_of_errors(r, recorded->at, replayed);
}

static bool report_disagreement(const float given[4], const float replayed[4], error *err) {
    return error_set(err, ERR_INPUT,
                     "norma's replay of this draw disagrees with the program, so it would judge another surface: the "
                     "program's vertex shader gave gl_Position (%.6g, %.6g, %.6g, %.6g) where the replay gives (%.6g, "
                     "%.6g, %.6g, %.6g). The shader rests on GL state that norma does not follow, or on a result that "
                     "GLSL leaves undefined",
                     given[0], given[1], given[2], given[3], replayed[0], replayed[1], replayed[2], replayed[3]);
}

bool replay_check(const gpu_draw *d, const recorded_positions *recorded, error *err) {
    if (recorded->missing)
        return error_set(err, ERR_INPUT,
                         "norma's replay of this draw cannot be confirmed by the program's own positions: %s",
                         recorded->missing);
    float(*replayed)[4] = memory_new(recorded->count, sizeof *replayed);
    bool ok = true, done = !recorded->count;
    for (uint32_t cap = TRACE_DEFAULT_OPTS.loop_cap; ok && !done && cap <= LIMIT_VARYING_ITERATIONS; cap *= 2) {
        replay r;
        ok = replay_trace(&r, d, cap, err);
        r.precision = precision_of(d->vertex, recorded);
        done = ok && replay_run(&r, recorded->items, recorded->count, replayed);
        for (size_t i = 0; done && ok && i < recorded->count; i++) {
            const recorded_position *each = &recorded->items[i];
            ok = agrees(&r, each, replayed[i]) || report_disagreement(each->clip, replayed[i], err);
        }
        replay_free(&r);
    }
    free(replayed);
    if (ok && !done)
        return error_set(err, ERR_INPUT, "a loop in its vertex shader runs past the limit of %d iterations; shorten it",
                         LIMIT_VARYING_ITERATIONS);
    return ok;
}
