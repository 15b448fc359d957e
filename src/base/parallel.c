#include "base/parallel.h"

#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_THREADS = 32 };

static atomic_int known_cores;

/* The number at `index` on a file's first line; 0 if there is none, as for a quota of "max". */
static long number_in(const char *path, int index) {
    char line[64] = "", *rest = line;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return 0;
    long number = 0;
    for (int i = fgets(line, sizeof line, stream) ? 0 : index + 1; i <= index; i++)
        number = strtol(rest, &rest, 10);
    fclose(stream);
    return number;
}

static int within_quota(int cores, long quota, long period) {
    return quota > 0 && period > 0 && quota < cores * period ? (int)((quota + period - 1) / period) : cores;
}

int parallel_cores(void) {
    if (!known_cores) {
        cpu_set_t allowed;
        int cores = sched_getaffinity(0, sizeof allowed, &allowed) ? 1 : CPU_COUNT(&allowed);
        cores = within_quota(cores, number_in("/sys/fs/cgroup/cpu.max", 0), number_in("/sys/fs/cgroup/cpu.max", 1));
        cores = within_quota(cores, number_in("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", 0),
                             number_in("/sys/fs/cgroup/cpu/cpu.cfs_period_us", 0));
        known_cores = cores < MOST_THREADS ? cores : MOST_THREADS;
    }
    return known_cores;
}

void parallel_limit_cores(int most) {
    if (most < parallel_cores())
        known_cores = most > 1 ? most : 1;
}

static void *run_task(void *argument) {
    task *job = argument;
    job->work(job->context);
    return NULL;
}

bool task_try_start(task *job, void (*work)(void *context), void *context) {
    job->work = work;
    job->context = context;
    job->running = !pthread_create(&job->thread, NULL, run_task, job);
    return job->running;
}

void task_start(task *job, void (*work)(void *context), void *context) {
    if (!task_try_start(job, work, context))
        work(context);
}

void task_wait(task *job) {
    if (job->running)
        pthread_join(job->thread, NULL);
    job->running = false;
}

typedef struct {
    atomic_size_t next;
    size_t count, grain;
    void (*work)(void *context, size_t begin, size_t end);
    void *context;
} range_queue;

static void take_ranges(void *context) {
    range_queue *queue = context;
    for (size_t begin; (begin = atomic_fetch_add(&queue->next, queue->grain)) < queue->count;)
        queue->work(queue->context, begin, queue->count - begin < queue->grain ? queue->count : begin + queue->grain);
}

void parallel_for(size_t count, size_t grain, void (*work)(void *context, size_t begin, size_t end), void *context) {
    range_queue queue = {0, count, grain, work, context};
    task helpers[MOST_THREADS] = {0};
    for (size_t i = 1; i < (size_t)parallel_cores() && i * grain < count; i++)
        task_start(&helpers[i], take_ranges, &queue);
    take_ranges(&queue);
    for (size_t i = 1; i < MOST_THREADS; i++)
        task_wait(&helpers[i]);
}
