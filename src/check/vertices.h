/* Judges a draw's vertices alone, with nothing rasterised: for captured draws, and for trying a patch. */
#pragma once

#include "judge/verdict.h"
#include "stage/actor.h"

/* Surveys the draw and runs it on GL. `a` is from actor_of, and is there to free whatever the outcome. */
bool vertices_prepare(actor *a, gl_context *gl, const camera *lens, error *err);

typedef struct {
    const char *name; /* of the variant */
    const camera *lens;
    double tolerance;
    bool strict;

    /* In world space, in place of the draw's normal output; may be NULL. With `faceted`, one for each triangle. */
    const vec4_array *given;
    bool faceted;
} vertices_request;

typedef struct {
    verdict status;
    json_t *variant; /* the report's, to json_decref */
    float *angles;   /* one for each normal, NaN where it is excluded; to free() */
    /* What each normal was held to, and the degrees of slack that it had, or NULL. Both lie in the block of `angles`.
     */
    const float (*want)[3], *slack;
} vertices_result;

/* It passes if no cause is found. May be called on one actor many times. */
vertices_result vertices_judge(const actor *a, const vertices_request *request);
