/* References stored from an earlier run: FOLDER/NAME/figures.json, and thumbnails of each variant beside it. */
#pragma once

#include "analysis/result/result.h"
#include "geometry/image/picture_kinds.h"

/* The pictures that a result must have when it is stored or compared. Error pictures are not among them: on their
 * log scale, the last digits that differ between processors would show as changes. */
enum { STORED_PICTURES = 1 << VIEW_SHADED | 1 << VIEW_NORMALS };

/* X(id, name, default, greatest) */
#define STORED_TOLERANCES(X)                                                                                           \
    X(DEGREES, "degrees", 0.01, 180)   /* an angle may move by this much... */                                         \
    X(RELATIVE, "relative", 0.02, 100) /* ...plus this share of its stored value */                                    \
    X(LEVELS, "levels", 6, 255)        /* a thumbnail's pixel has changed if a channel moves by more, of 255 */        \
    X(PIXELS, "pixels", 0.005, 1)      /* the share of covered pixels that may change */

#define TOLERANCE_CONSTANT(id, name, usual, greatest) STORED_##id,
typedef enum { STORED_TOLERANCES(TOLERANCE_CONSTANT) STORED_TOLERANCE_COUNT } stored_tolerance;
#undef TOLERANCE_CONSTANT

typedef struct {
    double of[STORED_TOLERANCE_COUNT];
} stored_tolerances;

extern const char *const stored_tolerance_names[STORED_TOLERANCE_COUNT];
extern const stored_tolerances stored_default_tolerances, stored_greatest_tolerances;

typedef struct {
    const char *folder; /* of the references */
    const char *out;    /* where the result's pictures are */
    unsigned views;     /* whose pictures belong to the reference */
    bool update;        /* replace the reference, instead of comparing with it */
    stored_tolerances tolerances;
} stored_request;

/* Fills in the result's `stored`. A reference that is missing or differs gives changes, but another cause only gives a
 * note. For a picture that has changed, it writes the one before, the one after and their difference. A damaged
 * reference is an error, unless it is being replaced. */
bool stored_compare_or_update(check_result *result, const stored_request *request, error *err);

/* Removes a set of views from the result and from the output folder. */
void stored_drop_pictures(check_result *result, const char *out, unsigned views);
