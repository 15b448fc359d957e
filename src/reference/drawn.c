/* Holds the exact normal to the drawn triangles, and lets them take its place where it describes no real surface. */
#include <stdlib.h>
#include <string.h>

#include "reference/private.h"

enum { TRIANGLES_SEARCHED = 24, HALVINGS = 11, LAST_HALVINGS = 4 };

const fans *surface_fans(surface *s) {
    if (s->fans.at)
        return &s->fans;
    const draw *d = s->draw;
    const indexed_triangles drawn = mesh_triangles_at(d->base->mesh, (const vec4_array *)s->facts.positions);
    s->fans =
        fans_find(&drawn, affine_mul(d->transform, s->to_object).linear, shape_weld(d->base, drawn.positions, false));
    double side = dmat3_determinant(d->transform.linear) < 0 ? -1 : 1;
    for (size_t i = 0; i < draw_vertex_count(d); i++)
        dvec3_store(s->fans.at[i].normal,
                    dvec3_scale(dvec3_load(s->fans.at[i].normal), side * draw_instance_side(d, i)));
    return &s->fans;
}

dvec3 surface_normal_with(const surface *s, size_t vertex, const tangent_pair slopes) {
    dvec3 normal = dvec3_cross(dvec3_add(dvec3_load(s->along[vertex][0]), dvec3_load(slopes[0])),
                               dvec3_add(dvec3_load(s->along[vertex][1]), dvec3_load(slopes[1])));
    return dvec3_scale(dvec3_normalize(dmat3_apply(s->normal_matrix, normal)), draw_instance_side(s->draw, vertex));
}

void surface_amend(surface *s, tangent_pair *slopes, reference_basis basis) {
    surface_facts *facts = &s->facts;
    size_t count = draw_vertex_count(s->draw);
    if (!facts->exact)
        facts->exact = memcpy(memory_new(count, sizeof *facts->exact), facts->want, count * sizeof *facts->want);
    facts->basis = basis;
    for (size_t i = 0; i < count; i++) {
        dvec3 normal = surface_normal_with(s, i, (const float(*)[3])slopes[i]);
        dvec3_store(facts->want[i], normal);
        bool settled = basis != BASIS_HYBRID || facts->excluded[i] == EXCLUDED_SINGULAR;
        if (settled || !facts->excluded[i])
            facts->excluded[i] = dvec3_is_finite(normal) ? EXCLUDED_NOT : EXCLUDED_SINGULAR;
    }
    free(facts->slack);
    facts->slack = fans_bend(s->draw->base->mesh, surface_fans(s)->welds, *facts->want, 3);
    for (size_t i = 0; i < count; i++) {
        bool amended = basis != BASIS_HYBRID ||
                       dvec3_length(dvec3_load(slopes[i][0])) + dvec3_length(dvec3_load(slopes[i][1])) > 0;
        if (amended)
            facts->slack[i] *= s->fans.at[i].border ? BORDER_SLACK_SHARE : INNER_SLACK_SHARE;
        else
            facts->slack[i] = 0;
    }
    free(s->slopes);
    s->slopes = slopes;
}

/* Lifts the tangents along the exact normal until they lie across `normal`, as a height field's would. */
static void slopes_towards(const surface *s, size_t vertex, dvec3 normal, tangent_pair slopes) {
    const dvec3 along[2] = {dvec3_load(s->along[vertex][0]), dvec3_load(s->along[vertex][1])};
    dvec3 exact = dvec3_normalize(dvec3_cross(along[0], along[1])), any = dvec3_perpendicular(normal);
    double facing = dvec3_dot(exact, normal);
    for (size_t axis = 0; axis < 2; axis++)
        dvec3_store(slopes[axis], facing > LEAST_LIFT_COSINE
                                      ? dvec3_scale(exact, -dvec3_dot(along[axis], normal) / facing)
                                      : dvec3_sub(axis ? dvec3_cross(normal, any) : any, along[axis]));
}

