/* The visibility pass. */
#include "draw/gl/raster.h"

#include <stdlib.h>
#include <string.h>

#include "draw/gl/cpu_visibility.h"
#include "draw/gl/private.h"

enum { BATCH_CORNERS = 3 << 13 };

/* Corners are not shared, so that each can carry its triangle's number; drawing indexed is no faster on llvmpipe. */
typedef struct {
    float clip[4];
    uint32_t triangle, part; /* parts count from 1 */
} corner;

typedef struct {
    corner corners[BATCH_CORNERS];
    size_t count;
} corner_batch;

static void flush(gl_context *gl, corner_batch *pending) {
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(pending->count * sizeof(corner)), pending->corners, GL_STREAM_DRAW);
    gl->DrawArrays(GL_TRIANGLES, 0, (GLsizei)pending->count);
    gl_submit(gl); /* lets the driver's threads fill these while the next are set up */
    pending->count = 0;
}

/* The first pixel centre at or after a vertex, and the last at or before it, along x and y. */
typedef struct {
    int16_t first[2], last[2];
} pixel_span;

static pixel_span *find_spans(const raster_mesh *drawn, const int size[2]) {
    const float snapping = 1.0f / 16; /* the coarsest grid of vertices that GL allows */
    pixel_span *spans = NEW(pixel_span, drawn->mesh->vertex_count);
    for (size_t i = 0; i < drawn->mesh->vertex_count; i++) {
        const float *clip = drawn->clip[i];
        for (int k = 0; k < 2; k++) {
            float side = (float)size[k], place = (clip[k] / clip[3] + 1) * side / 2 - 0.5f;
            place = place > -2 ? place < side + 1 ? place : side + 1 : -2;
            spans[i].first[k] = (int16_t)(clip[3] > 0 ? (int)(place - snapping + 4) - 3 : 0);
            spans[i].last[k] = (int16_t)(clip[3] > 0 ? (int)(place + snapping + 4) - 4 : size[k]);
        }
    }
    return spans;
}

static int least(int a, int b, int c) { return a < b ? a < c ? a : c : b < c ? b : c; }

/* A fine mesh is mostly triangles that fall between pixel centres, and the driver takes long to learn that. */
static bool may_cover_a_pixel(const pixel_span *a, const pixel_span *b, const pixel_span *c, const int size[2]) {
    bool may = true;
    for (int k = 0; k < 2; k++) {
        int first = least(a->first[k], b->first[k], c->first[k]), last = -least(-a->last[k], -b->last[k], -c->last[k]);
        may &= first <= last && last >= 0 && first < size[k];
    }
    return may;
}

static void draw_mesh(gl_context *gl, const raster_mesh *drawn, const int size[2], uint32_t first_part,
                      corner_batch *pending) {
    pixel_span *spans = find_spans(drawn, size);
    for (uint32_t p = 0; p < drawn->mesh->part_count; p++) {
        const mesh_part *part = &drawn->mesh->parts[p];
        for (size_t triangle = part->first_triangle; triangle < part->first_triangle + part->triangle_count;
             triangle++) {
            const uint32_t *index = &drawn->mesh->indices[3 * triangle];
            if (!may_cover_a_pixel(&spans[index[0]], &spans[index[1]], &spans[index[2]], size))
                continue;
            for (int k = 0; k < 3; k++) {
                corner *next = &pending->corners[pending->count++];
                memcpy(next->clip, drawn->clip[index[k]], sizeof next->clip);
                next->triangle = (uint32_t)triangle;
                next->part = first_part + p + 1;
            }
            if (pending->count == BATCH_CORNERS)
                flush(gl, pending);
        }
    }
    free(spans);
}

static void draw_meshes(gl_context *gl, const gl_program *program, const raster_mesh *meshes, size_t count,
                        const int size[2]) {
    gl_use_program(gl, program, &(uniforms){0});
    gl_feed_attributes(gl, program, &(gl_vertices){0}, &(uniforms){0});
    gl->BindBuffer(GL_ARRAY_BUFFER, gl->stream);
    gl->EnableVertexAttribArray(0);
    gl->EnableVertexAttribArray(1);
    gl->VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(corner), NULL);
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    gl->VertexAttribIPointer(1, 2, GL_UNSIGNED_INT, sizeof(corner), (const void *)offsetof(corner, triangle));
    corner_batch *pending = NEW(corner_batch, 1);
    size_t parts = 0;
    for (size_t i = 0; i < count; parts += meshes[i++].mesh->part_count)
        draw_mesh(gl, &meshes[i], size, (uint32_t)parts, pending);
    flush(gl, pending);
    free(pending);
}

