/* In dot(n, l) * diffuse + pow(dot(n, h), s) + dot(t, h), four vectors meet another, and only n is a normal. It is told
 * by its provenance (provenance.c), and never by how well it fits the surface, since a wrong normal must be found too:
 * l is the way to a lamp, h is made of that, and t lies across the normal that the mesh hands in.
 *
 * Several normals may be left. Those that share a source, such as a normal and its mapped form, are one family, for
 * which the one with the most in it stands. Each other family is judged as well. */
#include "draw/roles/lit_vectors.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

typedef struct {
    const shader_vectors *vectors;
    const pipeline *pipeline;
    const sampling *sampling;
    const lighting_spaces *spaces;
    dependencies position, stored; /* the bits of those two attributes */
    bool is_sheet;
} normal_search;

/* What the other vectors of its products are. */
typedef struct {
    bool eye, lamp, sun, unit_sun, half_way;
    bool unit_way; /* a lamp or the eye, as a direction; a clipping plane meets the position itself */
    bool centre;   /* the way from a place inside the mesh, as on a sky dome */
    bool way_back; /* one points to a lamp or the eye, and not from it */
    bool shades;
    bool is_light_itself; /* a half vector that it meets was made from it */
    uint32_t proven_spaces;
} partners;

static bool is_direction(const shader_vector *v) { return v->is_unit || v->normalised; }

static bool is_light_of(const shader_vector *v, const shader_vector *half) {
    return angle_between_lines(v->values[0], vector_mirrored_in(half->half_way_from->values[0], half->values[0])) <
           SAME_ANGLE;
}

static uint32_t spaces_shown_by(const shader_vector *v) {
    return v->is_way && (!v->focus_is_inside || least_off_surface(v) > RELATED_ANGLE) ? v->radial : 0;
}

/* Ways from a place fan out as the points do, and ways to it close in. */
static bool points_to_its_place(const normal_search *search, const shader_vector *way) {
    if (!way->radial)
        return true;
    const sampling *s = search->sampling;
    const dmat3 from_clip = search->spaces->items[__builtin_ctz(way->radial)].from_clip;
    double spreading = 0;
    for (size_t i = 1; i < s->count; i++)
        spreading += dvec3_dot(dvec3_sub(way->values[i], way->values[0]),
                               dmat3_apply(from_clip, dvec3_sub(s->corners[i][0], s->corners[0][0])));
    return !(spreading > 0);
}

static void add_partner(const normal_search *search, const shader_vector *v, const shader_vector *other,
                        partners *met) {
    /* Where no normal is handed in, a way from the undisplaced position cannot be told from a formula. */
    const bool is_from_rest =
        other->is_unit && !other->is_constant && other->attributes && other->attributes == search->position;
    const bool is_sun = other->is_constant && !(other->made_of & (search->stored | FROM_ACROSS));
    met->unit_way |= other->is_unit && !other->is_constant;
    met->sun |= is_sun;
    met->unit_sun |= is_sun && other->is_unit;
    const bool is_to_place = other->is_way || (other->radial && !(other->made_of & search->stored));
    met->eye |= is_to_place && other->points_to_eye;
    met->centre |= is_to_place && other->focus_is_within;
    met->lamp |= (is_to_place && !other->points_to_eye) || (is_from_rest && !other->radial && !other->is_made_of_way);
    met->way_back |= !is_sun && points_to_its_place(search, other);
    met->half_way |= other->half_way_from != NULL;
    met->is_light_itself |= other->half_way_from && is_light_of(v, other);
    met->proven_spaces |= spaces_shown_by(other->half_way_from ? other->half_way_from : other);
}

