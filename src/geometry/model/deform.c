#include "geometry/model/deform.h"

#include <assert.h>
#include <string.h>

static void *copy_rows(arena *pool, const void *rows, size_t count, size_t size) {
    return rows ? memcpy(arena_new(pool, count, size), rows, count * size) : NULL;
}

static void add_offsets(float *values, size_t stride, float (*offsets)[3], float weight, size_t count) {
    for (size_t i = 0; values && offsets && weight != 0 && i < count; i++)
        for (size_t c = 0; c < 3; c++)
            values[i * stride + c] += weight * offsets[i][c];
}

static void apply_morphs(model_mesh *shape, const float *weights) {
    for (size_t m = 0; m < shape->morph_count; m++) {
        const model_morph *morph = &shape->morphs[m];
        add_offsets((float *)shape->positions, 3, morph->positions, weights[m], shape->vertex_count);
        add_offsets((float *)shape->normals, 3, morph->normals, weights[m], shape->vertex_count);
        add_offsets((float *)shape->tangents, 4, morph->tangents, weights[m], shape->vertex_count);
    }
    shape->morph_count = 0;
}

static affine add_weighted(affine sum, affine joint, double weight) {
    return (affine){{dvec3_add_scaled(sum.linear.x, joint.linear.x, weight),
                     dvec3_add_scaled(sum.linear.y, joint.linear.y, weight),
                     dvec3_add_scaled(sum.linear.z, joint.linear.z, weight)},
                    dvec3_add_scaled(sum.offset, joint.offset, weight)};
}

typedef struct {
    const model_attribute *joints, *weights;
} influence_set;

/* Viewers scale the weights to a sum of 1, and give a vertex that has none to the first joint. */
static affine blend_joints(const model_skin *skin, const influence_set *sets, size_t set_count, size_t vertex) {
    affine sum = {0};
    double total = 0;
    for (size_t set = 0; set < set_count; set++) {
        for (size_t i = 4 * vertex; i < 4 * vertex + 4; i++) {
            double weight = sets[set].weights->values[i];
            if (weight != 0)
                sum = add_weighted(sum, skin->joints[(size_t)sets[set].joints->values[i]], weight);
            total += weight;
        }
    }
    if (total != 0)
        return add_weighted((affine){0}, sum, 1 / total);
    return skin->joint_count ? skin->joints[0] : AFFINE_IDENTITY;
}

static void turn(float *vector, dmat3 by) { dvec3_store(vector, dmat3_apply(by, dvec3_load(vector))); }

static void move_vertex(model_mesh *shape, size_t i, affine by, double sign) {
    dvec3_store(shape->positions[i], affine_apply(by, dvec3_load(shape->positions[i])));
    /* The cofactor has a direction even where opposed joints cancel. It is scaled to keep the normal's length. */
    dmat3 for_normals = dmat3_cofactor(by.linear);
    if (shape->normals) {
        dvec3 normal = dvec3_load(shape->normals[i]);
        double scale = dvec3_length(normal) / dvec3_length(dmat3_apply(for_normals, normal));
        for_normals = dmat3_scale(for_normals, isfinite(scale) ? sign * scale : sign);
        turn(shape->normals[i], for_normals);
    }
    if (shape->tangents) {
        turn(shape->tangents[i], by.linear);
        shape->tangents[i][3] *= (float)sign;
    }
    for (size_t m = 0; m < shape->morph_count; m++) {
        if (shape->morphs[m].positions)
            turn(shape->morphs[m].positions[i], by.linear);
        if (shape->morphs[m].normals)
            turn(shape->morphs[m].normals[i], for_normals);
        if (shape->morphs[m].tangents)
            turn(shape->morphs[m].tangents[i], by.linear);
    }
}

static void reverse_winding(model_mesh *shape, arena *pool) {
    const uint32_t *from = shape->indices;
    shape->indices = ARENA_NEW(pool, uint32_t, 3 * shape->triangle_count);
    for (size_t i = 0; i < 3 * shape->triangle_count; i++)
        shape->indices[i] = from[i - i % 3 + (3 - i % 3) % 3];
}

static void apply_skin(model_mesh *shape, const model_skin *skin, arena *pool) {
    size_t count = shape->vertex_count, set_count = 0, mirrored_count = 0;
    shape->morphs = copy_rows(pool, shape->morphs, shape->morph_count, sizeof *shape->morphs);
    for (size_t m = 0; m < shape->morph_count; m++) {
        model_morph *morph = &shape->morphs[m];
        morph->positions = copy_rows(pool, morph->positions, count, sizeof *morph->positions);
        morph->normals = copy_rows(pool, morph->normals, count, sizeof *morph->normals);
        morph->tangents = copy_rows(pool, morph->tangents, count, sizeof *morph->tangents);
    }
    influence_set *sets = ARENA_NEW(pool, influence_set, shape->attributes.count + 1);
    while (model_find_influences(shape, set_count, &sets[set_count].joints, &sets[set_count].weights))
        set_count++;
    for (size_t i = 0; i < count; i++)
        mirrored_count += dmat3_determinant(blend_joints(skin, sets, set_count, i).linear) < 0;
    bool mirrored = mirrored_count > count / 2;
    for (size_t i = 0; i < count; i++)
        move_vertex(shape, i, blend_joints(skin, sets, set_count, i), mirrored ? -1 : 1);
    if (mirrored)
        reverse_winding(shape, pool);
}

model_mesh model_deform(const model_mesh *stored, const float *morph_weights, const model_skin *skin, arena *pool) {
    model_mesh shape = *stored;
    assert(stored->positions);
    if (!morph_weights && !skin)
        return shape;
    shape.positions = copy_rows(pool, stored->positions, stored->vertex_count, sizeof *stored->positions);
    shape.normals = copy_rows(pool, stored->normals, stored->vertex_count, sizeof *stored->normals);
    shape.tangents = copy_rows(pool, stored->tangents, stored->vertex_count, sizeof *stored->tangents);
    if (morph_weights)
        apply_morphs(&shape, morph_weights);
    if (skin)
        apply_skin(&shape, skin, pool);
    return shape;
}
