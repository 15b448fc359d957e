/* A lit normal can be right in more than one way, and each way is a candidate for the judge. The first is the normal
 * itself, or its base if a map was added, in the space that fits best and facing the side that is lit. Spaces that fit
 * about as well come next.
 *
 * A normal that the fragment shader computes is also compared with the faces, as drawn and as they were before the
 * displacement. That tells added detail, which is allowed, from a displacement that the normal has missed. */
#include "draw/roles/candidates.h"

#include "base/thresholds/roles.h"
#include "draw/roles/deferred.h"
#include "draw/roles/facing.h"
#include "draw/roles/fragment_coverage.h"

static double relative_sign(const sampling *s, const shader_vector *a, const shader_vector *b) {
    double votes = 0;
    for (size_t i = 0; i < s->count; i++)
        votes += sign_of(dvec3_dot(a->values[i], b->values[i]));
    return sign_of(votes);
}

/* `lit` is the normal that lights the pixel, which `v` may be the base of. */
static normal_candidate make_candidate(const roles *found, const shader_vector *v, const shader_vector *lit,
                                       size_t space) {
    const sampling *s = &found->sampling;
    const lighting_space *in = &found->spaces.items[space];
    const shader_vector *varying = lighting_find_varying(&found->vectors, v, s);
    double outside = s->normal_side * sign_of(dmat3_determinant(roles_object_to_space(found, in->from_clip)));
    const dependencies sides = probe_input_bit(&found->pipeline.fragment, "gl_FrontFacing");
    /* A shader that turns the normal to the side that is seen does so after the base. A cross product of screen
     * derivatives points whichever way the space's handedness has it, and may be turned too. */
    const bool may_be_turned =
        v->dependencies & FROM_ACROSS || (lit->dependencies & sides && found->pipeline.draw->cull == CULL_FRONT);
    const double turned = v != lit && may_be_turned ? relative_sign(s, v, lit) : 1;
    const double sign = facing_lit_side(found, v, in->from_clip) * outside * turned;
    return (normal_candidate){
        .vector = v,
        .output = varying ? varying->varying : NULL,
        .faceted = v->dependencies & FROM_ACROSS && v->off_faces[space] < FLAT_ANGLE,
        .from_clip = in->from_clip,
        .space = in->kind,
        .sign = sign,
        .output_sign = varying ? relative_sign(s, v, varying) : 1,
    };
}

static void add(roles *found, normal_candidate next) {
    if (found->candidate_count < MOST_CANDIDATES)
        found->candidates[found->candidate_count++] = next;
}

/* In the space that fits best, and in any that fits about as well. */
static void add_in_likely_spaces(roles *found, const lit_normal *lit, const shader_vector *v, const char *note) {
    size_t likeliest = v == lit->base ? lit->base_space : lit->space;
    uint32_t others = (likeliest == lit->space ? lit->spaces : ~0u) & ~(1u << likeliest);
    for (size_t i = 0; i <= found->spaces.count && (!i || found->candidate_count < MOST_CANDIDATES - 2); i++) {
        size_t space = i ? i - 1 : likeliest;
        bool likely = others >> space & 1 && v->off_surface[space] < v->off_surface[likeliest] + SPACE_TIE_ANGLE;
        if (i && !likely)
            continue;
        normal_candidate next = make_candidate(found, v, lit->normal, space);
        next.note = note;
        add(found, next);
    }
}

/* With the back faces culled, the far side is drawn by reversing the winding. Reversed normals on the inside of a bowl
 * look the same, so this takes a solid, or a dome round the eye. */
static bool may_be_far_side(const roles *found, const lit_normal *lit, dmat3 from_clip) {
    const gpu_draw *d = found->pipeline.draw;
    if (d->cull == CULL_FRONT)
        return true;
    return facing_is_outward(found, lit, from_clip) &&
           (sampling_is_solid(&found->sampling, d) || facing_surrounds_eye(found, from_clip));
}

