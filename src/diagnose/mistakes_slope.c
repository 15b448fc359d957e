/* Mistakes in the derivative itself. */
#include "diagnose/mistake.h"

enum { ALONG_T = 1, ALONG_B = 2, ALONG_BOTH = 3 };

static void stale(inquiry *q, const slip *how, size_t index, guess *g) {
    const witness *w = &q->witnesses[index];
    g->normal = w->base.n;
    if (how->form == 0)
        g->detail = w->map.object_space ? w->base.n : (dvec3){0, 0, 1};
}

static void without_detail(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)how;
    g->detail = q->witnesses[index].map.object_space ? g->normal : (dvec3){0, 0, 1};
}

/* n less the gradient of the height. On a curved shape that leaves out how the height itself stretches the surface. */
static void height_field(inquiry *q, const slip *how, size_t index, guess *g) {
    const witness *w = &q->witnesses[index];
    (void)how;
    g->normal = dvec3_add_scaled(dvec3_add_scaled(w->base.n, w->base.t, -dvec3_dot(w->point.along[0], w->base.n)),
                                 w->base.b, -dvec3_dot(w->point.along[1], w->base.n));
}

static void frozen_normal(inquiry *q, const slip *how, size_t index, guess *g) {
    (void)how;
    g->normal = q->witnesses[index].frozen;
    g->frozen = true;
}

/* What multiplies each slope: the fitted factor, or -1 along the axes that the form names. */
static dvec2 factors_of(const slip *how) {
    if (how->kind->fits == FITS_FACTOR)
        return (dvec2){how->value, how->value};
    return (dvec2){how->form & ALONG_T ? -1 : 1, how->form & ALONG_B ? -1 : 1};
}

static void in_normal(inquiry *q, const slip *how, size_t index, guess *g) {
    const base_point *base = &q->witnesses[index].base;
    dmat3 frame = {base->t, base->b, base->n};
    dvec3 local = dmat3_apply_transposed(frame, g->normal);
    dvec2 k = factors_of(how);
    g->normal = dmat3_apply(frame, (dvec3){k.x * local.x, k.y * local.y, local.z});
}

static void in_tangents(inquiry *q, const slip *how, size_t index, guess *g) {
    const witness *w = &q->witnesses[index];
    dvec2 k = factors_of(how);
    g->normal = dvec3_cross(dvec3_add_scaled(w->base.t, dvec3_sub(w->point.along[0], w->base.t), k.x),
                            dvec3_add_scaled(w->base.b, dvec3_sub(w->point.along[1], w->base.b), k.y));
}

static void in_detail(inquiry *q, const slip *how, size_t index, guess *g) {
    dvec2 k = factors_of(how);
    if (!q->witnesses[index].map.object_space)
        g->detail = (dvec3){k.x * g->detail.x, k.y * g->detail.y, g->detail.z};
}

static void add_factor(inquiry *q, const slip *how, cause *named, arena *pool) {
    (void)q;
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