static bool is_made_of_product_with(const pipeline *p, const shader_vector *made, const shader_vector *v) {
    const tape *t = v->in_fragment ? p->fragment.tape : p->vertex.tape;
    bool *live = tape_find_live(t, made->refs, 3), found = false;
    for (ref r = 0; !found && r < t->nodes.count; r++) {
        const tape_dot_product *dot = live[r] && tape_is(t, r, OP_DOT) ? &t->dots.items[tape_at(t, r)->detail] : NULL;
        found = dot && !dot->of_matrix &&
                !memcmp(dot->a, v->refs, sizeof v->refs) != !memcmp(dot->b, v->refs, sizeof v->refs);
    }
    free(live);
    return found;
}

/* Whether `reflected` is some constant, as a sun is, mirrored in `v`. */
static bool is_reflection_in(const normal_search *search, const shader_vector *reflected, const shader_vector *v) {
    const dvec3 first = vector_mirrored_in(reflected->values[0], v->values[0]);
    bool is_reflection =
        reflected->in_fragment == v->in_fragment && v->made_of && (reflected->made_of & v->made_of) == v->made_of;
    for (size_t i = 1; is_reflection && i < search->sampling->count; i++)
        is_reflection = angle_between_lines(vector_mirrored_in(reflected->values[i], v->values[i]), first) < SAME_ANGLE;
    return is_reflection && is_made_of_product_with(search->pipeline, reflected, v);
}

/* Then it was made to be so, as the axis about which a blur turns a ray is, and their product lights nothing. */
static bool is_always_across_way(const sampling *s, const shader_vector *v, const shader_vector *way) {
    bool is_across = way->radial && !way->is_constant && !v->is_constant;
    for (size_t i = 0; is_across && i < s->count; i++)
        is_across = angle_between_lines(v->values[i], way->values[i]) > 90 - SAME_ANGLE;
    return is_across;
}

static partners find_partners(const normal_search *search, size_t index) {
    const shader_vectors *all = search->vectors;
    partners met = {0};
    const shader_vector *v = &all->list.items[index];
    for (size_t i = 0; i < 2 * all->products.count; i++) {
        const vector_product dot = all->products.items[i / 2];
        const shader_vector *own = &all->list.items[i % 2 ? dot.a : dot.b],
                            *other = &all->list.items[i % 2 ? dot.b : dot.a];
        if (dot.makes_normal ||
            (own == v && !(v->made_of & search->stored) && is_always_across_way(search->sampling, v, other)))
            continue;
        met.shades |= own == v && dot.shades;
        if (own == v)
            add_partner(search, v, other, &met);
        else if (other->is_way && is_reflection_in(search, own, v)) /* as in Phong's highlight */
            met.proven_spaces |= spaces_shown_by(other);
    }
    return met;
}

/* A constant can be a normal only of a surface that faces one way. A sky dome's is the sun. */
static bool is_constant_normal(const normal_search *search, const shader_vector *v, partners met) {
    const bool meets_lamp = met.lamp && met.unit_way && (search->is_sheet || !met.centre),
               meets_eye = met.eye && met.unit_way;
    if (!v->is_unit || met.is_light_itself)
        return false;
    return met.half_way || meets_lamp || (search->is_sheet && (meets_eye || (v->dependencies && met.sun)));
}

/* As (slope, slope, 1) is, before it is normalised. */
static bool is_about_unit(const sampling *s, const shader_vector *v) {
    bool is_near = true;
    for (size_t i = 0; i < s->count; i++)
        is_near &= fabs(dvec3_length(v->values[i]) - 1) < UNNORMALISED_SLACK;
    return is_near;
}

/* Colours, positions and the insides of noise are multiplied by constants too, so one that is not of unit length needs
 * more to show for itself. */
