/* A replay tries an edit without compiling a shader. The shaders are traced once, with a watch node on the value of
 * each site, and that tape is evaluated for the test case's samples. Every node's values are kept, one lane for each
 * sample, or four if the shader takes derivatives across the screen.
 *
 * To try an edit, only the nodes that depend on its site are evaluated again, in order. Wherever the tape passes
 * through the site, the edit's formula is computed from the kept values of its operands and overwrites the watch
 * node. A site in a loop is thus edited in every iteration. The normals that come out are compared with the true
 * ones, and the positions with the old ones, bit for bit.
 *
 * `work` counts blocks of lanes, plus an estimate of each call's overhead in the same unit, for the search's budget. */
#include "analysis/mend/tape_replay.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/mend.h"
#include "shader/tape/evaluate_node.h"

enum { MOST_FORMULA_NODES = 512, MOST_LANES = 4 * TEST_SAMPLES };

static word attribute_value(const draw *d, const input_feed *with, const base_point *point, size_t vertex) {
    const stream *from = with->from;
    size_t k = with->component;
    if (from->source == SOURCE_HELD && k < from->components)
        return (word){.u = ((const uint32_t *)draw_element(d, from, vertex))[k]};
    if (from->source == SOURCE_HELD && from->integers)
        return (word){.u = k == 3};
    const float *own = d->base->mesh->vertices[vertex].tangent;
    dvec3 tangent = dvec3_load(own), bitangent = dvec3_scale(dvec3_cross(point->n, tangent), own[3]);
    const dvec3 sources[] = {[SOURCE_POSITION] = point->p,
                             [SOURCE_NORMAL] = point->n,
                             [SOURCE_UV] = {point->uv.x, point->uv.y, 0},
                             [SOURCE_TANGENT] = tangent,
                             [SOURCE_BITANGENT] = bitangent,
                             [SOURCE_UV_FROM_TOP] = {point->uv.x, 1 - point->uv.y, 0},
                             [SOURCE_HELD] = {0}};
    float xyzw[4] = {[3] = from->source == SOURCE_TANGENT ? own[3] : 1};
    dvec3_store(xyzw, sources[from->source]);
    return (word){.f = xyzw[k % 4]};
}

static word fed_value(const test_case *test, const input_feed *with, const test_sample *at, size_t pixel) {
    const draw *d = test->draw;
    size_t vertex = at->corners[with->corner], each = draw_instance_vertices(d);
    float exact[6];
    switch (with->kind) {
    case FEED_STREAM: {
        base_point point = test->points ? test->points[at - test->test_samples] : shape_vertex_point(d->base, vertex);
        return attribute_value(d, with, &point, vertex);
    }
    case FEED_VERTEX_ID: return (word){.u = (uint32_t)(vertex % each)};
    case FEED_INSTANCE_ID: return (word){.u = (uint32_t)(vertex / each)};
    case FEED_WEIGHT: return (word){.f = at->weights[pixel][with->corner]};
    case FEED_EXACT:
        dvec3_store(exact, dvec3_normalize(dmat3_apply_transposed(d->transform.linear, at->exact[with->corner])));
        dvec3_store(exact + 3, at->exact[with->corner]);
        return (word){.f = exact[with->component]};
    default: return (word){0};
    }
}

static void compute(replay *r, ref node, size_t lanes) {
    const ref *in = tape_at(r->recorded.tape, node)->operands;
    const word *const operands[3] = {replay_lanes(r, in[0]), replay_lanes(r, in[1]), replay_lanes(r, in[2])};
    tape_evaluate_node(r->recorded.tape, node, replay_lanes(r, node), operands, lanes);
}

static bool *find_needed(const watched_tape *made) {
    LIST(ref) wanted = {0};
    for (size_t k = 0; k < 3 + 12; k++)
        LIST_ADD(wanted, k < 3 ? made->normal[k] : made->positions[(k - 3) / 4][(k - 3) % 4]);
    for (const visit *v = made->visits.items; v < made->visits.items + made->visits.count; v++)
        for (ref i = 0; i < extent_count(v->size); i++)
            LIST_ADD(wanted, v->first + i);
    for (const tape_value *v = made->scope_values.items; v < made->scope_values.items + made->scope_values.count; v++)
        for (size_t i = 0; i < extent_count(v->size); i++)
            LIST_ADD(wanted, v->scalars[i]);
    bool *needed = tape_find_live(made->tape, wanted.items, wanted.count);
    free(wanted.items);
    return needed;
}

