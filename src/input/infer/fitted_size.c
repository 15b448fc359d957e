/* Sizes are scanned in doublings. The best is then refined in ever smaller steps, a plane's two sides each by itself.
 */
#include "input/infer/fitted_size.h"

#include "base/thresholds/roles.h"
#include "input/infer/shapes.h"

enum { LEAST_DOUBLINGS = -2, MOST_DOUBLINGS = 13, REFINEMENTS = 9, MOST_STEPS = 4 };

typedef struct {
    open_shader *shader;
    size_t output;
    error_estimator *error_on;
    shape_spec best;
    double least;
} size_search;

static bool try_shape(size_search *search, shape_spec tried) {
    const double share =
        search->error_on(search->shader, &tried, search->output) / estimate_surface(search->shader, &tried).bend;
    if (!(share < search->least))
        return false;
    search->best = tried;
    search->least = share;
    return true;
}

static bool try_scaled(size_search *search, double across, double up) {
    shape_spec tried = shapes_resized(&search->best, across * shapes_size(&search->best));
    tried.size[1] = up * search->best.size[1];
    return try_shape(search, tried);
}

static void refine(size_search *search, double factor) {
    for (int step = 0; step < MOST_STEPS; step++) {
        bool is_better = try_scaled(search, factor, factor) || try_scaled(search, 1 / factor, 1 / factor);
        if (search->best.kind == SHAPE_PLANE)
            is_better = is_better || try_scaled(search, factor, 1) || try_scaled(search, 1 / factor, 1) ||
                        try_scaled(search, 1, factor) || try_scaled(search, 1, 1 / factor);
        if (!is_better)
            return;
    }
}

/* To two digits, as people write sizes. */
static double rounded(double size) {
    const double unit = pow(10, floor(log10(size)) - 1);
    return size > 0 ? unit * rint(size / unit) : size;
}

shape_spec fitted_size(open_shader *shader, const shape_spec *base, size_t output, error_estimator *error_on) {
    size_search search = {shader, output, error_on, *base, INFINITY};
    for (int doublings = LEAST_DOUBLINGS; doublings <= MOST_DOUBLINGS; doublings++)
        try_shape(&search, shapes_resized(base, exp2(doublings)));
    for (int i = 1; i <= REFINEMENTS; i++)
        refine(&search, exp2(exp2(-i)));
    shape_spec round = search.best;
    round.size[0] = rounded(round.size[0]);
    round.size[1] = rounded(round.size[1]);
    round.radius = rounded(round.radius);
    search.least = fmax(2 * search.least, MOST_ERROR_SHARE / 10); /* nearly as good will do */
    try_shape(&search, round);
    return search.best;
}
