/* The passes that follow the visibility pass. */
#include <stdlib.h>
#include <string.h>

#include "draw/gl/private.h"
#include "draw/gl/raster.h"

/* Samples are shaded in rows of ROW, a batch at a time; shaders/resolve.frag knows ROW too. */
enum { ROW = 512, ROWS = 256 };

static void read_samples(gl_context *gl, size_t count, float (*out)[4]) {
    GLsizei rows = (GLsizei)(count / ROW), rest = (GLsizei)(count % ROW);
    gl->ReadPixels(0, 0, ROW, rows, GL_RGBA, GL_FLOAT, out);
    gl->ReadPixels(0, rows, rest, 1, GL_RGBA, GL_FLOAT, out + (size_t)rows * ROW);
}

static void shade_batch(gl_context *gl, const gl_program *program, uniforms *values, const sample_run *run,
                        size_t first) {
    size_t count = run->count - first < ROW * ROWS ? run->count - first : ROW * ROWS;
    uniforms_add_buffer(values, "normaSamples", run->samples + first, count);
    uniforms_add_number(values, "normaLast", (double)count - 1);
    if (run->given)
        uniforms_add_buffer(values, "normaGiven", run->given + first, count);
    gl_use_program(gl, program, values);
    gl->Viewport(0, 0, ROW, (GLsizei)((count + ROW - 1) / ROW));
    gl->DrawArrays(GL_TRIANGLES, 0, 3);
    gl_submit(gl);
    read_samples(gl, count, run->out + first);
    gl_forget(gl, run->samples + first);
    if (run->given)
        gl_forget(gl, run->given + first);
}

const gl_program *raster_sample_program(gl_context *gl, const glsl_source *fragment, error *err) {
    glsl_source vertex = source_of_own_shader("cover.vert");
    const gl_program *program = gl_get_program(gl, &(gl_program_spec){&vertex, fragment, {NULL}}, err);
    source_free(&vertex);
    return program;
}

bool raster_shade(gl_context *gl, const gl_program *program, uniforms *values, const sample_run *run, error *err) {
    if (!gl->sample_target)
        gl->sample_target = gl_create_target(gl, GL_RGBA32F, ROW, ROWS);
    gl_set_targets(gl, gl->sample_target, 0, 0, ROW, ROWS);
    gl_feed_attributes(gl, program, &(gl_vertices){0}, values);
    for (size_t first = 0; first < run->count; first += (size_t)ROW * ROWS)
        shade_batch(gl, program, values, run, first);
    return gl_check(gl, "shading", err);
}

/* Draws only what the visibility pass found to be in front. Returns the target. */
static GLuint begin_overlay(gl_context *gl, const raster *drawn, GLenum format, float background) {
    GLuint target = gl_create_target(gl, format, drawn->width, drawn->height);
    gl_set_targets(gl, target, 0, drawn->depth_texture, drawn->width, drawn->height);
    gl->DepthMask(GL_FALSE);
    gl->DepthFunc(GL_LEQUAL);
    gl->ClearBufferfv(GL_COLOR, 0, (const GLfloat[]){background, background, background, background});
    return target;
}

bool raster_draw_user(gl_context *gl, const raster *drawn, const user_draw *call, const mesh_sample *samples,
                      size_t count, float (*colors)[4], error *err) {
    const mesh_part *part = &call->mesh->parts[call->part];
    size_t instances = call->vertices->instances;
    const void *first = (const void *)(part->first_triangle * sizeof(uint32_t[3])); // NOLINT(performance-no-int-to-ptr)
    GLuint target = begin_overlay(gl, drawn, GL_RGBA32F, RASTER_UNWRITTEN);
    gl_use_program(gl, call->program, call->values);
    gl_feed_attributes(gl, call->program, call->vertices, call->values);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER,
                   gl_upload_buffer(gl, call->mesh->indices, call->mesh->triangle_count * sizeof(uint32_t[3])));
    gl->FrontFace(call->clockwise ? GL_CW : GL_CCW);
    gl->DrawElementsInstanced(GL_TRIANGLES, (GLsizei)(3 * part->triangle_count / instances), GL_UNSIGNED_INT, first,
                              (GLsizei)instances);
    gl_submit(gl);
    float(*row)[4] = memory_new((size_t)drawn->width, sizeof *row);
    uint32_t width = (uint32_t)drawn->width;
    for (size_t i = 0; i < count; i++) {
        uint32_t y = samples[i].pixel / width;
        if (!i || y != samples[i - 1].pixel / width)
            gl->ReadPixels(0, drawn->height - 1 - (GLint)y, drawn->width, 1, GL_RGBA, GL_FLOAT, row);
        memcpy(colors[i], row[samples[i].pixel % width], sizeof *row);
    }
    free(row);
    gl->DeleteTextures(1, &target);
    return gl_check(gl, "running the fragment shader", err);
}

image *raster_draw_lines(gl_context *gl, raster *drawn, const line_end *ends, size_t end_count, float width,
                         error *err) {
    const gl_program *program = gl_own_program(gl, "lines.vert", "lines.frag", err);
    if (!program)
        return NULL;
    gl_attribute attributes[] = {{"clip", ends, sizeof *ends, offsetof(line_end, clip), 4, .columns = 1},
                                 {"color", ends, sizeof *ends, offsetof(line_end, color), 4, .columns = 1}};
    raster_depth_texture(gl, drawn);
    GLuint target = begin_overlay(gl, drawn, GL_RGBA8, 0);
    gl_use_program(gl, program, &(uniforms){0});
    gl_feed_attributes(gl, program, &(gl_vertices){{attributes, COUNT_OF(attributes), 0}, end_count, 1},
                       &(uniforms){0});
    gl->LineWidth(width);
    gl->DrawArrays(GL_LINES, 0, (GLsizei)end_count);
    gl_submit(gl);
    image *lines = image_create(drawn->width, drawn->height, 4, IMAGE_U8);
    for (int y = 0; y < drawn->height; y++)
        gl->ReadPixels(0, drawn->height - 1 - y, drawn->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                       (uint32_t *)lines->data + (size_t)y * (size_t)drawn->width);
    gl_forget(gl, ends);
    gl->DeleteTextures(1, &target);
    if (gl_check(gl, "drawing lines", err))
        return lines;
    image_destroy(lines);
    return NULL;
}
