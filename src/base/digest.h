/* A short name for some bytes. It needs no library, so that the preloaded one can use it too. */
#pragma once

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

#include "base/hash.h"

typedef struct {
    char hex[17];
} digest;

static inline digest digest_of(const void *bytes, size_t size) {
    digest name;
    snprintf(name.hex, sizeof name.hex, "%016" PRIx64, hash_add(HASH_START, bytes, size));
    return name;
}
