/* Telling norma how the recording goes. */
#pragma once

#include "base/error.h"
#include "input/preload/protocol.h"

void status_pipe_send(preload_status what);

/* Tells why the recording cannot go on, and ends the program. */
PRINTF_LIKE(2) _Noreturn void status_pipe_fail(error_kind kind, const char *format, ...);
