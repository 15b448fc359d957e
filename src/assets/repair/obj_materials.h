/* The material libraries of an OBJ file, and their maps. */
#pragma once

#include "assets/repair/obj_text.h"
#include "assets/repair/repair_pass.h"
#include "base/text.h"

/* Writes the files that a `mtllib` statement leads to, and adds the statement to `out`, with their new names if any. */
bool obj_materials_write(repair_pass *job, const obj_statement *statement, text *out, error *err);
