/* Whether a fragment shader reads its normal maps and bump maps rightly. Their strength is the author's choice; their
 * directions, signs and decoding are not. docs/maps.md has the method. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/maps/map_sites.h"
#include "analysis/maps/map_use.h"
#include "base/measure/stats.h"

/* Of one normal that rests on maps. */
typedef struct {
    map_use use;             /* with what would mend it */
    explanation explained;   /* it has a cause if it is wrong */
    const char *doubt;       /* of a pass, or NULL */
    bool texels_are_unknown; /* then that is a doubt of a failure too */
    double resolution;       /* the least turn of a frame, or of the normal itself, that would have been a fault */

    /* At its sites, the drawn normals against the right ones. */
    samples set;
    stats figures;
    map_site worst;
    arena pool;
} map_judgement;

/* One for each of the draw's mapped normals that has lookups of its own. Start it zeroed. */
typedef LIST(map_judgement) map_judgements;

map_judgements judge_maps(const roles *found, double tolerance, known_maps *known);
void map_judgements_free(map_judgements *all);

/* The wrong one with the greatest errors, or NULL. */
const map_judgement *map_judgements_worst(const map_judgements *all);
