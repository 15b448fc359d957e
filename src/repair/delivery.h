/* Moving repaired copies from the folders where workers wrote them into the output, where several models may need one
 * file. `copy` is the folder of a result of repair_run. */
#pragma once

#include "base/json.h"

/* Whether the result changed a file that `other` has differently, or unchanged. */
bool delivery_clashes(const json_t *result, const char *copy, const json_t *other, const char *other_copy);

/* Moves all of the result's files, or none. It replaces neither one of `sources`, a set from delivery_add_sources, nor
 * a file that repair did not write. `delivered` is the set of names that this run has moved so far. The result gains
 * `output`, and its `files` become their paths. */
bool delivery_move(json_t *result, const char *copy, const char *out, const json_t *sources, json_t *delivered,
                   error *err);

void delivery_add_source(json_t *sources, const char *path);

/* Removes a folder of copies, with all that is left in it. */
void delivery_clear(const char *folder);
