/* The parts of an address, and keeping its secrets out of what CI publishes. All results are to free(). */
#pragma once

#include <stdbool.h>

/* Whether it begins with http:// or https://. */
bool url_is_web(const char *address);

bool url_have_one_origin(const char *a, const char *b);

/* The path of a URL, from its first slash, with its escapes undone. */
char *url_decoded_path(const char *url);

/* A URL with no user, password, port, query or fragment. */
char *url_host_and_path(const char *url);

/* A URL, or a path with a query, without its user and password. Any value in its query or fragment may be a token, so
 * "https://me:pw@host/a?key=123&storm" becomes "https://host/a?key=…&storm". */
char *url_redacted(const char *address);

/* What a page or the browser said, with each address in it redacted, and without the secrets of `own_address`. */
char *url_redact_within(const char *sentence, const char *own_address);
