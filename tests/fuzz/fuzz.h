/* What every fuzz target needs. scripts/fuzz.mk builds and runs them. */
#pragma once

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Whatever is refused must be refused as bad input, with a message. */
static inline void require_outcome(bool accepted, const error *err) {
    assert(accepted || (err->kind == ERR_INPUT && *err->reason));
}
