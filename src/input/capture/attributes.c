/* Vertex buffers in any of GL's layouts, to packed streams. */
#include <stdlib.h>
#include <string.h>

#include "input/capture/decoding.h"

typedef struct {
    const blob *data; /* NULL for a constant */
    double constant[4];
    size_t size, type, normalized, stride, offset, divisor;
    size_t bytes; /* of one element */
    bool bgra;
} column_layout;

static size_t scalar_bytes(size_t type) {
    switch (type) {
    case CODE_BYTE:
    case CODE_UNSIGNED_BYTE:
    case CODE_INT_2_10_10_10_REV:
    case CODE_UNSIGNED_INT_2_10_10_10_REV: return 1;
    case CODE_SHORT:
    case CODE_UNSIGNED_SHORT:
    case CODE_HALF_FLOAT:
    case CODE_HALF_FLOAT_OES: return 2;
    case CODE_INT:
    case CODE_UNSIGNED_INT:
    case CODE_FIXED:
    case CODE_FLOAT: return 4;
    case CODE_DOUBLE: return 8;
    default: return 0;
    }
}

static bool is_packed(size_t type) {
    return type == CODE_INT_2_10_10_10_REV || type == CODE_UNSIGNED_INT_2_10_10_10_REV;
}

static bool read_layout(const decoding *d, const char *name, const json_t *entry, column_layout *c) {
    *c = (column_layout){.size = 4};
    const json_t *constant = json_object_get(entry, "constant");
    for (size_t k = 0; k < 4; k++)
        c->constant[k] = json_number_value(json_array_get(constant, k));
    if (constant)
        return json_array_size(constant) == 4 || decoding_fault(d, name);
    if (!decoding_count(d, entry, "size", 0, &c->size) || !decoding_count(d, entry, "type", 0, &c->type) ||
        !decoding_count(d, entry, "normalized", 0, &c->normalized) ||
        !decoding_count(d, entry, "stride", 0, &c->stride) || !decoding_count(d, entry, "offset", 0, &c->offset) ||
        !decoding_count(d, entry, "divisor", 0, &c->divisor))
        return false;
    c->bgra = c->size == CODE_BGRA;
    if (c->bgra)
        c->size = 4;
    c->bytes = c->size * scalar_bytes(c->type);
    if (!c->stride && !captured_draw_is_spirv(d->entry))
        c->stride = c->bytes;
    c->data = capture_blob(d->request->from, json_object_get(entry, "data"));
    return (c->data && c->bytes && c->size <= 4 && c->stride <= UINT16_MAX && (c->size == 4 || !is_packed(c->type))) ||
           decoding_fault(d, name);
}

double decoding_half(uint16_t bits) {
    int exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent == 31 ? fraction ? NAN : INFINITY
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return bits >> 15 ? -size : size;
}

double decoding_integer(uint32_t bits, size_t width, bool is_signed, bool normalized) {
    double span = (double)(UINT64_C(1) << width), value = bits & (uint32_t)(span - 1);
    if (is_signed)
        value -= value >= span / 2 ? span : 0;
    return normalized ? fmax(value / (is_signed ? span / 2 - 1 : span - 1), -1) : value;
}

static double read_scalar(const column_layout *c, const char *element, size_t k) {
    union {
        uint32_t bits;
        float single;
        double wide;
    } stored = {.wide = 0};
    if (c->bgra && k < 3)
        k = 2 - k;
    if (is_packed(c->type)) {
        memcpy(&stored, element, 4);
        return decoding_integer(stored.bits >> 10 * k, k < 3 ? 10 : 2, c->type == CODE_INT_2_10_10_10_REV,
                                c->normalized);
    }
    size_t bytes = c->bytes / c->size;
    memcpy(&stored, element + k * bytes, bytes);
    switch (c->type) {
    case CODE_FLOAT: return stored.single;
    case CODE_DOUBLE: return stored.wide;
    case CODE_HALF_FLOAT:
    case CODE_HALF_FLOAT_OES: return decoding_half((uint16_t)stored.bits);
    case CODE_FIXED: return decoding_integer(stored.bits, 32, true, false) / 65536;
    default: return decoding_integer(stored.bits, 8 * bytes, c->type % 2 == 0, c->normalized);
    }
}

