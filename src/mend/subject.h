/* A draw's shaders, each parsed into sites, and compiled again so that tracing reports the values of chosen sites. The
 * sites are numbered through both stages. */
#pragma once

#include "draw/draw.h"
#include "mend/parsed_shader.h"

/* Its arguments are (site, -1, value) for a site, and (full expression, i, value) for the i-th name in scope there. */
#define WATCH_FUNCTION "normaWatch"

/* How much of a full expression is watched. */
typedef enum {
    WATCH_NOTHING,
    WATCH_VALUE,
    WATCH_PARTS, /* every site within it */
    WATCH_SCOPE, /* those, and the variables in scope */
} watch_depth;

enum { STAGE_COUNT = 2 };

typedef struct {
    outline *outline; /* NULL for a stage that plays no part */
    program *watched;
    size_t first_site;
    bool *feeds_normal, *feeds_position; /* for each full expression */
    watch_depth *depths;                 /* likewise */
} subject_stage;

typedef struct {
    subject_stage stages[STAGE_COUNT];
    size_t site_count;
    bool strips_const;
} subject;

subject subject_of(const draw *d);
void subject_free(subject *s);

/* Compiles `watched` anew, to each stage's `depths`. */
bool subject_watch(subject *s);

static inline shader_stage instrumented_stage_of(const subject *s, size_t id) {
    return s->stages[STAGE_FRAGMENT].outline && id >= s->stages[STAGE_FRAGMENT].first_site ? STAGE_FRAGMENT
                                                                                           : STAGE_VERTEX;
}

static inline const edit_site *subject_site(const subject *s, size_t id) {
    const subject_stage *own = &s->stages[instrumented_stage_of(s, id)];
    return &own->outline->sites.items[id - own->first_site];
}

static inline const outline *subject_outline(const subject *s, size_t id) {
    return s->stages[instrumented_stage_of(s, id)].outline;
}

static inline const clause *subject_clause(const subject *s, size_t id) {
    return &subject_outline(s, id)->clauses.items[subject_site(s, id)->clause];
}
