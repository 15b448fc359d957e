/* Whether a captured draw reads its tangent-space normal maps rightly. Their strength is the author's choice; their
 * directions, signs and decoding are not. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/judge/known_maps.h"
#include "draw/roles/roles.h"

typedef struct {
    const shader_vector *faulty; /* the normal that misreads a map, or NULL */
    const char *doubt;           /* of a pass, or NULL */
} map_verdict;

/* Appends the cause of a fault, and notes. */
map_verdict judge_maps(const roles *found, double tolerance, known_maps *known, explanation *out);
