/* The shader is traced with each value watched. A vector that rests on a buffer and the vertex's number alone, and on
 * no such vector before it, is worked out at each vertex and becomes a stream. In `vec3(p[3 * i], p[3 * i + 1], p[3 * i
 * + 2])` that is the whole vec3. Every value that is made of those vectors' components is then read from the streams.
 */
#include "input/capture/pulled_vertices.h"

#include <stdlib.h>
#include <string.h>

#include "draw/roles/probe.h"
#include "draw/traced_shader.h"

/* GL has at least this many attributes. */
enum { MOST_LOCATIONS = 16 };

typedef struct {
    ref scalars[4];
    size_t count; /* 0 until it is reached */
    bool varies;  /* it has had two values, as in a function that is called twice */
} site_value;

/* What a node rests on. */
enum { FROM_VERTEX_NUMBER = 1, FROM_BUFFER = 2, FROM_OTHERS = 4, PULLED = FROM_VERTEX_NUMBER | FROM_BUFFER };

typedef struct {
    draw_call *call;
    probe traced; /* whose one input that counts is the vertex's number */
    LIST(site_value) sites;
    LIST(size_t) order; /* of the sites, as they were first reached */
    LIST(site_value) vectors;
} pulling;

static void see(void *context, const int32_t keys[2], ref *scalars, size_t rows, size_t columns) {
    (void)columns;
    pulling *p = context;
    while (p->sites.count <= (size_t)keys[0])
        LIST_ADD(p->sites, (site_value){0});
    site_value *site = &p->sites.items[keys[0]];
    if (!site->count)
        LIST_ADD(p->order, (size_t)keys[0]);
    site->varies |= site->count && memcmp(site->scalars, scalars, rows * sizeof *scalars) != 0;
    site->count = rows;
    memcpy(site->scalars, scalars, rows * sizeof *scalars);
}

/* A component of a chosen vector counts as FROM_OTHERS. To free(). */
static uint8_t *find_sources(const pulling *p) {
    const tape *t = p->traced.tape;
    const dependencies number = probe_input_bit(&p->traced, CALL_VERTEX_ID);
    uint8_t *sources = NEW(uint8_t, t->nodes.count);
    for (const site_value *v = p->vectors.items; v && v < p->vectors.items + p->vectors.count; v++)
        for (size_t k = 0; k < v->count; k++)
            sources[v->scalars[k]] = tape_is(t, v->scalars[k], OP_CONSTANT) ? 0 : FROM_OTHERS;
    for (ref r = 0; r < t->nodes.count; r++) {
        const tape_node *node = tape_at(t, r);
        if (node->op == OP_INPUT)
            sources[r] |= p->traced.dependencies[r] == number ? FROM_VERTEX_NUMBER : FROM_OTHERS;
        else if (node->op == OP_TEXEL)
            sources[r] |= t->samplers.items[node->detail / 4].value.holds_buffer ? FROM_BUFFER : FROM_OTHERS;
        else if (node->op == OP_UNKNOWN || p->traced.dependencies[r] & (FROM_UNREAD | FROM_CAPPED_LOOP))
            sources[r] |= FROM_OTHERS;
        for (int k = 0; k < op_table[node->op].operands; k++)
            sources[r] |= sources[node->operands[k]];
    }
    return sources;
}

static size_t count_free_locations(const module *m, bool *is_taken) {
    size_t count = MOST_LOCATIONS - 1; /* one is for the vertex's number */
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const bool is_attribute =
            v->storage == STORAGE_INPUT && v->location >= 0 && strcmp(v->name, CALL_VERTEX_ID) != 0;
        for (size_t k = 0; is_attribute && k < v->columns && (size_t)v->location + k < MOST_LOCATIONS && count; k++) {
            is_taken[(size_t)v->location + k] = true;
            count--;
        }
    }
    return count;
}

static void choose_vectors(pulling *p, size_t most) {
    uint8_t *sources = find_sources(p);
    for (size_t i = 0; i < p->order.count && p->vectors.count < most; i++) {
        const site_value *site = &p->sites.items[p->order.items[i]];
        uint8_t all = 0;
        for (size_t k = 0; k < site->count; k++)
            all |= sources[site->scalars[k]];
        if (site->varies || site->count < 2 || all != PULLED)
            continue;
        LIST_ADD(p->vectors, *site);
        free(sources);
        sources = find_sources(p);
    }
    free(sources);
}

static const char *stream_name(const pulling *p, size_t vector) {
    return arena_format(&p->call->pool, "pulledVector%zu", vector);
}

