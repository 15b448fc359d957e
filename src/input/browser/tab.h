/* One page open in the browser: its requests, its errors, and expressions evaluated in it. */
#pragma once

#include "base/memory.h"
#include "base/string_map.h"
#include "input/browser/devtools.h"
#include "input/browser/other_targets.h"
#include "input/browser/site.h"

typedef struct {
    const site *place;
    devtools *tools;
    char *session, *target;
    other_targets others;
    const char *too_large; /* the first file that was past the limit for serving, or NULL */
    json_t *requests;      /* those in flight: for each id, when it began and its URL */
    double last_transfer;  /* when one last began or ended */
    json_t *loaded;        /* the paths within its own site that it asked for */
    string_map asked_for;  /* the same, as a set */
    size_t loaded_bytes;
    bool loading, crashed, threw;
    bool missed_a_file; /* of the folder that is served */
    string_list errors; /* the first few: what was thrown, logged as an error or not loaded */
    arena pool;
} tab;

/* Starts the browser, and opens the page with `script` run before its own. Call tab_close whether or not it succeeds.
 * It fails with `err` untouched when the browser's state says why. */
bool tab_open(tab *page, const site *place, const char *script, browser_settings settings, error *err);
void tab_close(tab *page);

/* Whether it can still answer. */
bool tab_is_alive(const tab *page);

/* Waits until the page has loaded and its requests have ended, and returns whether there was anything to wait for. */
bool tab_await_network(tab *page);

/* The URL of a request that is still open, and no longer waited for, or NULL. */
const char *tab_overdue_request(const tab *page);

/* The value that `expression` has or promises. NULL if it throws, or if the page goes elsewhere meanwhile. */
json_t *tab_evaluate(tab *page, const char *expression);

/* Runs `code`, whose errors are reported as those of the file `path`. */
void tab_run_file(tab *page, const char *code, const char *path);
