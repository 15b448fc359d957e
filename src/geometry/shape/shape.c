#include "geometry/shape/shape.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "geometry/mesh/weld.h"
#include "geometry/model/import.h"

#define SHAPE_DECLARATION(id, name, type) extern const shape_type type;
#define SHAPE_ADDRESS(id, name, type) &(type),
#define SHAPE_NAME(id, name, type) name,
SHAPES(SHAPE_DECLARATION)
const shape_type *const shape_types[SHAPE_COUNT] = {SHAPES(SHAPE_ADDRESS)};
const char *const shape_names[SHAPE_COUNT] = {SHAPES(SHAPE_NAME)};

const shape_type shape_model = {.wrap = {WRAP_REPEAT, WRAP_REPEAT}};

static dvec2 uv_of(const mesh_vertex *vertex) { return (dvec2){vertex->uv[0], vertex->uv[1]}; }

static dvec2 dvec2_add_scaled(dvec2 a, dvec2 b, double k) { return (dvec2){a.x + k * b.x, a.y + k * b.y}; }

static void complete_frame(base_point *point, dvec3 rough_tangent) {
    dvec3 unit = dvec3_normalize(point->n);
    point->t = dvec3_normalize(dvec3_reject(rough_tangent, unit));
    if (!dvec3_is_finite(point->t))
        point->t = dvec3_perpendicular(unit);
    point->b = dvec3_cross(unit, point->t);
}

/* Adds the triangle's rates of change at `point`, times its area in the tangent plane, and returns that area. */
static double add_triangle_rates(const mesh *geometry, size_t triangle, const base_point *point, base_rates *sum) {
    const mesh_vertex *corner[3];
    for (size_t k = 0; k < 3; k++)
        corner[k] = &geometry->vertices[geometry->indices[3 * triangle + k]];
    dvec2 edge[2];
    for (int k = 0; k < 2; k++) {
        dvec3 along = dvec3_sub(dvec3_load(corner[k + 1]->position), dvec3_load(corner[0]->position));
        edge[k] = (dvec2){dvec3_dot(along, point->t), dvec3_dot(along, point->b)};
    }
    double area = edge[0].x * edge[1].y - edge[0].y * edge[1].x, sign = area < 0 ? -1 : 1;
    const double edge_weights[2][2] = {{edge[1].y, -edge[0].y}, {-edge[1].x, edge[0].x}};
    for (int axis = 0; axis < 2 && area != 0; axis++) {
        for (int k = 0; k < 2; k++) {
            double weight = sign * edge_weights[axis][k];
            dvec3 turn = dvec3_sub(dvec3_load(corner[k + 1]->normal), dvec3_load(corner[0]->normal));
            dvec3 twist = dvec3_sub(dvec3_load(corner[k + 1]->tangent), dvec3_load(corner[0]->tangent));
            dvec2 slide = dvec2_add_scaled(uv_of(corner[k + 1]), uv_of(corner[0]), -1);
            sum->n[axis] = dvec3_add_scaled(sum->n[axis], dvec3_reject(turn, point->n), weight);
            sum->t[axis] = dvec3_add_scaled(sum->t[axis], twist, weight);
            sum->uv[axis] = dvec2_add_scaled(sum->uv[axis], slide, weight);
        }
    }
    return fabs(area);
}

static void divide_rates(base_rates *rate, double area) {
    for (int axis = 0; axis < 2 && area > 0; axis++) {
        rate->n[axis] = dvec3_scale(rate->n[axis], 1 / area);
        rate->t[axis] = dvec3_scale(rate->t[axis], 1 / area);
        rate->uv[axis] = (dvec2){rate->uv[axis].x / area, rate->uv[axis].y / area};
    }
}

static void find_vertex_rates(shape *base) {
    const mesh *geometry = base->mesh;
    base->rates = NEW(base_rates, geometry->vertex_count);
    double *areas = NEW(double, geometry->vertex_count);
    dvec3(*frames)[2] = memory_new(geometry->vertex_count, sizeof *frames); /* t and b */
    for (size_t i = 0; i < geometry->vertex_count; i++) {
        const base_point point = shape_vertex_point(base, i);
        frames[i][0] = point.t;
        frames[i][1] = point.b;
    }
    base_point point = {0};
    for (size_t corner = 0; corner < 3 * geometry->triangle_count; corner++) {
        uint32_t vertex = geometry->indices[corner];
        point.n = dvec3_load(geometry->vertices[vertex].normal);
        point.t = frames[vertex][0];
        point.b = frames[vertex][1];
        areas[vertex] += add_triangle_rates(geometry, corner / 3, &point, &base->rates[vertex]);
    }
    for (size_t i = 0; i < geometry->vertex_count; i++)
        divide_rates(&base->rates[i], areas[i]);
    free(frames);
    free(areas);
}