/* Halos, outlines and thickness passes draw the far side of a mesh, and want its normals as they are. */
static void allow_for_inside(roles *found, const lit_normal *lit) {
    const sampling *s = &found->sampling;
    normal_candidate inside = found->candidates[0];
    if (!may_be_far_side(found, lit, inside.from_clip))
        return;
    if (s->normal ? facing_lit_side(found, lit->normal, inside.from_clip) ==
                        s->normal_side * facing_mirroring(found, inside.from_clip)
                  : lit->normal->dependencies & FROM_ACROSS)
        return;
    inside.sign = -inside.sign;
    inside.note = "Only the inside of the mesh is drawn, and it is lit with the normals of the outside.";
    add(found, inside);
}

/* With no culling, a room is a box whose normals the shader turns inward. */
static void allow_for_side_seen(roles *found, const lit_normal *lit) {
    normal_candidate turned = found->candidates[0];
    if (!found->sampling.normal || facing_of_vectors(found, lit->normal->values, turned.from_clip) < ONE_SIDE_SHARE ||
        !facing_surrounds_eye(found, turned.from_clip))
        return;
    turned.sign = -turned.sign;
    turned.note = "Only the inside of the mesh is seen, and the shader turns its normals to that side.";
    add(found, turned);
}

static void look_in_other_spaces(roles *found, const lit_normal *lit) {
    const shader_vector *v = found->candidates->vector;
    double best = v->off_surface[lit->space] - SPACE_TIE_ANGLE;
    for (size_t space = 0; lit->space_is_shown && space < found->spaces.count; space++) {
        if (!(lit->spaces >> space & 1) && !found->spaces.items[space].needs_proof && v->off_surface[space] < best) {
            best = v->off_surface[space];
            found->misplaced = make_candidate(found, v, lit->normal, space);
        }
    }
}

/* How a normal from the fragment shader relates to the surface as drawn, and to the surface before it was bent. */
typedef struct {
    double angle, bias, bend; /* mean degrees: from the faces, in one direction, and between drawn and unbent faces */
    double from_base;         /* and from the normal that it was made of */
    double gain;              /* the share of the bend that the normal has */
    double base_gain;         /* and the share that the normal it was made of has already */
    double correlation;       /* of its error with the bend */
    double added_correlation; /* of what it adds to the normal that it was made of, with the bend */
} surface_relation;

static surface_relation relate_to_surface(const roles *found, const lit_normal *lit) {
    const sampling *s = &found->sampling;
    dmat3 from_clip = found->spaces.items[lit->space].from_clip;
    dmat3 carry = dmat3_cofactor(roles_object_to_space(found, from_clip));
    dmat3 base_carry = lighting_carry(&found->spaces, lit->base_space, lit->space);
    double side = facing_lit_side(found, lit->normal, from_clip), count = 0, bends = 0, errors = 0, both = 0,
           in_base = 0, additions = 0;
    const normals_inside inside =
        vectors_inside_triangles(&found->pipeline, s, lit->normal, lit->base ? lit->base : lit->normal);
    const double base_side = lit->base && lit->base_space == lit->space ? relative_sign(s, lit->base, lit->normal) : 1;
    surface_relation sum = {0};
    dvec3 twist = {0};
    for (size_t place = 0; place < inside.count; place++) {
        const size_t i = place % s->count;
        dvec3 face = dvec3_scale(sampling_face(s, i, from_clip), side), got = dvec3_normalize(inside.normal[place]);
        dvec3 rest = s->position ? dmat3_apply(carry, sampling_rest_face(s, s->position, i)) : face;
        rest = dvec3_scale(dvec3_normalize(rest), s->position ? side : 1);
        dvec3 base = lit->base ? dvec3_normalize(dmat3_apply(base_carry, inside.base[place])) : rest;
        const double from_base = dvec3_angle(got, base);
        base = dvec3_scale(base, base_side);
        /* Terrain that is raised before it is drawn may keep level normals, and leave all its slopes to a map. */
        if (lit->base && lit->base->is_constant)
            rest = base;
        dvec3 bend = dvec3_sub(face, rest), miss = dvec3_sub(dvec3_sub(got, base), bend);
        if (!dvec3_is_finite(miss))
            continue;
        count++;
        sum.from_base += from_base;
        sum.angle += dvec3_angle(got, face);
        sum.bend += dvec3_angle(rest, face);
        twist = dvec3_add(twist, dvec3_cross(face, got));
        bends += dvec3_dot(bend, bend);
        errors += dvec3_dot(miss, miss);
        additions += dvec3_dot(dvec3_sub(got, base), dvec3_sub(got, base));
        both += dvec3_dot(bend, miss);
        in_base += dvec3_dot(bend, dvec3_sub(base, rest));
    }
    return (surface_relation){sum.angle / count,
                              DEGREES_PER_RADIAN * dvec3_length(twist) / count,
                              sum.bend / count,
                              sum.from_base / count,
                              1 + both / bends,
                              in_base / bends,
                              both / sqrt(bends * errors),
                              (both + bends) / sqrt(bends * additions)};
}

