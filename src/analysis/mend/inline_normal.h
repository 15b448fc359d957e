/* The exact normal as an author would write it into main(): the slopes in a statement each, and the normal from those.
 */
#pragma once

#include "analysis/mend/displacing_code.h"

typedef struct {
    const char *place;      /* in the parsed shader's code, where the lines go */
    const char *lines;      /* whole lines; may be "" */
    expression_text normal; /* an expression, in the space of the displaced point */
    double step;            /* of its differences, or 0 if it takes none */
} inline_normal;

/* For use in the place of `used`, a site of the parsed shader. `step` is as in a differentiation. False unless that is
 * in the user's main(), the point is displaced without branches or loops, and a few lines will do. */
bool inline_normal_write(inline_normal *out, const displacing_code *code, const expression_node *used, double step,
                         arena *pool);
