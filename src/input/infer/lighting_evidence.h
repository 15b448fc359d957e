/* What a shader's lighting shows: which output is the normal, and in which space. The lighting is in the fragment
 * shader, or with none in the vertex shader itself. */
#pragma once

#include "input/infer/infer.h"

/* Its strings lie in the pool that it was found with. */
typedef struct {
    const char *unread;          /* why the shaders could not be run, or NULL */
    bool is_lit;                 /* some normal meets a light; otherwise there is nothing more */
    const char *output;          /* the one that it is, or that detail is added to; NULL if it is none */
    const char *reversed;        /* the output that it is the opposite of, or NULL */
    bool is_output;              /* it is that output, and no more */
    bool meets_incident_ray;     /* as for a lit_vector */
    bool is_carried;             /* the fragment shader takes it on through a matrix whose value is not known */
    bool is_lit_in_object_space; /* where it meets the light, which may be after a matrix of the fragment shader's */
    const char *space;           /* as for --space, if the way to a lamp or the eye shows it; or NULL */
    const char *rests_on; /* a uniform that the normal rests on and the position does not, and whose value is unknown;
                             or NULL */
} lighting_evidence;

/* `first` is a guess at the vertex shader alone. `fragment` may be NULL; then, if no output is a normal, a normal that
 * an output is made of counts as lighting, as in `colour * n.z`. The strings go in the guess's pool. */
lighting_evidence lighting_evidence_find(const char *path, inference *first, const char *fragment);
