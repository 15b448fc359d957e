/* Indices, strips and fans, to a list of triangles over the vertices that they use. */
#include <assert.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "geometry/mesh/distinct_rows.h"
#include "input/capture/decoding.h"

typedef struct {
    size_t mode, first, count, index_size, restart;
    bool restarts;
    int64_t base;
    const blob *indices; /* NULL when the vertices are taken in order */
} index_source;

static bool read_source(const decoding *d, index_source *from) {
    const json_t *indices = json_object_get(d->entry, "indices"), *base = json_object_get(d->entry, "base_vertex");
    size_t type;
    if (!decoding_count(d, d->entry, "mode", 0, &from->mode) ||
        !decoding_count(d, d->entry, "first", 0, &from->first) ||
        !decoding_count(d, d->entry, "count", SIZE_MAX, &from->count) ||
        !decoding_count(d, indices, "type", 0, &type) || !decoding_count(d, indices, "restart", 0, &from->restart))
        return false;
    if (from->mode > CODE_TRIANGLE_FAN)
        return decoding_fault(d, "mode");
    if (base && !(json_is_number(base) && fabs(json_number_value(base)) <= INT32_MAX))
        return decoding_fault(d, "base_vertex");
    from->base = (int64_t)json_number_value(base);
    from->restarts = json_object_get(indices, "restart");
    from->indices = capture_blob(d->request->from, json_object_get(indices, "data"));
    from->index_size = type == CODE_UNSIGNED_BYTE    ? 1
                       : type == CODE_UNSIGNED_SHORT ? 2
                       : type == CODE_UNSIGNED_INT   ? 4
                                                     : 0;
    return !indices || (from->indices && from->index_size) || decoding_fault(d, "indices");
}

static size_t assemble(const index_source *from, uint32_t *out) {
    size_t count = 0, run = 0;
    uint32_t held[2] = {0};
    for (size_t i = 0; i < from->count; i++) {
        uint32_t index = from->indices ? 0 : (uint32_t)(from->first + i);
        if (from->indices)
            memcpy(&index, from->indices->bytes + from->first + i * from->index_size, from->index_size);
        if (from->restarts && index == from->restart) {
            run = 0;
            continue;
        }
        index = (uint32_t)(index + from->base);
        bool closes = from->mode == CODE_TRIANGLES ? run % 3 == 2 : run >= 2;
        if (closes && index != held[0] && index != held[1] && held[0] != held[1]) {
            bool reversed = from->mode == CODE_TRIANGLE_STRIP && run % 2;
            memcpy(out + count, (uint32_t[]){held[reversed], held[!reversed], index}, sizeof(uint32_t[3]));
            count += 3;
        }
        if (from->mode != CODE_TRIANGLE_FAN || run < 2)
            held[0] = held[1];
        held[1] = index;
        run++;
    }
    return count;
}

int decoding_compare_ids(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Vertices keep their order, so that a mesh that is drawn whole keeps its numbers too. */
static void renumber(decoding *d, size_t count) {
    gpu_draw *raw = &d->call->raw;
    uint32_t *met = NEW(uint32_t, count);
    raw->vertex_count = distinct_rows(raw->indices, count, sizeof(uint32_t), met);
    uint32_t(*order)[2] = memory_new(raw->vertex_count, sizeof *order), *place = NEW(uint32_t, raw->vertex_count);
    for (size_t i = 0; i < count; i++)
        memcpy(order[met[i]], (uint32_t[]){raw->indices[i], met[i]}, sizeof *order);
    qsort(order, raw->vertex_count, sizeof *order, decoding_compare_ids);
    d->call->vertex_ids = NEW(uint32_t, raw->vertex_count);
    for (uint32_t i = 0; i < raw->vertex_count; i++) {
        d->call->vertex_ids[i] = order[i][0];
        place[order[i][1]] = i;
    }
    for (size_t i = 0; i < count; i++)
        raw->indices[i] = place[met[i]];
    free(place);
    free(order);
    free(met);
}

static void keep_batch(draw_call *call, size_t batch) {
    gpu_draw *raw = &call->raw;
    const size_t size = raw->vertex_count > raw->triangle_count / 2 ? raw->vertex_count : raw->triangle_count / 2;
    assert(size > 0);
    const size_t most = size > CALL_BATCH_VERTICES ? 1 : CALL_BATCH_VERTICES / size, drawn = raw->instance_count;
    call->drawn_instances = drawn;
    call->batch_count = (drawn + most - 1) / most;
    assert(batch < call->batch_count);
    call->first_instance = batch * drawn / call->batch_count;
    raw->instance_count = (batch + 1) * drawn / call->batch_count - call->first_instance;
}

static bool refuse_size(const decoding *d) {
    return error_in(d->err, d->request->frame->path, "draw %zu has more than the limit of %d vertices or indices",
                    d->request->index + 1, LIMIT_VERTICES);
}

bool decode_triangles(decoding *d) {
    gpu_draw *raw = &d->call->raw;
    index_source from;
    if (!read_source(d, &from) || !decoding_count(d, d->entry, "instances", 1, &raw->instance_count))
        return false;
    if (from.count > LIMIT_VERTICES)
        return refuse_size(d);
    if (from.indices && from.first + from.count * from.index_size > from.indices->size) {
        d->call->skipped = "it reads past the end of its indices, so GL draws nothing";
        return true;
    }
    raw->indices = NEW(uint32_t, (from.mode == CODE_TRIANGLES ? 1 : 3) * from.count);
    size_t count = assemble(&from, raw->indices);
    raw->triangle_count = count / 3;
    if (!count || !raw->instance_count) {
        d->call->skipped = "it draws no triangle";
        return true;
    }
    renumber(d, count);
    keep_batch(d->call, d->request->batch);
    return true;
}
