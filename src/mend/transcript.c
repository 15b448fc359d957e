#include "mend/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "draw/values.h"
#include "program/layout.h"
#include "tape/trace.h"

/* Watching makes a loop whose bound is a float look as if its length varied. */
enum { LOOP_CAP = 32 };

typedef struct {
    transcript *out;
    const exhibit *shown;
    const subject_stage *stage;
    uint8_t corner;
    int32_t *latest;       /* each site's visit */
    uint32_t (*sights)[2]; /* each clause's first and count */
} recorder;

/* Room is made for all at the first, since a borrowed call may have clauses of its own. */
static void note_sight(recorder *rec, size_t clause_index, size_t index, const tape_value *seen) {
    const outline *o = rec->stage->outline;
    uint32_t *own = rec->sights[clause_index];
    text_span names[MOST_VISIBLE];
    own[1] = own[1] ? own[1] : (uint32_t)outline_visible(o, &o->clauses.items[clause_index], names);
    own[0] = index ? own[0] : (uint32_t)rec->out->sights.count;
    while (rec->out->sights.count < own[0] + own[1])
        LIST_ADD(rec->out->sights, (tape_value){0});
    rec->out->sights.items[own[0] + index] = *seen;
}

static void note_visit(recorder *rec, size_t index, extent size, ref *scalars) {
    tape *t = rec->out->tape;
    const edit_site *place = &rec->stage->outline->sites.items[index];
    const uint32_t *sights = rec->sights[place->clause];
    visit made = {
        (uint32_t)(rec->stage->first_site + index), size, rec->corner, (ref)t->nodes.count, {0}, sights[0], sights[1]};
    for (size_t k = 0; k < MOST_CHILDREN; k++) {
        const expression_node *child = expression_child(place->node, k);
        made.children[k] = child && child->site >= 0 ? rec->latest[child->site] : NO_VISIT;
    }
    for (size_t i = 0; i < extent_count(size); i++)
        scalars[i] = tape_watch(t, scalars[i]);
    rec->latest[index] = (int32_t)rec->out->visits.count;
    LIST_ADD(rec->out->visits, made);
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
        note_sight(rec, (size_t)keys[0], (size_t)keys[1], known && written ? &seen : &(tape_value){0});
    else if (known)
        note_visit(rec, (size_t)keys[0], seen.size, scalars);
    else
        rec->latest[keys[0]] = NO_VISIT;
}

static ref fed(transcript *out, tape_type type, input_feed with) {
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

static ref given_scalar(recorder *rec, const shader_variable *variable, size_t index) {
    tape *t = rec->out->tape;
    tape_type type = variable->kind == SCALAR_FLOAT ? TYPE_FLOAT : variable->kind == SCALAR_BOOL ? TYPE_BOOL : TYPE_INT;
    const stream *from = variable->storage == STORAGE_INPUT ? stream_named(rec->shown->draw, variable->name) : NULL;
    if (from)
        return fed(rec->out, type, (input_feed){FEED_STREAM, from, rec->corner, (uint8_t)index});
    if (!strcmp(variable->name, "gl_VertexID") || !strcmp(variable->name, "gl_InstanceID"))
        return fed(rec->out, type,
                   (input_feed){variable->name[3] == 'V' ? FEED_VERTEX_ID : FEED_INSTANCE_ID, .corner = rec->corner});
    if (!strcmp(variable->name, "gl_FrontFacing"))
        return tape_bool(t, true);
    char *name =
        variable->kind == SCALAR_SAMPLER ? draw_sampler_name(variable, index) : memory_copy_string(variable->name);
    const uniform *value = uniforms_find(&rec->shown->values, name);
    free(name);
    if (value && value->image && variable->kind == SCALAR_SAMPLER)
        return tape_add_sampler(t, "", value);
    if (!value || !value->numbers)
        return 0;
    double number = index < value->count ? value->numbers[index] : variable->storage == STORAGE_INPUT && index == 3;
    return type == TYPE_FLOAT ? tape_float(t, number) : tape_constant(t, type, (word){.u = (uint32_t)(int64_t)number});
}

/* The stage's memory, to free(), with its uniforms and attributes in place. What has no value is zero, as on GL. */
static ref *prepare(recorder *rec, const subject_stage *stage) {
    const module *m = stage->watched->module;
    ref *memory = trace_initial_memory(m, rec->out->tape);
    rec->stage = stage;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        bool keeps_own = v->initialised && !uniforms_find(&rec->shown->values, v->name);
        for (size_t i = 0; v->storage != STORAGE_OUTPUT && v->first_use && !keeps_own && i < v->count; i++)
            memory[v->offset + i] = given_scalar(rec, v, i);
    }
    return memory;
}