static bool is_computed_normal(const normal_search *search, const shader_vector *v, partners met) {
    if (v->is_unit)
        return v->normalised || !(v->made_of & search->position) || least_off_surface(v) < RELATED_ANGLE;
    /* No colour meets a half vector, so this is a map's texel that lights as it is stored. */
    if (met.half_way && v->made_of & FROM_TEXTURE)
        return true;
    const bool meets_direction = (met.lamp && met.unit_way) || met.half_way || met.unit_sun;
    const bool meets_sure_light = (met.lamp && met.unit_way) || met.half_way ||
                                  (met.unit_sun && (v->varying || least_off_surface(v) < RELATED_ANGLE));
    if (meets_sure_light && v->made_of & search->position && !v->radial && is_about_unit(search->sampling, v) &&
        vector_has_negative_part(search->sampling, v))
        return true;
    const bool is_attribute = v->made_of & FROM_INPUTS && !(v->made_of & (search->position | ~FROM_INPUTS));
    return meets_direction && !(v->dependencies & FROM_PATTERN) && is_attribute &&
           vector_has_negative_part(search->sampling, v);
}

static normal_origin find_origin(const normal_search *search, const shader_vector *v, partners met) {
    if (!(met.eye || met.lamp || met.sun || met.half_way) || v->is_way || v->half_way_from)
        return ORIGIN_NONE;
    if (v->is_made_of_way)
        return is_direction(v) && !v->is_constant ? ORIGIN_TRACED : ORIGIN_NONE;
    /* Ambient light may be given for each axis, and weighted by abs(n) or n * n. */
    if (!(met.eye || met.lamp || met.unit_sun || met.half_way) && !v->is_constant &&
        !vector_has_negative_part(search->sampling, v) && least_off_surface(v) > SURE_ANGLE)
        return ORIGIN_NONE;
    if (v->made_of & search->stored &&
        (is_direction(v) || !(v->made_of & search->position) || least_off_surface(v) < RELATED_ANGLE))
        return ORIGIN_MESH;
    if (v->made_of & FROM_ACROSS && is_direction(v))
        return ORIGIN_MESH;
    if (v->is_constant && !(v->made_of & ~search->position))
        return is_constant_normal(search, v, met) ? ORIGIN_CONSTANT : ORIGIN_NONE;
    if (v->radial && v->made_of & search->position)
        return v->is_unit ? ORIGIN_SPHERE : ORIGIN_NONE;
    return is_computed_normal(search, v, met) ? ORIGIN_COMPUTED : ORIGIN_NONE;
}

/* What is made of gl_FragCoord alone is found along a ray through the pixel, and only seems to be constant. */
static bool is_from_pixel_ray(const normal_search *search, const shader_vector *v) {
    return v->in_fragment && !v->made_of &&
           v->dependencies & probe_input_bit(&search->pipeline->fragment, "gl_FragCoord");
}

static lit_vector describe_use(const normal_search *search, size_t index) {
    const shader_vector *v = &search->vectors->list.items[index];
    const partners met = find_partners(search, index);
    const normal_origin origin = find_origin(search, v, met);
    return (lit_vector){.vector = v,
                        .origin = origin && is_from_pixel_ray(search, v) ? ORIGIN_TRACED : origin,
                        .shades = met.shades,
                        .meets_source = met.lamp || met.sun || met.half_way,
                        .meets_incident_ray = met.eye && met.shades && !met.way_back,
                        .is_doubtful = !met.half_way && (!v->dependencies || !(met.lamp || met.sun)),
                        .unnegated = met.way_back ? NULL : vectors_find_unnegated(search->vectors, search->pipeline, v),
                        .proven_spaces = met.proven_spaces};
}

static int count_sources(const shader_vector *v) { return __builtin_popcountll(v->made_of); }

/* The normal as the mesh hands it to that stage: the first of the vectors that are made of it and of least else. */
static const shader_vector *find_root(const normal_search *search, bool in_fragment) {
    const shader_vector *root = NULL, *first = search->vectors->list.items;
    for (const shader_vector *v = first; v < first + search->vectors->list.count; v++) {
        const bool is_of_mesh = v->made_of & (search->stored ? search->stored : FROM_ACROSS);
        if (v->in_fragment != in_fragment || !is_of_mesh || !v->normalised || v->is_way || v->is_made_of_way)
            continue;
        if (!root || count_sources(v) < count_sources(root) ||
            (count_sources(v) == count_sources(root) && v->refs[0] < root->refs[0]))
            root = v;
    }
    return root;
}

