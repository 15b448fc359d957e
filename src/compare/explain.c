/* Each guess is a linear map of WANT's normals, then a way of storing them wrongly. It is named only if what it
 * predicts is far nearer to GOT than WANT itself is. */
#include "compare/explain.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "compare/rotation.h"
#include "image/normal_texel.h"

enum { MOST_SAMPLES = 1024 };

typedef struct {
    const char *id, *message, *fix;
} cause_text;

static dvec3 keep(dvec3 n) { return n; }
static dvec3 brighten(dvec3 n) { return normal_texel_unpack(normal_texel_to_srgb(normal_texel_pack(n))); }
static dvec3 darken(dvec3 n) { return normal_texel_unpack(normal_texel_from_srgb(normal_texel_pack(n))); }
static dvec3 clip(dvec3 n) { return normal_texel_unpack(dvec3_max(n, (dvec3){0, 0, 0})); }

static const struct {
    dvec3 (*apply)(dvec3 n);
    cause_text text;
} storages[] = {
    {keep, {0}},
    {brighten,
     {"srgb-decoded", "GOT is WANT brightened by the sRGB curve.",
      "Write normals to a linear target, and save them with no colour conversion."}},
    {darken,
     {"srgb-decoded", "GOT is WANT darkened by decoding it as sRGB.",
      "Load and save normal images as linear (non-colour) data."}},
    {normal_texel_pack,
     {"not-unpacked", "GOT's normals are WANT's colours, 0.5 n + 0.5.", "Unpack with 2 c - 1 before using a normal."}},
    {clip,
     {"not-unpacked", "GOT holds n itself, with its negative values clipped.",
      "Store 0.5 n + 0.5, or save a float EXR."}},
};

typedef struct {
    cause_text text; /* no id for the identity */
    dmat3 map;
    size_t storage;
    double factor, residual;
} guess;

typedef struct {
    dvec3 got[MOST_SAMPLES], want[MOST_SAMPLES];
    size_t pixels[MOST_SAMPLES], count;
    double baseline, noise; /* degrees: WANT's own residual, and what rounding in the files leaves */
    LIST(guess) guesses;
    arena pool;
} evidence;

