/* The positions that the program's own GL gave, at the vertices and instances that a decoded call keeps. */
#include <stdlib.h>
#include <string.h>

#include "input/capture/decoding.h"
#include "input/capture/position_sample.h"

bool decode_positions(decoding *d) {
    draw_call *call = d->call;
    const json_t *entry = json_object_get(d->entry, "positions");
    call->positions.absent = !entry;
    call->positions.missing = json_string_value(json_object_get(entry, "missing"));
    if (!entry || call->positions.missing)
        return true;
    const blob *data = capture_blob(d->request->from, json_object_get(entry, "data"));
    if (!data || data->size % sizeof(position_sample) || data->size > MOST_POSITION_SAMPLES * sizeof(position_sample))
        return decoding_fault(d, "positions");
    call->positions.half = json_is_true(json_object_get(entry, "half")) || call->raw.vertex->resources.computes_in_half;
    call->positions.items = ARENA_NEW(&call->pool, recorded_position, MOST_POSITION_SAMPLES);
    bool any_drawn = false; /* in this batch or another */
    for (size_t at = 0; at < data->size; at += sizeof(position_sample)) {
        position_sample sample;
        memcpy(&sample, data->bytes + at, sizeof sample);
        const uint32_t *kept =
            bsearch(&sample.vertex, call->vertex_ids, call->raw.vertex_count, sizeof *kept, decoding_compare_ids);
        any_drawn |= kept && sample.instance < call->drawn_instances;
        if (!kept || sample.instance < call->first_instance ||
            sample.instance >= call->first_instance + call->raw.instance_count)
            continue;
        recorded_position *position = &call->positions.items[call->positions.count++];
        position->at =
            (instance_vertex){sample.instance - (uint32_t)call->first_instance, (uint32_t)(kept - call->vertex_ids)};
        memcpy(position->clip, sample.clip, sizeof position->clip);
        if (captured_draw_runs_down(d->entry, "y")) /* the translation turns it over */
            position->clip[1] = -position->clip[1];
    }
    if (!any_drawn)
        call->positions.missing =
            "none of the sampled vertices is in a triangle; leave its unused indices out of the draw";
    return true;
}
