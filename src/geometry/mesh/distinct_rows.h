/* Finds equal rows in a table, in linear time: meshopt_generateVertexRemap, for rows of any width. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Numbers `count` rows of `size` bytes (a multiple of 4) from 0, in order of first appearance, so that rows with the
 * same bytes get the same number in `ids`. Returns how many differ. */
size_t distinct_rows(const void *rows, size_t count, size_t size, uint32_t *ids);
