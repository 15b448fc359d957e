#include "input/preload/buffers.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "input/preload/writer.h"

static LIST(buffer_copy *) copies;
static size_t draw_number = 1;

void buffers_expire(void) { draw_number++; }

/* Many draws share one large buffer, and comparing it is much faster than hashing it again. */
static void update(buffer_copy *copy, const void *bytes, size_t size) {
    if (size == copy->size && (!size || !memcmp(bytes, copy->bytes, size)))
        return;
    copy->bytes = memory_resize(copy->bytes, size, 1);
    copy->size = size;
    copy->stored = (digest){0};
    if (size)
        memcpy(copy->bytes, bytes, size);
}

/* Through a buffer of our own: the program's may be mapped already, or made so that it cannot be. */
static void fetch(buffer_copy *copy) {
    GLint read_binding = driver_integer(GL_COPY_READ_BUFFER_BINDING),
          write_binding = driver_integer(GL_COPY_WRITE_BUFFER_BINDING);
    GLuint scratch;
    GLint size = 0;
    GL(GenBuffers)(1, &scratch);
    GL(BindBuffer)(GL_COPY_READ_BUFFER, copy->name);
    GL(BindBuffer)(GL_COPY_WRITE_BUFFER, scratch);
    GL(GetBufferParameteriv)(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE, &size);
    GL(BufferData)(GL_COPY_WRITE_BUFFER, size, NULL, GL_STREAM_READ);
    GL(CopyBufferSubData)(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, 0, size);
    const void *bytes = size > 0 ? GL(MapBufferRange)(GL_COPY_WRITE_BUFFER, 0, size, GL_MAP_READ_BIT) : NULL;
    update(copy, bytes, bytes ? (size_t)size : 0);
    GL(DeleteBuffers)(1, &scratch);
    GL(BindBuffer)(GL_COPY_READ_BUFFER, (GLuint)read_binding);
    GL(BindBuffer)(GL_COPY_WRITE_BUFFER, (GLuint)write_binding);
}

static buffer_copy *copy_of(GLuint name) {
    for (size_t i = 0; i < copies.count; i++)
        if (copies.items[i]->name == name)
            return copies.items[i];
    buffer_copy *copy = NEW(buffer_copy, 1);
    *copy = (buffer_copy){.name = name, .bytes = NEW(unsigned char, 1)};
    LIST_ADD(copies, copy);
    return copy;
}

buffer_copy *buffers_read(GLuint name) {
    buffer_copy *copy = copy_of(name);
    if (name && copy->read_at != draw_number)
        fetch(copy);
    copy->read_at = draw_number;
    return copy;
}

digest buffers_store(buffer_copy *copy) {
    if (!*copy->stored.hex)
        copy->stored = writer_data(copy->bytes, copy->size);
    return copy->stored;
}

void buffers_forget(void) {
    while (copies.count) {
        buffer_copy *copy = copies.items[--copies.count];
        free(copy->bytes);
        free(copy);
    }
}
