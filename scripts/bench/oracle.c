/* oracle FILE.glsl [NAME=VALUE]: the oracle's samples a second on one core, for the file's displace() on a plane. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/reference/private.h"
#include "base/parallel.h"
#include "input/assemble/assemble.h"

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* Values and derivatives, from inputs that are already in their lanes. */
static double rate_of_tape(surface *s, const base_point *points) {
    surface_evaluator p = surface_evaluator_open(s);
    surface_fill_inputs(s->draw, &s->moved.traced, p.moved, points, points, LANES);
    double start = now(), done = 0;
    for (; now() - start < 1; done += 64 * LANES)
        for (int batch = 0; batch < 64; batch++)
            evaluator_run(p.moved, 1e-6);
    surface_evaluator_close(&p);
    return done / (now() - start);
}

/* From a pixel's triangle and weights to its reference normal in world space. */
static double rate_of_reference(surface *s, const mesh_sample *seen, size_t count) {
    float(*want)[3] = memory_new(count, sizeof *want);
    uint8_t *excluded = NEW(uint8_t, count);
    double start = now(), done = 0;
    while (now() - start < 1 && surface_at_samples(s, 0, seen, count, want, excluded, &(error){0}))
        done += (double)count;
    free(want);
    free(excluded);
    return done / (now() - start);
}

int main(int argc, char **argv) {
    parallel_limit_cores(1);
    arena pool = {0};
    error err = {.reason = "usage: oracle FILE.glsl [NAME=VALUE]"};
    scene_overrides overrides = {0};
    if (argc > 2)
        LIST_ADD(overrides.uniforms, argv[2]);
    const scene *read = argc > 1 ? scene_for_displacement(argv[1], &overrides, &pool, &err) : NULL;
    assembly *owner = read ? assemble(read->variants->setting->objects, &overrides, NULL, &err) : NULL;
    const draw *d = owner ? assembly_draw(owner) : NULL;
    surface *s = d ? surface_create(d, &(camera){.eye = {0, 0, 5}, .up = {0, 1, 0}}, &err) : NULL;
    if (!s) {
        fprintf(stderr, "%s\n", error_describe(&err).text);
        return 2;
    }
    size_t count = d->base->mesh->triangle_count;
    mesh_sample *seen = NEW(mesh_sample, count);
    for (uint32_t i = 0; i < count; i++)
        seen[i] = (mesh_sample){i, i, 0.29f, 0.37f};
    base_point points[LANES];
    for (size_t i = 0; i < LANES; i++)
        points[i] = shape_triangle_point(d->base, i * (count / LANES - 1), 0.29, 0.37);
    printf("{\"steps\": %zu, \"tape\": %g, \"reference\": %g}\n", s->moved.plan->steps.count, rate_of_tape(s, points),
           rate_of_reference(s, seen, count));
    free(seen);
    return 0;
}
