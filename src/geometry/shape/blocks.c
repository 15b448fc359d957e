/* The shapes made of flat rectangles with hard edges: the cube and the letter F. */
#include "base/memory.h"
#include "geometry/shape/shape.h"

/* The normal and tangent of each side of a box. Textures stand upright on the four walls. */
static const struct {
    dvec3 n, t;
} sides[6] = {{{1, 0, 0}, {0, 0, -1}}, {{-1, 0, 0}, {0, 0, 1}}, {{0, 1, 0}, {1, 0, 0}},
              {{0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {1, 0, 0}},  {{0, 0, -1}, {-1, 0, 0}}};

static dvec3 times(dvec3 a, dvec3 b) { return (dvec3){a.x * b.x, a.y * b.y, a.z * b.z}; }

/* Appends one side of the box round `centre`. Its UVs are its place in `whole`, the box round the entire shape. */
static void add_side(mesh *out, size_t side, dvec3 centre, dvec3 size, dvec3 whole, uint32_t segments) {
    dvec3 n = sides[side].n, t = sides[side].t, b = dvec3_cross(n, t);
    uint32_t first = (uint32_t)out->vertex_count;
    for (uint32_t row = 0; row <= segments; row++) {
        for (uint32_t column = 0; column <= segments; column++) {
            dvec3 unit = dvec3_add_scaled(dvec3_scale(n, 0.5), t, (double)column / segments - 0.5);
            dvec3 p = dvec3_add(centre, times(dvec3_add_scaled(unit, b, 0.5 - (double)row / segments), size));
            dvec3 within = {p.x / whole.x, p.y / whole.y, p.z / whole.z};
            mesh_vertex *vertex = &out->vertices[out->vertex_count++];
            *vertex = (mesh_vertex){.uv = {(float)(0.5 + dvec3_dot(within, t)), (float)(0.5 + dvec3_dot(within, b))},
                                    .tangent[3] = 1};
            dvec3_store(vertex->position, p);
            dvec3_store(vertex->normal, n);
            dvec3_store(vertex->tangent, t);
            if (row == segments || column == segments)
                continue;
            uint32_t here = first + row * (segments + 1) + column, below = here + segments + 1;
            const uint32_t corners[6] = {here, below, here + 1, below, below + 1, here + 1};
            for (size_t k = 0; k < 6; k++)
                out->indices[3 * out->triangle_count + k] = corners[k];
            out->parts[0].triangle_count = out->triangle_count += 2;
        }
    }
}

static mesh *empty_with_room(size_t side_count, size_t segments) {
    mesh *out = mesh_create(side_count * (segments + 1) * (segments + 1), 2 * side_count * segments * segments);
    out->vertex_count = out->triangle_count = 0;
    return out;
}

static double count_cube(const shape_spec *spec) { return 6 * (spec->segments[0] + 1) * (spec->segments[0] + 1); }

static mesh *build_cube(const shape_spec *spec) {
    dvec3 size = {spec->size[0], spec->size[1], spec->size[2]};
    mesh *cube = empty_with_room(6, (size_t)spec->segments[0]);
    for (size_t side = 0; side < 6; side++)
        add_side(cube, side, (dvec3){0}, size, size, (uint32_t)spec->segments[0]);
    return cube;
}

const shape_type shape_cube = {.defaults = {.size = {2, 2, 2}, .segments = {1}},
                               .size_count = 3,
                               .segment_count = 1,
                               .least_segments = {1},
                               .wrap = {WRAP_CLAMP, WRAP_CLAMP},
                               .count_vertices = count_cube,
                               .build = build_cube};

enum { F_COLUMNS = 3, F_ROWS = 5, F_MOST_SIDES = 6 * F_COLUMNS * F_ROWS };
static const char *const letter_f[F_ROWS] = {"###", "#..", "##.", "#..", "#.."};

static bool f_has_block(int column, int row) {
    return column >= 0 && column < F_COLUMNS && row >= 0 && row < F_ROWS && letter_f[row][column] == '#';
}

static double count_letter_f(const shape_spec *spec) { return F_MOST_SIDES / 6.0 * count_cube(spec); }

static mesh *build_letter_f(const shape_spec *spec) {
    double block = spec->size[0] / F_ROWS;
    dvec3 whole = {F_COLUMNS * block, F_ROWS * block, block};
    mesh *letter = empty_with_room(F_MOST_SIDES, (size_t)spec->segments[0]);
    for (int row = 0; row < F_ROWS; row++) {
        for (int column = 0; column < F_COLUMNS; column++) {
            dvec3 centre = {(column + 0.5) * block - whole.x / 2, whole.y / 2 - (row + 0.5) * block, 0};
            for (size_t side = 0; side < COUNT_OF(sides) && f_has_block(column, row); side++) {
                dvec3 n = sides[side].n;
                if (n.z != 0 || !f_has_block(column + (int)n.x, row - (int)n.y))
                    add_side(letter, side, centre, (dvec3){block, block, block}, whole, (uint32_t)spec->segments[0]);
            }
        }
    }
    return letter;
}

const shape_type shape_letter_f = {.defaults = {.size = {2}, .segments = {1}},
                                   .size_count = 1,
                                   .segment_count = 1,
                                   .least_segments = {1},
                                   .wrap = {WRAP_CLAMP, WRAP_CLAMP},
                                   .count_vertices = count_letter_f,
                                   .build = build_letter_f};
