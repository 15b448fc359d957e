#include "geometry/mesh/affine_fit.h"

#include "base/thresholds/judge.h"

static dvec3 mean_of(strided_floats points, size_t count) {
    dvec3 mean = {0};
    for (size_t i = 0; i < count; i++)
        mean = dvec3_add_scaled(mean, strided_vector(points, i), 1 / (double)count);
    return mean;
}

bool is_affine_image(strided_floats from, strided_floats to, size_t count) {
    const dvec3 from_mean = mean_of(from, count), to_mean = mean_of(to, count);
    dmat3 spread = {0}, together = {0};
    for (size_t i = 0; i < count; i++) {
        dvec3 point = dvec3_sub(strided_vector(from, i), from_mean);
        spread = dmat3_add_outer_product(spread, point, point);
        together = dmat3_add_outer_product(together, dvec3_sub(strided_vector(to, i), to_mean), point);
    }
    const double squares = spread.x.x + spread.y.y + spread.z.z;
    const double ridge = 1e-7 * squares; /* so that the spread of a flat mesh has an inverse too */
    spread.x.x += ridge;
    spread.y.y += ridge;
    spread.z.z += ridge;
    const dmat3 best = dmat3_mul(together, dmat3_inverse_transpose(spread));
    const double allowed = AFFINE_MISFIT_SHARE * sqrt(squares / (double)count);
    for (size_t i = 0; i < count; i++) {
        dvec3 mapped = dvec3_add(dmat3_apply(best, dvec3_sub(strided_vector(from, i), from_mean)), to_mean);
        if (!(dvec3_distance(mapped, strided_vector(to, i)) <= allowed))
            return false;
    }
    return true;
}
