#include "compare/compare.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "compare/explain.h"
#include "compare/pictures.h"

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
static json_t *reason_for_doubt(const stats *figures) {
    if (!figures->count)
        return json_string("no pixel has a normal to compare; check the images' alpha, and that they are not black");
    if (3 * figures->excluded > figures->count)
        return json_format("%zu of %zu pixels have no normal in WANT or lie on an outline; check that both images show "
                           "the same view",
                           figures->excluded, figures->excluded + figures->count);
    return NULL;
}

/* Cycles stamps its settings into the header of an EXR file. */
static bool is_from_cycles(const char *path) {
    char header[8192];
    FILE *stream = fopen(path, "rb");
    size_t size = stream ? fread(header, 1, sizeof header, stream) : 0;
    if (stream)
        fclose(stream);
    return memmem(header, size, "cycles.", strlen("cycles."));
}

static json_t *notes_on(const compare_request *request, const pairing *pairs, bool faulty) {
    json_t *notes = json_array();
    double rounding =
        EIGHT_BIT_DEGREES * ((pairs->got.picture->type == IMAGE_U8) + (pairs->want.picture->type == IMAGE_U8));
    if (request->tolerance < rounding)
        json_array_append_new(notes, json_format("Rounding to 8 bits alone can account for %.2f°, more than the "
                                                 "tolerance; save 16 bits or EXR.",
                                                 rounding));
    if (faulty && (is_from_cycles(request->got) || is_from_cycles(request->want)))
        json_array_append_new(notes, json_string("Cycles bends the normals of its Normal pass at slants, and averages "
                                                 "them over each pixel; docs/blender.md renders them as they are."));
    return notes;
}

static json_t *judge(const compare_request *request, const pairing *pairs, const stats *figures) {
    bool faulty = figures->invalid || 1000 * figures->over > figures->count;
    json_t *doubt = reason_for_doubt(figures);
    json_t *causes = faulty ? explain_difference(pairs, figures, request->tolerance) : json_array();
    const char *cause = faulty ? json_get_text(json_array_get(causes, 0), "id") : "none";
    const char *verdict = faulty ? "fail" : "pass";
    return json_pack(
        "{ss so so ss so* so so so s[{ss ss ss}] so}", "name", "default", "title",
        json_text(path_base_name(request->got)), "method", json_format("against %s", path_base_name(request->want)),
        "status", doubt && !faulty ? "inconclusive" : verdict, "message", doubt, "tolerance",
        json_figure(request->tolerance), "pixel", stats_to_json(figures), "causes", causes, "checks", "expect",
        "cause == none", "value", cause, "status", verdict, "notes", notes_on(request, pairs, faulty));
}

static json_t *compare_images(const compare_request *request, const image *got, const image *want, error *err) {
    pairing pairs = pairing_create(got, want);
    stats figures = stats_measure(&pairs.set, request->tolerance);
    if (figures.count) {
        uint32_t pixel = pairs.pixels[figures.worst], row = pixel / (uint32_t)want->width;
        figures.worst_position = (dvec3){pixel % (uint32_t)want->width, row, 0};
        figures.worst_want = dvec3_normalize(figures.worst_want);
    }
    json_t *variant = judge(request, &pairs, &figures);
    json_t *result = json_pack("{so so sO s[o]}", "input", json_text(request->got), "name", json_text(request->name),
                               "status", json_object_get(variant, "status"), "variants", variant);
    bool ok = pictures_write(request, &pairs, &figures, variant, result, err);
    pairing_free(&pairs);
    if (!ok)
        json_decref(result);
    return ok ? result : NULL;
}

json_t *compare_run(const compare_request *request, error *err) {
    image *got = read_normals(request->got, err), *want = got ? read_normals(request->want, err) : NULL;
    json_t *result = NULL;
    if (want && got->width == want->width && got->height == want->height)
        result = compare_images(request, got, want, err);
    else if (want)
        error_write_at(err, (location){.file = request->got},
                       "it is %d x %d, but '%s' is %d x %d; render both at one size", got->width, got->height,
                       request->want, want->width, want->height);
    image_destroy(got);
    image_destroy(want);
    return result;
}
