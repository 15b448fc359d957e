/* Tracing a draw's shaders, and passes over many points. A loop whose length varies is unrolled only so far, and the
 * tape says when a point needed more. The pass then stops, the shaders are traced again with four times as many
 * iterations, and it starts over. */
#include <stdlib.h>

#include "analysis/reference/private.h"
#include "base/limits.h"
#include "base/parallel.h"

static plan *plan_stage(const traced_stage *f, plan *(*create)(const tape *, const ref *, size_t)) {
    const ref *position = f->traced.position;
    return create(f->traced.tape, (const ref[]){position[0], position[1], position[2], f->traced.loops.overflow}, 4);
}

static bool trace_stage(traced_stage *f, const surface *s, const program *stage, const uniforms *values, error *err) {
    plan_destroy(f->plan);
    traced_free(&f->traced);
    *f = (traced_stage){0};
    if (!stage)
        return true;
    if (!traced_create(&f->traced, s->draw, stage, values, s->tracing, err))
        return false;
    f->plan = plan_stage(f, plan_create);
    for (const plan_step *step = f->plan->steps.items; step < f->plan->steps.items + f->plan->steps.count; step++)
        f->has_steps |= KERNEL(OP_FLOOR, 0, 0) <= step->kernel;
    f->holds_inputs = traced_holds_inputs(&f->traced);
    return true;
}

bool surface_trace(surface *s, error *err) {
    const draw *d = s->draw;
    uniforms values = draw_unprojected_uniforms(d, &s->cam);
    bool ok = trace_stage(&s->moved, s, d->vertex, &values, err) &&
              trace_stage(&s->relief, s, d->detail.relief, &values, err) &&
              (!draw_normal_is_color(d) || traced_check_ends(d, d->fragment, &values, s->tracing, err)) &&
              (!d->material.painter || traced_check_ends(d, d->material.painter, &values, s->tracing, err));
    uniforms_free(&values);
    if (!ok || !s->facts.on_gl)
        return ok;
    source_free(&s->gl_source);
    uniforms_free(&s->gl_values);
    s->gl_source = traced_to_shader(&s->moved.traced, &s->gl_values);
    return traced_check_length(&s->moved.traced, err);
}

typedef struct {
    surface *surface;
    const surface_pass *job;
    plan *heights; /* for a pass of those alone */
} running_pass;

static bool must_stop(const surface *s) {
    return s->moved.overflowed || s->relief.overflowed || s->moved.no_derivative_line || s->relief.no_derivative_line;
}

static void run_range(void *context, size_t begin, size_t end) {
    const running_pass *run = context;
    const surface_pass *job = run->job;
    if (must_stop(run->surface))
        return;
    surface_evaluator p = run->heights ? (surface_evaluator){run->surface, NULL, evaluator_create(run->heights), false}
                                       : surface_evaluator_open(run->surface);
    size_t block = run->surface->facts.on_gl ? 8 * BLOCK : BLOCK / 4; /* few calls to GL, or data that stays in cache */
    base_point *points = NEW(base_point, block);
    surface_point *found = NEW(surface_point, block);
    for (size_t first = begin; first < end && !must_stop(run->surface); first += block) {
        size_t count = end - first < block ? end - first : block;
        for (size_t i = 0; i < count; i++)
            points[i] = job->point_at(job->context, first + i);
        if (job->roughly)
            surface_evaluator_run(&p, points, points, count, job->with_relief, found);
        else
            surface_evaluator_find_normals(&p, points, count, job->with_relief, found);
        for (size_t i = 0; i < count; i++)
            job->store(job->context, first + i, &points[i], &found[i]);
    }
    free(points);
    free(found);
    surface_evaluator_close(&p);
}

static location line_of(const traced_stage *f, uint32_t line) {
    return source_locate_word(&f->traced.stage->source, line, "");
}

static bool can_go_on(const surface *s, const traced_stage *f, error *err) {
    if (f->no_derivative_line)
        return error_at(err, line_of(f, f->no_derivative_line),
                        "this reads the bits of a float that varies over the surface, which has no derivative; hash a "
                        "floor() or an integer instead");
    if (f->overflowed && s->tracing.loop_cap >= LIMIT_VARYING_ITERATIONS)
        return error_at(err, line_of(f, f->traced.loops.overflow_line),
                        "at some points this loop never ends, or passes the limit of %d iterations for a loop whose "
                        "length varies; check its condition",
                        LIMIT_VARYING_ITERATIONS);
    return true;
}

bool surface_run_pass(surface *s, const surface_pass *job, error *err) {
    for (;;) {
        running_pass run = {s, job, job->heights_only ? plan_stage(&s->relief, plan_create_plain) : NULL};
        parallel_for(job->count, s->facts.on_gl ? job->count + 1 : 8 * (size_t)BLOCK, run_range, &run);
        plan_destroy(run.heights);
        if (s->gl_error.kind)
            *err = s->gl_error;
        if (s->gl_error.kind || !can_go_on(s, &s->moved, err) || !can_go_on(s, &s->relief, err))
            return false;
        if (!must_stop(s))
            return true;
        s->tracing.loop_cap *= 4;
        if (!surface_trace(s, err))
            return false;
    }
}
