#include "analysis/mend/watched_tape.h"

#include <stdlib.h>
#include <string.h>

#include "draw/binder.h"
#include "shader/program/vertex_layout.h"

/* Watching makes a loop whose bound is a float look as if its length varied. One that is cut short here can only
 * mislead the search: every edit is proved on the whole shader. */
enum { LOOP_CAP = 32 };

typedef struct {
    watched_tape *out;
    const test_case *test;
    const instrumented_stage *stage;
    uint8_t corner;
    const module *vertex;
    ref *corners[3];             /* the vertex shader's memory, after it has run at each */
    ref weights[3];              /* of the corners, at a pixel */
    int32_t *latest;             /* each site's visit */
    uint32_t (*scope_values)[2]; /* each full expression's first and count */
} recorder;

/* Room is made for all at the first, since a borrowed call may have full expressions of its own. */
static void note_scope_value(recorder *rec, size_t clause_index, size_t index, const tape_value *seen) {
    const parsed_shader *parsed = rec->stage->parsed_shader;
    uint32_t *own = rec->scope_values[clause_index];
    text_span names[MOST_NAMES_IN_SCOPE];
    if (!own[1])
        own[1] = (uint32_t)parsed_shader_names_in_scope(parsed, &parsed->full_expressions.items[clause_index], names);
    own[0] = index ? own[0] : (uint32_t)rec->out->scope_values.count;
    while (rec->out->scope_values.count < own[0] + own[1])
        LIST_ADD(rec->out->scope_values, (tape_value){0});
    rec->out->scope_values.items[own[0] + index] = *seen;
}

static void note_visit(recorder *rec, size_t index, extent size, ref *scalars) {
    tape *t = rec->out->tape;
    const edit_site *place = &rec->stage->parsed_shader->sites.items[index];
    const uint32_t *scope_values = rec->scope_values[place->full_expression];
    visit made = {(uint32_t)(rec->stage->first_site + index),
                  size,
                  rec->corner,
                  (ref)t->nodes.count,
                  {0},
                  scope_values[0],
                  scope_values[1]};
    for (size_t k = 0; k < MOST_CHILDREN; k++) {
        const expression_node *child = expression_child(place->node, k);
        made.children[k] = child && child->site >= 0 ? rec->latest[child->site] : NO_VISIT;
    }
    for (size_t i = 0; i < extent_count(size); i++)
        scalars[i] = tape_watch(t, scalars[i]);
    rec->latest[index] = (int32_t)rec->out->visits.count;
    LIST_ADD(rec->out->visits, made);
    const float factor = place->node->parent ? 0 : rec->stage->factors[place->full_expression];
    for (size_t i = 0; rec->test->scales_constants && factor != 0 && i < extent_count(size); i++)
        scalars[i] = tape_mul(t, scalars[i], tape_float(t, factor));
}

static void note_watched(void *context, const int32_t keys[2], ref *scalars, size_t rows, size_t columns) {
    recorder *rec = context;
    tape_value seen = {{(uint8_t)rows, (uint8_t)columns}, {0}};
    bool known = true, written = false;
    for (size_t i = 0; i < rows * columns; i++) {
        known &= !tape_is(rec->out->tape, seen.scalars[i] = scalars[i], OP_UNKNOWN);
        written |= scalars[i] != 0;
    }
    if (keys[1] >= 0)
        note_scope_value(rec, (size_t)keys[0], (size_t)keys[1], known && written ? &seen : &(tape_value){0});
    else if (known)
        note_visit(rec, (size_t)keys[0], seen.size, scalars);
    else
        rec->latest[keys[0]] = NO_VISIT;
}

static ref fed(watched_tape *out, tape_type type, input_feed with) {
    while (out->feeds.count < out->tape->inputs.count)
        LIST_ADD(out->feeds, (input_feed){.kind = FEED_NOTHING});
    LIST_ADD(out->feeds, with);
    return tape_input(out->tape, type, false, "");
}

/* The shader round a displace() has norma's own attributes. */
static const stream *stream_named(const draw *d, const char *name) {
    static const stream own[] = {{.source = SOURCE_POSITION}, {.source = SOURCE_NORMAL}, {.source = SOURCE_UV}};
    for (size_t i = 0; i < COUNT_OF(own); i++)
        if (!strcmp(name, layout_attributes[own[i].source].name))
            return &own[i];
    return draw_stream(d, name);
}

static bool bind_attribute(void *context, const shader_variable *v, ref *scalars) {
    recorder *rec = context;
    input_feed feed = {.corner = rec->corner};
    if (v->storage != STORAGE_INPUT)
        return false;
    if ((feed.from = stream_named(rec->test->draw, v->name)))
        feed.kind = FEED_STREAM;
    else if (!strcmp(v->name, "gl_VertexID"))
        feed.kind = FEED_VERTEX_ID;
    else if (!strcmp(v->name, "gl_InstanceID"))
        feed.kind = FEED_INSTANCE_ID;
    else
        return false;
    for (size_t i = 0; i < v->count; i++) {
        feed.component = (uint8_t)i;
        scalars[i] = fed(rec->out, binder_type(v), feed);
    }
    return true;
}