/* Of two that lie across each other, it is the one further from the root, or with no root the one made later. */
static bool is_tangent_of(const normal_search *search, const shader_vector *v, const shader_vector *other) {
    const sampling *s = search->sampling;
    if (v->in_fragment != other->in_fragment || mean_angle_between(s, v, other) < TANGENT_ANGLE)
        return false;
    const shader_vector *root = find_root(search, v->in_fragment);
    return root ? mean_angle_between(s, v, root) > mean_angle_between(s, other, root) : v->refs[0] > other->refs[0];
}

static void drop_tangents(const normal_search *search, lit_vector *uses, size_t count) {
    for (lit_vector *use = uses; use < uses + count; use++)
        for (const lit_vector *other = uses; use->origin && other < uses + count; other++)
            if (other->origin && other->origin <= use->origin && use->origin <= ORIGIN_COMPUTED &&
                is_tangent_of(search, use->vector, other->vector))
                use->origin = ORIGIN_NONE;
}

static bool has_more_in_it(const shader_vector *a, const shader_vector *b) {
    return a->made_of != b->made_of && (a->made_of & b->made_of) == b->made_of;
}

/* Whether `v` is in products only on the way to `later`, as n is in n - dot(n, up) * slopes. */
static bool is_tilted_into(const normal_search *search, const shader_vector *v, const shader_vector *later) {
    if (!(least_off_surface(later) < RELATED_ANGLE) || !is_made_of_product_with(search->pipeline, later, v) ||
        is_reflection_in(search, later, v))
        return false;
    const shader_vectors *all = search->vectors;
    const probe *stage = v->in_fragment ? &search->pipeline->fragment : &search->pipeline->vertex;
    bool *upstream = tape_find_live(stage->tape, later->refs, 3), lights = false;
    for (const vector_product *dot = all->products.items; dot < all->products.items + all->products.count; dot++)
        if (&all->list.items[dot->a] == v || &all->list.items[dot->b] == v)
            lights |= dot->shades && !upstream[dot->node];
    free(upstream);
    return !lights;
}

static bool outranks(const normal_search *search, const lit_vector *a, const lit_vector *b) {
    const shader_vector *u = a->vector, *v = b->vector;
    if (a->origin != b->origin)
        return a->origin < b->origin;
    /* Nothing in the shader sets one constant apart from another. */
    if (a->origin == ORIGIN_CONSTANT)
        return a->is_doubtful != b->is_doubtful ? b->is_doubtful : least_off_surface(u) < least_off_surface(v);
    if (u->in_fragment != v->in_fragment)
        return u->in_fragment;
    if (is_direction(u) != is_direction(v))
        return is_direction(u);
    if (a->shades != b->shades)
        return a->shades;
    if (has_more_in_it(u, v) || has_more_in_it(v, u))
        return has_more_in_it(u, v);
    if (a->meets_source != b->meets_source)
        return a->meets_source;
    if (is_tilted_into(search, u, v) || is_tilted_into(search, v, u))
        return is_tilted_into(search, v, u);
    /* Engines light with one normal in two spaces. The first made is nearest to what the author wrote. */
    return u->refs[0] < v->refs[0];
}

/* Whether a vertex shader's vector is, but for its length, a varying that the fragment shader's normal rests on. */
static bool is_handed_to(const normal_search *search, const shader_vector *v, const shader_vector *normal) {
    const shader_vector *first = search->vectors->list.items;
    for (const shader_vector *input = first; input < first + search->vectors->list.count; input++)
        if (input->varying && input->dependencies & normal->dependencies &&
            mean_angle_between(search->sampling, v, input) < SAME_ANGLE)
            return true;
    return false;
}

