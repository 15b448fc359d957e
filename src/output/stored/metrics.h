/* The numbers of a stored reference: what figures.json holds, and when two of them differ. */
#pragma once

#include "output/stored/stored.h"

enum { FIGURES_FORMAT = 1 };

/* {format, variants: [{name, figures: {"vertex.mean": 14.9, ...}, causes: [ID...], pictures: {VIEW: FILE}}]} */
json_t *metrics_extract(const json_t *result);

/* The same from a file's bytes; `path` is for messages. Damage, or a later format, is an error. */
json_t *metrics_parse(const char *bytes, size_t size, const char *path, error *err);

/* NULL if there is none of that name. */
const json_t *metrics_variant(const json_t *stored, const char *name);

/* Appends {variant, what, message} to `changes` for each variant or figure that differs, and a sentence to `notes` for
 * each variant whose causes differ. */
void metrics_compare(const json_t *before, const json_t *after, const stored_tolerances *tolerances, json_t *changes,
                     json_t *notes);
