/* What the files of this folder share. */
#pragma once

#include "analysis/judge/judge.h"
#include "base/measure/fault_rule.h"

/* One account of what the vertices' normals should be. */
typedef struct {
    const float (*want)[3];
    const float *slack;        /* may be NULL */
    const float (*at_rest)[3]; /* what it would want of the undisplaced mesh; NULL if that is the mesh's own normals */
    const uint8_t *excluded;   /* NULL for those that the surface excludes */
    /* It averages a height map that is no finer than the mesh. Its slack need not be earned. */
    bool smooths_facets;
} normal_field;

static inline const uint8_t *excluded_of(const judge_opts *opts, const normal_field *field) {
    return field->excluded ? field->excluded : surface_facts_of(opts->surface)->excluded;
}

/* The reference, with the slack that it has for this draw. */
normal_field field_of_reference(const judge_opts *opts, arena *pool);

/* The surface averaged over a footprint. Its `want` is NULL if this draw gives no reason to average over that. */
normal_field field_of_footprint(const judge_opts *opts, normal_field reference, footprint size, arena *pool);

/* Whether stale normals would fail to fit it. It must have slack. */
bool field_rejects_stale(const judge_opts *opts, const normal_field *field);

/* Whether normals that fit the field one by one have an error in common. */
bool control_finds_bias(const judge_opts *opts, const normal_field *field, const vec4_array *got);

/* For a field with this slack at its vertices, which may be NULL. */
double control_resolution(const judge_opts *opts, const float *slack);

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
