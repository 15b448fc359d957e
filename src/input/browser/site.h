/* Where a page is. A folder of files is served to the browser through its debugging pipe, so no port is opened. */
#pragma once

#include "base/json.h"

/* It has a name of the loopback, which makes it a secure context, but no request for it reaches the network. */
#define SITE_ORIGIN "http://norma.localhost"

typedef struct {
    char *url;
    char *shown;  /* the address as it was given, less its secrets */
    char *page;   /* what stays the same from run to run: its file, or its URL with no port or query */
    char *folder; /* all that is served; NULL for a server of the user's */
    char *name;   /* a word for the page: its file's or its folder's, or else "page" */
} site;

/* `address` is a URL, a folder with an index.html, or a file; the last two may have a ?query or a #fragment. The folder
 * that is served is the page's own, or what comes before "/./". Call site_free whether or not it succeeds. */
bool site_find(site *place, const char *address, error *err);
void site_free(site *place);

/* The path within the site of a URL that the page asked for, to free(). NULL if it is another site's. */
char *site_path_of(const site *place, const char *url);