/* Whether what the fragment shader adds is no detail, but the displacement's slope, which the base has already. */
static bool repeats_bend(surface_relation r) {
    return r.bend > DISPLACED_ANGLE && r.base_gain > LEAST_MAP_GAIN && fabs(r.gain) > NO_MAP_GAIN &&
           fabs(r.added_correlation) > LEAST_REPEAT_CORRELATION;
}

static void allow_for_detail(roles *found, const lit_normal *lit, surface_relation r) {
    bool mapped = lit->normal->dependencies & FROM_TEXTURE, bent = r.bend > DISPLACED_ANGLE;
    bool supplies_bend = r.gain > LEAST_MAP_GAIN && r.gain < MOST_MAP_GAIN;
    /* A map may stand in for a stale normal. One that follows the bend needs none, and one that turns against it is
     * wrong by itself. */
    const bool base_moves = r.base_gain > LEAST_MAP_GAIN || r.base_gain < -NO_MAP_GAIN;
    if (!(lit->normal->dependencies & (FROM_TEXTURE | FROM_PATTERN)) || !(r.angle < MOST_DETAIL) ||
        (bent && base_moves))
        return;
    if (bent ? mapped && supplies_bend : !lit->base && (mapped || r.bias < MOST_DETAIL_BIAS + r.angle / 4)) {
        normal_candidate loose = make_candidate(found, lit->normal, lit->normal, lit->space);
        loose.is_detail = true;
        loose.note = "The fragment shader's normal follows the surface on the whole. Its angles are taken for detail "
                     "that the mesh does not have, and are not held to the tolerance.";
        add(found, loose);
    } else if (bent && mapped && r.gain > NO_MAP_GAIN) {
        found->doubt = arena_format(&found->pool,
                                    "a map in the fragment shader supplies %.0f%% of the tilt that the displacement "
                                    "gives; match their strengths, or run without the map",
                                    100 * r.gain);
    } else if (bent && supplies_bend && fabs(r.correlation) < MOST_DETAIL_CORRELATION && r.bias < r.angle / 2) {
        found->doubt = "the fragment shader's normal follows the displacement, and adds something that the mesh does "
                       "not have; if that is detail, run without it to check the rest";
    }
}

/* Whether the triangles may only bound a surface that the fragment shader finds for itself. */
static bool may_be_traced(const roles *found, const lit_normal *lit, bool made_at_pixels) {
    return lit->origin == ORIGIN_TRACED ||
           (made_at_pixels && !lit->base && lit->origin == ORIGIN_COMPUTED && !(lit->normal->made_of & FROM_TEXTURE) &&
            coverage_is_shaders_own(&found->pipeline));
}

/* If a texture moves the vertices too, it is a skin's, a morph's or a height map, and the normal is held to that. */
static bool is_mapped_at_vertices(const roles *found, const shader_vector *normal) {
    const pipeline *p = &found->pipeline;
    const stream *stored = found->sampling.normal;
    const bool in_vertex_stage = !normal->in_fragment || !(normal->dependencies & FROM_TEXTURE);
    return stored && normal->made_of & probe_input_bit(&p->vertex, stored->name) && normal->made_of & FROM_TEXTURE &&
           in_vertex_stage && !(probe_dependencies(&p->vertex, p->clip, 4) & FROM_TEXTURE);
}

