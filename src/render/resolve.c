#include "render/resolve.h"

#include <stdlib.h>
#include <string.h>

#include "program/wrap.h"
#include "render/lighting.h"

/* The samples of one part of one actor. */
typedef struct {
    const resolver *how;
    const raster *drawn;
    actor *actor;
    const normals *computed;
    size_t part, first, count;
} patch;

static void describe_geometry(const patch *p, uniforms *values) {
    const draw *d = p->actor->draw;
    const mesh *geometry = d->base->mesh;
    uniforms_add(values, (uniform){.name = "normaIndices",
                                   .buffer = geometry->indices,
                                   .bytes = geometry->triangle_count * sizeof(uint32_t[3]),
                                   .scalar_texels = true});
    uniforms_add_buffer(values, "normaVertices", geometry->vertices, 3 * geometry->vertex_count);
    uniforms_add_buffer(values, "normaPositions", actor_positions(p->actor), geometry->vertex_count);
    uniforms_add_affine(values, "normaToObject", draw_position_to_object(d, &p->how->stage->lens));
    normal_map map = draw_normal_map(d, p->part);
    uniforms_add_image(values, "normaMap", map.image, map.wrap);
    uniforms_add_number(values, "normaHasMap", map.image != NULL);
    uniforms_add_number(values, "normaGreenDown", map.green_down);
    uniforms_add_number(values, "normaObjectSpace", map.object_space);
    uniforms_add_number(values, "normaTwoChannels", map.two_channels);
    uniforms_add_number(values, "normaStrength", map.strength);
}

static bool shade(const patch *p, const sample_run *run, error *err) {
    const stage *s = p->how->stage;
    const draw *d = p->actor->draw;
    uniforms values = draw_uniforms(d, &s->lens, p->part);
    uniforms_add_all(&values, &p->computed->values);
    uniforms_add_number(&values, "normaKeepsLength", run->given != NULL);
    describe_geometry(p, &values);
    text macros = {0};
    if (p->how->lit)
        lighting_describe(s, p->drawn, p->actor, p->part, p->how->shadow, &macros, &values);

    glsl_source source = {0};
    source_begin(&source, &(glsl_source){0});
    source_add(&source, text_string(&macros), d->at);
    source_add_own(&source, "resolve.frag", d->at);
    source_add_own(&source, run->given ? "given.glsl" : p->computed->pixel_shader, d->at);
    if (p->how->lit)
        source_add_own(&source, "shade.glsl", d->at);
    const gl_program *linked = raster_sample_program(s->gl, &source, err);
    bool ok = linked && raster_shade(s->gl, linked, &values, run, err);
    source_free(&source);
    free(macros.chars);
    uniforms_free(&values);
    return ok;
}

static bool paint(const patch *p, raster *drawn, error *err) {
    const stage *s = p->how->stage;
    const draw *d = p->actor->draw;
    uniforms values = draw_uniforms(d, &s->lens, p->part);
    describe_geometry(p, &values);
    glsl_source source = {0};
    source_begin(&source, &d->material.paint->code);
    source_add(&source, "#define NORMA_PAINTING", d->at);
    source_add_own(&source, "resolve.frag", d->at);
    wrap_paint(d->material.paint, &source);
    drawn->painted = drawn->painted ? drawn->painted : NEW(vec4_array, drawn->count);
    const sample_run run = {drawn->samples + p->first, p->count, .normals = drawn->painted + p->first};
    const gl_program *linked = raster_sample_program(s->gl, &source, err);
    bool ok = linked && draw_require_values(d, s->gl, linked, d->material.painter, &values, err) &&
              raster_shade(s->gl, linked, &values, &run, err);
    source_free(&source);
    uniforms_free(&values);
    return ok;
}

static bool shows_back(const patch *p, bool clockwise, const uint32_t *corners) {
    dvec3 seen[3];
    for (size_t k = 0; k < 3; k++)
        seen[k] = (dvec3){p->actor->clip[corners[k]][0], p->actor->clip[corners[k]][1], p->actor->clip[corners[k]][3]};
    return (dmat3_determinant((dmat3){seen[0], seen[1], seen[2]}) * draw_instance_side(p->actor->draw, corners[0]) <
            0) != clockwise;
}

/* A two-sided shader turns its whole normal round on a back face, and a one-sided one leaves it. Either is right, so
 * what most of those pixels do is undone for all of them. */
