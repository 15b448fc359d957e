/* Feedback has three positions for each triangle, instance after instance. Drivers differ in which corner of a strip's
 * odd triangles comes first, so those are passed over. */
#include "input/vulkan/write_positions.h"

#include <stdlib.h>
#include <string.h>

#include "input/preload/positions.h"
#include "input/preload/writer.h"

/* The vertex at a triangle's first corner. */
typedef struct {
    uint32_t triangle, vertex;
} known_corner;

typedef struct {
    LIST(known_corner) corners;
    uint32_t triangle_count; /* of one instance */
} triangle_list;

static triangle_list list_triangles(const feedback_reader *reader, draw_arguments given, size_t most) {
    const recorded_draw *draw = reader->draw;
    const VkPrimitiveTopology topology = draw->state.topology;
    triangle_list list = {0};
    uint32_t run = 0, held[2] = {0};
    for (uint64_t at = given.first; at < (uint64_t)given.first + given.count; at++) {
        uint32_t index = draw->is_indexed ? 0 : (uint32_t)at;
        if (draw->is_indexed && (at + 1) * draw->index_bytes <= draw->indices.size)
            memcpy(&index, reader->indices + at * draw->index_bytes, draw->index_bytes);
        if (draw->is_indexed && draw->state.restarts && index == restart_index(draw)) {
            run = 0;
            continue;
        }
        const bool closes = topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST ? run % 3 == 2 : run >= 2;
        /* A capture keeps only the vertices of triangles that have three. */
        const bool has_area = index != held[0] && index != held[1] && held[0] != held[1];
        if (closes && has_area && list.triangle_count < most &&
            (topology != VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP || run % 2 == 0))
            LIST_ADD(list.corners,
                     (known_corner){list.triangle_count, held[topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN] +
                                                             (uint32_t)given.base_vertex});
        list.triangle_count += closes;
        held[0] = held[1];
        held[1] = index;
        run++;
    }
    return list;
}

static size_t take_samples(feedback_reader *reader, draw_arguments given, position_sample *samples) {
    enum { TRIANGLE_BYTES = 3 * POSITION_BYTES };
    const staged *from = &reader->draw->positions;
    const uint64_t capacity = from->size / TRIANGLE_BYTES, before = reader->triangles;
    const size_t room = capacity > before ? capacity - before : 0;
    triangle_list list = list_triangles(reader, given, room);
    reader->triangles += (uint64_t)list.triangle_count * given.instances;
    size_t instances = list.triangle_count && room > list.triangle_count ? room / list.triangle_count : 1, count = 0;
    instances = instances < given.instances ? instances : given.instances;
    const size_t all = instances * list.corners.count,
                 wanted = all < MOST_POSITION_SAMPLES ? all : MOST_POSITION_SAMPLES;
    for (size_t i = 0; i < wanted; i++) {
        const size_t picked = positions_spread(i, wanted, all), instance = picked / list.corners.count;
        const known_corner corner = list.corners.items[picked % list.corners.count];
        const unsigned char *clip =
            from->bytes + (before + instance * list.triangle_count + corner.triangle) * TRIANGLE_BYTES;
        samples[count] = (position_sample){.instance = (uint32_t)instance, .vertex = corner.vertex};
        memcpy(samples[count].clip, clip, POSITION_BYTES);
        count +=
            memcmp(clip, (const unsigned char[POSITION_BYTES]){0}, POSITION_BYTES) != 0; /* or it was never written */
    }
    free(list.corners.items);
    return count;
}

void write_positions(text *out, feedback_reader *reader, draw_arguments given) {
    position_sample samples[MOST_POSITION_SAMPLES];
    const size_t count = take_samples(reader, given, samples);
    writer_key(out, "positions");
    text_add(out, "{");
    if (count)
        writer_text_member(out, "data", writer_data(samples, count * sizeof *samples).hex);
    else if (!reader->draw->positions.size)
        writer_text_member(out, "missing",
                           "its driver has no transform feedback, or the program uses that itself; run it on "
                           "lavapipe, without its own feedback");
    else
        writer_text_member(out, "missing",
                           "its triangles were dropped, or came late in one indirect call of many draws; "
                           "switch conditional rendering off, or make fewer draws in a call");
    text_add(out, "}");
}
