/* Transform feedback of points: each vertex is shaded exactly once, and nothing is rasterised. */
#include <string.h>

#include "draw/gl/private.h"

enum { BATCH = 1 << 14 };

static void copy_output(float (*to)[4], const float *from, size_t count, size_t width, size_t stride) {
    for (size_t i = 0; i < count; i++, from += stride)
        for (size_t k = 0; k < 4; k++)
            to[i][k] = k < width ? from[k] : 0;
}

bool gl_transform_feedback(gl_context *gl, const gl_program *program, const gl_vertices *vertices,
                           const uniforms *values, float (*const outputs[GL_MOST_FEEDBACK_OUTPUTS])[4], error *err) {
    GLint output_count = 0;
    size_t widths[GL_MOST_FEEDBACK_OUTPUTS] = {0}, stride = 0;
    gl->GetProgramiv(program->id, GL_TRANSFORM_FEEDBACK_VARYINGS, &output_count);
    for (GLint i = 0; i < output_count; i++) {
        GLint elements;
        GLenum type;
        char name[1];
        gl->GetTransformFeedbackVarying(program->id, (GLuint)i, sizeof name, NULL, &elements, &type, name);
        stride += widths[i] = (size_t)gl_layout_of(type).rows;
    }
    gl_set_targets(gl, gl->tiny_target, 0, 0, 1, 1);
    gl_use_program(gl, program, values);
    gl_feed_attributes(gl, program, vertices, values);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, gl->stream);
    /* GL 3.3 cannot start at a later instance, so a batch holds some vertices of every one. */
    size_t instances = vertices->instances, batch = instances < BATCH ? BATCH / instances : 1;
    gl->BufferData(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)(batch * instances * stride * sizeof(float)), NULL,
                   GL_STREAM_READ);
    gl->Enable(GL_RASTERIZER_DISCARD);
    for (size_t first = 0; first < vertices->count; first += batch) {
        size_t count = vertices->count - first < batch ? vertices->count - first : batch;
        gl->BeginTransformFeedback(GL_POINTS);
        gl->DrawArraysInstanced(GL_POINTS, (GLint)first, (GLsizei)count, (GLsizei)instances);
        gl->EndTransformFeedback();
        gl_submit(gl);
        const float *records = gl->MapBufferRange(
            GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)(count * instances * stride * sizeof(float)), GL_MAP_READ_BIT);
        if (!records)
            break;
        for (GLint i = 0; i < output_count; records += widths[i++])
            for (size_t instance = 0; outputs[i] && instance < instances; instance++)
                copy_output(outputs[i] + instance * vertices->count + first, records + instance * count * stride, count,
                            widths[i], stride);
        gl->UnmapBuffer(GL_TRANSFORM_FEEDBACK_BUFFER);
    }
    gl->Disable(GL_RASTERIZER_DISCARD);
    gl->BindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 0);
    return gl_check(gl, "running a vertex shader", err);
}
