#include "analysis/shading/lighting.h"

#include <stdlib.h>
#include <string.h>

#include "base/vectorize.h"

VECTOR_FUNCTION float exp2f(float), log2f(float); // NOLINT(readability-redundant-declaration)

/* Samples are lit a block at a time, in loops of one length that the compiler vectorises. */
enum { BLOCK = 128, GRAIN = 64 * BLOCK };

/* Of a highlight: far below a level of the picture, but above where exp2f and the products after it turn slow. */
#define FAINTEST_OCTAVE 40.0f

/* In view space. The key stands well to one side, where it shows slopes best. */
static const light_spec default_lights[] = {{.vector = {-0.65, 0.55, 0.52}, .color = {1, 0.97, 0.92}},
                                            {.vector = {0.75, -0.1, 0.5}, .color = {0.13, 0.15, 0.2}}};

static size_t lighting_count(const evaluated_frame *frame) {
    return frame->spec.light_count ? frame->spec.light_count : COUNT_OF(default_lights);
}

light_spec lighting_light(const evaluated_frame *frame, size_t index) {
    if (frame->spec.light_count)
        return frame->spec.lights[index];
    light_spec light = default_lights[index];
    light.vector = dmat3_apply_transposed(camera_view(&frame->camera).linear, light.vector);
    return light;
}

typedef struct {
    float x[BLOCK], y[BLOCK], z[BLOCK];
} block_vectors;

typedef struct {
    block_vectors normal, position, to_eye, to_light;
    float arriving[BLOCK], strength[BLOCK], diffuse[3][BLOCK], specular[3][BLOCK], color[3][BLOCK];
    int has_normal[BLOCK];
} lit_block;

typedef struct {
    const lit_samples *from;
    rgba8 *colors;
    float diffuse[3], specular, shininess;
    float to_eye[3][3]; /* from a place in the picture, in pixels from its top left */
    const light_spec *lights;
    bool phong, has_point_light;
} lighting_job;

static float clamped(float value, float least, float most) {
    return value > least ? value < most ? value : most : least;
}
static float power(float base, float exponent) { return exp2f(exponent * log2f(base)); }

static float dot_at(const block_vectors *a, const block_vectors *b, int i) {
    return a->x[i] * b->x[i] + a->y[i] * b->y[i] + a->z[i] * b->z[i];
}

static void normalize_block(block_vectors *v) {
    for (int i = 0; i < BLOCK; i++) {
        float scale = 1 / sqrtf(dot_at(v, v, i));
        v->x[i] *= scale;
        v->y[i] *= scale;
        v->z[i] *= scale;
    }
}

static void set_vector(block_vectors *v, size_t i, float x, float y, float z) {
    v->x[i] = x;
    v->y[i] = y;
    v->z[i] = z;
}

static void load_material(const lighting_job *job, size_t first, size_t count, lit_block *b) {
    const lit_samples *from = job->from;
    for (int k = 0; k < 3; k++) {
        float diffuse = job->diffuse[k], specular = job->specular;
        for (int i = 0; i < BLOCK; i++) {
            b->diffuse[k][i] = diffuse;
            b->specular[k][i] = specular;
        }
        for (size_t i = 0; from->painted && i < count; i++) {
            b->diffuse[k][i] *= from->painted[first + i][k];
            b->specular[k][i] *= from->painted[first + i][3];
        }
        for (size_t i = 0; from->tinted && i < count; i++)
            b->specular[k][i] *= from->tinted[first + i][k];
    }
}

static void load_block(const lighting_job *job, size_t first, size_t count, lit_block *b) {
    const lit_samples *from = job->from;
    const float(*eye)[3] = job->to_eye;
    uint32_t width = (uint32_t)from->width;
    for (size_t i = 0; i < count; i++) {
        const mesh_sample *seen = &from->samples[first + i];
        const float *normal = from->normals[first + i];
        set_vector(&b->normal, i, normal[0], normal[1], normal[2]);
        b->arriving[i] = normal[3];
        uint32_t row = seen->pixel / width;
        float x = (float)(seen->pixel - row * width) + 0.5f, y = (float)row + 0.5f;
        set_vector(&b->to_eye, i, eye[0][0] * x + eye[1][0] * y + eye[2][0], eye[0][1] * x + eye[1][1] * y + eye[2][1],
                   eye[0][2] * x + eye[1][2] * y + eye[2][2]);
    }
    for (size_t i = 0; job->has_point_light && i < count; i++) {
        dvec3 position = frame_sample_position(from->frame, from->evaluated, &from->samples[first + i]);
        set_vector(&b->position, i, (float)position.x, (float)position.y, (float)position.z);
    }
    for (int i = 0; i < BLOCK; i++) {
        float size = dot_at(&b->normal, &b->normal, i);
        b->has_normal[i] = (size > 0) & (size < 1e37f);
    }
    normalize_block(&b->to_eye);
    if (!from->keeps_length)
        normalize_block(&b->normal);
}

static void aim_light(light_spec light, bool casts_shadow, lit_block *b) {
    float x = (float)light.vector.x, y = (float)light.vector.y, z = (float)light.vector.z, point = light.point;
    float fading = light.radius > 0 ? (float)(1 / light.radius) : 0;
    for (int i = 0; i < BLOCK; i++) {
        b->to_light.x[i] = x - point * b->position.x[i];
        b->to_light.y[i] = y - point * b->position.y[i];
        b->to_light.z[i] = z - point * b->position.z[i];
        float reach = clamped(1 - sqrtf(dot_at(&b->to_light, &b->to_light, i)) * fading, 0, 1);
        b->strength[i] = reach * reach;
    }
    for (int i = 0; casts_shadow && i < BLOCK; i++)
        b->strength[i] *= b->arriving[i];
    normalize_block(&b->to_light);
}

