#include "output/pictures/normal_lines.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    const evaluated_frame *frame;
    double length;
    LIST(line_end) ends;
} pen;

static void add_line(pen *p, dvec3 from, const float normal[3]) {
    if (!stats_is_valid(normal))
        return;
    dvec3 unit = dvec3_normalize(dvec3_load(normal));
    vec4_array points[2];
    dvec3_store(points[0], from);
    dvec3_store(points[1], dvec3_add_scaled(from, unit, p->length));
    vec4_array *clip = camera_project(&p->frame->camera, AFFINE_IDENTITY, (const vec4_array *)points, 2);
    for (int k = 0; k < 2; k++) {
        line_end end = {.color[3] = 1};
        memcpy(end.clip, clip[k], sizeof end.clip);
        dvec3_store(end.color, dvec3_add_scaled((dvec3){0.5, 0.5, 0.5}, unit, 0.5));
        LIST_ADD(p->ends, end);
    }
    free(clip);
}

static void add_at_vertices(pen *p, const evaluated_draw *evaluated, const vec4_array *normals_there, double wanted) {
    const shape *base = evaluated->draw->base;
    size_t count = draw_vertex_count(evaluated->draw);
    if (!base->columns) {
        size_t chosen = (double)count < wanted ? count : (size_t)wanted;
        for (size_t i = 0; i < chosen; i++) { /* golden steps do not fall in with the order of the vertices */
            size_t vertex = chosen == count ? i : (size_t)(fmod(0.6180339887 * (double)i, 1) * (double)count);
            add_line(p, frame_vertex_position(p->frame, evaluated, vertex), normals_there[vertex]);
        }
        return;
    }
    size_t step = (size_t)fmax(1, round(sqrt((double)count / wanted)));
    for (size_t row = (base->rows - 1) % step / 2; row < base->rows; row += step) {
        for (size_t column = (base->columns - 1) % step / 2; column < base->columns; column += step) {
            size_t vertex = row * base->columns + column;
            add_line(p, frame_vertex_position(p->frame, evaluated, vertex), normals_there[vertex]);
        }
    }
}

static void add_at_pixels(pen *p, const evaluated_draw *evaluated, const vec4_array *normals_there, double wanted) {
    const raster *pixels = p->frame->pixels;
    sample_range range = frame_samples_of(evaluated, pixels);
    uint32_t step = (uint32_t)fmax(1, round(sqrt((double)range.count / wanted))), width = (uint32_t)pixels->width;
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const mesh_sample *seen = &pixels->samples[i];
        if (seen->pixel % width % step == step / 2 && seen->pixel / width % step == step / 2)
            add_line(p, frame_sample_position(p->frame, evaluated, seen), normals_there[i]);
    }
}

/* The surface turns a dark grey, so that the only colours are directions. */
static void lay_over(const image *lines, image *picture) {
    const rgba8 *line = lines->data;
    rgba8 *pixel = picture->data;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        if (line[i][3])
            memcpy(pixel[i], line[i], sizeof(rgba8));
        else
            memset(pixel[i], 24 + (2 * pixel[i][0] + 5 * pixel[i][1] + pixel[i][2]) / 20, 3);
    }
}

bool lines_draw(const resolver *how, const vec4_array *at_pixels, raster *drawn, image *picture, error *err) {
    const evaluated_frame *frame = how->frame;
    pen p = {.frame = frame,
             .length = frame->spec.line_length > 0 ? frame->spec.line_length : 0.08 * frame->bounds.radius};
    double wanted = fmax(1, frame->spec.line_count / (double)frame->draw_count);
    for (size_t i = 0; i < frame->draw_count; i++) {
        if (how->computed[i].judged_at_pixels)
            add_at_pixels(&p, &frame->draws[i], at_pixels, wanted);
        else
            add_at_vertices(&p, &frame->draws[i], (const vec4_array *)how->computed[i].at_vertices, wanted);
    }
    float width = roundf(1.4f * (float)drawn->width / (float)frame->pixels->width);
    image *lines = raster_draw_lines(frame->gl, drawn, p.ends.items, p.ends.count, width, err);
    free(p.ends.items);
    if (!lines)
        return false;
    lay_over(lines, picture);
    image_destroy(lines);
    return true;
}
