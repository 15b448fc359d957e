/* Which browser to start. */
#pragma once

/* The program in NORMA_CHROMIUM; or else the first on PATH of Chromium and Chrome that is no snap; or else the newest
 * that Playwright has downloaded; or else "chromium". To free(). */
char *find_chromium(void);
