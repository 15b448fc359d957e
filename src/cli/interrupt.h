/* Puts off Ctrl-C, and its kin, until files are whole and workers are gone. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Returns the signals now held: those of SIGINT, SIGTERM and SIGHUP that were not being ignored. */
sigset_t interrupt_hold(void);

/* Ends the process if one of them came meanwhile. */
void interrupt_release(const sigset_t *held);

/* Whether one has come while they were held. */
bool interrupt_is_pending(void);
