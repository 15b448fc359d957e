/* The raster already says which point of which triangle each pixel shows, so no variant is rasterised again. For each
 * part of each draw, the normals at those points come in one of three ways. Vertex normals are blended on the CPU. A
 * built-in method that works at the pixels has its own small fragment shader, which GL runs once for each sample. A
 * user's fragment shader is drawn with its own vertex shader, and its colour is read back as the normal; one that
 * lights with its normal is run on the CPU instead. The samples are then lit on the CPU, if colours are wanted. */
#include "analysis/shading/resolve.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/maps/map_pixels.h"
#include "shader/program/user_function.h"

enum { BLEND_GRAIN = 32768 };

/* The samples of one part of one draw. */
typedef struct {
    const resolver *how;
    const raster *drawn;
    evaluated_draw *evaluated;
    const normals *computed;
    size_t part, first, count;
} part_samples;

static void describe_geometry(const part_samples *p, uniforms *values) {
    const draw *d = p->evaluated->draw;
    const mesh *geometry = d->base->mesh;
    uniforms_add(values, (uniform){.name = "normaIndices",
                                   .buffer = geometry->indices,
                                   .bytes = geometry->triangle_count * sizeof(uint32_t[3]),
                                   .scalar_texels = true});
    uniforms_add_buffer(values, "normaVertices", geometry->vertices, 3 * geometry->vertex_count);
    uniforms_add_buffer(values, "normaPositions", evaluated_draw_positions(p->evaluated), geometry->vertex_count);
    uniforms_add_affine(values, "normaToObject", draw_position_to_object(d, &p->how->frame->camera));
    normal_map map = draw_normal_map(d, p->part);
    uniforms_add_image(values, "normaMap", map.image, map.wrap);
    uniforms_add_number(values, "normaHasMap", map.image != NULL);
    uniforms_add_number(values, "normaGreenDown", map.green_down && !map.is_undeclared);
    uniforms_add_number(values, "normaObjectSpace", map.object_space);
    uniforms_add_number(values, "normaTwoChannels", map.two_channels);
    uniforms_add_number(values, "normaStrength", map.strength);
}

/* `users` is the user's share of the source, if there is one. */
static bool run_pass(const part_samples *p, const glsl_source *source, uniforms *values, const sample_run *run,
                     const program *users, error *err) {
    const evaluated_frame *frame = p->how->frame;
    const gl_program *linked = raster_sample_program(frame->gl, source, err);
    describe_geometry(p, values);
    return linked && (!users || draw_require_values(p->evaluated->draw, frame->gl, linked, users, values, err)) &&
           raster_shade(frame->gl, linked, values, run, err);
}

/* Runs the method's pixel shader, or takes `given` normals, and looks up the shadow. */
static bool find_normals_on_gl(const part_samples *p, const vec4_array *given, vec4_array *out, error *err) {
    const evaluated_frame *frame = p->how->frame;
    const draw *d = p->evaluated->draw;
    const shadow_map *shadow = p->how->shadow;
    uniforms values = draw_uniforms(d, &frame->camera, p->part);
    uniforms_add_all(&values, &p->computed->values);
    glsl_source source = {0};
    source_begin(&source, &(glsl_source){0});
    source_add(&source, shadow ? "#define NORMA_SHADOWS" : "", d->at);
    source_add_own(&source, "resolve.frag", d->at);
    source_add_own(&source, given ? "given_normal.glsl" : p->computed->pixel_shader, d->at);
    if (shadow) {
        light_spec light = lighting_light(frame, 0);
        source_add_own(&source, "shadow.glsl", d->at);
        uniforms_add_affine(&values, "normaToWorld", draw_position_to_world(d, &frame->camera));
        uniforms_add_vector(&values, "normaLight", light.vector);
        uniforms_add_number(&values, "normaPointLight", light.point);
        uniforms_add(&values, (uniform){.name = "normaShadowMap",
                                        .depth_texture = raster_depth_texture(frame->gl, shadow->depths)});
        uniforms_add_matrix(&values, "normaToShadow", shadow->from_world.m, 4);
        uniforms_add_number(&values, "normaShadowTexel", shadow->texel);
    }
    bool ok =
        run_pass(p, &source, &values, &(sample_run){p->drawn->samples + p->first, p->count, given, out}, NULL, err);
    source_free(&source);
    uniforms_free(&values);
    return ok;
}

typedef struct {
    const mesh_sample *samples;
    const uint32_t *indices;
    const vec4_array *at_vertices;
    vec4_array *out;
} blending;

static void blend_range(void *context, size_t begin, size_t end) {
    const blending *job = context;
    for (size_t i = begin; i < end; i++) {
        const mesh_sample seen = job->samples[i];
        const uint32_t *corners = &job->indices[3 * (size_t)seen.triangle];
        const float *a = job->at_vertices[corners[0]], *b = job->at_vertices[corners[1]],
                    *c = job->at_vertices[corners[2]];
        float first = 1 - seen.second - seen.third, blend[4];
        for (int k = 0; k < 4; k++)
            blend[k] = a[k] * first + b[k] * seen.second + c[k] * seen.third;
        blend[3] = 1;
        memcpy(job->out[i], blend, sizeof blend);
    }
}

