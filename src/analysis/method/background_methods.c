#include "analysis/method/background_methods.h"

#include <semaphore.h>
#include <stdlib.h>

#include "base/parallel.h"

/* The second context holds its own copy of a mesh. Past this size, that costs more than a compilation. */
enum { MOST_JOBS = 4, MOST_VERTICES = 1 << 19 };

typedef struct {
    const draw *draw;
    method_kind kind;
    const method_spec *spec;
    sem_t finished;
    bool succeeded, taken;
    normals computed;
} background_job;

struct background_methods {
    gl_backend backend;
    camera cam;
    background_job jobs[MOST_JOBS];
    size_t count;
    task runner;
};

background_methods *background_methods_create(gl_backend backend, const camera *cam) {
    background_methods *background = NEW(background_methods, 1);
    *background = (background_methods){.backend = backend, .cam = *cam};
    return background;
}

void background_methods_offer(background_methods *background, const draw *d, method_kind kind,
                              const method_spec *spec) {
    bool wanted = (kind == METHOD_ANALYTIC || kind == METHOD_FORWARD || kind == METHOD_CENTRAL) &&
                  background->count < MOST_JOBS && draw_vertex_count(d) <= MOST_VERTICES && parallel_cores() > 1;
    for (const background_job *job = background->jobs; job < background->jobs + background->count; job++)
        wanted &= job->draw != d || job->kind != kind;
    if (!wanted)
        return;
    background->jobs[background->count] = (background_job){.draw = d, .kind = kind, .spec = spec};
    sem_init(&background->jobs[background->count++].finished, false, 0);
}

static void run_jobs(void *context) {
    background_methods *background = context;
    error unheard = {0};
    gl_context *gl = gl_open(background->backend, &unheard);
    for (background_job *job = background->jobs; job < background->jobs + background->count; job++) {
        vertex_arrays arrays = vertex_arrays_of(job->draw);
        const method_input in = {job->draw, &arrays, .gl = gl, .cam = &background->cam, .spec = job->spec};
        job->succeeded = gl && method_run(job->kind, &in, &job->computed, &unheard);
        sem_post(&job->finished);
        vertex_arrays_free(gl, &arrays);
    }
    gl_close(gl);
}

void background_methods_start(background_methods *background) {
    /* With no thread to be had, the caller's own context must stay current, so nothing runs in the background. */
    if (background->count && !task_try_start(&background->runner, run_jobs, background))
        background->count = 0;
}

bool background_methods_take(background_methods *background, const draw *d, const method_spec *spec, normals *out) {
    for (size_t i = 0; background && i < background->count; i++) {
        background_job *job = &background->jobs[i];
        if (job->draw != d || job->spec != spec || job->taken)
            continue;
        while (sem_wait(&job->finished))
            ;
        job->taken = true;
        if (!job->succeeded)
            return false;
        *out = job->computed;
        job->computed = (normals){0};
        return true;
    }
    return false;
}

void background_methods_destroy(background_methods *background) {
    if (!background)
        return;
    task_wait(&background->runner);
    for (background_job *job = background->jobs; job < background->jobs + background->count; job++) {
        normals_free(NULL, &job->computed);
        sem_destroy(&job->finished);
    }
    free(background);
}
