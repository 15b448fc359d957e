#include "method/ahead.h"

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
} early_job;

struct methods_ahead {
    gl_backend backend;
    camera lens;
    early_job jobs[MOST_JOBS];
    size_t count;
    task runner;
};

methods_ahead *ahead_create(gl_backend backend, const camera *lens) {
    methods_ahead *ahead = NEW(methods_ahead, 1);
    *ahead = (methods_ahead){.backend = backend, .lens = *lens};
    return ahead;
}

void ahead_offer(methods_ahead *ahead, const draw *d, method_kind kind, const method_spec *spec) {
    bool wanted = (kind == METHOD_ANALYTIC || kind == METHOD_FORWARD || kind == METHOD_CENTRAL) &&
                  ahead->count < MOST_JOBS && draw_vertex_count(d) <= MOST_VERTICES && parallel_cores() > 1;
    for (const early_job *job = ahead->jobs; job < ahead->jobs + ahead->count; job++)
        wanted &= job->draw != d || job->kind != kind;
    if (!wanted)
        return;
    ahead->jobs[ahead->count] = (early_job){.draw = d, .kind = kind, .spec = spec};
    sem_init(&ahead->jobs[ahead->count++].finished, false, 0);
}

static void run_jobs(void *context) {
    methods_ahead *ahead = context;
    error unheard = {0};
    gl_context *gl = gl_open(ahead->backend, &unheard);
    for (early_job *job = ahead->jobs; job < ahead->jobs + ahead->count; job++) {
        vertex_arrays arrays = vertex_arrays_of(job->draw);
        const method_input in = {job->draw, &arrays, .gl = gl, .lens = &ahead->lens, .spec = job->spec};
        job->succeeded = gl && method_run(job->kind, &in, &job->computed, &unheard);
        sem_post(&job->finished);
        vertex_arrays_free(gl, &arrays);
    }
    gl_close(gl);
}

void ahead_start(methods_ahead *ahead) {
    /* With no thread to be had, the caller's own context must stay current, so nothing runs ahead. */
    if (ahead->count && !task_try_start(&ahead->runner, run_jobs, ahead))
        ahead->count = 0;
}

bool ahead_take(methods_ahead *ahead, const draw *d, const method_spec *spec, normals *out) {
    for (size_t i = 0; ahead && i < ahead->count; i++) {
        early_job *job = &ahead->jobs[i];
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

void ahead_destroy(methods_ahead *ahead) {
    if (!ahead)
        return;
    task_wait(&ahead->runner);
    for (early_job *job = ahead->jobs; job < ahead->jobs + ahead->count; job++) {
        normals_free(NULL, &job->computed);
        sem_destroy(&job->finished);
    }
    free(ahead);
}
