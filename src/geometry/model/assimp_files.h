/* The files that assimp opens for a model. */
#pragma once

#include <assimp/cfileio.h>

/* Regular files only, less any UTF-8 byte-order mark, which hides a text file's first word from assimp. */
struct aiFileIO assimp_files(void);
