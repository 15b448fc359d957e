/* Where each of a draw's vectors comes from. */
#pragma once

#include "draw/roles/shader_vectors.h"

/* Sets what the colour and each vector are `made_of`, and which products shade. It needs no values. */
void provenance_find_sources(shader_vectors *found, const pipeline *p, const sampling *s);

/* Sets which vectors are ways to a lamp or the eye, and which are made from those. They must have been measured. */
void provenance_find_ways(shader_vectors *found, const pipeline *p, const sampling *s);
