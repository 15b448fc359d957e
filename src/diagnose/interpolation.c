#include "diagnose/interpolation.h"

double interpolation_error(const evidence *found, size_t sample, dvec3 exact) {
    const surface_facts *facts = surface_facts_of(found->surface);
    const mesh_sample *seen = &found->seen[sample];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    dvec3 sum = {0};
    for (int k = 0; k < 3; k++) {
        uint32_t corner = evidence_corners(found, sample)[k];
        if (facts->excluded[corner])
            return 0;
        sum = dvec3_add_scaled(sum, dvec3_load(facts->want[corner]), weights[k]);
    }
    return fmax(0, dvec3_angle(sum, dmat3_apply(dmat3_inverse_transpose(found->draw->transform.linear), exact)));
}
