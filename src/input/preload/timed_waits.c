/* A program that waits until some time takes that time from the fixed clock, but the kernel goes by the real one. So
 * each such wait is given as long from the real present as the program meant it to have from the fixed one. When it
 * runs out, the fixed clock moves on to its deadline, since callers look at the clock to see whether they timed out. */
#include <errno.h>
#include <linux/futex.h>
#include <mqueue.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

#include "input/preload/clock.h"

// NOLINTBEGIN(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
#define UNTIL const struct timespec *until
#define ERRNO_TIMED_OUT (result < 0 && errno == ETIMEDOUT)
#define TIMED_OUT (result == ETIMEDOUT)

#define TIMED_WAIT(type, name, parameters, arguments, on_clock, timed_out)                                             \
    EXPORTED type name parameters {                                                                                    \
        const clock_deadline deadline = clock_translate(on_clock, until, __builtin_return_address(0));                 \
        if (deadline.is_fixed)                                                                                         \
            until = &deadline.real;                                                                                    \
        const type result = REAL(name) arguments;                                                                      \
        if (timed_out)                                                                                                 \
            clock_reach(&deadline);                                                                                    \
        return result;                                                                                                 \
    }

// clang-format off
TIMED_WAIT(int, sem_timedwait, (sem_t *on, UNTIL), (on, until), CLOCK_REALTIME, ERRNO_TIMED_OUT)
TIMED_WAIT(int, sem_clockwait, (sem_t *on, clockid_t clock, UNTIL), (on, clock, until), clock, ERRNO_TIMED_OUT)
TIMED_WAIT(int, pthread_cond_timedwait, (pthread_cond_t *on, pthread_mutex_t *lock, UNTIL), (on, lock, until),
           clock_nearest_to(until), TIMED_OUT)
TIMED_WAIT(int, pthread_cond_clockwait, (pthread_cond_t *on, pthread_mutex_t *lock, clockid_t clock, UNTIL),
           (on, lock, clock, until), clock, TIMED_OUT)
TIMED_WAIT(int, pthread_mutex_timedlock, (pthread_mutex_t *on, UNTIL), (on, until), CLOCK_REALTIME, TIMED_OUT)
TIMED_WAIT(int, pthread_mutex_clocklock, (pthread_mutex_t *on, clockid_t clock, UNTIL), (on, clock, until), clock,
           TIMED_OUT)
TIMED_WAIT(int, pthread_rwlock_timedrdlock, (pthread_rwlock_t *on, UNTIL), (on, until), CLOCK_REALTIME, TIMED_OUT)
TIMED_WAIT(int, pthread_rwlock_timedwrlock, (pthread_rwlock_t *on, UNTIL), (on, until), CLOCK_REALTIME, TIMED_OUT)
TIMED_WAIT(int, pthread_rwlock_clockrdlock, (pthread_rwlock_t *on, clockid_t clock, UNTIL), (on, clock, until), clock,
           TIMED_OUT)
TIMED_WAIT(int, pthread_rwlock_clockwrlock, (pthread_rwlock_t *on, clockid_t clock, UNTIL), (on, clock, until), clock,
           TIMED_OUT)
TIMED_WAIT(int, pthread_timedjoin_np, (pthread_t on, void **value, UNTIL), (on, value, until), CLOCK_REALTIME,
           TIMED_OUT)
TIMED_WAIT(int, pthread_clockjoin_np, (pthread_t on, void **value, clockid_t clock, UNTIL), (on, value, clock, until),
           clock, TIMED_OUT)
TIMED_WAIT(int, cnd_timedwait, (cnd_t *on, mtx_t *lock, UNTIL), (on, lock, until), CLOCK_REALTIME,
           result == thrd_timedout)
TIMED_WAIT(int, mtx_timedlock, (mtx_t *on, UNTIL), (on, until), CLOCK_REALTIME, result == thrd_timedout)
TIMED_WAIT(int, mq_timedsend, (mqd_t on, const char *message, size_t size, unsigned priority, UNTIL),
           (on, message, size, priority, until), CLOCK_REALTIME, ERRNO_TIMED_OUT)
TIMED_WAIT(ssize_t, mq_timedreceive, (mqd_t on, char *message, size_t size, unsigned *priority, UNTIL),
           (on, message, size, priority, until), CLOCK_REALTIME, ERRNO_TIMED_OUT)
// clang-format on

EXPORTED int clock_nanosleep(clockid_t clock, int flags, UNTIL, struct timespec *left) {
    const clock_deadline deadline =
        clock_translate(clock, flags & TIMER_ABSTIME ? until : NULL, __builtin_return_address(0));
    const int failure = REAL(clock_nanosleep)(clock, flags, deadline.is_fixed ? &deadline.real : until, left);
    if (!failure)
        clock_reach(&deadline);
    return failure;
}

EXPORTED int timerfd_settime(int timer, int flags, const struct itimerspec *setting, struct itimerspec *old) {
    /* A time of zero stops the timer. */
    if (!(flags & TFD_TIMER_ABSTIME) || !setting || (!setting->it_value.tv_sec && !setting->it_value.tv_nsec))
        return REAL(timerfd_settime)(timer, flags, setting, old);
    const struct timespec *until = &setting->it_value;
    const clock_deadline deadline = clock_translate(clock_nearest_to(until), until, __builtin_return_address(0));
    const struct itimerspec real = {setting->it_interval, deadline.is_fixed ? deadline.real : *until};
    return REAL(timerfd_settime)(timer, flags, &real, old);
}

/* C++'s futures and Rust's standard library wait on a futex themselves. No system call has more than six arguments. */
EXPORTED long syscall(long number, ...) {
    long a[6];
    va_list arguments;
    va_start(arguments, number);
    for (size_t i = 0; i < 6; i++)
        a[i] = va_arg(arguments, long);
    va_end(arguments);
    const bool has_deadline = number == SYS_futex && ((int)a[1] & FUTEX_CMD_MASK) == FUTEX_WAIT_BITSET;
    const clock_deadline deadline =
        clock_translate(a[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC,
                        has_deadline ? (void *)a[3] : NULL, // NOLINT(performance-no-int-to-ptr)
                        __builtin_return_address(0));
    if (deadline.is_fixed)
        a[3] = (long)&deadline.real;
    const long result = REAL(syscall)(number, a[0], a[1], a[2], a[3], a[4], a[5]);
    if (ERRNO_TIMED_OUT)
        clock_reach(&deadline);
    return result;
}
// NOLINTEND(bugprone-macro-parentheses, readability-inconsistent-declaration-parameter-name)
