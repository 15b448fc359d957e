/* The connected pieces of a mesh, and which way each is meant to face. */
#pragma once

#include "geometry/consistency/measured_mesh.h"

/* Fills in the mesh's pieces, and each face's `facing` and `turned`. */
void pieces_find(measured_mesh *m);

/* The volume that a piece encloses once its turned faces are reversed; 0 for one that is flat, or wide open. */
double piece_volume(const measured_mesh *m, const mesh_piece *piece);

/* Whether the edge joins two faces of one surface, and not a face to its own copy or to several others. */
bool pieces_are_joined(const measured_mesh *m, size_t edge);