/* Keeps the pixels that show something, part by part. It takes `seen`, which is as in a scan_target. */
static void collect_samples(raster *drawn, mesh_sample *seen, size_t parts) {
    size_t pixels = (size_t)drawn->width * (size_t)drawn->height, *next = NEW(size_t, parts + 2);
    for (size_t i = 0; parts > 1 && i < pixels; i++)
        if (seen[i].pixel && seen[i].pixel <= parts)
            next[seen[i].pixel + 1]++;
    for (size_t part = 1; part <= parts; part++)
        next[part + 1] += next[part];
    mesh_sample *kept = parts > 1 ? NEW(mesh_sample, next[parts + 1]) : seen;
    for (size_t i = 0; i < pixels; i++)
        if (seen[i].pixel && seen[i].pixel <= parts)
            kept[next[seen[i].pixel]++] = (mesh_sample){(uint32_t)i, seen[i].triangle, seen[i].second, seen[i].third};
    free(parts > 1 ? seen : NULL);
    drawn->starts = next; /* each part's end is the next one's start */
    drawn->count = next[parts];
    drawn->samples = memory_resize(kept, drawn->count, sizeof *kept);
}

static bool draw_on_gl(gl_context *gl, const raster_mesh *meshes, size_t count, raster *drawn, mesh_sample *seen,
                       error *err) {
    const gl_program *program = gl_own_program(gl, "visibility.vert", "visibility.frag", err);
    if (!program)
        return false;
    int width = drawn->width, height = drawn->height;
    drawn->depth_texture = gl_create_target(gl, GL_DEPTH_COMPONENT32F, width, height);
    GLuint target = gl_create_target(gl, GL_RGBA32UI, width, height);
    gl_set_targets(gl, target, 0, drawn->depth_texture, width, height);
    gl->DepthMask(GL_TRUE);
    gl->DepthFunc(GL_LESS);
    gl->ClearBufferuiv(GL_COLOR, 0, (const GLuint[4]){0});
    gl->ClearBufferfv(GL_DEPTH, 0, &(GLfloat){1});
    draw_meshes(gl, program, meshes, count, (const int[]){width, height});
    for (int y = 0; seen && y < height; y++)
        gl->ReadPixels(0, height - 1 - y, width, 1, GL_RGBA_INTEGER, GL_UNSIGNED_INT, seen + (size_t)y * (size_t)width);
    gl->DeleteTextures(1, &target);
    return true;
}

unsigned raster_depth_texture(gl_context *gl, raster *drawn) {
    if (!drawn->depths)
        return drawn->depth_texture;
    drawn->depth_texture = gl_create_target(gl, GL_DEPTH_COMPONENT32F, drawn->width, drawn->height);
    gl->TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, drawn->width, drawn->height, GL_DEPTH_COMPONENT, GL_FLOAT, drawn->depths);
    free(drawn->depths);
    drawn->depths = NULL;
    return drawn->depth_texture;
}

raster *raster_create(gl_context *gl, const raster_mesh *meshes, size_t count, int width, int height, bool depth_only,
                      error *err) {
    raster *drawn = NEW(raster, 1);
    *drawn = (raster){.width = width, .height = height};
    size_t parts = 0;
    bool needs_gl = false;
    for (size_t i = 0; i < count; i++) {
        parts += meshes[i].mesh->part_count;
        needs_gl |= meshes[i].drawn_again;
    }
    mesh_sample *seen = depth_only ? NULL : NEW(mesh_sample, (size_t)width * (size_t)height);
    if (!needs_gl) {
        drawn->depths = memory_resize(NULL, (size_t)width * (size_t)height, sizeof *drawn->depths);
        scan_meshes(meshes, count, &(scan_target){width, height, drawn->depths, seen});
    }
    bool ok = !needs_gl || draw_on_gl(gl, meshes, count, drawn, seen, err);
    if (seen)
        collect_samples(drawn, seen, parts);
    if (ok && gl_check(gl, "rasterising", err))
        return drawn;
    raster_destroy(gl, drawn);
    return NULL;
}

void raster_destroy(gl_context *gl, raster *drawn) {
    if (!drawn)
        return;
    gl->DeleteTextures(1, &drawn->depth_texture);
    free(drawn->depths);
    free(drawn->samples);
    free(drawn->starts);
    free(drawn->painted);
    free(drawn->tinted);
    free(drawn);
}
