/* There are two tests. The first samples points of the faces, and correlates the map's x and y with those of the face's
 * own normal in the tangent frame there. Where x correlates, the map flattens the faces, and the sign of y's
 * correlation is the convention. The second decodes both sides of each UV seam under each convention, and the seam
 * votes for the one that brings its sides clearly closer together. Seams and hard edges vote on the sign of red in the
 * same way, each sign with the green that suits it best. */
#include "geometry/green/bake_evidence.h"

#include <stdlib.h>

#include "geometry/consistency/topology.h"

enum { SEAM_SAMPLES = 6, FEWEST_SEAMS = 6, MOST_SEAMS = 20000 };

/* Correlations between the map and what would flatten the faces. */
#define DECISIVE_CORRELATION 0.4
#define FIRM_CORRELATION 0.7

/* This much is too little to say which channel is reversed, but enough to cast doubt on seams that say the opposite. */
#define CONTRARY_CORRELATION 0.1

/* As chords between unit normals: how close the two sides of a seam must come, and how much further the other
 * convention must leave them. */
#define SEAM_FIT 0.25
#define SEAM_MARGIN 0.08
#define ROUNDED_DEGREES 4.0

typedef struct {
    const mapped_mesh *use;
    bake_evidence *evidence;
} face_sampling;

static void add_face_point(void *context, const baked_point *point) {
    const face_sampling *job = context;
    const uint32_t island = job->use->island_of[job->use->part.indices[3 * point->triangle]];
    bake_sums_add(&job->evidence->flat, point, point->face);
    bake_sums_add(&job->evidence->islands[island], point, point->face);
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
    return baked_point_at(map, part, edge / 3, weights);
}

static dvec3 shaded_normal(const baked_point *point, bool red_reversed, bool green_reversed) {
    const dvec3 texel = {red_reversed ? -point->texel.x : point->texel.x,
                         green_reversed ? -point->texel.y : point->texel.y, point->texel.z};
    return dmat3_apply((dmat3){point->tangent, point->bitangent, point->normal}, texel);
}

static void vote(seam_votes *votes, double as_stored, double reversed) {
    double near = fmin(as_stored, reversed), far = fmax(as_stored, reversed);
    if (near < SEAM_FIT && far > 2 * near && far > near + SEAM_MARGIN)
        ++*(as_stored < reversed ? &votes->as_stored : &votes->reversed);
}

/* Where smooth normals round off a corner, the baked surface may well keep it sharp. */
static bool is_rounded_corner(const map_texels *map, const model_mesh *part, size_t edge, size_t other) {
    baked_point here = point_on_edge(map, part, edge, 0.5), there = point_on_edge(map, part, other, 0.5);
    return dvec3_angle(here.face, there.face) - dvec3_angle(here.normal, there.normal) > ROUNDED_DEGREES;
}

static bool is_split_at(const model_mesh *part, size_t corner, size_t other) {
    dvec2 here = map_uv(part, corner), there = map_uv(part, other);
    return here.x != there.x || here.y != there.y;
}

static bool is_split(const model_mesh *part, size_t edge, size_t other) {
    return is_split_at(part, edge, corner_next(other)) || is_split_at(part, corner_next(edge), other);
}

static bool is_hard(const model_mesh *part, size_t edge, size_t other) {
    return dvec3_distance(dvec3_load(part->normals[part->indices[edge]]),
                          dvec3_load(part->normals[part->indices[corner_next(other)]])) > SEAM_MARGIN;
}

static void sample_seam(const map_texels *map, const model_mesh *part, size_t edge, size_t other,
                        bake_evidence *evidence) {
    double gaps[2][2] = {{0}}; /* by whether red is reversed, and green */
    for (int i = 0; i < SEAM_SAMPLES; i++) {
        double along = (i + 0.5) / SEAM_SAMPLES;
        baked_point here = point_on_edge(map, part, edge, along), there = point_on_edge(map, part, other, 1 - along);
        for (int red = 0; red < 2; red++)
            for (int green = 0; green < 2; green++)
                gaps[red][green] +=
                    dvec3_distance(shaded_normal(&here, red, green), shaded_normal(&there, red, green)) / SEAM_SAMPLES;
    }
    if (is_split(part, edge, other))
        vote(&evidence->on_green, gaps[0][0], gaps[0][1]);
    vote(&evidence->on_green_if_red_is_reversed, gaps[1][0], gaps[1][1]);
    vote(&evidence->on_red, fmin(gaps[0][0], gaps[0][1]), fmin(gaps[1][0], gaps[1][1]));
}

