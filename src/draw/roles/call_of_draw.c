#include "draw/roles/call_of_draw.h"

#include <stdlib.h>
#include <string.h>

#include "draw/roles/stand_ins.h"
#include "draw/uniform_values.h"

static const size_t components_of[SOURCE_HELD] = {
    [SOURCE_POSITION] = 3, [SOURCE_NORMAL] = 3,    [SOURCE_UV] = 2,
    [SOURCE_TANGENT] = 4,  [SOURCE_BITANGENT] = 3, [SOURCE_UV_FROM_TOP] = 2};

static stream hold_stream(const draw *d, stream from, arena *pool) {
    if (from.source == SOURCE_HELD)
        return from;
    const size_t count = draw_instance_vertices(d), components = components_of[from.source];
    float *data = ARENA_NEW(pool, float, count *components);
    for (size_t i = 0; i < count; i++)
        stream_source_read(from.source, &d->base->mesh->vertices[i], data + i * components);
    return (stream){.name = from.name, .source = SOURCE_HELD, .data = data, .components = components, .count = count};
}

static image *turn_over(const image *picture) {
    image *turned = image_create(picture->width, picture->height, picture->channels, picture->type);
    const size_t row = (size_t)picture->width * (size_t)picture->channels * image_value_bytes(picture->type),
                 rows = (size_t)picture->height;
    for (size_t y = 0; y < rows; y++)
        memcpy((char *)turned->data + y * row, (const char *)picture->data + (rows - 1 - y) * row, row);
    return turned;
}

/* Of the parts from `part` to before `end`. */
static call_of_draw *call_of_parts(const draw *d, const camera *cam, size_t part, size_t end) {
    const mesh *geometry = d->base->mesh;
    size_t count = 0;
    for (size_t i = part; i < end; i++)
        count += geometry->parts[i].triangle_count / d->instance_count;
    call_of_draw *made = NEW(call_of_draw, 1);
    made->call = (gpu_draw){.vertex = d->vertex,
                            .fragment = d->fragment,
                            .streams = ARENA_NEW(&made->pool, stream, d->stream_count),
                            .stream_count = d->stream_count,
                            .values = draw_uniforms(d, cam, part),
                            .indices = ARENA_NEW(&made->pool, uint32_t, 3 * count),
                            .vertex_count = draw_instance_vertices(d),
                            .triangle_count = count,
                            .instance_count = d->instance_count,
                            .aspect = cam->aspect,
                            .clockwise = dmat3_determinant(d->transform.linear) < 0};
    for (size_t i = part, done = 0; i < end; i++) {
        const size_t own = geometry->parts[i].triangle_count / d->instance_count;
        memcpy(made->call.indices + 3 * done, geometry->indices + 3 * geometry->parts[i].first_triangle,
               own * sizeof(uint32_t[3]));
        done += own;
    }
    for (size_t i = 0; i < d->stream_count; i++)
        made->call.streams[i] = hold_stream(d, d->streams[i], &made->pool);
    for (size_t i = 0; i < made->call.values.list.count; i++) {
        uniform *value = &made->call.values.list.items[i];
        if (value->from_top && !made->turned_map)
            made->turned_map = turn_over(value->image);
        value->image = value->from_top ? made->turned_map : value->image;
        value->from_top = false;
    }
    if (!d->fragment) {
        glsl_source blank = {0};
        source_begin(&blank, &(glsl_source){0});
        source_add(&blank, "void main() {}", d->at);
        made->call.fragment = made->blank = program_compile(blank, STAGE_FRAGMENT, &(error){0});
        made->call.shows_all_outputs = true;
    }
    stand_ins_add(&made->call, &made->stand_ins);
    return made;
}

call_of_draw *call_of_whole_draw(const draw *d, const camera *cam) {
    return call_of_parts(d, cam, 0, d->base->mesh->part_count);
}

call_of_draw *call_of_part(const draw *d, const camera *cam, size_t part) {
    return call_of_parts(d, cam, part, part + 1);
}

void call_of_draw_destroy(call_of_draw *made) {
    if (!made)
        return;
    uniforms_free(&made->call.values);
    image_destroy(made->turned_map);
    program_destroy(made->blank);
    free((void *)made->stand_ins.items);
    arena_free(&made->pool);
    free(made);
}
