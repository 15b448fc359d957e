/* The mistakes that two pictures can show, for diagnose/ to search as it does those of a draw: a linear map of WANT's
 * normals, and a way of storing them wrongly. */
#include "assets/compare/image_causes.h"

#include <stdlib.h>

#include "analysis/diagnose/cause_search.h"
#include "assets/compare/rotation.h"
#include "geometry/image/normal_texel.h"

/* A form of `permuted` is 8 x an index into these, plus a bit for each of GOT's axes that is negated. */
static const char *const orders[] = {"xyz", "xzy", "yxz", "zyx", "yzx", "zxy"};
enum { NEGATE_X = 1, NEGATE_Y = 2, NEGATE_Z = 4, SIGNS = 8 };

static void permuted(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)picked, (void)index;
    const double from[3] = {predicted->detail.x, predicted->detail.y, predicted->detail.z};
    double to[3];
    for (int k = 0; k < 3; k++)
        to[k] = from[orders[how->form / SIGNS][k] - 'x'] * (how->form >> k & 1 ? -1 : 1);
    predicted->detail = (dvec3){to[0], to[1], to[2]};
}

static void name_axes(picked_samples *picked, const mistake_instance *how, cause *named, arena *pool) {
    (void)picked;
    const char *order = orders[how->form / SIGNS];
    named->message = arena_format(pool, "GOT is WANT's (%s%c, %s%c, %s%c).", how->form & NEGATE_X ? "-" : "", order[0],
                                  how->form & NEGATE_Y ? "-" : "", order[1], how->form & NEGATE_Z ? "-" : "", order[2]);
}

static bool has_no_other_name(const picked_samples *picked, int form) {
    (void)picked;
    return form != (NEGATE_X | NEGATE_Y | NEGATE_Z);
}

static rotation best_rotation(const picked_samples *picked) {
    dvec3 want[MOST_PICKED], got[MOST_PICKED];
    for (size_t i = 0; i < picked->count; i++) {
        want[i] = picked->items[i].detail;
        got[i] = picked->items[i].got;
    }
    return rotation_fit(want, got, picked->count);
}

/* A picture has no camera, so the picked samples' `view` is the best rotation. */
static void rotated(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)how, (void)index;
    predicted->detail = dmat3_apply(picked->view.linear, predicted->detail);
}

static void name_rotation(picked_samples *picked, const mistake_instance *how, cause *named, arena *pool) {
    (void)how;
    rotation turn = best_rotation(picked);
    dvec3 axis = dvec3_scale(turn.axis, 100);
    named->message = arena_format(pool, "GOT is WANT rotated by %.1f° about (%g, %g, %g).", turn.degrees,
                                  round(axis.x) / 100 + 0.0, round(axis.y) / 100 + 0.0, round(axis.z) / 100 + 0.0);
}

static void scaled(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)picked, (void)index;
    dvec3 steeper = {how->value * predicted->detail.x, how->value * predicted->detail.y, predicted->detail.z};
    predicted->detail = dvec3_scale(dvec3_normalize(steeper), dvec3_length(predicted->detail));
}

static void name_factor(picked_samples *picked, const mistake_instance *how, cause *named, arena *pool) {
    (void)picked;
    named->factor = how->value;
    named->message = arena_format(pool, "GOT's slopes are %.3g times WANT's.", how->value);
}

enum { BRIGHTENED, DARKENED, PACKED, CLIPPED };

static void stored(picked_samples *picked, const mistake_instance *how, size_t index, prediction *predicted) {
    (void)picked, (void)index;
    dvec3 texel =
        how->form == CLIPPED ? dvec3_max(predicted->world, (dvec3){0, 0, 0}) : normal_texel_pack(predicted->world);
    texel = how->form == BRIGHTENED ? normal_texel_to_srgb(texel)
            : how->form == DARKENED ? normal_texel_from_srgb(texel)
                                    : texel;
    predicted->world = how->form == PACKED ? texel : normal_texel_unpack(texel);
}