static void sample_seams(const map_texels *map, const mapped_mesh *use, bake_evidence *evidence) {
    const model_mesh *part = &use->part;
    topology links = topology_of(part);
    for (size_t edge = 0, seams = 0; edge < 3 * part->triangle_count && seams < MOST_SEAMS; edge++) {
        size_t other = links.across[edge];
        if (other > edge || !topology_agrees(&links, edge) ||
            !(is_split(part, edge, other) || is_hard(part, edge, other)))
            continue;
        if (!is_rounded_corner(map, part, edge, other))
            sample_seam(map, part, edge, other, evidence);
        seams++;
    }
    topology_free(&links);
}

bake_evidence bake_gather(const map_texels *map, const mapped_meshes *uses, size_t island_count, bool all_seams) {
    bake_evidence evidence = {.islands = NEW(bake_sums, island_count)};
    for (const mapped_mesh *each = uses->items; each < uses->items + uses->count; each++) {
        if (each->part.normals)
            baked_points_visit(map, &each->part, add_face_point, &(face_sampling){each, &evidence});
        if (each->part.normals && (all_seams || each->part.triangle_count < BAKE_LARGE_MESH))
            sample_seams(map, each, &evidence);
    }
    return evidence;
}

bool bake_flattens(const bake_sums *sums) { return bake_sums_correlation(sums, 0) > DECISIVE_CORRELATION; }

/* Red is the control: only where it flattens the faces can green be expected to. */
green_verdict bake_judge_flattening(const bake_sums *sums) {
    double weaker = fmin(bake_sums_correlation(sums, 0), fabs(bake_sums_correlation(sums, 1)));
    if (!(weaker > DECISIVE_CORRELATION))
        return (green_verdict){0};
    return (green_verdict){bake_sums_correlation(sums, 1) > 0 ? MAP_OPENGL : MAP_DIRECTX, weaker > FIRM_CORRELATION};
}

/* Nearly all of a few seams, or most of many. */
static bool is_decisive(const seam_votes *votes) {
    double count = (double)(votes->as_stored + votes->reversed);
    double lead = fabs((double)votes->as_stored - (double)votes->reversed);
    return lead >= FEWEST_SEAMS && (lead > 0.8 * count || lead > fmax(0.5 * count, 4 * sqrt(count)));
}

static map_convention judge_seams(const seam_votes *votes) {
    return !is_decisive(votes) ? MAP_UNDECIDED : votes->as_stored > votes->reversed ? MAP_OPENGL : MAP_DIRECTX;
}

static bool favours_reversal(const seam_votes *votes) { return votes->reversed > votes->as_stored; }

/* A map that was baked for other normals fits the mesh better with both channels reversed. That is no fault of red. */
static red_verdict judge_red_by_seams(const bake_evidence *evidence, map_convention expected) {
    const bool is_green_reversed_too =
        favours_reversal(&evidence->on_green_if_red_is_reversed) == (expected == MAP_OPENGL);
    return !favours_reversal(&evidence->on_red) ? RED_RIGHT : is_green_reversed_too ? RED_UNKNOWN : RED_REVERSED;
}

red_verdict bake_judge_red(const bake_evidence *evidence, map_convention expected, bool is_one_reversed) {
    const double red = bake_sums_correlation(&evidence->flat, 0);
    const double green = (expected == MAP_OPENGL ? 1 : -1) * bake_sums_correlation(&evidence->flat, 1);
    if (is_decisive(&evidence->on_red)) {
        const red_verdict by_seams = judge_red_by_seams(evidence, expected);
        const double against_seams = (by_seams == RED_RIGHT ? green - red : red - green) / 2;
        return is_one_reversed && against_seams > CONTRARY_CORRELATION ? RED_UNKNOWN : by_seams;
    }
    if (bake_flattens(&evidence->flat))
        return RED_RIGHT;
    const bool is_green_right = green > DECISIVE_CORRELATION || (is_one_reversed && green >= 0);
    return red < -DECISIVE_CORRELATION && is_green_right ? RED_REVERSED : RED_UNKNOWN;
}

green_verdict bake_judge_map(const bake_evidence *evidence) {
    green_verdict by_faces = bake_judge_flattening(&evidence->flat);
    const bool fits_seams = !is_decisive(&evidence->on_red) || !favours_reversal(&evidence->on_red);
    map_convention by_seams = fits_seams ? judge_seams(&evidence->on_green) : MAP_UNDECIDED;
    if (!by_faces.convention || !by_seams)
        return by_seams ? (green_verdict){by_seams, false} : by_faces;
    return by_seams == by_faces.convention ? (green_verdict){by_seams, true} : (green_verdict){0};
}
