/* A backward slice: a site feeds the normal if a watch node of its value is live for the normal on the tape, and
 * likewise for the position. It is done by component, so `p` may feed the normal alone through `p.z` while `p.xy`
 * feed both. A site that another output rests on, as foam does on a slope, does not feed the normal alone.
 *
 * Watching every site of a large shader is slow, so a first trace watches only full expressions, and a second
 * watches the insides of those that matter. */
#include "analysis/mend/slice.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/mend/named_constants.h"
#include "analysis/mend/watched_tape.h"

static uint16_t live_components(const bool *live, const visit *at) {
    uint16_t bits = 0;
    for (ref i = 0; i < extent_count(at->size); i++)
        bits |= (uint16_t)(live[at->first + i] << i);
    return bits;
}

/* The components of directions: vectors on the way to the normal, and those that are normalised or go through a matrix.
 * To free(). */
static bool *find_directions(const watched_tape *made, const bool *normal) {
    const tape *t = made->tape;
    bool *is_direction = NEW(bool, t->nodes.count);
    for (const visit *at = made->visits.items; at < made->visits.items + made->visits.count; at++)
        if ((live_components(normal, at) & 7) == 7)
            memset(is_direction + at->first, true, extent_count(at->size));
    for (size_t i = 0; i < t->row_products.count; i++)
        is_direction[t->row_products.items[i].out] = true;
    for (ref r = 0; r < t->nodes.count; r++) {
        const ref *factors = tape_at(t, r)->operands;
        is_direction[r] |=
            tape_is(t, r, OP_RSQRT) ||
            (tape_is(t, r, OP_MUL) && (tape_is(t, factors[0], OP_RSQRT) || tape_is(t, factors[1], OP_RSQRT)));
    }
    return is_direction;
}

/* The nodes that the position rests on, and those that other outputs do. What reaches an output by way of a direction,
 * as it reaches a tangent or a reflection, is meant to change with the normal. To free(). */
static bool *find_held(const watched_tape *made, const bool *normal, const bool *position) {
    const tape *t = made->tape;
    bool *held = NEW(bool, t->nodes.count), *is_direction = find_directions(made, normal);
    for (size_t i = 0; i < made->other_outputs.count; i++)
        held[made->other_outputs.items[i]] = true;
    for (size_t r = t->nodes.count; r--;) {
        const tape_node *node = &t->nodes.items[r];
        held[r] = position[r] || (held[r] && !is_direction[r]);
        for (int k = 0; held[r] && k < op_table[node->op].operands; k++)
            held[node->operands[k]] = true;
    }
    free(is_direction);
    return held;
}

uint8_t *slice_sites(const instrumented *s, const test_case *test) {
    watched_tape made;
    if (!watched_tape_make(&made, s, test)) {
        watched_tape_free(&made);
        return NULL;
    }
    bool *normal = tape_find_live(made.tape, made.normal, 3),
         *position = tape_find_live(made.tape, (const ref *)made.positions, 12);
    bool *held = find_held(&made, normal, position);
    struct {
        uint16_t normal, position, held;
    } *components = memory_new(s->site_count, sizeof *components);
    for (const visit *at = made.visits.items; at < made.visits.items + made.visits.count; at++) {
        components[at->site].normal |= live_components(normal, at);
        components[at->site].position |= live_components(position, at);
        components[at->site].held |= live_components(held, at);
    }
    uint8_t *flags = NEW(uint8_t, s->site_count);
    for (size_t id = 0; id < s->site_count; id++)
        flags[id] =
            (uint8_t)((components[id].normal ? FEEDS_NORMAL : 0) | (components[id].position ? FEEDS_POSITION : 0) |
                      (components[id].normal & ~components[id].held ? FEEDS_NORMAL_ALONE : 0));
    free(components);
    free(held);
    free(normal);
    free(position);
    watched_tape_free(&made);
    return flags;
}

bool slice_watch_normal(instrumented *s, const test_case *test) {
    for (instrumented_stage *own = s->stages; own < s->stages + STAGE_COUNT && own->parsed_shader; own++)
        for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++)
            own->depths[i] = WATCH_VALUE;
    uint8_t *flags = instrumented_compile(s) ? slice_sites(s, test) : NULL;
    if (!flags)
        return false;
    for (instrumented_stage *own = s->stages; own < s->stages + STAGE_COUNT && own->parsed_shader; own++) {
        for (size_t i = 0; i < own->parsed_shader->full_expressions.count; i++) {
            uint8_t feeds = flags[own->first_site + own->parsed_shader->full_expressions.items[i].last_site];
            own->feeds_normal[i] = feeds & FEEDS_NORMAL;
            own->feeds_position[i] = feeds & FEEDS_POSITION;
            own->depths[i] = feeds & FEEDS_NORMAL_ALONE ? WATCH_SCOPE : WATCH_NOTHING;
        }
    }
    free(flags);
    named_constants_choose(s, test->draw);
    return instrumented_compile(s);
}