static bool run(recorder *rec, ref *memory) {
    const outline *o = rec->stage->outline;
    rec->latest = memset(NEW(int32_t, o->sites.count), NO_VISIT, o->sites.count * sizeof(int32_t));
    rec->sights = memory_new(o->clauses.count, sizeof *rec->sights);
    trace_result loops;
    bool ok = trace_run(rec->stage->watched->module, rec->out->tape, memory, LOOP_CAP, &loops, &(error){0});
    free(rec->latest);
    free(rec->sights);
    return ok;
}

static bool read_output(const module *m, const ref *memory, const char *name, ref *to, size_t count) {
    const shader_variable *output = name ? module_find(m, STORAGE_OUTPUT, name) : NULL;
    if (output)
        memcpy(to, memory + output->offset, (count < output->count ? count : output->count) * sizeof(ref));
    return output;
}

static void interpolate(recorder *rec, const module *vertex, ref *const corners[3], ref *memory) {
    tape *t = rec->out->tape;
    const module *m = rec->stage->watched->module;
    ref weights[3];
    for (uint8_t k = 0; k < 3; k++)
        weights[k] = fed(rec->out, TYPE_FLOAT, (input_feed){FEED_WEIGHT, .corner = k});
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const shader_variable *from = v->storage == STORAGE_INPUT ? module_find(vertex, STORAGE_OUTPUT, v->name) : NULL;
        for (size_t i = 0; from && i < v->count && i < from->count; i++) {
            const ref at[3] = {corners[0][from->offset + i], corners[1][from->offset + i],
                               corners[2][from->offset + i]};
            memory[v->offset + i] = v->kind == SCALAR_FLOAT ? tape_dot(t, at, weights, 3) : at[2];
        }
    }
}

static bool run_fragment(recorder *rec, const subject *s, ref *const corners[3]) {
    tape *t = rec->out->tape;
    ref *memory = prepare(rec, &s->stages[STAGE_FRAGMENT]);
    interpolate(rec, s->stages[STAGE_VERTEX].watched->module, corners, memory);
    bool ok = run(rec, memory);
    const module *m = rec->stage->watched->module;
    const shader_variable *color = m->variables.items, *end = color + m->variables.count;
    while (color < end && !(color->storage == STORAGE_OUTPUT && color->count >= 3 && color->first_use))
        color++;
    for (size_t k = 0; color < end && k < 3; k++)
        rec->out->normal[k] = tape_sub(t, tape_mul(t, memory[color->offset + k], tape_float(t, 2)), tape_float(t, 1));
    free(memory);
    return ok && color < end;
}

static bool run_vertex(recorder *rec, const subject *s, ref **memory) {
    transcript *out = rec->out;
    const draw *d = rec->shown->draw;
    const module *m = s->stages[STAGE_VERTEX].watched->module;
    for (uint8_t k = 0; k < 6; k++) {
        out->exact[rec->corner][k / 3].size = (extent){3, 1};
        out->exact[rec->corner][k / 3].scalars[k % 3] =
            fed(out, TYPE_FLOAT, (input_feed){FEED_EXACT, NULL, rec->corner, k});
    }
    *memory = prepare(rec, &s->stages[STAGE_VERTEX]);
    return run(rec, *memory) &&
           read_output(m, *memory, d->displace ? "normaMoved" : d->position.name, out->positions[rec->corner], 4) &&
           (d->fragment || read_output(m, *memory, d->displace ? "normaResult" : d->normal.name, out->normal, 3));
}

bool transcript_make(transcript *out, const subject *s, const exhibit *shown) {
    *out = (transcript){.tape = tape_create()};
    recorder rec = {.out = out, .shown = shown};
    out->tape->watcher = (call_watcher){WATCH_FUNCTION, note_watched, &rec};
    out->tape->stand_ins = true;
    ref *corners[3] = {0};
    bool ok = true, at_pixels = shown->draw->fragment;
    for (; ok && rec.corner < (at_pixels ? 3 : 1); rec.corner++)
        ok = run_vertex(&rec, s, &corners[rec.corner]);
    rec.corner = 0;
    ok = ok && (!at_pixels || run_fragment(&rec, s, corners)) && !out->tape->too_long;
    for (size_t k = 0; k < 3; k++) {
        ok &= !tape_is(out->tape, out->normal[k], OP_UNKNOWN);
        free(corners[k]);
    }
    out->tape->watcher = (call_watcher){0};
    return ok;
}

void transcript_free(transcript *r) {
    tape_destroy(r->tape);
    free(r->feeds.items);
    free(r->visits.items);
    free(r->sights.items);
}
