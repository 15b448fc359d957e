/* What the files of this folder share. */
#pragma once

#include "analysis/judge/judge.h"
#include "base/measure/fault_rule.h"

/* One account of what the vertices' normals should be. `slack` may be NULL. */
typedef struct {
    const float (*want)[3];
    const float *slack;
} normal_field;

/* The reference, with the slack that it has for this draw. */
normal_field field_of_reference(const judge_opts *opts, arena *pool);

/* The triangles' normals where those disagree with the reference, and elsewhere the reference. Its `want` is NULL if
 * they agree everywhere. */
normal_field field_of_triangles(const judge_opts *opts, normal_field reference, arena *pool);

/* The normals of differences over `step`, which is in object units. */
normal_field field_of_differences(const judge_opts *opts, double step, arena *pool);

/* A height map no finer than the mesh makes facets, which right normals smooth over. This is the reference with the
 * slack for that; its `want` is NULL if there is no such map. */
normal_field field_between_texels(const judge_opts *opts, normal_field reference, arena *pool);

/* The undisplaced normals, in world space. */
const float (*field_of_stale_normals(const judge_opts *opts, arena *pool))[3];

/* Gives each vertex on a crease the slack that reaches its sides. */
normal_field field_with_creases(const judge_opts *opts, normal_field field, arena *pool);

/* Slack wide enough for any stencil would also pass a poor normal. So it is granted only to normals that are nearer
 * to the triangles' than the exact ones are. */
typedef struct {
    double got, exact; /* sums of angles to the triangles' normals */
} nearness;

static inline void nearness_add(nearness *sum, dvec3 got, dvec3 exact, dvec3 drawn, double tolerance) {
    double apart = dvec3_angle(exact, drawn), off = dvec3_angle(got, drawn);
    if (apart > tolerance && isfinite(off))
        *sum = (nearness){sum->got + off, sum->exact + apart};
}

static inline bool nearness_earns_slack(nearness sum) { return sum.got < NEARNESS_TO_EARN_SLACK * sum.exact; }

/* A normal on a crease must lie between those of its sides, and one on a tear or a pinch must at least be a normal.
 * Those that do not are scored, and so are all creases if there would otherwise be too few samples. */
void creases_score(const judge_opts *opts, samples *set, arena *pool);

/* Whether a fragment shader's normals are right in some way that is not the reference's. Sets the `allowance`. */
void pixels_find_allowance(const judge_opts *opts, judgement *found);

/* The same for a vertex shader's. It may hold them to another reference. */
void vertices_measure(const judge_opts *opts, judgement *found);
