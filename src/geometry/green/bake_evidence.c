/* There are two tests. The first samples points of the faces, and correlates the map's x and y with those of the face's
 * own normal in the tangent frame there. Where x correlates, the map flattens the faces, and the sign of y's
 * correlation is the convention. The second decodes both sides of each UV seam under each convention, and the seam
 * votes for the one that brings its sides clearly closer together. */
#include "geometry/green/bake_evidence.h"

#include <stdlib.h>

#include "geometry/consistency/topology.h"
#include "geometry/mesh/mikktspace.h"

enum {
    FACE_SAMPLES = 12000,
    MOST_SAMPLES_OF_A_FACE = 64,
    FEWEST_SAMPLES = 96,
    SEAM_SAMPLES = 6,
    FEWEST_SEAMS = 6,
    MOST_SEAMS = 20000
};
enum { LARGE_MESH = 100000 };

/* Correlations between the map and what would flatten the faces. */
#define DECISIVE_CORRELATION 0.4
#define FIRM_CORRELATION 0.7

/* As chords between unit normals: how close the two sides of a seam must come, and how much further the other
 * convention must leave them. */
#define SEAM_FIT 0.25
#define SEAM_MARGIN 0.08
#define ROUNDED_DEGREES 4.0

/* The frame in which a map is read at a point, with the bitangent up the image, and what the map holds there. */
typedef struct {
    dvec3 tangent, bitangent, normal, face, texel;
} baked_point;

static baked_point point_at(const map_texels *map, const model_mesh *part, size_t triangle, const double weights[3]) {
    dvec3 positions[3], normal = {0, 0, 0}, tangent = {0, 0, 0};
    dvec2 uvs[3], uv = {0, 0};
    for (size_t c = 0; c < 3; c++) {
        uint32_t vertex = part->indices[3 * triangle + c];
        positions[c] = dvec3_load(part->positions[vertex]);
        uvs[c] = map_uv(part, 3 * triangle + c);
        uv = (dvec2){uv.x + weights[c] * uvs[c].x, uv.y + weights[c] * uvs[c].y};
        normal = dvec3_add_scaled(normal, dvec3_load(part->normals[vertex]), weights[c]);
        if (part->tangents)
            tangent = dvec3_add_scaled(tangent, dvec3_load(part->tangents[vertex]), weights[c]);
    }
    uv_gradient gradient = uv_gradient_of(positions, uvs);
    baked_point point = {.normal = dvec3_normalize(normal), .texel = {NAN, NAN, NAN}};
    point.face =
        dvec3_normalize(dvec3_cross(dvec3_sub(positions[1], positions[0]), dvec3_sub(positions[2], positions[0])));
    tangent = dvec3_angle(tangent, gradient.along_u) < 60 && part->tangents ? tangent : gradient.along_u;
    point.tangent = dvec3_normalize(dvec3_reject(tangent, point.normal));
    point.bitangent = dvec3_scale(dvec3_cross(point.normal, point.tangent), gradient.area < 0 ? -1 : 1);
    if (gradient.area == 0 || !(fabs(uv.x) + fabs(uv.y) < 1e5) || !(dvec3_dot(point.normal, point.face) > 0.2))
        return point;
    const image_wrap *wrap = part->material->normal.wrap;
    int width = map->picture->width, height = map->picture->height;
    point.texel = dvec3_normalize(map_normal(map, islands_wrap((long)floor(uv.x * width), width, wrap[0]),
                                             islands_wrap((long)floor((1 - uv.y) * height), height, wrap[1])));
    return point;
}

static void add_point(flattening *sums, const baked_point *point) {
    double face[2] = {dvec3_dot(point->face, point->tangent), dvec3_dot(point->face, point->bitangent)};
    double texel[2] = {point->texel.x, point->texel.y};
    if (!isfinite(face[0] + face[1] + texel[0]))
        return;
    sums->count++;
    for (size_t c = 0; c < 2; c++) {
        sums->together[c] += face[c] * texel[c];
        sums->of_faces[c] += face[c] * face[c];
        sums->of_map[c] += texel[c] * texel[c];
    }
}

static void sample_faces(const map_texels *map, const mapped_mesh *use, bake_evidence *evidence) {
    size_t count = use->part.triangle_count, each = 1 + FACE_SAMPLES / (count + 1);
    for (size_t t = 0; t < count; t += 1 + count / FACE_SAMPLES) {
        for (size_t i = 0; i < each && i < MOST_SAMPLES_OF_A_FACE; i++) {
            /* Steps by the plastic number's powers spread evenly over a square, which is folded into the triangle. */
            double a = fmod(0.7548776662 * (double)(t + i + 1), 1), b = fmod(0.5698402910 * (double)(t + i + 1), 1);
            double weights[3] = {a + b > 1 ? 1 - a : a, a + b > 1 ? 1 - b : b, fabs(1 - a - b)};
            baked_point point = point_at(map, &use->part, t, weights);
            add_point(&evidence->flat, &point);
            add_point(&evidence->islands[use->island_of[use->part.indices[3 * t]]], &point);
        }
    }
}

/* Most of a texel inside the triangle, since not every baker pads its islands. */
static baked_point point_on_edge(const map_texels *map, const model_mesh *part, size_t edge, double along) {
    dvec2 from = map_uv(part, edge), to = map_uv(part, corner_next(edge));
    dvec2 apex = map_uv(part, corner_previous(edge));
    double height = fabs((to.x - from.x) * (apex.y - from.y) - (to.y - from.y) * (apex.x - from.x)) /
                    hypot(to.x - from.x, to.y - from.y);
    double inward = fmin(0.75 / (height * map->picture->width), 0.3), weights[3];
    weights[edge % 3] = (1 - inward) * (1 - along);
    weights[corner_next(edge) % 3] = (1 - inward) * along;
    weights[corner_previous(edge) % 3] = inward;
    return point_at(map, part, edge / 3, weights);
}

