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

/* Items that are worked on side by side, and committed one at a time and in order, each by the thread that worked on
 * it. So a thread holds one item at most. `thread` is below `thread_count`. */
typedef struct {
    size_t count, thread_count;
    void *context;
    bool (*waits_its_turn)(void *context, size_t item); /* it is not begun until all before it are committed */
    void (*work)(void *context, size_t thread, size_t item);
    bool (*commit)(void *context, size_t thread, size_t item); /* false ends it all */
    void (*leave)(void *context, size_t thread);               /* its last item may not have been committed */
} ordered_work;

/* Returns whether all were committed. */
bool parallel_in_order(const ordered_work *work);
