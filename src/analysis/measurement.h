/* A run's normals set beside the true ones: the samples of each draw, their angles, and whether those are a fault. */
#pragma once

#include "analysis/judge/judge.h"
#include "analysis/maps/map_use.h"
#include "analysis/variant_run.h"

typedef struct {
    judge_opts opts;
    judgement at_vertices; /* with no samples if the variant has no normals there */

    /* Points inside the triangles: the pixels of the picture or, for normals that are bound per face, their centres. */
    bool has_pixels;
    pixel_samples pixels;
    judgement at_pixels;

    bool judged_at_pixels;
    const map_use *misread_map; /* if not NULL, `at_pixels` is of that, at its own sites */
} measured_draw;

typedef struct {
    measured_draw *draws; /* one for each of the frame's */
    size_t count;
    float *pixel_angles; /* for each sample of the frame's raster; NULL if it has none */
    arena pool;
} measurement;

/* The two steps. The first is all that an error picture needs. Both borrow the run. */
measurement measure_pixels(const variant_run *run, bool strict);
void measure_vertices(measurement *measured, const variant_run *run);
void measurement_free(measurement *measured);

/* Gives the raster's samples of a lit part the angles that it was judged by: those of its vertices or triangles, or
 * else of the map that it misreads. `misread` may be NULL. */
void measurement_paint_lit_part(measurement *measured, const evaluated_frame *frame, const lit_part *lit,
                                const map_use *misread);

/* The level at which the draw is judged. */
static inline const judgement *measured_draw_judgement(const measured_draw *own) {
    return own->judged_at_pixels ? &own->at_pixels : &own->at_vertices;
}

/* The statistics of all draws together at one level. */
stats measurement_join(const measurement *measured, bool at_pixels);

/* Whether any pixels come from a user's fragment shader, and whether such a shader gives wrong directions. */
bool measurement_has_fragment_shader(const measurement *measured);
bool measurement_faults_fragment_shader(const measurement *measured);
