/* Mistakes in the derivative itself. */
#include "analysis/diagnose/mistake.h"

enum { ALONG_T = 1, ALONG_B = 2, ALONG_BOTH = 3 };

static void stale(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    predicted->normal = sample->base.n;
    if (how->form == 0)
        predicted->detail = sample->map.object_space ? sample->base.n : (dvec3){0, 0, 1};
}

static void without_detail(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how;
    predicted->detail = picked->items[index].map.object_space ? predicted->normal : (dvec3){0, 0, 1};
}

/* n less the gradient of the height. On a curved shape that leaves out how the height itself stretches the surface. */
static void height_field(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    (void)how;
    predicted->normal = dvec3_add_scaled(
        dvec3_add_scaled(sample->base.n, sample->base.t, -dvec3_dot(sample->point.along[0], sample->base.n)),
        sample->base.b, -dvec3_dot(sample->point.along[1], sample->base.n));
}

static void frozen_normal(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how;
    predicted->normal = picked->items[index].frozen;
    predicted->frozen = true;
}

/* What multiplies each slope: the fitted factor, or -1 along the axes that the form names. */
static dvec2 factors_of(const mistake_instance *how) {
    if (how->kind->fits == FITS_FACTOR)
        return (dvec2){how->value, how->value};
    return (dvec2){how->form & ALONG_T ? -1 : 1, how->form & ALONG_B ? -1 : 1};
}

static void in_normal(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const base_point *base = &picked->items[index].base;
    dmat3 frame = {base->t, base->b, base->n};
    dvec3 local = dmat3_apply_transposed(frame, predicted->normal);
    dvec2 k = factors_of(how);
    predicted->normal = dmat3_apply(frame, (dvec3){k.x * local.x, k.y * local.y, local.z});
}

static void in_tangents(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    const picked_sample *sample = &picked->items[index];
    dvec2 k = factors_of(how);
    predicted->normal =
        dvec3_cross(dvec3_add_scaled(sample->base.t, dvec3_sub(sample->point.along[0], sample->base.t), k.x),
                    dvec3_add_scaled(sample->base.b, dvec3_sub(sample->point.along[1], sample->base.b), k.y));
}

static void in_detail(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    dvec2 k = factors_of(how);
    if (!picked->items[index].map.object_space)
        predicted->detail = (dvec3){k.x * predicted->detail.x, k.y * predicted->detail.y, predicted->detail.z};
}

static void add_factor(picked_samples *picked, const mistake_instance *how, cause *named, arena *pool) {
    (void)picked;
    named->factor = how->value;
    named->message = arena_format(pool, "%s: they are %.3g times the true ones, and need multiplying by %.3g.",
                                  named->message, how->value, 1 / how->value);
}

#define ALONG_T_WORDS "The slope along the tangent (x on a plane) is negated."
#define ALONG_B_WORDS "The slope along the bitangent (y on a plane) is negated."

const mistake slope_mistakes[] = {
    {CAUSE_STALE, PHASE_SURFACE, IS_DISPLACED, stale, .form_count = 2},
    {CAUSE_STALE, PHASE_TEXEL, HAS_DETAIL, without_detail,
     .message = "The normals ignore the relief or the normal map.",
     .fix = "Perturb the normal at each pixel, by the map or by the relief's slopes."},
    {CAUSE_HEIGHT_FIELD, PHASE_SURFACE, IS_DISPLACED | MOVES_SIDEWAYS, .make = height_field},
    {CAUSE_CURVATURE, PHASE_SURFACE, IS_DISPLACED | IS_CURVED, .make = frozen_normal},
    {CAUSE_CURVATURE, PHASE_SURFACE, IS_DISPLACED | IS_CURVED | MOVES_ONLY_OUTWARD, .make = height_field},

    {CAUSE_SLOPE_SIGN, PHASE_SIGN, IS_DISPLACED, in_normal, ALONG_T, .message = ALONG_T_WORDS},
    {CAUSE_SLOPE_SIGN, PHASE_SIGN, IS_DISPLACED, in_normal, ALONG_B, .message = ALONG_B_WORDS},
    {CAUSE_SLOPE_SIGN, PHASE_SIGN, IS_DISPLACED, in_normal, .first_form = ALONG_BOTH},
    {CAUSE_SLOPE_SIGN, PHASE_SURFACE, IS_DISPLACED, in_tangents, ALONG_T, .message = ALONG_T_WORDS},
    {CAUSE_SLOPE_SIGN, PHASE_SURFACE, IS_DISPLACED, in_tangents, ALONG_B, .message = ALONG_B_WORDS},
    {CAUSE_SLOPE_SIGN, PHASE_SURFACE, IS_DISPLACED, in_tangents, .first_form = ALONG_BOTH},
    {CAUSE_SLOPE_SIGN, PHASE_SIGN, HAS_RELIEF_ONLY, in_detail, ALONG_T, .message = ALONG_T_WORDS},
    {CAUSE_SLOPE_SIGN, PHASE_SIGN, HAS_RELIEF_ONLY, in_detail, ALONG_B, .message = ALONG_B_WORDS},
    {CAUSE_SLOPE_SIGN, PHASE_SIGN, HAS_RELIEF_ONLY, in_detail, .first_form = ALONG_BOTH},

    {CAUSE_SLOPE_SCALE, PHASE_SCALE, IS_DISPLACED, in_normal, .fits = FITS_FACTOR, .add_fields = add_factor},
    {CAUSE_SLOPE_SCALE, PHASE_SURFACE, IS_DISPLACED, in_tangents, .fits = FITS_FACTOR, .add_fields = add_factor},
    {CAUSE_SLOPE_SCALE, PHASE_SCALE, HAS_DETAIL, in_detail, .fits = FITS_FACTOR, .add_fields = add_factor,
     .fix = "Check the map's strength or the height's scale, and divide differences by their length in object units."},
    {0}};
