/* Compresses an edited Draco mesh again, at the precision that it had. */
#pragma once

#include "geometry/model/draco.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
    size_t id;           /* an attribute that the mesh does not have is added */
    size_t components;   /* 3 for normals, 4 for tangents */
    const float *values; /* a row for each new point; NULL for no replacement */
} draco_replacement;

typedef struct {
    const uint8_t *bytes; /* the mesh as it is stored */
    size_t size;
    draco_size counts;      /* of the edited mesh */
    const uint32_t *source; /* by point: the stored one that it takes its attributes from */
    const uint32_t *indices;
    draco_replacement replacements[2];
    bool keeps_order; /* of the points, which data outside the mesh relies on; that compresses less */
} draco_edit;

/* To free(); NULL if it cannot be done. `*decoded` gets the counts that a decoder will find. */
uint8_t *draco_encode_edited(const draco_edit *edit, size_t *size, draco_size *decoded);

#ifdef __cplusplus
}
#endif
