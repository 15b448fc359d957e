/* Time by stage, for the benchmark. */
#pragma once

/* With NORMA_TIMING set, writes "timing STAGE SECONDS" to standard error: the monotonic clock as the stage ends. */
void timing_mark(const char *stage);
