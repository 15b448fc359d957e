/* The program's clock, which moves by a sixtieth of a second at each buffer swap, so that a frame is the same in every
 * run. That holds for its main thread, reading the time itself or through its toolkit. Drivers, event loops and other
 * threads set real deadlines by the clock, so they keep the real one. */
#pragma once

#include <dlfcn.h>
#include <time.h>

#include "input/preload/driver.h"

/* The function that a hook stands in for. */
#define REAL(function)                                                                                                 \
    __extension__({                                                                                                    \
        static void *found;                                                                                            \
        (__typeof__(&(function)))(found ? found : (found = driver_dlsym()(RTLD_NEXT, #function)));                     \
    })

void clock_tick(void);

typedef struct {
    bool is_fixed;        /* the deadline is on the fixed clock. If not, the rest is zero */
    struct timespec real; /* as far from the real present as the deadline is from the fixed one */
    int64_t elapsed;      /* the fixed clock's nanoseconds at the deadline */
} clock_deadline;

/* `until` may be NULL. `caller` is an address in the code that waits. */
clock_deadline clock_translate(clockid_t clock, const struct timespec *until, void *caller);

/* Moves the fixed clock on to a deadline that has passed. */
void clock_reach(const clock_deadline *deadline);

/* CLOCK_MONOTONIC or CLOCK_REALTIME, which are decades apart, for a wait that does not say which it goes by. */
clockid_t clock_nearest_to(const struct timespec *time);
