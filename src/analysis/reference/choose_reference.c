/* Chooses what the reference rests on. The exact normal stands, unless it describes no surface that is drawn:
 *
 * - the mesh has no normals of its own to differentiate along, or they do not fit its triangles (triangle_fit.c);
 * - the shader reads data of each vertex (vertex_data.c);
 * - it takes its heights by cell (stepped_surface.c);
 * - it reads a height map of 8 bits (quantized_heights.c).
 *
 * They are tried in that order. Each either corrects the exact normal or puts the triangles' in its place. */
#include <stdlib.h>

#include "analysis/reference/private.h"

/* Joints and morph targets come in textures too, but are not looked up by the place on the surface. */
static bool is_read_by_place(const traced *from, ref texel) {
    bool *live = tape_find_live(from->tape, tape_at(from->tape, texel)->operands, 2), by_place = false;
    for (size_t i = 0; i < INPUT_RATES; i++)
        by_place |= live[from->inputs[i]];
    free(live);
    return by_place;
}

static int least_map_side(const traced *from) {
    const tape *t = from->tape;
    bool *live = tape_find_live(t, from->position, 3), *asked = NEW(bool, t->samplers.count);
    int least = 0;
    for (ref r = 0; r < t->nodes.count; r++) {
        size_t sampler = tape_at(t, r)->detail / 4;
        if (!live[r] || !tape_is(t, r, OP_TEXEL) || asked[sampler])
            continue;
        asked[sampler] = true;
        const image *map = t->samplers.items[sampler].value.image;
        int side = map->width > map->height ? map->width : map->height;
        least = (least && least < side) || !is_read_by_place(from, r) ? least : side;
    }
    free(asked);
    free(live);
    return least;
}

bool basis_choose(surface *s, const vec4_array *predicted, error *err) {
    const draw *d = s->draw;
    surface_facts *facts = &s->facts;
    if (!d->vertex || facts->not_finite)
        return true;
    facts->map_side = least_map_side(&s->moved.traced);
    bool users = draw_is_users(d);
    if (users && d->base->spec.kind == SHAPE_MESH && !d->base->normals_from_faces)
        facts->stored = triangle_fit_at_rest(d);
    if (facts->unconfirmed && s->moved.holds_inputs) { /* the fall-back on GL cannot take such inputs */
        facts->unconfirmed = false;
        surface_follow_fans(s, surface_fans(s)->at, BECAUSE_UNCONFIRMED);
    } else if (facts->unconfirmed) {
        return true;
    } else if (d->base->normals_from_faces) {
        surface_follow_fans(s, surface_fans(s)->at, BECAUSE_NORMALS_MISSING);
    } else if (facts->stored.is_error) {
        surface_follow_fans(s, surface_fans(s)->at, BECAUSE_NORMALS_ARE_WRONG);
    } else if (s->moved.holds_inputs) {
        vertex_data_fit(s, predicted);
    }
    /* norma's own methods are held to the exact normal, so a displace() counts only with a normal of the user's. */
    bool judges_user = users || (d->displace->has_normal && facts->map_side);
    if (judges_user && !facts->basis && s->moved.has_steps && !facts->on_gl && steps_make_the_shape(s))
        surface_follow_fans(s, surface_fans(s)->at, BECAUSE_OF_STEPS);
    bool may_have_levels = users && !facts->on_gl && (!facts->basis || facts->triangles_because == BECAUSE_OF_STEPS);
    return !may_have_levels || quantized_heights_fit(s, err);
}