static void run_all(replay *r) {
    const watched_tape *made = &r->recorded;
    size_t lanes = TEST_SAMPLES * r->lanes_each;
    for (ref node = 0; node < made->tape->nodes.count; node++) {
        size_t input = tape_at(made->tape, node)->detail;
        if (r->needed[node])
            compute(r, node, lanes);
        for (size_t i = 0; tape_is(made->tape, node, OP_INPUT) && input < made->feeds.count && i < lanes; i++)
            replay_lanes(r, node)[i] = fed_value(r->test, &made->feeds.items[input],
                                                 &r->test->test_samples[i / r->lanes_each], i % r->lanes_each);
    }
    for (size_t k = 0; k < 12; k++)
        memcpy(r->positions[k / 4][k % 4], replay_lanes(r, made->positions[k / 4][k % 4]), lanes * sizeof(word));
}

/* A displacedNormal() is in the space of its displace(). */
static dmat3 normal_to_world(const test_case *test) {
    const draw *d = test->draw;
    return d->displace ? dmat3_inverse_transpose(draw_position_to_world(d, &test->cam).linear)
                       : draw_normal_to_world(d, &test->cam);
}

replay *replay_create(const instrumented *s, const test_case *test, formula_cache *formulas) {
    replay *r = NEW(replay, 1);
    *r = (replay){.test = test, .formulas = formulas, .lanes_each = 1};
    if (!watched_tape_make(&r->recorded, s, test)) {
        replay_destroy(r);
        return NULL;
    }
    const watched_tape *made = &r->recorded;
    size_t count = made->tape->nodes.count;
    r->to_world = normal_to_world(test);
    r->needed = find_needed(made);
    r->visit_ending = memset(NEW(int32_t, count), NO_VISIT, count * sizeof(int32_t));
    for (size_t i = 0; i < made->visits.count; i++)
        r->visit_ending[made->visits.items[i].first + extent_count(made->visits.items[i].size) - 1] = (int32_t)i;
    for (ref node = 0; node < count; node++)
        if (r->needed[node] && tape_is(made->tape, node, OP_SCREEN_DERIVATIVE))
            r->lanes_each = 4;
    r->values = NEW(word, count * TEST_SAMPLES * r->lanes_each);
    r->scratch = NEW(word, (size_t)(MOST_FORMULA_NODES + 16) * MOST_LANES);
    run_all(r);
    return r;
}

void replay_destroy(replay *r) {
    if (!r)
        return;
    watched_tape_free(&r->recorded);
    void *arrays[] = {r->values, r->scratch, r->needed, r->visit_ending, r->stale.items, r};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
}

static tape_value value_of_visit(const visit *at) {
    tape_value made = {at->size, {0}};
    for (ref i = 0; i < extent_count(at->size); i++)
        made.scalars[i] = at->first + i;
    return made;
}

static tape_value value_of_named_operand(const watched_tape *made, const visit *at, const named_operand *from) {
    if (from->variable < 0)
        return made->exact[at->corner][from->variable - OPERAND_EXACT];
    if ((uint16_t)from->variable >= at->scope_value_count)
        return (tape_value){0};
    const tape_value *whole = &made->scope_values.items[at->first_scope_value + (uint16_t)from->variable];
    tape_value part = {{(uint8_t)strlen(from->swizzle), 1}, {0}};
    for (size_t i = 0; i < part.size.rows; i++)
        part.scalars[i] = whole->scalars[strchr("xyzw", from->swizzle[i]) - "xyzw"];
    return part.size.rows && whole->size.rows ? part : *whole;
}

void replay_operands(const replay *r, const visit *at, const edit *made, tape_value slots[SLOT_COUNT]) {
    const bool *uses = made->formula->uses;
    slots[SLOT_SELF] = value_of_visit(at);
    for (size_t k = 0; k < MOST_CHILDREN; k++) {
        slots[SLOT_CHILD + k].size = (extent){0};
        if (uses[SLOT_CHILD + k] && at->children[k] != NO_VISIT)
            slots[SLOT_CHILD + k] = value_of_visit(&r->recorded.visits.items[at->children[k]]);
    }
    for (size_t k = 0; k < 2; k++) {
        slots[SLOT_NAMED + k].size = (extent){0};
        if (uses[SLOT_NAMED + k])
            slots[SLOT_NAMED + k] = value_of_named_operand(&r->recorded, at, &made->named_operands[k]);
    }
    slots[SLOT_NUMBER].size = (extent){1, 1};
}

