/* Reads and writes a stored reference's figures.json:
 *
 *   {format, variants: [{name, figures: {"vertex.mean": 14.9, ...}, causes: [ID...], pictures: {VIEW: FILE}}]} */
#pragma once

#include "output/stored/metrics.h"

/* Damage, or a later format, is an error, and leaves `out` empty. `path` is for messages. */
bool metrics_file_parse(const char *bytes, size_t size, const char *path, result_metrics *out, error *err);

bool metrics_file_read(const char *path, result_metrics *out, error *err);
bool metrics_file_write(const char *path, const result_metrics *metrics, error *err);
