#include "output/pictures/normal_lines.h"

#include <stdlib.h>
#include <string.h>

#include "output/pictures/spaced_vertices.h"

/* In pixels of the finished picture. */
#define LINE_WIDTH 1.6f

/* No line has more luma than this, so all stand out from the pale surface and from a white page. */
#define MOST_LUMA 0.42

typedef struct {
    const evaluated_frame *frame;
    double length;
    LIST(line_end) ends;
} pen;

/* The hue that the normal has in a picture of normals, but saturated and dark: +X red, +Y green and +Z blue. */
static dvec3 color_of(dvec3 unit) {
    const dvec3 packed = dvec3_add_scaled((dvec3){0.5, 0.5, 0.5}, unit, 0.5);
    dvec3 color = {pow(packed.x, 3), pow(packed.y, 3), pow(packed.z, 3)};
    color = dvec3_scale(color, 0.9 / fmax(fmax(color.x, color.y), color.z));
    return dvec3_scale(color, fmin(MOST_LUMA / dvec3_dot(color, (dvec3){0.3, 0.59, 0.11}), 1));
}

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
        dvec3_store(end.color, color_of(unit));
        LIST_ADD(p->ends, end);
    }
    free(clip);
}

static void add_at_vertices(pen *p, const evaluated_draw *evaluated, const vec4_array *normals_there, double wanted) {
    vertex_list chosen = spaced_vertices(evaluated->draw, wanted);
    for (size_t i = 0; i < chosen.count; i++)
        add_line(p, frame_vertex_position(p->frame, evaluated, chosen.items[i]), normals_there[chosen.items[i]]);
    free(chosen.items);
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

/* The surface turns a pale grey, so that the only colours are directions. */
static void lay_over(const image *lines, image *picture) {
    const rgba8 *line = lines->data;
    rgba8 *pixel = picture->data;
    for (size_t i = 0; i < (size_t)picture->width * (size_t)picture->height; i++) {
        if (line[i][3])
            memcpy(pixel[i], line[i], sizeof(rgba8));
        else
            memset(pixel[i], 150 + (2 * pixel[i][0] + 5 * pixel[i][1] + pixel[i][2]) / 22, 3);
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
    float width = roundf(LINE_WIDTH * (float)drawn->width / (float)frame->pixels->width);
    image *lines = raster_draw_lines(frame->gl, drawn, p.ends.items, p.ends.count, width, err);
    free(p.ends.items);
    if (!lines)
        return false;
    lay_over(lines, picture);
    image_destroy(lines);
    return true;
}