/* Where an operand is missing, as a variable not yet written is, the value stays. */
static void apply(replay *r, const visit *at, const edit *made, size_t lanes) {
    tape_value slots[SLOT_COUNT];
    extent sizes[SLOT_COUNT];
    replay_operands(r, at, made, slots);
    for (size_t slot = 0; slot < SLOT_COUNT; slot++)
        sizes[slot] = slots[slot].size;
    const compiled_formula *how = formula_compile(r->formulas, made->formula, sizes);
    if (!how || how->tape->nodes.count > MOST_FORMULA_NODES)
        return;
    for (const ref *step = how->steps.items; step < how->steps.items + how->steps.count; step++) {
        const tape_node *node = tape_at(how->tape, *step);
        word *out = r->scratch + *step * lanes;
        const ref *in = node->operands;
        size_t input = node->op == OP_INPUT ? how->inputs[node->detail] : 0;
        if (node->op != OP_INPUT)
            tape_evaluate_node(how->tape, *step, out,
                               (const word *const[]){r->scratch + in[0] * lanes, r->scratch + in[1] * lanes,
                                                     r->scratch + in[2] * lanes},
                               lanes);
        else if (input / 16 != SLOT_NUMBER)
            memcpy(out, replay_lanes(r, slots[input / 16].scalars[input % 16]), lanes * sizeof(word));
        for (size_t i = 0; input / 16 == SLOT_NUMBER && i < lanes; i++)
            out[i].f = made->number;
    }
    for (ref i = 0; i < extent_count(at->size); i++)
        memcpy(replay_lanes(r, at->first + i), r->scratch + how->result.scalars[i] * lanes, lanes * sizeof(word));
    r->work += (how->steps.count + 8) * lanes / NODE_LANE_BLOCK;
}

/* Recomputes what the last fix changed. */
static void replay_restore(replay *r) {
    for (size_t i = 0; i < r->stale.count; i++)
        compute(r, r->stale.items[i], TEST_SAMPLES * r->lanes_each);
    r->work += r->stale.count * r->lanes_each * TEST_SAMPLES / NODE_LANE_BLOCK;
    r->stale.count = r->stale_site_count = 0;
}

static void find_stale(replay *r, const candidate_fix *fix) {
    bool same = r->stale_site_count == fix->count;
    for (size_t k = 0; same && k < fix->count; k++)
        same = r->stale_sites[k] == fix->edits[k].site;
    if (same)
        return;
    replay_restore(r);
    const watched_tape *made = &r->recorded;
    bool *stale = NEW(bool, made->tape->nodes.count);
    ref first = (ref)made->tape->nodes.count;
    for (; r->stale_site_count < fix->count; r->stale_site_count++) {
        uint32_t id = r->stale_sites[r->stale_site_count] = fix->edits[r->stale_site_count].site;
        for (const visit *v = made->visits.items; v < made->visits.items + made->visits.count; v++) {
            if (v->site == id)
                memset(stale + v->first, true, extent_count(v->size));
            if (v->site == id && v->first < first)
                first = v->first;
        }
    }
    for (ref node = first; node < made->tape->nodes.count; node++) {
        const ref *in = tape_at(made->tape, node)->operands;
        if ((stale[node] |= r->needed[node] && (stale[in[0]] || stale[in[1]] || stale[in[2]])))
            LIST_ADD(r->stale, node);
    }
    r->work += (made->tape->nodes.count + made->visits.count) / 4;
    free(stale);
}

static double degrees_off(const replay *r, dvec3 written, dvec3 normal, const test_sample *at) {
    double angle = dvec3_angle(normal, at->want);
    if (r->test->needs_unit_length)
        angle += fmin(fmax(0, 100 * fabs(dvec3_length(written) - 1) - free_percent_of_length), most_degrees_for_length);
    return angle <= 180 ? angle : 180;
}

void replay_try(replay *r, const candidate_fix *fix, size_t count, replay_result *out) {
    const watched_tape *made = &r->recorded;
    size_t lanes = count * r->lanes_each;
    find_stale(r, fix);
    for (const ref *node = r->stale.items; node < r->stale.items + r->stale.count; node++) {
        compute(r, *node, lanes);
        const visit *at = r->visit_ending[*node] == NO_VISIT ? NULL : &made->visits.items[r->visit_ending[*node]];
        for (size_t k = 0; at && k < fix->count; k++)
            if (fix->edits[k].site == at->site)
                apply(r, at, &fix->edits[k], lanes);
    }
    r->work += (r->stale.count + 32) * lanes / NODE_LANE_BLOCK;
    out->mean = 0;
    out->wrong = out->moved = 0;
    for (size_t k = 0; k < 12; k++)
        out->moved |= memcmp(r->positions[k / 4][k % 4], replay_lanes(r, made->positions[k / 4][k % 4]),
                             lanes * sizeof(word)) != 0;
    for (size_t i = 0; i < count; i++) {
        float written[3];
        for (size_t k = 0; k < 3; k++)
            written[k] = replay_lanes(r, made->normal[k])[i * r->lanes_each].f;
        out->normals[i] = dvec3_normalize(dmat3_apply(r->to_world, dvec3_load(written)));
        double angle = degrees_off(r, dvec3_load(written), out->normals[i], &r->test->test_samples[i]);
        out->mean += angle / (double)count;
        out->wrong += angle > r->test->test_samples[i].allowed;
    }
}
