/* The name under which a capture stores some bytes. It needs no library, so that the preloaded one can use it too. */
#pragma once

#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>

typedef struct {
    char hex[17];
} digest;

/* 64-bit FNV-1a. */
static inline digest digest_of(const void *bytes, size_t size) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
    digest name;
    snprintf(name.hex, sizeof name.hex, "%016" PRIx64, hash);
    return name;
}
