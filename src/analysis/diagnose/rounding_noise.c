/* Tells rounding noise from a smooth error. At many places, the errors of neighbouring samples are summed with weights
 * that cancel anything smooth: a fourth difference along a row, or else a first difference along an edge. What is left
 * is the error's roughness. The same sum of the true normals is the surface's roughness. The error is noise if it is
 * rough in many places, and that roughness is not the surface's own. */
#include "analysis/diagnose/rounding_noise.h"

#include "base/measure/pick.h"
#include "base/thresholds/diagnose.h"

enum { TRIES = 2048 };

/* Samples next to each other, with weights that cancel whatever is smooth. The weights' squares sum to one. */
typedef struct {
    int count;
    size_t samples[5];
    double weights[5];
} stencil;

static stencil in_a_row(size_t middle, size_t stride) {
    double unit = 1 / sqrt(70);
    return (stencil){5,
                     {middle - 2 * stride, middle - stride, middle, middle + stride, middle + 2 * stride},
                     {unit, -4 * unit, 6 * unit, -4 * unit, unit}};
}

static bool pick_stencil(const diagnose_input *input, size_t k, stencil *out) {
    const shape *base = input->draw->base;
    double place = fmod(GOLDEN_SECTION * (double)k, 1);
    size_t count = input->measured->count, middle = (size_t)(place * (double)count);
    if (input->seen) {
        *out = in_a_row(middle, 1);
        return middle >= 2 && middle + 2 < count && input->seen[middle + 2].pixel == input->seen[middle - 2].pixel + 4;
    }
    if (base->columns) {
        size_t column = middle % base->columns, row = middle / base->columns;
        *out = in_a_row(middle, k % 2 ? base->columns : 1);
        return column >= 2 && column + 2 < base->columns && row >= 2 && row + 2 < base->rows;
    }
    const uint32_t *corners = &base->mesh->indices[3 * (size_t)(place * (double)base->mesh->triangle_count)];
    *out = (stencil){2, {corners[k % 3], corners[(k + 1) % 3]}, {sqrt(0.5), -sqrt(0.5)}};
    return true;
}

/* The last three are sums of squares, or of products, of what the stencils leave. */
typedef struct {
    size_t count, rough;
    double error, surface, together;
} roughness_sums;

static void add_stencil(const diagnose_input *input, const stencil *at, roughness_sums *sums) {
    dvec3 rough_error = {0}, rough_surface = {0};
    double size = 0;
    for (int i = 0; i < at->count; i++) {
        if (!sample_is_usable(input, at->samples[i]))
            return;
        dvec3 want = dvec3_load(input->measured->want[at->samples[i]]);
        dvec3 off = dvec3_sub(dvec3_normalize(dvec3_load(input->measured->got[at->samples[i]])), want);
        size += dvec3_dot(off, off) / at->count;
        rough_error = dvec3_add_scaled(rough_error, off, at->weights[i]);
        rough_surface = dvec3_add_scaled(rough_surface, want, at->weights[i]);
    }
    double roughness = dvec3_dot(rough_error, rough_error),
           least_share = at->count > 2 ? ROUGH_SHARE_IN_ROWS : ROUGH_SHARE_ALONG_EDGES;
    sums->count++;
    sums->rough += roughness > least_share * size &&
                   sqrt(roughness) * DEGREES_PER_RADIAN > LEAST_ROUGHNESS_SHARE * input->tolerance;
    sums->error += roughness;
    sums->surface += dvec3_dot(rough_surface, rough_surface);
    sums->together += dvec3_dot(rough_error, rough_surface);
}

bool errors_are_rounding_noise(const diagnose_input *input) {
    roughness_sums sums = {0};
    for (size_t k = 0; k < TRIES; k++) {
        stencil at;
        if (pick_stencil(input, k, &at))
            add_stencil(input, &at, &sums);
    }
    /* Fine detail that was got wrong is rough too, but then the surface is as rough, or the error mirrors it. */
    bool own = sums.error > ROUGHER_THAN_SURFACE * sums.surface ||
               (sums.together * sums.together < UNRELATED_TO_SURFACE * sums.error * sums.surface &&
                2 * sums.rough > sums.count);
    return sums.count >= LEAST_STENCILS && 3 * sums.rough > sums.count && own;
}
