/* One draw call, as docs/capture-format.md describes it. GL is asked for its state, so none of it has to be followed.
 */
#pragma once

#include "base/text.h"
#include "input/preload/driver.h"

typedef struct {
    GLenum mode;
    GLenum index_type;   /* 0: it has no indices */
    const void *indices; /* an offset into the element buffer, or with none an address */
    GLint first;
    GLsizei count, instances;
    GLint base_vertex;
    GLuint base_instance;
    GLsizei draw_id;
    const char *unread; /* why there is nothing to record, if that is known already */
} intercepted_draw;

/* Adds it to a JSON list. `group` is the innermost debug group's name, or "". */
void draw_record(text *out, const intercepted_draw *call, size_t picture, const char *group);

/* The parts of a draw. Each adds its members to the open object, or returns why the draw cannot be recorded. */
const char *vertices_record(text *out, GLuint program, const intercepted_draw *call);
const char *uniforms_record(text *out, GLuint program);

/* Call it when a program is linked, and at the end of each frame. */
void uniforms_forget(void);

/* How a GLSL type is laid out. `rows` is 0 for one that is not made of 32-bit numbers. */
typedef struct {
    GLenum scalar;
    int columns, rows;
} value_layout;
value_layout draw_layout_of(GLenum type);
