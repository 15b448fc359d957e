#include "analysis/diagnose/interpolation_error.h"

double interpolation_error(const diagnose_input *input, size_t sample, dvec3 exact) {
    const surface_facts *facts = surface_facts_of(input->surface);
    const mesh_sample *seen = &input->seen[sample];
    const double weights[3] = {1.0 - seen->second - seen->third, seen->second, seen->third};
    dvec3 sum = {0};
    for (int k = 0; k < 3; k++) {
        uint32_t corner = sample_corners(input, sample)[k];
        if (facts->excluded[corner])
            return 0;
        sum = dvec3_add_scaled(sum, dvec3_load(facts->want[corner]), weights[k]);
    }
    return fmax(0, dvec3_angle(sum, dmat3_apply(dmat3_inverse_transpose(input->draw->transform.linear), exact)));
}