static dvec3 shaded_normal(const baked_point *point, map_convention convention) {
    dvec3 texel = {point->texel.x, convention == MAP_DIRECTX ? -point->texel.y : point->texel.y, point->texel.z};
    return dmat3_apply((dmat3){point->tangent, point->bitangent, point->normal}, texel);
}

static void vote(seam_votes *votes, double as_opengl, double as_directx) {
    double near = fmin(as_opengl, as_directx), far = fmax(as_opengl, as_directx);
    if (near < SEAM_FIT && far > 2 * near && far > near + SEAM_MARGIN)
        votes->of[as_opengl < as_directx ? MAP_OPENGL : MAP_DIRECTX]++;
}

/* Where smooth normals round off a corner, the baked surface may well keep it sharp. */
static bool is_rounded_corner(const map_texels *map, const model_mesh *part, size_t edge, size_t other) {
    baked_point here = point_on_edge(map, part, edge, 0.5), there = point_on_edge(map, part, other, 0.5);
    return dvec3_angle(here.face, there.face) - dvec3_angle(here.normal, there.normal) > ROUNDED_DEGREES;
}

static void sample_seam(const map_texels *map, const model_mesh *part, size_t edge, size_t other, seam_votes *votes) {
    double gaps[MAP_CONVENTION_COUNT] = {0};
    for (int i = 0; i < SEAM_SAMPLES; i++) {
        double along = (i + 0.5) / SEAM_SAMPLES;
        baked_point here = point_on_edge(map, part, edge, along), there = point_on_edge(map, part, other, 1 - along);
        for (map_convention c = MAP_OPENGL; c <= MAP_DIRECTX; c++)
            gaps[c] += dvec3_distance(shaded_normal(&here, c), shaded_normal(&there, c)) / SEAM_SAMPLES;
    }
    vote(votes, gaps[MAP_OPENGL], gaps[MAP_DIRECTX]);
}

static bool is_split(const model_mesh *part, size_t corner, size_t other) {
    dvec2 here = map_uv(part, corner), there = map_uv(part, other);
    return here.x != there.x || here.y != there.y;
}

static void sample_seams(const map_texels *map, const mapped_mesh *use, bake_evidence *evidence) {
    const model_mesh *part = &use->part;
    topology links = topology_of(part);
    for (size_t edge = 0, seams = 0; edge < 3 * part->triangle_count && seams < MOST_SEAMS; edge++) {
        size_t other = links.across[edge];
        if (other > edge || !topology_agrees(&links, edge) ||
            !(is_split(part, edge, corner_next(other)) || is_split(part, corner_next(edge), other)))
            continue;
        if (!is_rounded_corner(map, part, edge, other))
            sample_seam(map, part, edge, other, &evidence->seams);
        seams++;
    }
    topology_free(&links);
}

bake_evidence bake_gather(const map_texels *map, const mapped_meshes *uses, size_t island_count, bool all_seams) {
    bake_evidence evidence = {.islands = NEW(flattening, island_count)};
    for (const mapped_mesh *each = uses->items; each < uses->items + uses->count; each++) {
        if (each->part.normals)
            sample_faces(map, each, &evidence);
        if (each->part.normals && (all_seams || each->part.triangle_count < LARGE_MESH))
            sample_seams(map, each, &evidence);
    }
    return evidence;
}

static double correlation(const flattening *sums, size_t axis) {
    bool bent = sums->of_faces[axis] > 1e-3 * (double)sums->count && sums->count >= FEWEST_SAMPLES;
    return bent && sums->of_map[axis] > 0 ? sums->together[axis] / sqrt(sums->of_faces[axis] * sums->of_map[axis]) : 0;
}

bool bake_flattens(const flattening *sums) { return correlation(sums, 0) > DECISIVE_CORRELATION; }

/* Red is the control: only where it flattens the faces can green be expected to. */
green_verdict bake_judge_flattening(const flattening *sums) {
    double weaker = fmin(correlation(sums, 0), fabs(correlation(sums, 1)));
    if (!(weaker > DECISIVE_CORRELATION))
        return (green_verdict){0};
    return (green_verdict){correlation(sums, 1) > 0 ? MAP_OPENGL : MAP_DIRECTX, weaker > FIRM_CORRELATION};
}

/* Nearly all of a few seams, or most of many. */
static map_convention judge_seams(const seam_votes *votes) {
    double count = (double)(votes->of[MAP_OPENGL] + votes->of[MAP_DIRECTX]);
    double lead = (double)votes->of[MAP_OPENGL] - (double)votes->of[MAP_DIRECTX];
    bool decisive =
        fabs(lead) >= FEWEST_SEAMS && (fabs(lead) > 0.8 * count || fabs(lead) > fmax(0.5 * count, 4 * sqrt(count)));
    return !decisive ? MAP_UNDECIDED : lead > 0 ? MAP_OPENGL : MAP_DIRECTX;
}

green_verdict bake_judge_map(const bake_evidence *evidence) {
    green_verdict by_faces = bake_judge_flattening(&evidence->flat);
    map_convention by_seams = judge_seams(&evidence->seams);
    if (!by_faces.convention || !by_seams)
        return by_seams ? (green_verdict){by_seams, false} : by_faces;
    return by_seams == by_faces.convention ? (green_verdict){by_seams, true} : (green_verdict){0};
}