static bool turns(const sampling *s, const shader_vector *v) {
    for (size_t i = 1; i < s->count; i++)
        if (dvec3_angle(v->values[i], v->values[0]) > SAME_ANGLE)
            return true;
    return false;
}

/* It fits the surface as well as `known` does, but in none of the spaces of the lights that it meets. */
static bool is_in_other_space(const lit_vector *use, const shader_vector *known) {
    const shader_vector *v = use->vector;
    bool is_astray = v != known && use->proven_spaces && v->is_unit &&
                     fabs(least_off_surface(v) - least_off_surface(known)) < SPACE_TIE_ANGLE;
    for (size_t space = 0; space < MOST_SPACES; space++)
        is_astray &=
            !(use->proven_spaces >> space & 1) || v->off_surface[space] > least_off_surface(v) + LEAST_SPACE_MISS;
    return is_astray;
}

/* A formula of the position alone may be a way to the eye that could not be recognised, so it is not among them. Nor
 * is one that waves do not turn, such as the way from a planet's centre to a small model. */
static bool is_another_normal(const normal_search *search, const lit_vectors *found, const lit_vector *use) {
    const shader_vector *v = use->vector;
    if (use->origin <= ORIGIN_COMPUTED && found->count == 1 && is_in_other_space(use, found->items->vector))
        return true;
    bool is_new =
        use->origin == ORIGIN_MESH || (use->origin == ORIGIN_COMPUTED && v->is_unit && turns(search->sampling, v) &&
                                       v->attributes & FROM_PATTERN && !(v->attributes & FROM_TEXTURE));
    for (size_t i = 0; is_new && i < found->count; i++) {
        const shader_vector *known = found->items[i].vector;
        const bool has_own_source = v->in_fragment == known->in_fragment
                                        ? !(v->dependencies & known->dependencies & FROM_INPUTS)
                                        : !v->in_fragment && use->meets_source && !is_handed_to(search, v, known);
        is_new = has_own_source && mean_angle_between(search->sampling, v, known) > SAME_ANGLE;
    }
    return is_new;
}

/* Whether the one is the other in some other axes: the angles between its values at different sites are the same. */
static bool is_turned_copy(const sampling *s, const dvec3 *a, const dvec3 *b) {
    for (size_t i = 0; i < s->count; i++) {
        const size_t next = (i + 1) % s->count, far = (i + s->count / 2) % s->count;
        if (fabs(dvec3_angle(a[i], a[next]) - dvec3_angle(b[i], b[next])) > SPACE_TIE_ANGLE ||
            fabs(dvec3_angle(a[i], a[far]) - dvec3_angle(b[i], b[far])) > SPACE_TIE_ANGLE)
            return false;
    }
    return true;
}

static bool repeats_normal(const normal_search *search, const shader_vector *v, const shader_vector *normal) {
    const shader_vector *first = search->vectors->list.items;
    for (const shader_vector *own = first; own < first + search->vectors->list.count; own++) {
        const bool is_source = own->varying && normal->in_fragment && own->dependencies & normal->dependencies;
        if ((own == normal || is_source) && is_turned_copy(search->sampling, v->values, own->values))
            return true;
    }
    return false;
}

/* That is how a planet's cube map is laid on it, whatever mountains are raised afterwards. */
static bool is_attribute_as_stored(const sampling *s, const shader_vector *v) {
    for (size_t i = 0; i < s->count; i++)
        if (angle_between_lines(v->values[i], stream_vector(s->normal, site_corner(&s->sites[i], 0))) > SAME_ANGLE)
            return false;
    return true;
}