static void find_bounds(shape *base) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (size_t i = 0; i < base->mesh->vertex_count; i++) {
        for (int k = 0; k < 3; k++) {
            float value = base->mesh->vertices[i].position[k];
            if (value < low[k])
                low[k] = value;
            if (value > high[k])
                high[k] = value;
        }
    }
    base->low = dvec3_load(low);
    base->high = dvec3_load(high);
    dvec3 sides = dvec3_sub(base->high, base->low);
    base->extent = fmax(sides.x, fmax(sides.y, sides.z));
}

static shape *shape_of(const shape_spec *spec, mesh *geometry) {
    shape *base = NEW(shape, 1);
    *base = (shape){
        .spec = *spec, .type = shape_types[spec->kind], .mesh = geometry, .instance_vertices = geometry->vertex_count};
    if (base->type->at_uv) {
        base->columns = (size_t)spec->segments[0] + 1;
        base->rows = (size_t)spec->segments[1] + 1;
    } else {
        find_vertex_rates(base);
    }
    find_bounds(base);
    return base;
}

shape *shape_generate(const shape_spec *spec) {
    const shape_type *type = shape_types[spec->kind];
    mesh *geometry = type->build(spec);
    memcpy(geometry->parts[0].wrap, type->wrap, sizeof type->wrap);
    return shape_of(spec, geometry);
}

shape *shape_create(const shape_spec *spec, const mesh_request *wanted, messages *warnings, error *err) {
    if (shape_types[spec->kind]->build)
        return shape_generate(spec);
    mesh_request request = *wanted;
    request.path = spec->file;
    request.named_at = spec->at;
    request.pose = (model_pose){spec->animation, spec->time};
    mesh *geometry = mesh_load(&request, warnings, err);
    return geometry ? shape_of(spec, geometry) : NULL;
}

shape *shape_from_mesh(mesh *geometry) { return shape_of(&(shape_spec){.kind = SHAPE_MESH}, geometry); }

void shape_repeat(shape *base, size_t count) {
    mesh *geometry = base->mesh;
    size_t each = geometry->vertex_count;
    if (count == 1)
        return;
    geometry->vertices = memory_resize(geometry->vertices, count * each, sizeof(mesh_vertex));
    for (size_t copy = 1; copy < count; copy++)
        memcpy(geometry->vertices + copy * each, geometry->vertices, each * sizeof(mesh_vertex));
    uint32_t *indices = NEW(uint32_t, 3 * count * geometry->triangle_count), *next = indices;
    for (mesh_part *part = geometry->parts; part < geometry->parts + geometry->part_count; part++) {
        for (size_t copy = 0; copy < count; copy++)
            for (size_t i = 0; i < 3 * part->triangle_count; i++)
                *next++ = geometry->indices[3 * part->first_triangle + i] + (uint32_t)(copy * each);
        part->first_triangle *= count;
        part->triangle_count *= count;
    }
    free(geometry->indices);
    geometry->indices = indices;
    geometry->vertex_count *= count;
    geometry->triangle_count *= count;
    base->columns = base->rows = 0;
}

void shape_destroy(shape *base) {
    if (!base)
        return;
    mesh_destroy(base->mesh);
    free(base->rates);
    free(base);
}

base_point shape_vertex_point(const shape *base, size_t vertex) {
    const mesh_vertex *stored = &base->mesh->vertices[vertex];
    base_point point = base->type->at_uv
                           ? base->type->at_uv(&base->spec, uv_of(stored))
                           : (base_point){.uv = uv_of(stored), .rate = base->rates[vertex % base->instance_vertices]};
    point.p = dvec3_load(stored->position);
    point.n = dvec3_load(stored->normal);
    point.w = stored->tangent[3];
    point.vertex = (uint32_t)vertex;
    if (!base->type->at_uv)
        complete_frame(&point, dvec3_load(stored->tangent));
    return point;
}