static const mistake picture_mistakes[] = {
    {CAUSE_RED_FLIPPED, PHASE_SIGN, 0, permuted, NEGATE_X, .message = "GOT is WANT with x negated.",
     .fix = "Negate x (red) in one of them."},
    {CAUSE_GREEN_FLIPPED, PHASE_SIGN, 0, permuted, NEGATE_Y, .message = "GOT is WANT with y negated.",
     .fix = "Negate y (green): one follows OpenGL, with y up, and the other DirectX."},
    {CAUSE_SLOPE_SIGN, PHASE_SIGN, 0, permuted, NEGATE_X | NEGATE_Y, .message = "GOT is WANT with x and y negated.",
     .fix = "The normal of a height field is (-dh/dx, -dh/dy, 1)."},
    {CAUSE_INVERTED, PHASE_SIGN, 0, permuted, NEGATE_X | NEGATE_Y | NEGATE_Z, .message = "GOT is WANT negated.",
     .fix = "Swap the cross product, or flip the normals of back faces."},
    {CAUSE_AXES_SWAPPED, PHASE_SIGN, 0, permuted, NEGATE_Z, SIGNS *COUNT_OF(orders) - NEGATE_Z,
     .fix = "Convert between the two conventions: Y-up or Z-up, left- or right-handed.", .has_form = has_no_other_name,
     .add_fields = name_axes},
    {CAUSE_WRONG_SPACE, PHASE_SIGN, 0, rotated, .fix = "Write both in one space: view, world or object.",
     .add_fields = name_rotation},
    {CAUSE_SLOPE_SCALE, PHASE_SCALE, 0, scaled,
     .fix = "Check the map's strength, the height scale and the spacing of samples.", .fits = FITS_FACTOR,
     .add_fields = name_factor},
    {CAUSE_SRGB, PHASE_SIDE, 0, stored, BRIGHTENED, .message = "GOT is WANT brightened by the sRGB curve.",
     .fix = "Write normals to a linear target, and save them with no colour conversion."},
    {CAUSE_SRGB, PHASE_SIDE, 0, stored, DARKENED, .message = "GOT is WANT darkened by decoding it as sRGB.",
     .fix = "Load and save normal images as linear (non-colour) data."},
    {CAUSE_NOT_UNPACKED, PHASE_SIDE, 0, stored, PACKED, .message = "GOT's normals are WANT's colours, 0.5 n + 0.5.",
     .fix = "Unpack with 2 c - 1 before using a normal."},
    {CAUSE_NOT_UNPACKED, PHASE_SIDE, 0, stored, CLIPPED,
     .message = "GOT holds n itself, with its negative values clipped.",
     .fix = "Store 0.5 n + 0.5, or save a float EXR."},
    {0}};

static picked_samples *pick_from_images(const pixel_pairs *pairs, double tolerance) {
    bool *eligible = NEW(bool, pairs->set.count);
    for (size_t i = 0; i < pairs->set.count; i++)
        eligible[i] = !pairs->set.excluded[i] && stats_is_valid(pairs->set.got[i]);
    /* What rounding in the files leaves, in degrees. */
    double noise = pairs->got.picture->type == IMAGE_U8 || pairs->want.picture->type == IMAGE_U8 ? 0.4 : 0.04;
    picked_samples *picked = picked_samples_of_picture(&pairs->set, eligible, tolerance, noise);
    picked->view.linear = best_rotation(picked).matrix;
    free(eligible);
    return picked;
}

static bool is_upside_down(picked_samples *picked, const pixel_pairs *pairs) {
    size_t width = (size_t)pairs->want.picture->width, height = (size_t)pairs->want.picture->height;
    for (picked_sample *sample = picked->items; sample < picked->items + picked->count; sample++) {
        size_t pixel = pairs->pixels[sample->index];
        sample->detail = pixel_pairs_normal(&pairs->want, (height - 1 - pixel / width) * width + pixel % width);
    }
    return cause_search_is_convincing(picked, hypothesis_residual(picked, &(hypothesis){0}, picked->count));
}

static bool keeps_to_outline(const pixel_pairs *pairs, double tolerance) {
    size_t faulty[2] = {0}, inner = 0;
    for (size_t i = 0; i < pairs->set.count; i++) {
        faulty[pairs->on_outline[i]] += (double)pairs->set.angles[i] > tolerance && stats_is_valid(pairs->set.got[i]);
        inner += !pairs->on_outline[i];
    }
    return 50 * faulty[false] < faulty[true] && inner > faulty[true];
}

static cause cause_without_a_fit(picked_samples *picked, const pixel_pairs *pairs) {
    if (keeps_to_outline(pairs, picked->tolerance))
        return cause_in_words(CAUSE_BORDER, "The errors keep to the outline and the edges of the image.",
                              "Render with no antialiasing, and check how borders are sampled.");
    if (is_upside_down(picked, pairs))
        return cause_in_words(CAUSE_UNKNOWN, "GOT matches WANT upside down.",
                              "Reverse its rows: glReadPixels returns the bottom one first.");
    return cause_in_words(CAUSE_UNKNOWN, "No known mistake gives these normals.",
                          "See where the error picture is bright, and check that the cameras agree.");
}

explanation explain_difference(const pixel_pairs *pairs, const stats *figures, double tolerance) {
    explanation said = {0}, fitting = {0};
    if (figures->invalid && pairs->missing)
        LIST_ADD(said.causes,
                 cause_in_words(CAUSE_NOT_FINITE, "GOT is empty, zero or NaN where WANT has a normal.",
                                "Check that both show the same view, and that no zero vector is normalised."));
    else if (figures->invalid)
        LIST_ADD(said.causes, cause_in_words(CAUSE_NOT_FINITE, "GOT has NaN or infinite normals.",
                                             "Look for a zero vector being normalised."));
    size_t valid_over = figures->over > figures->invalid ? figures->over - figures->invalid : 0;
    if (!fault_by_share(valid_over, figures->count))
        return said;
    picked_samples *picked = pick_from_images(pairs, tolerance);
    if (!cause_search_run(picked, (const mistake *const[]){picture_mistakes, NULL}, &(hypothesis){0}, &fitting))
        LIST_ADD(fitting.causes, cause_without_a_fit(picked, pairs));
    explanation_take(&said, &fitting);
    picked_samples_destroy(picked);
    return said;
}
