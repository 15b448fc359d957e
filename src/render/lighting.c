#include "render/lighting.h"

/* In view space. The key stands well to one side, where it shows slopes best. */
static const light_spec default_lights[] = {{.vector = {-0.65, 0.55, 0.52}, .color = {1, 0.97, 0.92}},
                                            {.vector = {0.75, -0.1, 0.5}, .color = {0.13, 0.15, 0.2}}};

static size_t lighting_count(const stage *s) {
    return s->setting->light_count ? s->setting->light_count : COUNT_OF(default_lights);
}

light_spec lighting_light(const stage *s, size_t index) {
    if (s->setting->light_count)
        return s->setting->lights[index];
    light_spec light = default_lights[index];
    light.vector = dmat3_apply_transposed(camera_view(&s->lens).linear, light.vector);
    return light;
}

static void define_vec4(text *macros, size_t index, dvec3 xyz, double w) {
    text_format(macros, "%s vec4(%.8e, %.8e, %.8e, %.8e)", index ? "," : "", xyz.x, xyz.y, xyz.z, w);
}

/* As constants: each uniform scalar costs llvmpipe 2 ms to compile, and directional lights then need no position. */
static void describe_lights(const stage *s, text *macros) {
    size_t count = lighting_count(s);
    text_format(macros, "#define NORMA_LIGHTS %zu\n#define NORMA_LIGHT_PLACES", count);
    for (size_t i = 0; i < count; i++)
        define_vec4(macros, i, lighting_light(s, i).vector, lighting_light(s, i).point);
    text_add(macros, "\n#define NORMA_LIGHT_COLORS");
    for (size_t i = 0; i < count; i++) {
        light_spec light = lighting_light(s, i);
        define_vec4(macros, i, light.color, light.radius > 0 ? 1 / light.radius : 0);
    }
    text_add(macros, "\n#define NORMA_AMBIENT");
    define_vec4(macros, 0, s->setting->ambient, 0);
    text_add(macros, "\n");
}

/* The way to the eye from a place in the picture, in widths from its top left. That suits the finer raster too. */
static void describe_view(const camera *lens, text *macros) {
    double height = lens->height == 0 ? 2 * tan(lens->fov / 2 / DEGREES_PER_RADIAN) : 0, width = height * lens->aspect;
    const dvec3 in_view[3] = {{-width, 0, 0}, {0, width, 0}, {width / 2, -height / 2, 1}};
    text_add(macros, "#define NORMA_TO_EYE");
    for (size_t i = 0; i < 3; i++)
        define_vec4(macros, i, dmat3_apply_transposed(camera_view(lens).linear, in_view[i]), 0);
    text_add(macros, "\n");
}

static void describe_material(const draw *d, const mesh_part *part, text *macros, uniforms *values) {
    const finish *look = &d->material.finish;
    const image *diffuse_map = d->material.diffuse_map ? d->material.diffuse_map : part->diffuse_map;
    const image *specular_map = d->material.specular_map ? d->material.specular_map : part->specular_map;
    dvec3 own = dvec3_load(part->color), clay = {0.46, 0.52, 0.6}; /* white would burn out, and vanish on a page */
    bool blank = !diffuse_map && !d->material.painter && own.x + own.y + own.z > 2.9;
    uniforms_add_vector(values, "normaDiffuse", look->has_color ? look->color : blank ? clay : own);
    uniforms_add_number(values, "normaSpecular", look->model == LIGHTING_LAMBERT ? 0 : look->specular);
    uniforms_add_number(values, "normaShininess", look->shininess);
    text_format(macros, "%s%s%s%s", look->model == LIGHTING_PHONG ? "#define NORMA_PHONG\n" : "",
                diffuse_map ? "#define NORMA_DIFFUSE_MAP\n" : "", specular_map ? "#define NORMA_SPECULAR_MAP\n" : "",
                d->material.painter ? "#define NORMA_PAINT\n" : "");
    uniforms_add_image(values, "normaDiffuseMap", diffuse_map, part->wrap);
    uniforms_add_image(values, "normaSpecularMap", specular_map, part->wrap);
}

void lighting_describe(const stage *s, const raster *drawn, const actor *a, size_t part, const shadow_map *shadow,
                       text *macros, uniforms *values) {
    describe_lights(s, macros);
    describe_view(&s->lens, macros);
    uniforms_add_number(values, "normaWidth", drawn->width);
    describe_material(a->draw, &a->draw->base->mesh->parts[part], macros, values);
    uniforms_add_affine(values, "normaToWorld", draw_position_to_world(a->draw, &s->lens));
    if (!shadow)
        return;
    text_add(macros, "#define NORMA_SHADOWS\n");
    uniforms_add(values, (uniform){.name = "normaShadowMap", .depth_texture = shadow->depths->depth_texture});
    uniforms_add_matrix(values, "normaToShadow", shadow->from_world.m, 4);
    uniforms_add_number(values, "normaShadowTexel", shadow->texel);
}
