/* Chooses what the reference rests on. The exact normal stands, unless it describes no surface that is drawn:
 *
 * - the mesh has no normals of its own to differentiate along, or they are not those of its triangles;
 * - the shader reads data of each vertex (vertex_data.c);
 * - it takes its heights by cell (stepped_surface.c);
 * - it reads a height map of 8 bits (quantized_heights.c).
 *
 * They are tried in that order. Each either corrects the exact normal or puts the triangles' in its place. */
#include <stdlib.h>

#include "analysis/reference/private.h"

/* Cards of foliage have normals of their own on purpose, so only vertices inside a surface count. */
static bool has_deviating_normals(const shape *base) {
    const mesh *geometry = base->mesh;
    const indexed_triangles triangles = mesh_triangles(geometry);
    fans resting = fans_find(&triangles, DMAT3_IDENTITY, shape_weld(base, triangles.positions, false));
    float *bend = fans_bend(geometry, resting.welds, geometry->vertices->normal, INPUT_RATES);
    bool *deviates = NEW(bool, geometry->vertex_count);
    size_t count = 0, inside = 0;
    for (size_t i = 0; i < geometry->vertex_count; i++)
        count += deviates[i] = dvec3_angle(dvec3_load(resting.at[i].normal), dvec3_load(geometry->vertices[i].normal)) >
                               resting.at[i].spread + bend[i] / 2 + STORED_NORMAL_SLACK;
    fans_free(&resting);
    double enough = DEVIATING_SHARE * (double)geometry->vertex_count;
    if ((double)count > enough) {
        resting = fans_find(&triangles, DMAT3_IDENTITY, shape_weld(base, triangles.positions, true));
        for (size_t i = 0; i < geometry->vertex_count; i++)
            inside += deviates[i] && !resting.at[i].border;
        fans_free(&resting);
    }
    free(deviates);
    free(bend);
    return (double)inside > enough;
}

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
    if (facts->unconfirmed && s->moved.holds_inputs) { /* the fall-back on GL cannot take such inputs */
        facts->unconfirmed = false;
        surface_follow_fans(s, surface_fans(s)->at, BASIS_TRIANGLES);
    } else if (facts->unconfirmed) {
        return true;
    } else if (d->base->normals_from_faces) {
        surface_follow_fans(s, surface_fans(s)->at, BASIS_TRIANGLES);
    } else if (users && d->base->spec.kind == SHAPE_MESH && has_deviating_normals(d->base)) {
        surface_follow_fans(s, surface_fans(s)->at, BASIS_DEVIATING_NORMALS);
    } else if (s->moved.holds_inputs) {
        vertex_data_fit(s, predicted);
    }
    /* norma's own methods are held to the exact normal, so a displace() counts only with a normal of the user's. */
    bool judges_user = users || (d->displace->has_normal && facts->map_side);
    if (judges_user && !facts->basis && s->moved.has_steps && !facts->on_gl && steps_make_the_shape(s))
        surface_follow_fans(s, surface_fans(s)->at, BASIS_STEPPED);
    bool may_have_levels = users && !facts->on_gl && (!facts->basis || facts->basis == BASIS_STEPPED);
    return !may_have_levels || quantized_heights_fit(s, err);
}
