#include "infer/outputs.h"

#include "infer/names.h"

#define ALIGNED 0.85 /* the mean cosine of a normal that is up to about 30 degrees off, as a stale one is */

#define WORDS_NOT_NORMAL                                                                                               \
    "col* rgb* pos* light* tan tang* bitan* binorm* reflect* refract* dir* vec uv* tex* coord* diffuse ambient "       \
    "specular"

typedef struct {
    double alignment, length;
} normal_likeness;

/* Away from the origin, a sphere's normals no longer point along its positions, nor towards the eye. */
static void measure(rig *r, const shape_spec *base, double distance, normal_likeness *each) {
    base_point points[LANES];
    sampling_points(base, points);
    for (int lane = 0; lane < LANES; lane++)
        points[lane].p = dvec3_add_scaled(points[lane].p, (dvec3){0.8, -0.48, 0.36}, distance);
    rig_run(r, r->everything, points);
    for (size_t i = 0; i < r->output_count; i++) {
        each[i] = (normal_likeness){0};
        for (int lane = 0; lane < LANES; lane++) {
            const dvec3 got = rig_output_at(r, i, lane), unit = dvec3_normalize(got);
            const dvec3 want = dvec3_normalize(sampling_true_normal(r, r->everything, lane));
            each[i].alignment +=
                fmax(0, fmax(fabs(dvec3_dot(unit, want)), fabs(dvec3_dot(unit, points[lane].n)))) / LANES;
            each[i].length += fmax(0, dvec3_length(got)) / LANES;
        }
    }
}

static int rank_of(const rig *r, size_t output, normal_likeness near, normal_likeness far, double distance) {
    const char *name = r->outputs[output].variable->name;
    const rig_input *normal = rig_find_role(r, BUILTIN_NORMAL);
    bool varies = false, is_turned = false;
    EACH_INPUT (in, r) {
        varies = varies || (in->feeds & RESULT_OUTPUT(output) && builtin_is_attribute(in->role));
        is_turned = is_turned || (in->feeds & RESULT_OUTPUT(output) && input_is_matrix(in));
    }
    const bool is_aligned = near.alignment > ALIGNED, is_point = far.length - near.length > distance / 4;
    if (name_has(name, WORDS_NORMAL) && !name_has(name, "map tex* uv* coord* pos* dot") && (is_aligned || !is_point))
        return is_aligned ? 6 : 5;
    if (is_point || !varies)
        return 0;
    const bool keeps_aligned = is_aligned && far.alignment > ALIGNED;
    if (name_has(name, WORDS_NOT_NORMAL))
        return keeps_aligned && is_turned && near.alignment > 0.99 && near.length > 0.99 ? 1 : 0;
    return keeps_aligned                                                                                 ? 3 + is_turned
           : normal && normal->feeds & RESULT_OUTPUT(output) && is_turned && fabs(near.length - 1) < 0.5 ? 2
                                                                                                         : 0;
}

result_set outputs_find_normals(rig *r, const shape_spec *base) {
    const double distance = 8 * fmax(sampling_size(base), 2);
    normal_likeness near[MOST_OUTPUTS], far[MOST_OUTPUTS];
    measure(r, base, 0, near);
    measure(r, base, distance, far);
    result_set best = 0;
    int best_rank = 1;
    for (size_t i = 0; i < r->output_count; i++) {
        const int rank = rank_of(r, i, near[i], far[i], distance);
        best = rank > best_rank ? RESULT_OUTPUT(i) : rank == best_rank ? best | RESULT_OUTPUT(i) : best;
        best_rank = rank > best_rank ? rank : best_rank;
    }
    return best;
}
