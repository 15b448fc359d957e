/* What fragment shaders do with a normal once it has been judged against the surface: the maps that they add to it,
 * and the length at which they light with it. */
#pragma once

#include "analysis/maps/judge_maps.h"
#include "analysis/measurement.h"
#include "analysis/result/result.h"

typedef struct {
    map_judgements *maps; /* for each of the frame's lit parts */
    size_t count;
    const map_judgement *misread; /* the worst, or NULL */
} lighting_judgement;

/* The result must have the causes that the measurement shows, and gains more, with notes and doubts. A draw that
 * misreads a map is measured by that from then on, and borrows from the judgement. */
lighting_judgement lit_draws_judge(const evaluated_frame *frame, known_maps *known, measurement *measured,
                                   variant_result *result);
void lighting_judgement_free(lighting_judgement *judged);
