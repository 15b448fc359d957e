#include "output/pictures/section_samples.h"

#include <stdlib.h>

#include "output/pictures/section_plane.h"

/* Points on the outline of a relief, over the whole section: more than one to a unit of the widest cell. */
enum { RELIEF_POINTS = 600 };

/* How far from the cut, as a share of the scene's radius, a pixel may lie and still stand for a point on it. */
#define NEAREST_PIXEL 0.03

typedef struct {
    const evaluated_draw *evaluated;
    mesh_sample seen;
    dvec3 position;
} path_sample;

typedef LIST(path_sample) path_samples;

/* Steps are even on the surface before its displacement, so every variant gets arrows at the same points of it. */
static double rest_length(const cut_segment *segment) {
    return dvec3_distance(segment->from.at_rest, segment->to.at_rest);
}

static double path_length(const cut_path *path) {
    double length = 0;
    for (size_t i = 0; i < path->segments.count; i++)
        length += rest_length(&path->segments.items[i]);
    return length;
}

/* How far along a loop its highest point is. */
static double distance_to_top(const cut_path *path, const cutting_plane *plane) {
    double along = 0, found = 0, highest = -INFINITY;
    for (const cut_segment *each = path->segments.items; each < path->segments.items + path->segments.count; each++) {
        const double height = plane_locate(plane, each->from.at_rest).y;
        if (height > highest) {
            highest = height;
            found = along;
        }
        along += rest_length(each);
    }
    return found;
}

/* The middles of `count` equal parts of the path. A loop's parts start at its top, which keeps a symmetry. */
static path_samples sample_path(const cut_path *path, const cutting_plane *plane, size_t count) {
    path_samples found = {0};
    const double step = path_length(path) / (double)count;
    const double first = fmod((path->is_closed ? distance_to_top(path, plane) : 0) + step / 2, step);
    double along = 0;
    for (const cut_segment *each = path->segments.items; each < path->segments.items + path->segments.count; each++) {
        const double length = rest_length(each);
        while (found.count < count && first + (double)found.count * step < along + length) {
            const cut_point point = cut_segment_at(each, (first + (double)found.count * step - along) / length);
            const mesh_sample seen = {0, each->triangle, (float)point.weights.y, (float)point.weights.z};
            LIST_ADD(found, (path_sample){path->evaluated, seen, point.position});
        }
        along += length;
    }
    return found;
}

static size_t part_of(const mesh *geometry, uint32_t triangle) {
    size_t part = 0;
    while (triangle >= geometry->parts[part].first_triangle + geometry->parts[part].triangle_count)
        part++;
    return part;
}

/* Of any length, in the world. NaN where there is none. */
typedef struct {
    dvec3 got, want;
} normal_pair;

static const dvec3 no_normal = {NAN, NAN, NAN};

static normal_pair blend_vertex_normals(const path_sample *at, const vec4_array *got) {
    const surface_facts *facts = surface_facts_of(at->evaluated->surface);
    const uint32_t *corners = &at->evaluated->draw->base->mesh->indices[3 * (size_t)at->seen.triangle];
    const double weights[3] = {1.0 - at->seen.second - at->seen.third, at->seen.second, at->seen.third};
    normal_pair sum = {0};
    for (int k = 0; k < 3; k++) {
        sum.got = dvec3_add_scaled(sum.got, dvec3_load(got[corners[k]]), weights[k]);
        if (!facts->excluded[corners[k]])
            sum.want = dvec3_add_scaled(sum.want, dvec3_load(facts->want[corners[k]]), weights[k]);
    }
    return sum;
}

/* A user's fragment shader runs only at the picture's pixels, so a point that the camera does not see has no arrows. */
static normal_pair take_nearest_pixel(const variant_run *run, const path_sample *at) {
    const evaluated_frame *frame = run->frame;
    const sample_range range = frame_samples_of(at->evaluated, frame->pixels);
    normal_pair found = {no_normal, no_normal};
    double least = NEAREST_PIXEL * frame->bounds.radius;
    for (size_t i = range.first; i < range.first + range.count; i++) {
        const dvec3 position = frame_sample_position(frame, at->evaluated, &frame->pixels->samples[i]);
        const double distance = dvec3_distance(position, at->position);
        if (distance < least && !run->excluded[i]) {
            least = distance;
            found = (normal_pair){dvec3_load(run->got[i]), dvec3_load(frame->want[i])};
        }
    }
    return found;
}

