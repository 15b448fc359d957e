/* Answers a page's requests from its folder. The page may load scripts of any origin, and what it logs is published, so
 * it gets no hidden file, and none through a link that leads out of the folder. */
#pragma once

#include "base/json.h"

/* The status of a file that is past LIMIT_SERVED_BYTES. */
enum { SERVED_TOO_LARGE = 413 };

/* The parameters of Fetch.fulfillRequest, but for its id, for a URL of SITE_ORIGIN. */
json_t *served_files_answer(const char *folder, const char *url);