/* What lies outside the buffer is zero, as WebGL has it. */
static void read_element(const column_layout *c, size_t index, size_t count, bool integers, void *out) {
    size_t start = c->offset + index * c->stride;
    bool inside = c->data && start + c->bytes <= c->data->size;
    if (inside && c->type == CODE_FLOAT && !integers && count <= c->size && !c->bgra) {
        memcpy(out, c->data->bytes + start, count * sizeof(float));
        return;
    }
    for (size_t k = 0; k < count; k++) {
        double value = !c->data                ? c->constant[k]
                       : inside && k < c->size ? read_scalar(c, c->data->bytes + start, k)
                                               : k == 3;
        if (integers)
            ((uint32_t *)out)[k] = fabs(value) < 0x1p32 ? (uint32_t)(int64_t)value : 0;
        else
            ((float *)out)[k] = (float)value;
    }
}

static void add_stream(const decoding *d, const shader_variable *declared, const column_layout *columns, size_t first) {
    gpu_draw *raw = &d->call->raw;
    /* A later batch may start among the instances that share an element, so there each gets its own. */
    const size_t skipped = d->call->first_instance, divisor = skipped && columns->divisor ? 1 : columns->divisor;
    size_t rows = declared->columns > 1 || declared->rows < columns->size ? declared->rows : columns->size;
    stream made = {declared->name,
                   SOURCE_HELD,
                   NULL,
                   rows * declared->columns,
                   divisor ? (raw->instance_count + divisor - 1) / divisor : raw->vertex_count,
                   declared->kind != SCALAR_FLOAT,
                   (unsigned)divisor};
    uint32_t *data = ARENA_NEW(&d->call->pool, uint32_t, (made.count * made.components));
    for (size_t i = 0; i < made.count; i++) {
        const size_t element = divisor ? first + (skipped + i * divisor) / columns->divisor : d->call->vertex_ids[i];
        for (size_t k = 0; k < declared->columns; k++)
            read_element(&columns[k], element, rows, made.integers, data + i * made.components + k * rows);
    }
    made.data = data;
    raw->streams[raw->stream_count++] = made;
}

static void add_constant(const decoding *d, const shader_variable *declared, const column_layout *columns) {
    double numbers[16];
    for (size_t i = 0; i < declared->rows * declared->columns; i++)
        numbers[i] = columns[i / declared->rows].constant[i % declared->rows];
    uniforms_add_numbers(&d->call->raw.values, declared->name, numbers, declared->rows * declared->columns);
}

/* SPIR-V's attributes go by their locations, of which each column takes one. */
static const json_t *find_column(const decoding *d, const shader_variable *v, size_t column) {
    const json_t *all = json_object_get(d->entry, "attributes");
    if (!captured_draw_is_spirv(d->entry))
        return json_array_get(json_object_get(all, call_name_on_gl(v->name)), column);
    char key[32];
    snprintf(key, sizeof key, "%zu", (size_t)v->location + column);
    return v->location < 0 || !strcmp(v->name, CALL_VERTEX_ID) ? NULL : json_array_get(json_object_get(all, key), 0);
}

bool decode_attributes(decoding *d) {
    gpu_draw *raw = &d->call->raw;
    const module *m = raw->vertex->module;
    size_t first_instance;
    if (!decoding_count(d, d->entry, "base_instance", 0, &first_instance))
        return false;
    raw->streams = ARENA_NEW(&d->call->pool, stream, CALL_MOST_STREAMS);
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        if (v->storage != STORAGE_INPUT || v->elements || v->rows > 4 || v->columns > 4 ||
            raw->stream_count == CALL_MOST_STREAMS)
            continue;
        if (!strcmp(v->name, CALL_VERTEX_ID))
            raw->streams[raw->stream_count++] =
                (stream){v->name, SOURCE_HELD, d->call->vertex_ids, 1, raw->vertex_count, true, 0};
        const json_t *entry = find_column(d, v, 0);
        column_layout columns[4] = {0};
        for (size_t k = 0; entry && k < v->columns; k++)
            if (!read_layout(d, v->name, find_column(d, v, k), &columns[k]))
                return false;
        if (columns->data)
            add_stream(d, v, columns, first_instance);
        else if (entry)
            add_constant(d, v, columns);
    }
    return true;
}
