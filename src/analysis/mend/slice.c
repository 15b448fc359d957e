/* A backward slice: a site feeds the normal if a watch node of its value is live for the normal on the tape, and
 * likewise for the position. It is done by component, so `p` may feed the normal alone through `p.z` while `p.xy`
 * feed both.
 *
 * Watching every site of a large shader is slow, so a first trace watches only full expressions, and a second
 * watches the insides of those that matter. */
#include "analysis/mend/slice.h"

#include <stdlib.h>

#include "analysis/mend/named_constants.h"
#include "analysis/mend/watched_tape.h"

static uint16_t live_components(const bool *live, const visit *at) {
    uint16_t bits = 0;
    for (ref i = 0; i < extent_count(at->size); i++)
        bits |= (uint16_t)(live[at->first + i] << i);
    return bits;
}

uint8_t *slice_sites(const instrumented *s, const test_case *test) {
    watched_tape made;
    if (!watched_tape_make(&made, s, test)) {
        watched_tape_free(&made);
        return NULL;
    }
    bool *normal = tape_find_live(made.tape, made.normal, 3),
         *position = tape_find_live(made.tape, (const ref *)made.positions, 12);
    uint16_t(*components)[2] = memory_new(s->site_count, sizeof *components);
    for (const visit *at = made.visits.items; at < made.visits.items + made.visits.count; at++) {
        components[at->site][0] |= live_components(normal, at);
        components[at->site][1] |= live_components(position, at);
    }
    uint8_t *flags = NEW(uint8_t, s->site_count);
    for (size_t id = 0; id < s->site_count; id++)
        flags[id] = (uint8_t)((components[id][0] ? FEEDS_NORMAL : 0) | (components[id][1] ? FEEDS_POSITION : 0) |
                              (components[id][0] & ~components[id][1] ? FEEDS_NORMAL_ALONE : 0));
    free(components);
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