/* Half the samples are faulty ones, so that a fault in a small part of the image still shapes the fit. */
static void gather(evidence *seen, const pairing *pairs, const stats *figures, double tolerance) {
    size_t totals[2] = {figures->count - figures->invalid, figures->over - figures->invalid}, passed[2] = {0};
    for (size_t i = 0; i < pairs->set.count; i++) {
        if (pairs->set.excluded[i] || !stats_is_valid(pairs->set.got[i]))
            continue;
        for (size_t pool = 0; pool < ((double)pairs->set.angles[i] > tolerance ? 2u : 1u); pool++) {
            if (passed[pool]++ % ((1 + totals[pool] / (MOST_SAMPLES / 2)) | 1) || seen->count == MOST_SAMPLES)
                continue;
            seen->pixels[seen->count] = pairs->pixels[i];
            seen->got[seen->count] = dvec3_load(pairs->set.got[i]);
            seen->want[seen->count++] = dvec3_load(pairs->set.want[i]);
        }
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The mean angle, less the worst twentieth: engines blend normals along creases and outlines. */
static double residual_of(const evidence *seen, dmat3 map, size_t storage) {
    double angles[MOST_SAMPLES], sum = 0;
    for (size_t i = 0; i < seen->count; i++) {
        dvec3 mapped = dvec3_normalize(dmat3_apply(map, seen->want[i]));
        dvec3 predicted = storages[storage].apply(dvec3_scale(mapped, dvec3_length(seen->want[i])));
        angles[i] = fmin(dvec3_angle(predicted, seen->got[i]), 180);
    }
    qsort(angles, seen->count, sizeof *angles, ascending);
    size_t kept = seen->count - seen->count / 20;
    for (size_t i = 0; i < kept; i++)
        sum += angles[i];
    return sum / (double)kept;
}

static bool fits(const evidence *seen, double residual) {
    return residual < 0.15 * seen->baseline || (residual < seen->noise && residual < 0.5 * seen->baseline);
}

static void try_guess(evidence *seen, guess attempt) {
    attempt.residual = residual_of(seen, attempt.map, attempt.storage);
    if (fits(seen, attempt.residual))
        LIST_ADD(seen->guesses, attempt);
}

/* Bit k of `negated` is for GOT's axis k, which holds WANT's axis order[k]. */
static cause_text describe_axes(arena *pool, const char *order, unsigned negated) {
    static const cause_text flips[8] = {
        [1] = {"red-flipped", "GOT is WANT with x negated.", "Negate x (red) in one of them."},
        [2] = {"green-flipped", "GOT is WANT with y negated.",
               "Negate y (green): one follows OpenGL, with y up, and the other DirectX."},
        [3] = {"slope-sign", "GOT is WANT with x and y negated.",
               "The normal of a height field is (-dh/dx, -dh/dy, 1)."},
        [7] = {"inverted", "GOT is WANT negated.", "Swap the cross product, or flip the normals of back faces."}};
    if (!strcmp(order, "xyz") && (flips[negated].id || !negated))
        return flips[negated];
    return (cause_text){"axes-swapped",
                        arena_format(pool, "GOT is WANT's (%s%c, %s%c, %s%c).", negated & 1 ? "-" : "", order[0],
                                     negated & 2 ? "-" : "", order[1], negated & 4 ? "-" : "", order[2]),
                        "Convert between the two conventions: Y-up or Z-up, left- or right-handed."};
}

static void try_axes(evidence *seen, size_t storage) {
    static const char *const orders[] = {"xyz", "xzy", "yxz", "zyx", "yzx", "zxy"};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        for (unsigned negated = 0; negated < 8; negated++) {
            dvec3 rows[3];
            for (unsigned k = 0; k < 3; k++) {
                char from = orders[i][k];
                rows[k] = dvec3_scale((dvec3){from == 'x', from == 'y', from == 'z'}, negated >> k & 1 ? -1 : 1);
            }
            try_guess(seen, (guess){describe_axes(&seen->pool, orders[i], negated),
                                    dmat3_transpose((dmat3){rows[0], rows[1], rows[2]}), .storage = storage});
        }
    }
}

static void try_rotation(evidence *seen) {
    rotation turn = rotation_fit(seen->want, seen->got, seen->count);
    dvec3 axis = dvec3_scale(turn.axis, 100);
    const char *message = arena_format(&seen->pool, "GOT is WANT rotated by %.1f° about (%g, %g, %g).", turn.degrees,
                                       round(axis.x) / 100 + 0.0, round(axis.y) / 100 + 0.0, round(axis.z) / 100 + 0.0);
    try_guess(seen,
              (guess){{"wrong-space", message, "Write both in one space: view, world or object."}, .map = turn.matrix});
}

static void try_slope_scale(evidence *seen) {
    double along = 0, squared = 0;
    for (size_t i = 0; i < seen->count; i++) {
        /* Slopes times both z, so that steep ones do not take over. */
        dvec3 got = dvec3_normalize(seen->got[i]), want = dvec3_normalize(seen->want[i]);
        along += (got.x * want.x + got.y * want.y) * got.z * want.z;
        squared += (want.x * want.x + want.y * want.y) * got.z * got.z;
    }
    double factor = along / squared;
    if (!(factor > 0.02 && isfinite(factor)))
        return;
    cause_text text = {"slope-scale", arena_format(&seen->pool, "GOT's slopes are %.3g times WANT's.", factor),
                       "Check the map's strength, the height scale and the spacing of samples."};
    try_guess(seen, (guess){text, {{factor, 0, 0}, {0, factor, 0}, {0, 0, 1}}, .factor = factor});
}

static void add_cause(json_t *causes, cause_text text, double residual, double factor) {
    for (size_t i = 0; text.id && i < json_array_size(causes); i++)
        if (!strcmp(json_get_text(json_array_get(causes, i), "id"), text.id))
            return;
    if (text.id)
        json_array_append_new(causes, json_pack("{ss so ss ss so*}", "id", text.id, "residual", json_figure(residual),
                                                "message", text.message, "fix", text.fix, "factor",
                                                factor > 0 ? json_figure(factor) : NULL));
}

/* Guesses were tried simplest first, and those that tie with the best keep that order. */
static void add_best_guesses(json_t *causes, const evidence *seen) {
    double best = INFINITY;
    for (size_t i = 0; i < seen->guesses.count; i++)
        best = fmin(best, seen->guesses.items[i].residual);
    for (size_t i = 0; i < seen->guesses.count; i++) {
        const guess *each = &seen->guesses.items[i];
        if (each->residual > 1.25 * best + 0.5 * seen->noise)
            continue;
        add_cause(causes, each->text, each->residual, each->factor);
        add_cause(causes, storages[each->storage].text, each->residual, 0);
    }
}

static void try_all(evidence *seen) {
    try_axes(seen, 0);
    for (size_t storage = 1; storage < COUNT_OF(storages); storage++)
        try_guess(seen, (guess){.map = DMAT3_IDENTITY, .storage = storage});
    try_slope_scale(seen);
    try_rotation(seen);
    /* Two mistakes at once, only where one will not do. */
    double best = INFINITY;
    for (size_t i = 0; i < seen->guesses.count; i++)
        best = fmin(best, seen->guesses.items[i].residual);
    for (size_t storage = 1; best > seen->noise && storage < COUNT_OF(storages); storage++)
        try_axes(seen, storage);
}

static bool is_upside_down(evidence *seen, const pairing *pairs) {
    size_t width = (size_t)pairs->want.picture->width, height = (size_t)pairs->want.picture->height;
    for (size_t i = 0; i < seen->count; i++)
        seen->want[i] =
            pairing_normal(&pairs->want, (height - 1 - seen->pixels[i] / width) * width + seen->pixels[i] % width);
    return fits(seen, residual_of(seen, DMAT3_IDENTITY, 0));
}

static bool keeps_to_outline(const pairing *pairs, double tolerance) {
    size_t faulty[2] = {0}, inner = 0;
    for (size_t i = 0; i < pairs->set.count; i++) {
        faulty[pairs->on_outline[i]] += (double)pairs->set.angles[i] > tolerance && stats_is_valid(pairs->set.got[i]);
        inner += !pairs->on_outline[i];
    }
    return 50 * faulty[false] < faulty[true] && inner > faulty[true];
}

static void explain_directions(json_t *causes, const pairing *pairs, const stats *figures, double tolerance) {
    static const cause_text border = {"border", "The errors keep to the outline and the edges of the image.",
                                      "Render with no antialiasing, and check how borders are sampled."};
    static const cause_text upside_down = {"unknown", "GOT matches WANT upside down.",
                                           "Reverse its rows: glReadPixels returns the bottom one first."};
    static const cause_text unknown = {"unknown", "No known mistake gives these normals.",
                                       "See where the error picture is bright, and check that the cameras agree."};
    evidence *seen = NEW(evidence, 1);
    gather(seen, pairs, figures, tolerance);
    seen->baseline = residual_of(seen, DMAT3_IDENTITY, 0);
    seen->noise = pairs->got.picture->type == IMAGE_U8 || pairs->want.picture->type == IMAGE_U8 ? 0.4 : 0.04;
    try_all(seen);
    add_best_guesses(causes, seen);
    if (!seen->guesses.count)
        add_cause(causes,
                  keeps_to_outline(pairs, tolerance) ? border
                  : is_upside_down(seen, pairs)      ? upside_down
                                                     : unknown,
                  NAN, 0);
    free(seen->guesses.items);
    arena_free(&seen->pool);
    free(seen);
}

json_t *explain_difference(const pairing *pairs, const stats *figures, double tolerance) {
    static const cause_text empty = {"not-finite", "GOT is empty, zero or NaN where WANT has a normal.",
                                     "Check that both show the same view, and that no zero vector is normalised."};
    static const cause_text not_finite = {"not-finite", "GOT has NaN or infinite normals.",
                                          "Look for a zero vector being normalised."};
    json_t *causes = json_array();
    if (figures->invalid)
        add_cause(causes, pairs->missing ? empty : not_finite, NAN, 0);
    size_t valid_over = figures->over > figures->invalid ? figures->over - figures->invalid : 0;
    if (1000 * valid_over > figures->count)
        explain_directions(causes, pairs, figures, tolerance);
    return causes;
}