/* Floats are interpolated between the corners, and the rest come from the last. */
static bool bind_varying(void *context, const shader_variable *v, ref *scalars) {
    recorder *rec = context;
    tape *t = rec->out->tape;
    if (!strcmp(v->name, "gl_FrontFacing")) {
        *scalars = tape_bool(t, true);
        return true;
    }
    const shader_variable *from = v->storage == STORAGE_INPUT ? module_find_varying(rec->vertex, v) : NULL;
    for (size_t i = 0; from && i < v->count && i < from->count; i++) {
        const size_t place = from->offset + i;
        const ref at[3] = {rec->corners[0][place], rec->corners[1][place], rec->corners[2][place]};
        scalars[i] = v->kind == SCALAR_FLOAT ? tape_dot(t, at, rec->weights, 3) : at[2];
    }
    return from;
}

/* Returns the stage's memory after it has run, to free(), or NULL. */
static ref *run(recorder *rec, const instrumented *s, shader_stage which) {
    rec->stage = &s->stages[which];
    const parsed_shader *parsed = rec->stage->parsed_shader;
    rec->latest = memset(NEW(int32_t, parsed->sites.count), NO_VISIT, parsed->sites.count * sizeof(int32_t));
    rec->scope_values = memory_new(parsed->full_expressions.count, sizeof *rec->scope_values);
    const binder_request request = {.module = rec->stage->watched->module,
                                    .values = &rec->test->values,
                                    .loop_cap = LOOP_CAP,
                                    .bind_open = which == STAGE_VERTEX ? bind_attribute : bind_varying,
                                    .context = rec};
    trace_result loops;
    ref *memory = binder_trace(rec->out->tape, &request, &loops, &(error){0});
    free(rec->latest);
    free(rec->scope_values);
    return memory;
}

static bool read_output(const module *m, const ref *memory, const char *name, ref *to, size_t count) {
    const shader_variable *output = name ? module_find(m, STORAGE_OUTPUT, name) : NULL;
    if (output)
        memcpy(to, memory + output->offset, (count < output->count ? count : output->count) * sizeof(ref));
    return output;
}

static bool run_fragment(recorder *rec, const instrumented *s) {
    tape *t = rec->out->tape;
    for (uint8_t k = 0; k < 3; k++)
        rec->weights[k] = fed(rec->out, TYPE_FLOAT, (input_feed){FEED_WEIGHT, .corner = k});
    ref *memory = run(rec, s, STAGE_FRAGMENT);
    if (!memory)
        return false;
    const module *m = rec->stage->watched->module;
    const shader_variable *color = m->variables.items, *end = color + m->variables.count;
    while (color < end && !(color->storage == STORAGE_OUTPUT && color->count >= 3 && color->first_use))
        color++;
    for (size_t k = 0; color < end && k < 3; k++)
        rec->out->normal[k] = tape_sub(t, tape_mul(t, memory[color->offset + k], tape_float(t, 2)), tape_float(t, 1));
    free(memory);
    return color < end;
}

static void list_other_outputs(watched_tape *out, const module *m, const ref *memory) {
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const bool is_of_frame =
            strcasestr(v->name, "norm") || strcasestr(v->name, "tang") || strcasestr(v->name, "tbn");
        for (size_t k = 0; v->storage == STORAGE_OUTPUT && !is_of_frame && k < v->count; k++)
            LIST_ADD(out->other_outputs, memory[v->offset + k]);
    }
}

static bool run_vertex(recorder *rec, const instrumented *s) {
    watched_tape *out = rec->out;
    const draw *d = rec->test->draw;
    const module *m = rec->vertex;
    for (uint8_t k = 0; k < 6; k++) {
        out->exact[rec->corner][k / 3].size = (extent){3, 1};
        out->exact[rec->corner][k / 3].scalars[k % 3] =
            fed(out, TYPE_FLOAT, (input_feed){FEED_EXACT, NULL, rec->corner, k});
    }
    const ref *memory = rec->corners[rec->corner] = run(rec, s, STAGE_VERTEX);
    if (memory && !draw_normal_is_color(d))
        list_other_outputs(out, m, memory);
    return memory &&
           read_output(m, memory, d->displace ? "normaMoved" : d->bindings.position.name, out->positions[rec->corner],
                       4) &&
           (draw_normal_is_color(d) ||
            read_output(m, memory, d->displace ? "normaResult" : d->bindings.normal.name, out->normal, 3));
}

bool watched_tape_make(watched_tape *out, const instrumented *s, const test_case *test) {
    *out = (watched_tape){.tape = tape_create()};
    recorder rec = {.out = out, .test = test, .vertex = s->stages[STAGE_VERTEX].watched->module};
    out->tape->watcher = (call_watcher){WATCH_FUNCTION, note_watched, &rec};
    out->tape->lookup_placeholders = true;
    bool ok = true, at_pixels = draw_normal_is_color(test->draw);
    for (; ok && rec.corner < (at_pixels ? 3 : 1); rec.corner++)
        ok = run_vertex(&rec, s);
    rec.corner = 0;
    ok = ok && (!at_pixels || run_fragment(&rec, s)) && !out->tape->too_long;
    for (size_t k = 0; k < 3; k++) {
        ok &= !tape_is(out->tape, out->normal[k], OP_UNKNOWN);
        free(rec.corners[k]);
    }
    out->tape->watcher = (call_watcher){0};
    return ok;
}

void watched_tape_free(watched_tape *r) {
    tape_destroy(r->tape);
    free(r->feeds.items);
    free(r->other_outputs.items);
    free(r->visits.items);
    free(r->scope_values.items);
}
