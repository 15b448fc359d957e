/* What the triangles themselves say of the normal at each vertex. */
#pragma once

#include "shape/shape.h"

/* The triangles round a vertex, joined across seams but not across hard edges. */
typedef struct {
    float normal[3]; /* the unit mean of their normals, by area; NaN if none has any */
    float spread;    /* the greatest angle between that and one of them, in degrees */
    bool border;     /* they do not close round it */
} drawn_fan;

/* Owned by the caller: fans_free. */
typedef struct {
    drawn_fan *at;
    uint32_t *welds; /* for each vertex, a number that it shares with its copies */
} fans;

/* `positions` holds `stride` floats for each vertex, and the fans are of those points after `transform`. With
 * `across_edges`, copies of a vertex are joined whatever their normals. */
fans fans_find(const shape *base, const float *positions, size_t stride, affine transform, bool across_edges);
void fans_free(fans *found);

/* For each vertex, the greatest angle between its unit normal and a neighbour's, in degrees. To free(). */
float *fans_bend(const mesh *geometry, const uint32_t *welds, const float *normals, size_t stride);

/* Raises each vertex's value to the greatest among its neighbours. */
void fans_grow(const mesh *geometry, const uint32_t *welds, float *values);