/* The same as shaders/interpolated.glsl, with no program to compile. */
static void blend_vertex_normals(const part_samples *p, vec4_array *out) {
    blending job = {p->drawn->samples + p->first, p->evaluated->draw->base->mesh->indices,
                    (const vec4_array *)p->computed->at_vertices, out};
    parallel_for(p->count, BLEND_GRAIN, blend_range, &job);
}

static const image *diffuse_map_of(const draw *d, size_t part) {
    return appearance_diffuse_map(&d->material, &d->base->mesh->parts[part]);
}

static const image *specular_map_of(const draw *d, size_t part) {
    return appearance_specular_map(&d->material, &d->base->mesh->parts[part]);
}

/* Fills the part's share of `*layer`: with the specular map if there is one, or else with the other two. */
static bool paint_layer(const part_samples *p, const program *painter, const image *diffuse_map,
                        const image *specular_map, vec4_array **layer, error *err) {
    if (!painter && !diffuse_map && !specular_map)
        return true;
    const draw *d = p->evaluated->draw;
    uniforms values = draw_uniforms(d, &p->how->frame->camera, p->part);
    uniforms_add_image(&values, "normaDiffuseMap", diffuse_map, d->base->mesh->parts[p->part].wrap);
    uniforms_add_image(&values, "normaSpecularMap", specular_map, d->base->mesh->parts[p->part].wrap);
    char *macros =
        string_format("#define NORMA_PAINTING\n%s%s%s", diffuse_map ? "#define NORMA_DIFFUSE_MAP\n" : "",
                      specular_map ? "#define NORMA_SPECULAR_MAP\n" : "", painter ? "#define NORMA_PAINT\n" : "");
    glsl_source source = {0};
    source_begin(&source, painter ? &d->material.paint->code : &(glsl_source){0});
    source_add(&source, macros, d->at);
    source_add_own(&source, "resolve.frag", d->at);
    source_add_own(&source, "material_color.glsl", d->at);
    if (painter)
        user_function_wrap_paint(d->material.paint, &source);
    if (!*layer)
        *layer = NEW(vec4_array, p->drawn->count);
    const sample_run run = {p->drawn->samples + p->first, p->count, .out = *layer + p->first};
    bool ok = run_pass(p, &source, &values, &run, painter, err);
    source_free(&source);
    free(macros);
    uniforms_free(&values);
    return ok;
}

static bool paint(const part_samples *p, raster *drawn, error *err) {
    const draw *d = p->evaluated->draw;
    return paint_layer(p, d->material.painter, diffuse_map_of(d, p->part), NULL, &drawn->painted, err) &&
           paint_layer(p, NULL, NULL, specular_map_of(d, p->part), &drawn->tinted, err);
}

static bool shows_back(const part_samples *p, bool clockwise, const uint32_t *corners) {
    dvec3 seen[3];
    for (size_t k = 0; k < 3; k++)
        seen[k] = (dvec3){p->evaluated->clip[corners[k]][0], p->evaluated->clip[corners[k]][1],
                          p->evaluated->clip[corners[k]][3]};
    return (dmat3_determinant((dmat3){seen[0], seen[1], seen[2]}) * draw_instance_side(p->evaluated->draw, corners[0]) <
            0) != clockwise;
}

/* A two-sided shader turns its whole normal round on a back face, and a one-sided one leaves it. Either is right, so
 * what most of those pixels do is undone for all of them. */
static void turn_back_faces(const part_samples *p, bool clockwise, vec4_array *out) {
    const surface_facts *facts = surface_facts_of(p->evaluated->surface);
    bool *back = NEW(bool, p->count);
    double agreement = 0;
    for (size_t i = 0; i < p->count; i++) {
        const uint32_t *corners =
            &p->evaluated->draw->base->mesh->indices[3 * (size_t)p->drawn->samples[p->first + i].triangle];
        double cosine = dvec3_dot(dvec3_normalize(dvec3_load(out[i])), dvec3_load(facts->want[corners[0]]));
        back[i] = out[i][3] != RASTER_UNWRITTEN && shows_back(p, clockwise, corners);
        agreement += back[i] && isfinite(cosine) ? cosine : 0;
    }
    for (size_t i = 0; agreement < 0 && i < p->count; i++)
        dvec3_store(out[i], dvec3_scale(dvec3_load(out[i]), back[i] ? -1 : 1));
    free(back);
}

