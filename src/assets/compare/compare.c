#include "assets/compare/compare.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/result/verdict.h"
#include "assets/compare/compare_pictures.h"
#include "assets/compare/image_causes.h"
#include "base/file.h"
#include "base/measure/fault_rule.h"
#include "base/text.h"

/* The most that rounding each channel to 8 bits turns a normal: sqrt(3) / 255 radians. */
#define EIGHT_BIT_DEGREES 0.39

static image *read_normals(const char *path, error *err) {
    image *picture = image_read(path, (location){0}, err);
    if (!picture || picture->channels >= 3)
        return picture;
    error_write_at(err, (location){.file = path}, "the image is grey, and normals need three channels; save it as RGB");
    image_destroy(picture);
    return NULL;
}

/* NULL when the figures can be trusted. */
static const char *reason_for_doubt(const stats *figures, arena *pool) {
    if (!figures->count)
        return "no pixel has a normal to compare; check the images' alpha, and that they are not black";
    if (too_many_excluded(figures->excluded, figures->count))
        return arena_format(
            pool,
            "%zu of %zu pixels have no normal in WANT or lie on an outline; check that both images show "
            "the same view",
            figures->excluded, figures->excluded + figures->count);
    return NULL;
}

/* Cycles stamps its settings into the header of an EXR file. */
static bool is_from_cycles(const char *path) {
    char header[8192];
    const size_t size = file_read_start(path, header, sizeof header);
    return memmem(header, size, "cycles.", strlen("cycles."));
}

static void add_notes(const compare_request *request, const pixel_pairs *pairs, explanation *said) {
    double rounding =
        EIGHT_BIT_DEGREES * ((pairs->got.picture->type == IMAGE_U8) + (pairs->want.picture->type == IMAGE_U8));
    if (request->tolerance < rounding)
        messages_add(&said->notes,
                     "Rounding to 8 bits alone can account for %.2f°, more than the tolerance; save 16 bits or EXR.",
                     rounding);
    if (said->causes.count && (is_from_cycles(request->got) || is_from_cycles(request->want)))
        messages_add(&said->notes, "Cycles bends the normals of its Normal pass at slants, and averages "
                                   "them over each pixel; docs/blender.md renders them as they are.");
}

/* The worst point's position is its pixel. */
static stats measure(const pixel_pairs *pairs, double tolerance) {
    stats figures = stats_measure(&pairs->set, tolerance);
    if (figures.count) {
        uint32_t width = (uint32_t)pairs->want.picture->width, pixel = pairs->pixels[figures.worst],
                 row = pixel / width;
        figures.worst_position = (dvec3){pixel % width, row, 0};
        figures.worst_want = dvec3_normalize(figures.worst_want);
    }
    return figures;
}

/* There is no draw to trace, so this joins the road of analyse.c where the samples are measured. */
static variant_result judge(const compare_request *request, const pixel_pairs *pairs) {
    char *method = string_format("against %s", path_base_name(request->want));
    variant_result variant = variant_result_create("default", path_base_name(request->got), method);
    free(method);
    stats *figures = ARENA_NEW(&variant.pool, stats, 1);
    *figures = measure(pairs, request->tolerance);
    variant.is_judged = true;
    variant.tolerance = request->tolerance;
    variant.figures.pixel = figures;
    if (fault_in_stats(figures, request->tolerance, false))
        variant.explained = explain_difference(pairs, figures, request->tolerance);
    add_notes(request, pairs, &variant.explained);
    variant.doubts.of_pass = reason_for_doubt(figures, &variant.pool);
    variant.expectations = &expect_no_cause;
    variant.expectation_count = 1;
    verdict_decide(&variant);
    return variant;
}

static bool compare_images(const compare_request *request, const image *got, const image *want, check_result *out,
                           error *err) {
    if (got->width != want->width || got->height != want->height)
        return error_in(err, request->got, "it is %d x %d, but '%s' is %d x %d; render both at one size", got->width,
                        got->height, request->want, want->width, want->height);
    pixel_pairs pairs = pixel_pairs_create(got, want);
    out->input = check_result_keep(out, request->got);
    out->name = check_result_keep(out, request->name);
    LIST_ADD(out->variants, judge(request, &pairs));
    bool ok = compare_pictures_write(request, &pairs, out, err);
    pixel_pairs_free(&pairs);
    return ok;
}

bool compare_run(const compare_request *request, check_result *out, error *err) {
    *out = (check_result){0};
    image *got = read_normals(request->got, err), *want = got ? read_normals(request->want, err) : NULL;
    bool ok = want && compare_images(request, got, want, out, err);
    image_destroy(got);
    image_destroy(want);
    return ok;
}
