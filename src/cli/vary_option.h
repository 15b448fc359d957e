/* What --vary says: KEY=V1,V2,... or KEY=FROM..TO:N, where several keys joined by commas take each value together. */
#pragma once

#include "base/json.h"
#include "base/memory.h"

enum { VARY_MOST_VALUES = 1000 };

typedef struct {
    const char *key; /* as typed */
    string_list keys;
    string_list values; /* as YAML, for an override */
    json_t *at;         /* the same values, for the report */
    bool log_axis;      /* asked for, or the values are positive and span two decades */
    arena strings;
} vary;

/* Call vary_free whether or not it succeeds. */
bool vary_parse(vary *sweep, const char *argument, bool log, error *err);
void vary_free(vary *sweep);
