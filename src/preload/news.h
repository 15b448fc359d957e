/* Telling norma how the recording goes. */
#pragma once

#include "base/error.h"
#include "preload/protocol.h"

void news_tell(preload_news what);

/* Tells why the recording cannot go on, and ends the program. */
PRINTF_LIKE(2) _Noreturn void news_give_up(error_kind kind, const char *format, ...);
