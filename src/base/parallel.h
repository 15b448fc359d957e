/* Threads inside one worker process. Results never depend on how many there are. */
#pragma once

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* The cores this process may use: its affinity, cut to its cgroup's CPU quota and to parallel_limit_cores. */
int parallel_cores(void);
void parallel_limit_cores(int most);

/* Calls `work` on consecutive ranges of at most `grain` items, on all cores, and returns when all are done. Ranges
 * start at multiples of `grain`. */
void parallel_for(size_t count, size_t grain, void (*work)(void *context, size_t begin, size_t end), void *context);

/* One function running beside its caller, or before task_start returns when no thread can be had. Start it zeroed. */
typedef struct {
    pthread_t thread;
    bool running;
    void (*work)(void *context);
    void *context;
} task;

void task_start(task *job, void (*work)(void *context), void *context);

/* The same, but with no thread to be had it runs nothing, and returns false. */
bool task_try_start(task *job, void (*work)(void *context), void *context);

/* Does nothing if the task is not running. */
void task_wait(task *job);
