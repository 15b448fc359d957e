#include "cli/interrupt.h"

#include <unistd.h>

#include "base/memory.h"

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};

sigset_t interrupt_hold(void) {
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction action;
        if (!sigaction(interrupts[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&held, interrupts[i]);
    }
    sigprocmask(SIG_BLOCK, &held, NULL);
    return held;
}

bool interrupt_is_pending(void) {
    sigset_t pending;
    sigpending(&pending);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(&pending, interrupts[i]))
            return true;
    return false;
}

void interrupt_release(const sigset_t *held) {
    sigset_t pending;
    sigpending(&pending);
    sigprocmask(SIG_UNBLOCK, held, NULL);
    /* A container's first process is still alive here: the kernel spares it every signal that it does not handle. */
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        if (sigismember(held, interrupts[i]) && sigismember(&pending, interrupts[i]))
            _exit(128 + interrupts[i]);
}
