#include "assets/compare/pixel_pairs.h"

#include <stdlib.h>

#include "base/memory.h"
#include "geometry/image/normal_texel.h"

typedef enum { COVER_NONE, COVER_PART, COVER_FULL } cover;

dvec3 pixel_pairs_normal(const normal_image *from, size_t pixel) {
    size_t width = (size_t)from->picture->width;
    dvec3 color = normal_texel_color(from->picture, (int)(pixel % width), (int)(pixel / width));
    return from->is_signed ? color : normal_texel_unpack(color);
}

static cover cover_at(const normal_image *from, int x, int y) {
    dvec3 color = normal_texel_color(from->picture, x, y);
    float alpha = image_value(from->picture, x, y, 3);
    /* Mid-grey is how a packed image stores zero, to within an 8-bit step. */
    bool blank = dvec3_length(color) < 0.02 || (!from->is_signed && dvec3_length(normal_texel_unpack(color)) < 0.02);
    return alpha <= 0 || blank ? COVER_NONE : alpha < 1 ? COVER_PART : COVER_FULL;
}

static uint8_t *read_cover(const normal_image *from, size_t *covered) {
    int width = from->picture->width, height = from->picture->height;
    uint8_t *covers = NEW(uint8_t, (size_t)width * (size_t)height), *next = covers;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            *next = (uint8_t)cover_at(from, x, y);
            *covered += *next++ != COVER_NONE;
        }
    }
    return covers;
}

/* Whether any pixel within one step is covered, or with `covered` false, empty. */
static bool is_beside(const uint8_t *covers, const image *picture, int x, int y, bool covered) {
    for (int row = y ? y - 1 : 0; row <= y + 1 && row < picture->height; row++)
        for (int column = x ? x - 1 : 0; column <= x + 1 && column < picture->width; column++)
            if ((covers[(size_t)row * (size_t)picture->width + (size_t)column] != COVER_NONE) == covered)
                return true;
    return false;
}

typedef struct {
    pixel_pairs *pairs;
    const uint8_t *got_covers, *want_covers;
    float (*got)[4], (*want)[3];
    uint8_t *excluded;
} gathering;

static void add_sample(const gathering *job, int x, int y, size_t pixel) {
    pixel_pairs *pairs = job->pairs;
    const image *picture = pairs->want.picture;
    size_t i = pairs->set.count++;
    cover got = job->got_covers[pixel], want = job->want_covers[pixel];
    bool outline = is_beside(job->want_covers, picture, x, y, false);
    /* Normalising would round it, and set two equal images a millionth of a degree apart. */
    dvec3 wanted = pixel_pairs_normal(&pairs->want, pixel);
    pairs->pixels[i] = (uint32_t)pixel;
    pairs->on_outline[i] = outline || !x || !y || x + 1 == picture->width || y + 1 == picture->height;
    dvec3_store(job->want[i], wanted);
    if (got != COVER_NONE)
        dvec3_store(job->got[i], pixel_pairs_normal(&pairs->got, pixel));
    bool ragged =
        outline && (got != COVER_FULL || want != COVER_FULL) && is_beside(job->got_covers, picture, x, y, true);
    if (want == COVER_NONE || ragged)
        job->excluded[i] = EXCLUDED_MISMATCH;
    else if (!dvec3_is_finite(wanted))
        job->excluded[i] = EXCLUDED_SINGULAR;
    else
        pairs->missing += got == COVER_NONE;
}

pixel_pairs pixel_pairs_create(const image *got, const image *want) {
    pixel_pairs pairs = {.got = {got, normal_texel_is_signed(got)}, .want = {want, normal_texel_is_signed(want)}};
    size_t total = (size_t)want->width * (size_t)want->height, in_got = 0, in_want = 0, pixel = 0;
    uint8_t *got_covers = read_cover(&pairs.got, &in_got), *want_covers = read_cover(&pairs.want, &in_want);
    bool got_has_mask = in_got < total;
    size_t most = in_got + in_want < total ? in_got + in_want : total;
    gathering job = {&pairs,
                     got_covers,
                     want_covers,
                     memory_new(most, sizeof *job.got),
                     memory_new(most, sizeof *job.want),
                     NEW(uint8_t, most)};
    pairs.set =
        (samples){0, (const float(*)[4])job.got, (const float(*)[3])job.want, job.excluded, NEW(float, most), NULL};
    pairs.pixels = NEW(uint32_t, most);
    pairs.on_outline = NEW(bool, most);
    for (int y = 0; y < want->height; y++)
        for (int x = 0; x < want->width; x++, pixel++)
            if (want_covers[pixel] != COVER_NONE || (got_has_mask && got_covers[pixel] != COVER_NONE))
                add_sample(&job, x, y, pixel);
    free(got_covers);
    free(want_covers);
    return pairs;
}

void pixel_pairs_free(pixel_pairs *pairs) {
    free((void *)pairs->set.got);
    free((void *)pairs->set.want);
    free((void *)pairs->set.excluded);
    free(pairs->set.angles);
    free(pairs->pixels);
    free(pairs->on_outline);
}
