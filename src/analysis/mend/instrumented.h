/* A draw's shaders, each parsed into sites, and compiled again so that tracing reports the values of chosen sites. The
 * sites are numbered through both stages. */
#pragma once

#include "analysis/mend/parsed_shader.h"
#include "draw/draw.h"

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
    parsed_shader *parsed_shader; /* NULL for a stage that plays no part */
    program *watched;
    size_t first_site;
    bool *feeds_normal, *feeds_position; /* for each full expression */
    watch_depth *depths;                 /* likewise */
    float *factors;                      /* likewise: what a run at other constants scales it by, or 0 */
} instrumented_stage;

typedef struct {
    instrumented_stage stages[STAGE_COUNT];
    size_t site_count;
    bool strips_const;
} instrumented;

instrumented instrumented_create(const draw *d);
void instrumented_free(instrumented *s);

/* Compiles `watched` anew, to each stage's `depths`. */
bool instrumented_compile(instrumented *s);

static inline shader_stage instrumented_stage_of(const instrumented *s, size_t id) {
    return s->stages[STAGE_FRAGMENT].parsed_shader && id >= s->stages[STAGE_FRAGMENT].first_site ? STAGE_FRAGMENT
                                                                                                 : STAGE_VERTEX;
}

static inline const edit_site *instrumented_site(const instrumented *s, size_t id) {
    const instrumented_stage *own = &s->stages[instrumented_stage_of(s, id)];
    return &own->parsed_shader->sites.items[id - own->first_site];
}

static inline const parsed_shader *instrumented_shader(const instrumented *s, size_t id) {
    return s->stages[instrumented_stage_of(s, id)].parsed_shader;
}

static inline const full_expression *instrumented_full_expression(const instrumented *s, size_t id) {
    return &instrumented_shader(s, id)->full_expressions.items[instrumented_site(s, id)->full_expression];
}

typedef enum { READ_BY_NEITHER, READ_BY_NORMAL_ALONE, READ_BY_POSITION } readers;

/* Of a variable. Conditions and loop heads do not count. */
readers instrumented_readers(const instrumented *s, const char *name);