/* Runs the method as for a picture of this one sample. */
static bool resolve_sample(const variant_run *run, const path_sample *at, normal_pair *out, error *err) {
    const evaluated_frame *frame = run->frame;
    const evaluated_draw *last = &frame->draws[frame->draw_count - 1];
    const size_t parts = last->first_part + last->draw->base->mesh->part_count;
    const size_t part = part_of(at->evaluated->draw->base->mesh, at->seen.triangle);
    mesh_sample seen = at->seen;
    raster one = {.width = 1, .height = 1, .samples = &seen, .count = 1, .starts = NEW(size_t, parts + 1)};
    for (size_t later = at->evaluated->first_part + part + 1; later <= parts; later++)
        one.starts[later] = 1;
    vec4_array got = {0};
    float want[3] = {0};
    uint8_t excluded = EXCLUDED_NOT;
    const bool ok = resolve_samples(&(resolver){frame, run->computed, NULL}, &one, &(resolved){.normals = &got}, err) &&
                    surface_at_samples(at->evaluated->surface, part, &seen, 1, &want, &excluded, err);
    free(one.starts);
    /* A shader that lights with a map of its own has one that the surface does not know of. */
    const bool is_known = !excluded && !lit_parts_find(frame->lit, (size_t)(at->evaluated - frame->draws), part);
    *out = (normal_pair){dvec3_load(got), is_known ? dvec3_load(want) : no_normal};
    return ok;
}

/* The arrows show what the draw is judged by, and so agree with the angles under them. */
static bool add_arrow(section *cut, const analysis *done, const cutting_plane *plane, const path_sample *at,
                      error *err) {
    const size_t index = (size_t)(at->evaluated - done->run.frame->draws);
    const normals *computed = &done->run.computed[index];
    normal_pair pair;
    if (computed->at_vertices && !done->measured.draws[index].judged_at_pixels)
        pair = blend_vertex_normals(at, (const vec4_array *)computed->at_vertices);
    else if (!computed->pixel_shader)
        pair = take_nearest_pixel(&done->run, at);
    else if (!resolve_sample(&done->run, at, &pair, err))
        return false;
    LIST_ADD(cut->arrows,
             (section_arrow){plane_locate(plane, at->position), plane_project(plane, dvec3_normalize(pair.got)),
                             plane_project(plane, dvec3_normalize(pair.want))});
    return true;
}

/* Only its slopes matter to the normals, so it is lowered until it stands on the mesh. */
static section_curve trace_relief(const cut_path *path, const cutting_plane *plane, size_t count) {
    const draw *d = path->evaluated->draw;
    const path_samples along = sample_path(path, plane, count);
    base_point *bases = NEW(base_point, along.count);
    surface_point *points = NEW(surface_point, along.count);
    for (size_t i = 0; i < along.count; i++) {
        const mesh_sample seen = along.items[i].seen;
        bases[i] = shape_triangle_point(d->base, seen.triangle, seen.second, seen.third);
    }
    surface_evaluate_roughly(path->evaluated->surface, bases, along.count, true, points);
    section_curve curve = {.is_closed = path->is_closed, .is_relief = true};
    double lowest = INFINITY;
    for (size_t i = 0; i < along.count; i++)
        lowest = fmin(lowest, points[i].height);
    for (size_t i = 0; i < along.count; i++) {
        const dvec3 rise = dmat3_apply(d->transform.linear, surface_point_normal(&points[i]));
        const dvec3 raised = dvec3_add_scaled(along.items[i].position, rise, points[i].height - lowest);
        if (dvec3_is_finite(raised))
            LIST_ADD(curve.points, plane_locate(plane, raised));
    }
    free(points);
    free(bases);
    free(along.items);
    return curve;
}

static void add_curve(section *cut, const cut_path *path, const cutting_plane *plane) {
    section_curve curve = {.is_closed = path->is_closed};
    for (size_t i = 0; i <= path->segments.count; i++) {
        const cut_point *point = i ? &path->segments.items[i - 1].to : &path->segments.items[0].from;
        LIST_ADD(curve.points, plane_locate(plane, point->position));
        cut->at_rest = section_box_add(cut->at_rest, plane_locate(plane, point->at_rest));
    }
    LIST_ADD(cut->curves, curve);
}

section *section_of_variant(const analysis *done, const section_spec *spec, dvec3 axis, error *err) {
    section *cut = NEW(section, 1);
    cut->arrow_scale = spec->arrow_scale;
    cut->at_rest = SECTION_BOX_EMPTY;
    const cutting_plane plane = section_choose_plane(done->run.frame, spec, axis, &cut->is_ground);
    cut_paths paths = plane_cut(done->run.frame, &plane);
    double total = 0, before = 0;
    for (size_t i = 0; i < paths.count; i++)
        total += path_length(&paths.items[i]);
    bool ok = true;
    for (const cut_path *path = paths.items; ok && path < paths.items + paths.count; path++) {
        add_curve(cut, path, &plane);
        const double share = total > 0 ? path_length(path) / total : 0;
        if (path->evaluated->draw->detail.relief && share * RELIEF_POINTS >= 2)
            LIST_ADD(cut->curves, trace_relief(path, &plane, (size_t)(share * RELIEF_POINTS)));
        /* Rounding the running total gives the right number in all, however many short paths there are. */
        const long count = lround((before + share) * spec->arrow_count) - lround(before * spec->arrow_count);
        before += share;
        const path_samples feet = count ? sample_path(path, &plane, (size_t)count) : (path_samples){0};
        for (size_t i = 0; ok && i < feet.count; i++)
            ok = add_arrow(cut, done, &plane, &feet.items[i], err);
        free(feet.items);
    }
    cut_paths_free(&paths);
    if (ok)
        return cut;
    section_destroy(cut);
    return NULL;
}
