/* In a translation that has temporaries, each statement that declares a float or a vector is a site, numbered from 0.
 * Its value can be watched as the shader is traced, or be replaced. */
#pragma once

#include "shader/program/source.h"

/* The function that each watched value passes through, as a call_watcher wants it: its first key is the site. */
#define VALUE_SITE_WATCHER "normaSite"

typedef struct {
    bool watches;
    const char *declarations;  /* of what `values` use; may be NULL */
    const char *const *values; /* for each site, an expression to take its place, or NULL */
    size_t count;
} value_site_edits;

void value_sites_edit(glsl_source *code, const value_site_edits *edits);
