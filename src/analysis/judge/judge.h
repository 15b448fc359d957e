/* Holds one draw's normals to its reference, and says what is wrong with them. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/reference/surface.h"

typedef struct {
    const draw *draw;
    surface *surface;
    const camera *cam;
    double tolerance;
    bool strict;  /* accepted approximations fail too */
    bool by_user; /* the user's own code computed them, and no method of norma's */
} judge_opts;

/* Points of the triangles, with the reference that surface_at_samples gave for them. */
typedef struct {
    size_t count;
    const mesh_sample *seen;
    const size_t *part_starts; /* where each part's samples start, and then their count */
    const float (*want)[3];
    const uint8_t *excluded;
    bool from_fragment_shader; /* the user's own */
} pixel_samples;

/* Why normals that are off the reference are right all the same. */
typedef enum {
    ALLOWANCE_NONE,
    ALLOWANCE_BLENDED,   /* pixels blend right vertex normals, or decode a map in their frames */
    ALLOWANCE_FACES,     /* pixels have their triangles' own */
    ALLOWANCE_FOOTPRINT, /* they are those of the surface averaged over one footprint, which leaves out finer detail */
    ALLOWANCE_WEIGHTS,   /* stock skinning, which `strict` does not allow */
} allowance;

/* How much of the surface a normal may stand for. */
typedef enum {
    FOOTPRINT_CELL,  /* the drawn triangles round its vertex */
    FOOTPRINT_TEXEL, /* of the height map, whether that is finer or coarser than the mesh */
    FOOTPRINT_HALF_CELL,
    FOOTPRINT_FIFTH_CELL,
    FOOTPRINT_COUNT,
} footprint;

typedef struct {
    samples set; /* what each was held to, and its angle */
    stats figures;
    const pixel_samples *pixels; /* NULL when the samples are the vertices */
    bool is_fault;               /* by the figures alone */
    allowance allowance;
    footprint footprint; /* for ALLOWANCE_FOOTPRINT */
    bool passes_stale;   /* stale normals would have had that allowance too */
    double resolution;   /* the least error, in degrees, that would have been a fault */
    const char *finding; /* what is wrong with them by the rule of `audit`, where that was the rule; or NULL */
    bool on_mesh;        /* the reference was fitted, wholly or in part, to the drawn vertices */
    arena pool;
} judgement;

/* `got` is in world space, and is borrowed, like `pixels`. `angles` has room for one for each sample. */
judgement judge_vertices(const judge_opts *opts, const vec4_array *got, float *angles);
judgement judge_pixels(const judge_opts *opts, const pixel_samples *pixels, const vec4_array *got, float *angles);
void judgement_free(judgement *found);

/* Appends the causes of a fault, and notes. No cause means no fault. */
void judge_explain(const judge_opts *opts, const judgement *found, explanation *out);

/* The report's name for where the reference came from. */
const char *judge_reference_name(const judge_opts *opts, const judgement *found);

/* A reason to distrust the reference that the figures do not show, or NULL. */
const char *judge_doubt(const judge_opts *opts, arena *pool);