static base_point interpolate(const shape *base, size_t triangle, double second, double third) {
    const double weights[3] = {1 - second - third, second, third};
    const uint32_t *corners = &base->mesh->indices[3 * triangle];
    const mesh_vertex *vertices = base->mesh->vertices;
    dvec3 position = {0}, normal = {0}, tangent = {0};
    dvec2 uv = {0};
    for (int k = 0; k < 3; k++) {
        position = dvec3_add_scaled(position, dvec3_load(vertices[corners[k]].position), weights[k]);
        uv = dvec2_add_scaled(uv, uv_of(&vertices[corners[k]]), weights[k]);
    }
    if (base->type->at_position)
        return base->type->at_position(&base->spec, position, uv);
    if (base->type->at_uv)
        return base->type->at_uv(&base->spec, uv);
    double handedness = 0;
    for (int k = 0; k < 3; k++) {
        normal = dvec3_add_scaled(normal, dvec3_load(vertices[corners[k]].normal), weights[k]);
        tangent = dvec3_add_scaled(tangent, dvec3_load(vertices[corners[k]].tangent), weights[k]);
        handedness += weights[k] * vertices[corners[k]].tangent[3];
    }
    base_point point = {.p = position, .n = dvec3_normalize(normal), .uv = uv, .w = handedness < 0 ? -1 : 1};
    complete_frame(&point, tangent);
    divide_rates(&point.rate, add_triangle_rates(base->mesh, triangle, &point, &point.rate));
    return point;
}

base_point shape_triangle_point(const shape *base, size_t triangle, double second, double third) {
    base_point point = interpolate(base, triangle, second, third);
    size_t nearest = 1 - second - third >= fmax(second, third) ? 0 : second >= third ? 1 : 2;
    point.vertex = base->mesh->indices[3 * triangle + nearest];
    return point;
}

base_point shape_nearby_point(const shape *base, const base_point *from, double along_t, double along_b) {
    base_point point = *from;
    const base_rates *rate = &from->rate;
    point.p = dvec3_add_scaled(dvec3_add_scaled(from->p, from->t, along_t), from->b, along_b);
    if (from->pole) {
        point = base->type->at_position(&base->spec, point.p, from->uv);
        point.vertex = from->vertex;
        return point;
    }
    point.n = dvec3_normalize(dvec3_add_scaled(dvec3_add_scaled(from->n, rate->n[0], along_t), rate->n[1], along_b));
    point.uv = dvec2_add_scaled(dvec2_add_scaled(from->uv, rate->uv[0], along_t), rate->uv[1], along_b);
    complete_frame(&point, dvec3_add_scaled(dvec3_add_scaled(from->t, rate->t[0], along_t), rate->t[1], along_b));
    return point;
}

bool *shape_find_borders(const shape *base) {
    const mesh *geometry = base->mesh;
    bool *on_border = NEW(bool, geometry->vertex_count);
    for (size_t row = 0; row < base->rows; row++) {
        bool *line = on_border + row * base->columns;
        memset(line, row == 0 || row + 1 == base->rows, base->columns);
        line[0] = line[base->columns - 1] = true;
    }
    if (base->rows)
        return on_border;
    /* Round an inner vertex every neighbour is left once and reached once, so their hashes cancel. */
    uint64_t *balance = NEW(uint64_t, geometry->vertex_count);
    for (size_t corner = 0; corner < 3 * geometry->triangle_count; corner++) {
        uint64_t from = geometry->indices[corner], to = geometry->indices[corner % 3 == 2 ? corner - 2 : corner + 1];
        balance[from] += (to + 1) * (to + 1) * (to + 1);
        balance[to] -= (from + 1) * (from + 1) * (from + 1);
    }
    for (size_t i = 0; i < geometry->vertex_count; i++)
        on_border[i] = balance[i] != 0;
    free(balance);
    return on_border;
}

uint32_t *shape_weld(const shape *base, strided_floats positions, bool across_hard_edges) {
    weld_request request = {positions, base->mesh->vertex_count, WELD_COMPUTED,
                            .instance_vertices = base->instance_vertices};
    if (!across_hard_edges)
        request.normals = VERTEX_FLOATS(base->mesh->vertices, normal);
    return weld_vertices(&request, NULL);
}
