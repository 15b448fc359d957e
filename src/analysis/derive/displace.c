/* Deriving for a displace(). */
#include <stdlib.h>

#include "analysis/derive/derivation.h"

/* Both counts include the position, whose work a compiler shares, and leave out the final normalize(). */
static void add_cost(const derivation *d, text *out) {
    const tape *t = d->surface.tape;
    const ref *q = d->surface.position;
    size_t alone = tape_count_operations(t, q, 3), offsets_and_cross = 2 + 6 + 9;
    size_t exact =
        tape_count_operations(t, (const ref[]){q[0], q[1], q[2], d->normal[0], d->normal[1], d->normal[2]}, 6);
    text_format(out, "// Position and normal take %zu operations; with forward differences they take about %zu.\n",
                exact, 3 * alone + offsets_and_cross);
}

static void add_head(derivation *d, const char *name, text *out) {
    tape *t = d->surface.tape;
    const char *parameters[] = {"p", "n", "uv"};
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        if (draw_declares(d->draw, parameters[i])) /* it would hide that uniform */
            parameters[i] = arena_format(&t->pool, "_%s", parameters[i]);
    for (size_t i = 0; i < INPUT_TANGENT; i++)
        t->inputs.items[i] = arena_format(&t->pool, "%s.%c", parameters[i / 3], "xyz"[i % 3]);
    text_format(out, "vec3 %s(vec3 %s, vec3 %s, vec2 %s) {\n", name, parameters[0], parameters[1], parameters[2]);
}

/* A function of the coordinate that is constant on a plane was surely written for another shape, such as the ground. */
static bool reads_across_plane(const derivation *d) {
    tape *t = d->surface.tape;
    const ref *q = d->surface.position;
    dvec3 facing = shape_vertex_point(d->draw->base, 0).n;
    size_t across = fabs(facing.z) > 0.5 ? 2 : facing.y > 0.5;
    bool *live = tape_find_live(t, (const ref[]){q[(across + 1) % 3], q[(across + 2) % 3]}, 2);
    bool reads = live[d->surface.inputs[INPUT_POSITION + across]];
    free(live);
    return reads;
}

char *derive_function(const draw *called, trace_opts tracing, const char *name, error *err) {
    derivation d = {called, .tracing = tracing};
    text out = {0};
    bool ok = derivation_trace(&d, err);
    d.only_for_its_shape = ok && called->base->spec.kind == SHAPE_PLANE && !reads_across_plane(&d);
    if (ok && derivation_differentiate(&d, "displace()", called->displace->named_at, err)) {
        /* The file that it is appended to may not end its last line. */
        text_add(&out, "\n// The exact normal of displace(), by automatic differentiation (norma derive).\n");
        derivation_describe(&d, &out);
        add_cost(&d, &out);
        add_head(&d, name, &out);
        derivation_print(&d, &out);
    }
    traced_free(&d.surface);
    return out.chars;
}
