#include "diagnose/interpolation.h"

/* A vertex shader may hand on its normal at any of these lengths, and each weights the corners differently. */
typedef enum { UNIT_IN_WORLD, UNIT_IN_OBJECT, UNIT_ALONG_BASE_NORMAL, LENGTH_COUNT } normal_length;

/* In world space; NaN if a corner has no reference. */
static dvec3 interpolated(const evidence *found, size_t sample, normal_length length) {
    const surface_facts *facts = surface_facts_of(found->surface);
    const mesh_sample *seen = &found->seen[sample];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    dvec3 sum = {0};
    for (int k = 0; k < 3; k++) {
        uint32_t corner = evidence_corners(found, sample)[k];
        dvec3 normal = dvec3_load(facts->want[corner]);
        dvec3 own = dmat3_apply_transposed(found->draw->transform.linear, normal);
        double size = length == UNIT_IN_WORLD ? 1
                      : length == UNIT_IN_OBJECT
                          ? dvec3_length(own)
                          : dvec3_dot(own, dvec3_load(found->draw->base->mesh->vertices[corner].normal));
        sum = dvec3_add_scaled(sum, normal, facts->excluded[corner] ? NAN : weights[k] / size);
    }
    return sum;
}

double interpolation_error(const evidence *found, size_t sample, dvec3 exact) {
    dmat3 normal_matrix = dmat3_inverse_transpose(found->draw->transform.linear);
    return fmax(0, dvec3_angle(interpolated(found, sample, UNIT_IN_WORLD), dmat3_apply(normal_matrix, exact)));
}

static bool explains(const evidence *found, normal_length length) {
    size_t over = 0;
    for (size_t i = 0; i < found->measured->count; i++) {
        if (!(found->measured->angles[i] > found->tolerance) || !evidence_is_usable(found, i))
            continue;
        /* Beside a vertex on a crease there is nothing exact to interpolate, and so no excuse. */
        if (!(dvec3_angle(interpolated(found, i, length), dvec3_load(found->measured->got[i])) <= found->tolerance))
            over++;
        if (evidence_is_fault(found, over, found->figures->count, 0))
            return false;
    }
    return true;
}

bool interpolation_explains(const evidence *found) {
    for (normal_length length = 0; length < LENGTH_COUNT; length++)
        if (explains(found, length))
            return true;
    return false;
}
