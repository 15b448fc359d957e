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

typedef struct {
    const ordered_work *work;
    atomic_size_t next_thread, next_item;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t committed;
    bool stopped;
} ordered_queue;

/* False if its turn will never come. */
static bool await_turn(ordered_queue *queue, size_t item) {
    pthread_mutex_lock(&queue->lock);
    while (queue->committed < item && !queue->stopped)
        pthread_cond_wait(&queue->changed, &queue->lock);
    const bool has_come = !queue->stopped;
    pthread_mutex_unlock(&queue->lock);
    return has_come;
}

static void end_turn(ordered_queue *queue, bool ok) {
    pthread_mutex_lock(&queue->lock);
    queue->committed += ok;
    queue->stopped = !ok;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->lock);
}

static void take_items(void *context) {
    ordered_queue *queue = context;
    const ordered_work *work = queue->work;
    const size_t thread = atomic_fetch_add(&queue->next_thread, 1);
    for (size_t item; (item = atomic_fetch_add(&queue->next_item, 1)) < work->count;) {
        if (work->waits_its_turn(work->context, item) && !await_turn(queue, item))
            break;
        work->work(work->context, thread, item);
        if (!await_turn(queue, item))
            break;
        const bool ok = work->commit(work->context, thread, item);
        end_turn(queue, ok);
        if (!ok)
            break;
    }
    work->leave(work->context, thread);
}

bool parallel_in_order(const ordered_work *work) {
    ordered_queue queue = {.work = work, .lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    task helpers[MOST_THREADS] = {0};
    for (size_t i = 1; i < work->thread_count && i < MOST_THREADS; i++)
        task_try_start(&helpers[i], take_items, &queue);
    take_items(&queue);
    for (size_t i = 1; i < MOST_THREADS; i++)
        task_wait(&helpers[i]);
    return !queue.stopped;
}
