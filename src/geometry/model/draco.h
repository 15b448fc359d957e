/* Draco's decoder, whose own interface is C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct draco_geometry draco_geometry;

typedef struct {
    size_t points, triangles;
} draco_size;

/* What the header promises, without decoding; the points may yet be split. Zeros when it does not say. */
draco_size draco_peek(const uint8_t *bytes, size_t size);

/* A mesh or a point cloud. NULL, with the decoder's words in `fault`, when it cannot. */
draco_geometry *draco_decode(const uint8_t *bytes, size_t size, char *fault, size_t fault_size);
void draco_destroy(draco_geometry *geometry);

draco_size draco_size_of(const draco_geometry *geometry);
void draco_copy_indices(const draco_geometry *geometry, uint32_t *out);

/* A row for each point, with integers scaled to [0, 1] or [-1, 1] if `normalized`. False when there is no attribute of
 * that id and at least that width. */
bool draco_copy_attribute(const draco_geometry *geometry, size_t id, size_t components, bool normalized, float *out);

#ifdef __cplusplus
}
#endif