/* A varying of its own may light with no product, by a cube map or by a blend between the sky and the ground. */
static bool lights_without_product(const normal_search *search, const lit_vectors *found, const shader_vector *v) {
    const sampling *s = search->sampling;
    bool is_new = v->varying && v->made_of & search->stored && (v->is_shown || v->picks_texel) && is_direction(v) &&
                  !v->is_way && !v->is_made_of_way && least_off_surface(v) < RELATED_ANGLE &&
                  !is_attribute_as_stored(s, v);
    for (size_t i = 0; is_new && i < found->count; i++) {
        const shader_vector *known = found->items[i].vector;
        is_new = mean_angle_between(s, v, known) < TANGENT_ANGLE && !repeats_normal(search, v, known);
    }
    return is_new;
}

/* Whether anything but its own components is divided by its length(). */
static bool divides_by_length(const pipeline *p, const shader_vector *v) {
    const tape *t = v->in_fragment ? p->fragment.tape : p->vertex.tape;
    for (const tape_node *node = t->nodes.items; node < t->nodes.items + t->nodes.count; node++) {
        const ref dividend = node->operands[0], square = tape_at(t, node->operands[1])->operands[0];
        if (node->op == OP_DIV && tape_is(t, node->operands[1], OP_SQRT) && tape_is(t, square, OP_DOT) &&
            !memcmp(t->dots.items[tape_at(t, square)->detail].a, v->refs, sizeof v->refs) && dividend != v->refs[0] &&
            dividend != v->refs[1] && dividend != v->refs[2])
            return true;
    }
    return false;
}

/* A product may be divided by the normal's length afterwards. A shader that only normalises it for another product does
 * not do that. */
static bool scales_light(const normal_search *search, const shader_vector *normal, const lit_vector *uses) {
    bool is_used_unit = false, is_used_scaled = false;
    for (const lit_vector *use = uses; use < uses + search->vectors->list.count; use++) {
        const shader_vector *v = use->vector;
        if (!use->origin || v->in_fragment != normal->in_fragment ||
            mean_angle_between(search->sampling, v, normal) > SAME_ANGLE)
            continue;
        is_used_unit |= v->is_unit;
        is_used_scaled |= !v->is_unit && v->length_is_taken && use->shades && use->meets_source &&
                          !divides_by_length(search->pipeline, v);
    }
    return (!normal->is_unit && !normal->length_is_taken) || (is_used_unit && is_used_scaled);
}

lit_vectors lit_vectors_find(const shader_vectors *vectors, const pipeline *p, const sampling *s,
                             const lighting_spaces *spaces) {
    const normal_search search = {.vectors = vectors,
                                  .pipeline = p,
                                  .sampling = s,
                                  .spaces = spaces,
                                  .position = s->position ? probe_input_bit(&p->vertex, s->position->name) : 0,
                                  .stored = s->normal ? probe_input_bit(&p->vertex, s->normal->name) : 0,
                                  .is_sheet = sampling_is_sheet(s)};
    const size_t count = vectors->list.count;
    lit_vector *uses = NEW(lit_vector, count);
    for (size_t i = 0; i < count; i++)
        uses[i] = describe_use(&search, i);
    drop_tangents(&search, uses, count);
    lit_vectors found = {0};
    for (const lit_vector *best = uses; best && found.count < MOST_LIT_NORMALS;) {
        best = NULL;
        for (const lit_vector *use = uses; use < uses + count; use++)
            if (use->origin && (!found.count || is_another_normal(&search, &found, use)) &&
                (!best || outranks(&search, use, best)))
                best = use;
        if (best) {
            found.items[found.count] = *best;
            found.items[found.count++].scales_light = scales_light(&search, best->vector, uses);
        }
    }
    for (const shader_vector *v = vectors->list.items; v < vectors->list.items + count; v++)
        if (found.count && found.count < MOST_LIT_NORMALS && lights_without_product(&search, &found, v))
            found.items[found.count++] = (lit_vector){.vector = v, .origin = ORIGIN_MESH, .may_be_pattern = true};
    free(uses);
    return found;
}
