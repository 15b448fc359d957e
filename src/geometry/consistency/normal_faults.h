/* The one rule for whether a mesh's normals fit its triangles. `audit` asks it of a model's stored normals, and the
 * judge of a draw's. docs/audit.md describes it. */
#pragma once

#include "geometry/consistency/lost_transform.h"
#include "geometry/consistency/opposed_normals.h"

/* How the normals deviate, apart from any that are opposed. From DEVIATE_SEVERELY on it is an error. */
typedef enum {
    DEVIATE_NOT,
    DEVIATE_AT_STRAYS,
    DEVIATE_SLIGHTLY,   /* many lie a little outside the cones of their faces */
    DEVIATE_SEVERELY,   /* many lie far outside them */
    DEVIATE_STALE,      /* the surface bends while its normals stay the same */
    DEVIATE_IN_PATCHES, /* whole patches lean one way, or lie well outside the cones */
    DEVIATE_TOO_SMOOTH, /* they are those of a smoother surface than this one */
    DEVIATE_TRANSFORMED,
    DEVIATE_FROM_THE_REST, /* a group is far off, where the rest of the mesh fits its faces closely */
} deviation_kind;

typedef struct {
    opposed_extent opposed;
    deviation_kind deviation;
    bool *deviates;           /* by vertex */
    size_t count;             /* of those */
    double degrees;           /* the furthest that one of them is off */
    lost_transform transform; /* for DEVIATE_TRANSFORMED */
    double noise;             /* see noisy_normals.h; 0 where there is an error */

    /* In degrees: no twentieth of the mesh is off by more. NaN if the mesh has errors
     * already, or nothing that is judged. */
    double resolution;
} normal_faults;

/* The mesh must have normals. */
normal_faults normal_faults_find(const measured_mesh *m);
void normal_faults_free(normal_faults *found);

/* A sentence on the deviation. `normals` names those that deviate, as in "12 of 300 normals". */
const char *normal_faults_describe(const normal_faults *found, const char *normals, arena *pool);

static inline bool normal_faults_are_error(const normal_faults *found) {
    return found->opposed || found->deviation >= DEVIATE_SEVERELY;
}