/* NULL if it is no component of a chosen vector. */
static const char *write_component(const pulling *p, ref scalar, size_t *vector) {
    for (size_t tried = 0; tried < p->vectors.count; tried++, *vector = (*vector + 1) % p->vectors.count)
        for (size_t k = 0; k < p->vectors.items[*vector].count; k++)
            if (p->vectors.items[*vector].scalars[k] == scalar)
                return arena_format(&p->call->pool, "%s.%c", stream_name(p, *vector), "xyzw"[k]);
    return NULL;
}

/* NULL unless all of it is in the streams. */
static const char *write_site(const pulling *p, const site_value *site) {
    const char *value = NULL;
    bool is_constant = true;
    for (size_t k = 0, vector = 0; k < site->count && !site->varies; k++) {
        const char *component = write_component(p, site->scalars[k], &vector);
        if (!component)
            return NULL;
        is_constant &= tape_is(p->traced.tape, site->scalars[k], OP_CONSTANT);
        value = value ? arena_format(&p->call->pool, "%s, %s", value, component) : component;
    }
    if (is_constant)
        return NULL;
    return site->count == 1 ? arena_format(&p->call->pool, " %s", value)
                            : arena_format(&p->call->pool, " vec%zu(%s)", site->count, value);
}

static const value_site_edits *write_edits(const pulling *p, const bool *is_taken) {
    arena *pool = &p->call->pool;
    const char **values = ARENA_NEW(pool, const char *, p->sites.count), *declarations = "";
    for (size_t i = 0; i < p->sites.count; i++)
        values[i] = write_site(p, &p->sites.items[i]);
    for (size_t i = 0, place = 0; i < p->vectors.count; i++, place++) {
        while (is_taken[place])
            place++;
        declarations = arena_format(pool, "%slayout(location = %zu) in vec%zu %s;\n", declarations, place,
                                    p->vectors.items[i].count, stream_name(p, i));
    }
    value_site_edits *edits = ARENA_NEW(pool, value_site_edits, 1);
    *edits = (value_site_edits){false, declarations, values, p->sites.count};
    return edits;
}

static void feed_number(const void *context, size_t vertex, size_t input, double *scalars) {
    (void)input;
    *scalars = ((const draw_call *)context)->vertex_ids[vertex];
}

static void add_streams(const pulling *p) {
    gpu_draw *raw = &p->call->raw;
    for (size_t i = 0; i < p->vectors.count; i++) {
        const site_value *v = &p->vectors.items[i];
        const size_t count = v->count * raw->vertex_count;
        float *values =
            probe_evaluate(&p->traced, v->scalars, v->count, raw->vertex_count, feed_number, p->call, (given_nodes){0});
        raw->streams[raw->stream_count++] =
            (stream){stream_name(p, i),
                     SOURCE_HELD,
                     memcpy(ARENA_NEW(&p->call->pool, float, count), values, count * sizeof *values),
                     v->count,
                     raw->vertex_count,
                     false,
                     0};
        free(values);
    }
}

void pulled_vertices_make_streams(draw_call *call, shader_cache *shaders) {
    gpu_draw *raw = &call->raw;
    if (!raw->vertex->resources.buffers.count || !module_find(raw->vertex->module, STORAGE_INPUT, CALL_VERTEX_ID) ||
        raw->stream_count > CALL_MOST_STREAMS - MOST_LOCATIONS)
        return;
    captured_shader shader = call->shaders[STAGE_VERTEX];
    shader.sites = &(value_site_edits){.watches = true};
    const program *watched = shader_cache_get(shaders, &shader, &(error){0});
    pulling p = {.call = call};
    bool is_taken[MOST_LOCATIONS] = {0};
    if (watched && probe_create(&p.traced,
                                &(probe_request){watched->module,
                                                 &raw->values,
                                                 raw->placeholder,
                                                 NULL,
                                                 TRACE_DEFAULT_OPTS.loop_cap,
                                                 {VALUE_SITE_WATCHER, see, &p}},
                                &(error){0}))
        choose_vectors(&p, count_free_locations(watched->module, is_taken));
    shader.sites = p.vectors.count ? write_edits(&p, is_taken) : NULL;
    const program *with_streams = shader.sites ? shader_cache_get(shaders, &shader, &(error){0}) : NULL;
    if (with_streams) {
        add_streams(&p);
        raw->vertex = with_streams;
        call->shaders[STAGE_VERTEX] = shader;
    }
    probe_free(&p.traced);
    free(p.sites.items);
    free(p.order.items);
    free(p.vectors.items);
}