static void add_light(const lighting_job *job, dvec3 light_color, lit_block *b) {
    float facing[BLOCK], alignment[BLOCK], highlight[BLOCK], shininess = job->shininess, color[3];
    dvec3_store(color, light_color);
    for (int i = 0; i < BLOCK; i++)
        facing[i] = dot_at(&b->normal, &b->to_light, i);
    if (job->phong)
        for (int i = 0; i < BLOCK; i++)
            alignment[i] = 2 * facing[i] * dot_at(&b->normal, &b->to_eye, i) - dot_at(&b->to_light, &b->to_eye, i);
    else
        for (int i = 0; i < BLOCK; i++)
            alignment[i] = (facing[i] + dot_at(&b->normal, &b->to_eye, i)) /
                           sqrtf(clamped(2 + 2 * dot_at(&b->to_light, &b->to_eye, i), 1e-12f, 4));
    /* A clamp in the same loop as the call would become a branch round it, which is not vectorised. */
    for (int i = 0; i < BLOCK; i++)
        highlight[i] = clamped(alignment[i], 1e-6f, 1.2f);
    for (int i = 0; i < BLOCK; i++)
        highlight[i] = clamped(shininess * log2f(highlight[i]), -FAINTEST_OCTAVE, FAINTEST_OCTAVE);
    for (int i = 0; i < BLOCK; i++) {
        highlight[i] = exp2f(highlight[i]) * clamped(8 * facing[i], 0, 1);
        facing[i] = facing[i] > 0 ? facing[i] : 0;
    }
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < BLOCK; i++)
            b->color[k][i] +=
                b->strength[i] * color[k] * (b->diffuse[k][i] * facing[i] + b->specular[k][i] * highlight[i]);
}

static void store_block(const lit_block *b, size_t count, rgba8 *colors) {
    const float knee = 0.0031308f, magenta[3] = {1, 1e-9f, 1};
    int levels[3][BLOCK];
    rgba8 encoded[BLOCK];
    for (int k = 0; k < 3; k++) {
        float linear[BLOCK], fallback = magenta[k];
        for (int i = 0; i < BLOCK; i++) {
            float lit = clamped(b->color[k][i], 1e-9f, 1);
            linear[i] = b->has_normal[i] ? lit : fallback;
        }
        float curve[BLOCK];
        for (int i = 0; i < BLOCK; i++)
            curve[i] = 1.055f * power(linear[i], 1 / 2.4f) - 0.055f;
        for (int i = 0; i < BLOCK; i++)
            levels[k][i] = (int)(255 * (linear[i] < knee ? 12.92f * linear[i] : curve[i]) + 0.5f);
    }
    for (int i = 0; i < BLOCK; i++) {
        encoded[i][0] = (uint8_t)levels[0][i];
        encoded[i][1] = (uint8_t)levels[1][i];
        encoded[i][2] = (uint8_t)levels[2][i];
        encoded[i][3] = 255;
    }
    memcpy(colors, encoded, count * sizeof *colors);
}

FOR_EACH_CPU static void shade_range(void *context, size_t begin, size_t end) {
    const lighting_job *job = context;
    const evaluated_frame *frame = job->from->frame;
    float ambient[3];
    dvec3_store(ambient, frame->spec.ambient);
    lit_block b = {0};
    for (size_t first = begin; first < end; first += BLOCK) {
        size_t count = end - first < BLOCK ? end - first : BLOCK;
        load_block(job, first, count, &b);
        load_material(job, first, count, &b);
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < BLOCK; i++)
                b.color[k][i] = ambient[k] * b.diffuse[k][i];
        for (size_t index = 0; index < lighting_count(frame); index++) {
            aim_light(job->lights[index], index == 0, &b);
            add_light(job, job->lights[index].color, &b);
        }
        store_block(&b, count, job->colors + first);
    }
}

static void find_ways_to_eye(const camera *cam, int pixels_across, float to_eye[3][3]) {
    double height = cam->height == 0 ? 2 * tan(cam->fov / 2 / DEGREES_PER_RADIAN) : 0, width = height * cam->aspect;
    double pixel = width / pixels_across;
    const dvec3 in_view[3] = {{-pixel, 0, 0}, {0, pixel, 0}, {width / 2, -height / 2, 1}};
    for (size_t i = 0; i < 3; i++)
        dvec3_store(to_eye[i], dmat3_apply_transposed(camera_view(cam).linear, in_view[i]));
}

void lighting_shade(const lit_samples *from, size_t count, rgba8 *colors) {
    const draw *d = from->evaluated->draw;
    const finish *look = &d->material.finish;
    lighting_job job = {from, colors, .specular = look->model == LIGHTING_LAMBERT ? 0 : (float)look->specular,
                        .shininess = (float)look->shininess, .phong = look->model == LIGHTING_PHONG};
    dvec3 own = dvec3_load(from->part->color),
          clay = {0.46, 0.52, 0.6}; /* white would burn out, and vanish on a page */
    bool blank =
        !appearance_diffuse_map(&d->material, from->part) && !d->material.painter && own.x + own.y + own.z > 2.9;
    dvec3_store(job.diffuse, look->has_color ? look->color : blank ? clay : own);
    find_ways_to_eye(&from->frame->camera, from->width, job.to_eye);
    light_spec *lights = NEW(light_spec, lighting_count(from->frame));
    for (size_t i = 0; i < lighting_count(from->frame); i++) {
        lights[i] = lighting_light(from->frame, i);
        job.has_point_light |= lights[i].point;
    }
    job.lights = lights;
    parallel_for(count, GRAIN, shade_range, &job);
    free(lights);
}