/* Leaves normals in world space, with RASTER_UNWRITTEN as the fourth value of those that were discarded. */
static bool run_own_fragment_shader(const part_samples *p, vec4_array *out, error *err) {
    const evaluated_frame *frame = p->how->frame;
    const draw *d = p->evaluated->draw;
    const gl_program *linked = draw_own_program(d, frame->gl, err);
    if (!linked)
        return false;
    uniforms values = draw_uniforms(d, &frame->camera, p->part);
    gl_vertices fed = draw_feed(d, frame->gl, linked, &p->evaluated->arrays);
    bool clockwise =
        dmat3_determinant(d->transform.linear) * dmat3_determinant(d->bindings.position.to_space.linear) < 0;
    const user_draw call = {linked, &fed, &values, d->base->mesh, p->part, clockwise};
    bool ok = raster_draw_user(frame->gl, p->drawn, &call, p->drawn->samples + p->first, p->count, out, err);
    for (size_t i = 0; i < p->count; i++) {
        out[i][3] = out[i][0] == RASTER_UNWRITTEN ? RASTER_UNWRITTEN : 1;
        for (int k = 0; k < 3; k++)
            out[i][k] = 2 * out[i][k] - 1;
    }
    draw_normals_to_world(d, &frame->camera, out, p->count);
    turn_back_faces(p, clockwise, out);
    free(fed.attributes.items);
    uniforms_free(&values);
    return ok;
}

static void run_lit_fragment_shader(const part_samples *p, const lit_part *lit, vec4_array *out) {
    const mesh *geometry = p->evaluated->draw->base->mesh;
    const map_use as_drawn = map_use_as_drawn(lit->found);
    const seen_points points = {geometry, geometry->parts[p->part].first_triangle, p->drawn->samples + p->first,
                                p->count};
    map_pixels_evaluate(&as_drawn, &points, (map_pixels){.normals = out});
    for (size_t i = 0; i < p->count; i++)
        dvec3_store(out[i], dvec3_normalize(dmat3_apply(lit->to_world, dvec3_load(out[i]))));
}

/* Sets `discarded` for the samples that the user's fragment shader leaves out. */
static bool find_normals(const part_samples *p, vec4_array *out, bool *discarded, error *err) {
    const evaluated_frame *frame = p->how->frame;
    const lit_part *lit = lit_parts_find(frame->lit, (size_t)(p->evaluated - frame->draws), p->part);
    if (lit && (lit->found->lit.normal->in_fragment || lit->found->tangent_space.is_found)) {
        run_lit_fragment_shader(p, lit, out);
        return !p->how->shadow || find_normals_on_gl(p, (const vec4_array *)out, out, err);
    }
    const char *shader = p->computed->pixel_shader;
    if (shader && (p->how->shadow || strcmp(shader, METHOD_INTERPOLATED) != 0))
        return find_normals_on_gl(p, NULL, out, err);
    if (shader) {
        blend_vertex_normals(p, out);
        return true;
    }
    if (!run_own_fragment_shader(p, out, err))
        return false;
    for (size_t i = 0; i < p->count; i++)
        discarded[i] = out[i][3] == RASTER_UNWRITTEN;
    return !p->how->shadow || find_normals_on_gl(p, (const vec4_array *)out, out, err);
}

static bool resolve_part(const part_samples *p, const resolved *out, error *err) {
    const draw *d = p->evaluated->draw;
    vec4_array *found = out->normals ? out->normals + p->first : memory_resize(NULL, p->count, sizeof *found);
    bool *discarded = NEW(bool, p->count), by_user = !p->computed->pixel_shader;
    bool ok = find_normals(p, found, discarded, err);
    if (ok && out->colors) {
        bool is_painted = d->material.painter || diffuse_map_of(d, p->part);
        const vec4_array *painted = is_painted ? (const vec4_array *)p->drawn->painted + p->first : NULL;
        const vec4_array *tinted = specular_map_of(d, p->part) ? (const vec4_array *)p->drawn->tinted + p->first : NULL;
        const lit_samples lit = {p->how->frame,
                                 p->evaluated,
                                 &d->base->mesh->parts[p->part],
                                 p->drawn->width,
                                 p->drawn->samples + p->first,
                                 (const vec4_array *)found,
                                 painted,
                                 tinted,
                                 by_user};
        lighting_shade(&lit, p->count, out->colors + p->first);
    }
    for (size_t i = 0; by_user && i < p->count; i++) {
        if (discarded[i] && out->colors)
            memset(out->colors[p->first + i], 0, sizeof(rgba8));
        if (discarded[i] && out->excluded)
            out->excluded[p->first + i] = EXCLUDED_DISCARDED;
    }
    free(discarded);
    free(out->normals ? NULL : found);
    return ok;
}

bool resolve_samples(const resolver *how, raster *drawn, const resolved *out, error *err) {
    /* No variant changes the paint, and it can cost far more than all the lighting. */
    bool needs_paint = out->colors && !drawn->painted && !drawn->tinted;
    for (size_t i = 0; i < how->frame->draw_count; i++) {
        evaluated_draw *evaluated = &how->frame->draws[i];
        for (size_t part = 0; part < evaluated->draw->base->mesh->part_count; part++) {
            const size_t *start = &drawn->starts[evaluated->first_part + part];
            const part_samples p = {how, drawn, evaluated, &how->computed[i], part, start[0], start[1] - start[0]};
            if (p.count && needs_paint && !paint(&p, drawn, err))
                return false;
            if (p.count && !resolve_part(&p, out, err))
                return false;
        }
    }
    return true;
}
