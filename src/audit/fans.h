/* The faces round each point of a mesh. However their normals are weighted, and whichever of them are smoothed
 * together, the result lies among them: so a cone round them all holds every normal that can be called right. */
#pragma once

#include "audit/inspection.h"

typedef struct {
    float axis[3];  /* the faces' mean normal, weighted by angle; NaN when there is none */
    float radius;   /* degrees from the axis to the furthest face */
    float nearby;   /* the greatest radius one edge away, which tells how coarse the mesh is here */
    bool open;      /* on a border, beyond which other faces may have had their say */
    bool has_sound; /* at least one face is sound */
} fan;

typedef struct {
    uint32_t *of_vertex;
    fan *fans;
    size_t count;
} fan_set;

/* One fan for each position or, with `by_normal`, for each pair of position and normal. */
fan_set fans_gather(const inspection *job, bool by_normal);
void fans_free(fan_set *set);
