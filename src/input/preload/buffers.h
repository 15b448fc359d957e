/* The contents of the program's buffer objects, as they are at this draw. */
#pragma once

#include "base/digest.h"
#include "input/preload/driver.h"

typedef struct {
    GLuint name;
    unsigned char *bytes;
    size_t size;
    digest stored; /* "" until buffers_store */
    size_t read_at;
} buffer_copy;

/* Call it before each draw, since the program may have changed any of them. */
void buffers_expire(void);

/* Valid until buffers_forget. It is empty for a name of 0. */
buffer_copy *buffers_read(GLuint name);
digest buffers_store(buffer_copy *copy);
void buffers_forget(void);
