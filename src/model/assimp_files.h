/* The files that assimp opens for a model. */
#pragma once

#include <assimp/cfileio.h>

#include "model/model.h"

/* Regular files only, less any UTF-8 byte-order mark: assimp would drop an OBJ's first line with it. A material library
 * is looked for as a texture is, and noted in `asset` if it is missing. */
struct aiFileIO assimp_files_for(model *asset);