static void turn_back_faces(const patch *p, bool clockwise, vec4_array *out) {
    const surface_facts *facts = surface_facts_of(p->actor->surface);
    bool *back = NEW(bool, p->count);
    double agreement = 0;
    for (size_t i = 0; i < p->count; i++) {
        const uint32_t *corners =
            &p->actor->draw->base->mesh->indices[3 * (size_t)p->drawn->samples[p->first + i].triangle];
        double cosine = dvec3_dot(dvec3_normalize(dvec3_load(out[i])), dvec3_load(facts->want[corners[0]]));
        back[i] = out[i][3] != RASTER_UNWRITTEN && shows_back(p, clockwise, corners);
        agreement += back[i] && isfinite(cosine) ? cosine : 0;
    }
    for (size_t i = 0; agreement < 0 && i < p->count; i++)
        dvec3_store(out[i], dvec3_scale(dvec3_load(out[i]), back[i] ? -1 : 1));
    free(back);
}

/* Leaves normals in world space, with RASTER_UNWRITTEN as the fourth value of those that were discarded. */
static bool run_own_fragment_shader(const patch *p, vec4_array *out, error *err) {
    const stage *s = p->how->stage;
    const draw *d = p->actor->draw;
    const gl_program *linked = draw_own_program(d, s->gl, err);
    if (!linked)
        return false;
    uniforms values = draw_uniforms(d, &s->lens, p->part);
    gl_vertices fed = draw_feed(d, s->gl, linked, &p->actor->arrays);
    bool clockwise = dmat3_determinant(d->transform.linear) * dmat3_determinant(d->position.to_space.linear) < 0;
    const user_draw call = {linked, &fed, &values, d->base->mesh, p->part, clockwise};
    bool ok = raster_draw_user(s->gl, p->drawn, &call, p->drawn->samples + p->first, p->count, out, err);
    for (size_t i = 0; i < p->count; i++) {
        out[i][3] = out[i][0] == RASTER_UNWRITTEN ? RASTER_UNWRITTEN : 1;
        for (int k = 0; k < 3; k++)
            out[i][k] = 2 * out[i][k] - 1;
    }
    draw_normals_to_world(d, &s->lens, out, p->count);
    turn_back_faces(p, clockwise, out);
    free(fed.attributes.items);
    uniforms_free(&values);
    return ok;
}

static bool resolve_patch(const patch *p, const resolved *out, error *err) {
    const raster *drawn = p->drawn;
    sample_run run = {.samples = drawn->samples + p->first,
                      .count = p->count,
                      .painted = drawn->painted ? (const vec4_array *)drawn->painted + p->first : NULL,
                      .normals = out->normals ? out->normals + p->first : NULL,
                      .colors = out->colors ? out->colors + p->first : NULL};
    if (p->computed->pixel_shader)
        return shade(p, &run, err);
    vec4_array *given = NEW(vec4_array, p->count);
    run.given = (const vec4_array *)given;
    bool ok = run_own_fragment_shader(p, given, err);
    if (ok && (run.colors || p->how->shadow))
        ok = shade(p, &run, err);
    else if (run.normals)
        memcpy(run.normals, given, p->count * sizeof *given);
    for (size_t i = 0; i < p->count; i++) {
        if (given[i][3] == RASTER_UNWRITTEN && run.colors)
            memset(run.colors[i], 0, sizeof(rgba8));
        if (given[i][3] == RASTER_UNWRITTEN && out->excluded)
            out->excluded[p->first + i] = EXCLUDED_DISCARDED;
    }
    free(given);
    return ok;
}

bool resolve_samples(const resolver *how, raster *drawn, const resolved *out, error *err) {
    /* No variant changes the paint, and it can cost far more than all the lighting. */
    bool needs_paint = out->colors && !drawn->painted;
    for (size_t i = 0; i < how->stage->actor_count; i++) {
        actor *a = &how->stage->actors[i];
        for (size_t part = 0; part < a->draw->base->mesh->part_count; part++) {
            const size_t *start = &drawn->starts[a->first_part + part];
            const patch p = {how, drawn, a, &how->computed[i], part, start[0], start[1] - start[0]};
            if (p.count && needs_paint && a->draw->material.painter && !paint(&p, drawn, err))
                return false;
            if (p.count && !resolve_patch(&p, out, err))
                return false;
        }
    }
    return true;
}
