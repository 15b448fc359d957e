/* A map's fault in words, with its fix in the terms of the engine that made the shader. */
#pragma once

#include "analysis/diagnose/cause.h"
#include "analysis/maps/flat_normals.h"
#include "analysis/maps/frame_faults.h"

void map_causes_of_lean(const map_use *use, const flat_lean *lean, explanation *out);
void map_causes_of_frame(const map_use *use, size_t lookup, const frame_faults *faults, explanation *out);
void map_causes_of_one_side(const map_lookup *lookup, explanation *out);

/* Whether a flipped green is put down to a model matrix that mirrors, as one of two causes; and to take that back. */
bool map_causes_blame_mirror(const explanation *said);
void map_causes_drop_mirror(explanation *said);

/* For a shader that is right on the front faces: there a reversed channel is a mirrored frame. */
void map_causes_blame_backs(explanation *said);