void candidates_list(roles *found, const lit_normal *lit) {
    const shader_vector *normal = lit->normal;
    const dependencies sides = probe_input_bit(&found->pipeline.fragment, "gl_FrontFacing");
    bool made_at_pixels = normal->in_fragment && !lighting_find_varying(&found->vectors, normal, &found->sampling);
    found->scales_light = lit->scales_light && !(normal->dependencies & FROM_TEXTURE);
    bool unread = normal->attributes & FROM_UNREAD;
    found->one_sided = found->pipeline.draw->cull != CULL_NONE ||
                       (normal->in_fragment && normal->dependencies & sides) ||
                       (normal->dependencies & FROM_ACROSS && (!lit->base || lit->base->dependencies & FROM_ACROSS));
    surface_relation r = made_at_pixels ? relate_to_surface(found, lit) : (surface_relation){0};
    if (deferred_reads_normal(found, lit)) {
        found->skipped = "it lights the normals in a texture, as a deferred pass does";
        return;
    }
    /* Where the winding is inconsistent, only lines can be compared. */
    double departure = found->one_sided ? r.angle : normal->off_surface[lit->space];
    /* How far a map may take the normal from its base is for the judge of maps to say. */
    bool follows_base = normal->dependencies & FROM_TEXTURE ||
                        departure < (r.bias < MOST_DETAIL_BIAS ? MOST_EVEN_DETAIL : MOST_DETAIL) ||
                        r.from_base < MOST_DETAIL;

    if (made_at_pixels && lit->base && follows_base && !repeats_bend(r))
        add_in_likely_spaces(
            found, lit, lit->base,
            "The fragment shader adds detail; the figures at vertices are of the normal that it is added to.");
    if (!unread || !found->candidate_count)
        add_in_likely_spaces(found, lit, normal, made_at_pixels ? "The fragment shader computes this normal." : NULL);
    if (unread)
        found->doubt =
            "the normal rests on a texture that was not recorded: a cube map, a buffer, a render target, or a very "
            "large one; run with a smaller one, or without it";
    else if (may_be_traced(found, lit, made_at_pixels))
        found->doubt = "the fragment shader seems to trace a surface of its own, which the triangles only bound, so "
                       "they are no reference for its normal";
    else if (lit->is_doubtful)
        found->doubt = "it has no normal but a constant, which does not fit its surface and may as well be a sun or "
                       "the axis of a spotlight";
    else if (lit->may_be_pattern)
        found->doubt =
            "a second normal, which meets no light but reads a texture or tints the colour, does not fit the "
            "surface; if it is for lighting, use the main normal there, and if it only lays out colours, "
            "hand on the normal attribute as it is";
    else if (normal->dependencies & FROM_ACROSS && !lit->base && !lit->space_is_shown && !found->chain.projects_only)
        found->doubt = "the normal is made of screen derivatives, in a space that cannot be told; pass the projection "
                       "as a uniform of its own";
    else if (is_mapped_at_vertices(found, normal))
        found->doubt = "its vertex shader adds detail from a map to the normal, and the triangles are no reference for "
                       "that; read the map in the fragment shader, or run without it to check the rest";
    else if (made_at_pixels)
        allow_for_detail(found, lit, r);
    if (found->pipeline.draw->cull != CULL_NONE)
        allow_for_inside(found, lit);
    else if (!found->one_sided)
        allow_for_side_seen(found, lit);
    look_in_other_spaces(found, lit);
}

void candidates_allow_either_side(roles *found) {
    normal_candidate reversed = found->candidates[0];
    reversed.sign = -reversed.sign;
    reversed.note = "The normals are reversed, and the shader turns them to the eye.";
    add(found, reversed);
}
