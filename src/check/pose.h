/* What the page is given of a stage and of a trial on it. All are copies, so they may be written after both have gone.
 */
#pragma once

#include "check/trial.h"
#include "figure/measured.h"

/* Equal for stages that put the same triangles on the same pixels. */
uint64_t pose_digest(const stage *s);

/* How the vertices of a stage's actors, taken in order, become those of its surface in the page. */
typedef struct {
    int32_t *merged; /* NULL if each is its own; to free() */
    size_t count;
} pose_vertices;

measured_surface *pose_copy_surface(const stage *s, pose_vertices *vertices);

/* Merged vertices have the worst of their angles. */
measured_angles *pose_copy_angles(const trial *t, const pose_vertices *vertices);
