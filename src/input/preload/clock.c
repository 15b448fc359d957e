#include "input/preload/clock.h"

#include <dlfcn.h>
#include <link.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>

#include "base/memory.h"
#include "input/preload/driver.h"

/* In nanoseconds. A thread that keeps reading the clock, with no work between, is waiting for time to pass. It takes
 * many reads and a long while to prove that, so that a busy machine does not make it seem so. */
enum { SECOND = 1000000000, TICK = SECOND / 60 + 1, LEAST_WORK = 300000, LEAST_WAIT = 3 * TICK, LEAST_READS = 32 };

static const char *const toolkits[] = {"libglfw", "libSDL", "libglut", "libsfml", "libraylib", "libstdc++", "libc++"};

static atomic_int_least64_t elapsed;
static _Thread_local bool is_fixed __attribute__((tls_model("initial-exec")));

__attribute__((constructor)) static void fix_main_thread(void) { is_fixed = !getenv("NORMA_REAL_TIME"); }

void clock_tick(void) { elapsed += TICK; }

static int64_t nanoseconds(struct timespec time) { return (int64_t)time.tv_sec * SECOND + time.tv_nsec; }
static struct timespec as_timespec(int64_t time) { return (struct timespec){time / SECOND, time % SECOND}; }

static int64_t real_time(clockid_t clock) {
    struct timespec time = {0};
    REAL(clock_gettime)(clock, &time);
    return nanoseconds(time);
}

/* Returns 0 to go on to the next object, 1 for the program or a toolkit, and 2 for any other library. */
static int classify(struct dl_phdr_info *object, size_t size, void *address) {
    (void)size;
    bool inside = false;
    for (const ElfW(Phdr) *part = object->dlpi_phdr; part < object->dlpi_phdr + object->dlpi_phnum; part++)
        inside |= part->p_type == PT_LOAD && (uintptr_t)address - object->dlpi_addr - part->p_vaddr < part->p_memsz;
    for (size_t i = 0; inside && i < COUNT_OF(toolkits); i++)
        if (!*object->dlpi_name || strstr(object->dlpi_name, toolkits[i]))
            return 1;
    return inside ? 2 : 0;
}

static bool is_fixed_for(clockid_t clock, void *caller) {
    return is_fixed && (clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_RAW) &&
           dl_iterate_phdr(classify, caller) == 1;
}

/* Time passes in whole ticks for one that waits, so the wait ends at the same time in every run. */
static void serve_waiting(void) {
    static int64_t last_read, last_work, seen, idle_since, reads;
    int64_t now = real_time(CLOCK_MONOTONIC), work = real_time(CLOCK_THREAD_CPUTIME_ID);
    if (work - last_work > LEAST_WORK || seen != elapsed) {
        idle_since = now;
        reads = 0;
    }
    if (++reads > LEAST_READS && now - idle_since > LEAST_WAIT)
        elapsed += (1 + (now - last_read) / TICK) * TICK;
    last_read = now;
    last_work = work;
    seen = elapsed;
}

/* Each clock starts at a whole second near the real time, since the program may hand the kernel a deadline. */
static int64_t fixed_time(clockid_t clock) {
    static int64_t starts[CLOCK_MONOTONIC_RAW + 1];
    if (!starts[clock])
        starts[clock] = real_time(clock) / SECOND * SECOND;
    return starts[clock] + elapsed;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
EXPORTED int clock_gettime(clockid_t clock, struct timespec *time) {
    if (!is_fixed_for(clock, __builtin_return_address(0)))
        return REAL(clock_gettime)(clock, time);
    serve_waiting();
    *time = as_timespec(fixed_time(clock));
    return 0;
}

EXPORTED int gettimeofday(struct timeval *restrict time, void *restrict zone) {
    if (zone || !is_fixed_for(CLOCK_REALTIME, __builtin_return_address(0)))
        return REAL(gettimeofday)(time, zone);
    serve_waiting();
    struct timespec fixed = as_timespec(fixed_time(CLOCK_REALTIME));
    TIMESPEC_TO_TIMEVAL(time, &fixed);
    return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

clockid_t clock_nearest_to(const struct timespec *time) {
    const int64_t between = real_time(CLOCK_MONOTONIC) / 2 + real_time(CLOCK_REALTIME) / 2;
    return time && time->tv_sec < between / SECOND ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

clock_deadline clock_translate(clockid_t clock, const struct timespec *until, void *caller) {
    /* One that is centuries away means never, and would overflow. */
    const bool is_usable = until && until->tv_sec >= 0 && until->tv_sec < INT64_MAX / SECOND / 2 &&
                           until->tv_nsec >= 0 && until->tv_nsec < SECOND;
    if (!is_usable || !is_fixed_for(clock, caller))
        return (clock_deadline){0};
    const int64_t wait = nanoseconds(*until) - fixed_time(clock);
    return (clock_deadline){true, as_timespec(real_time(clock) + (wait > 0 ? wait : 0)), elapsed + wait};
}

void clock_reach(const clock_deadline *deadline) {
    if (deadline->is_fixed && elapsed < deadline->elapsed)
        elapsed = deadline->elapsed;
}