void surface_follow_fans(surface *s, const drawn_fan *followed, reference_basis basis) {
    size_t count = draw_vertex_count(s->draw);
    tangent_pair *slopes = NEW(tangent_pair, count);
    for (size_t i = 0; i < count; i++) {
        dvec3 normal = dmat3_apply_transposed(s->draw->transform.linear, dvec3_load(followed[i].normal));
        for (size_t axis = 0; axis < 2; axis++)
            if (!dvec3_is_finite(dvec3_load(s->along[i][axis])))
                memset(s->along[i][axis], 0, sizeof s->along[i][axis]);
        slopes_towards(s, i, dvec3_scale(dvec3_normalize(normal), draw_instance_side(s->draw, i)), slopes[i]);
    }
    surface_amend(s, slopes, basis);
    for (size_t i = 0; i < count; i++)
        s->facts.slack[i] = fmaxf(s->facts.slack[i], followed[i].spread);
}

/* How much of the way from `a` to `b` the derivatives at its ends do not account for. */
static double unexplained(const base_point bases[2], const surface_point ends[2]) {
    dvec3 way = dvec3_sub(bases[1].p, bases[0].p), left = dvec3_sub(ends[1].q, ends[0].q);
    for (size_t k = 0; k < 2; k++)
        left = dvec3_add_scaled(dvec3_add_scaled(left, ends[k].along[0], -dvec3_dot(way, bases[k].t) / 2),
                                ends[k].along[1], -dvec3_dot(way, bases[k].b) / 2);
    return fabs(dvec3_dot(left, surface_point_normal(&ends[0])));
}

/* Halves the way across a triangle towards what is unexplained. Of a bend or a kink that vanishes; a step stays. */
static bool hides_a_step(surface_probe *p, size_t triangle, size_t way) {
    static const dvec2 corners[3] = {{0.02, 0.03}, {0.95, 0.02}, {0.03, 0.95}}; /* clear of kinks along the edges */
    dvec2 from = corners[way % 3], to = corners[(way + 1) % 3];
    double left = 0, before = 0;
    for (int halving = 0; halving < HALVINGS; halving++) {
        const dvec2 places[3] = {from, {(from.x + to.x) / 2, (from.y + to.y) / 2}, to};
        base_point bases[3];
        surface_point ends[3];
        for (size_t k = 0; k < 3; k++)
            bases[k] = shape_triangle_point(p->surface->draw->base, triangle, places[k].x, places[k].y);
        probe_run(p, bases, bases, 3, false, ends);
        double halves[2] = {unexplained(bases, ends), unexplained(bases + 1, ends + 1)};
        *(halves[0] > halves[1] ? &to : &from) = places[1];
        left = fmax(halves[0], halves[1]);
        before = halving == HALVINGS - 1 - LAST_HALVINGS ? left : before;
    }
    return left > STEP_PERSISTENCE * before && left > surface_tear_length(p->surface);
}

static bool *find_disagreements(surface *s, double *share) {
    const drawn_fan *drawn = surface_fans(s)->at;
    size_t count = draw_vertex_count(s->draw), found = 0;
    bool *disagrees = NEW(bool, count);
    double least_cosine = cos(STEP_DISAGREEMENT / DEGREES_PER_RADIAN);
    for (size_t i = 0; i < count; i++)
        found += disagrees[i] =
            !drawn[i].border && dvec3_dot(dvec3_load(drawn[i].normal), dvec3_load(s->facts.want[i])) < least_cosine;
    *share = (double)found / (double)count;
    return disagrees;
}

static bool is_flat_between_steps(const surface *s) {
    const mesh *geometry = s->draw->base->mesh;
    for (size_t i = 0; i < geometry->vertex_count; i++)
        if (dvec3_angle(dmat3_apply(s->normal_matrix, dvec3_load(geometry->vertices[i].normal)),
                        dvec3_load(s->facts.want[i])) > STEP_DISAGREEMENT)
            return false;
    return true;
}

