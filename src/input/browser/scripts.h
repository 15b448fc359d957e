/* The scripts that run before a page's own, joined from this folder's modules. Each is to free(). */
#pragma once

/* Records the page, and its frames of the same origin. */
char *scripts_recorder(void);

/* For a "worker", a "window" or a "frame" that is not recorded; see unrecorded.js. */
char *scripts_for_unrecorded(const char *place);