/* Whether the heights come by index or by cell, so that the derivative misses them. */
static bool is_stepped(surface *s) {
    const mesh *geometry = s->draw->base->mesh;
    double share;
    bool *disagrees = find_disagreements(s, &share);
    LIST(uint32_t) triangles = {0};
    /* A lookup by index is no cliff, however little of the shape it raises. */
    bool worth_a_search = share > (s->facts.map_side ? 0 : is_flat_between_steps(s) ? LONE_STEPS_SHARE : STEPPED_SHARE);
    for (uint32_t i = 0; worth_a_search && i < geometry->triangle_count; i++) {
        const uint32_t *corners = geometry->indices + 3 * (size_t)i;
        if (disagrees[corners[0]] && disagrees[corners[1]] && disagrees[corners[2]])
            LIST_ADD(triangles, i);
    }
    size_t steps = 0;
    surface_probe p = probe_open(s);
    for (size_t i = 0; triangles.count && i < TRIANGLES_SEARCHED && steps + 3 > i / 3; i++) {
        size_t triangle = triangles.items[(size_t)(fmod(0.6180339887 * (double)i, 1) * (double)triangles.count)];
        steps += hides_a_step(&p, triangle, 0) || hides_a_step(&p, triangle, 1) || hides_a_step(&p, triangle, 2);
    }
    probe_close(&p);
    free(triangles.items);
    free(disagrees);
    return 2 * steps > TRIANGLES_SEARCHED;
}

/* Cards of foliage have normals of their own on purpose, so only vertices inside a surface count. */
static bool has_misfit_normals(const shape *base) {
    const mesh *geometry = base->mesh;
    const indexed_triangles triangles = mesh_triangles(geometry);
    fans resting = fans_find(&triangles, DMAT3_IDENTITY, shape_weld(base, triangles.positions, false));
    float *bend = fans_bend(geometry, resting.welds, geometry->vertices->normal, INPUT_RATES);
    bool *misfit = NEW(bool, geometry->vertex_count);
    size_t count = 0, inside = 0;
    for (size_t i = 0; i < geometry->vertex_count; i++)
        count += misfit[i] = dvec3_angle(dvec3_load(resting.at[i].normal), dvec3_load(geometry->vertices[i].normal)) >
                             resting.at[i].spread + bend[i] / 2 + STORED_NORMAL_SLACK;
    fans_free(&resting);
    double enough = DEVIATING_SHARE * (double)geometry->vertex_count;
    if ((double)count > enough) {
        resting = fans_find(&triangles, DMAT3_IDENTITY, shape_weld(base, triangles.positions, true));
        for (size_t i = 0; i < geometry->vertex_count; i++)
            inside += misfit[i] && !resting.at[i].border;
        fans_free(&resting);
    }
    free(misfit);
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

bool drawn_fit(surface *s, const vec4_array *predicted, error *err) {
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
    } else if (users && d->base->spec.kind == SHAPE_MESH && has_misfit_normals(d->base)) {
        surface_follow_fans(s, surface_fans(s)->at, BASIS_MISFIT_NORMALS);
    } else if (s->moved.holds_inputs && !hybrid_fit(s, predicted, err)) {
        return false;
    }
    /* norma's own methods are held to the exact normal, so a displace() counts only with a normal of the user's. */
    bool judges_user = users || (d->displace->has_normal && facts->map_side);
    if (judges_user && !facts->basis && s->moved.has_steps && !facts->on_gl && is_stepped(s))
        surface_follow_fans(s, surface_fans(s)->at, BASIS_STEPPED);
    bool may_have_levels = users && !facts->on_gl && (!facts->basis || facts->basis == BASIS_STEPPED);
    return !may_have_levels || levels_fit(s, err);
}
