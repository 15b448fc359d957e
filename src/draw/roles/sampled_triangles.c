/* The position is found by running the vertex shader at one end of an edge, with a single attribute taken from the
 * other end. The attribute that carries gl_Position furthest along the edge is the position: in `position + 0.1 *
 * normal`, it goes nearly all the way. The normal is then the attribute of unit length that lies nearest to the normals
 * of the faces which those positions make. */
#include "draw/roles/sampled_triangles.h"

#include <stdlib.h>
#include <string.h>

#include "base/measure/pick.h"
#include "base/thresholds/roles.h"

/* Tried for the sites, so that enough are left where most triangles are collapsed, as hidden instances are. */
enum { MOST_TRIED = 4 * MOST_SITES };

static dvec3 face_of(dvec3 a, dvec3 b, dvec3 c) { return dvec3_cross(dvec3_sub(b, a), dvec3_sub(c, a)); }

bool sampling_has_area(const dvec3 corners[3]) {
    double longest = fmax(dvec3_distance(corners[0], corners[1]), dvec3_distance(corners[0], corners[2]));
    double area = dvec3_length(face_of(corners[0], corners[1], corners[2]));
    return area > LEAST_AREA * longest * dvec3_length(corners[0]) && isfinite(area);
}

static site_on_mesh nth_site(const gpu_draw *d, size_t n, size_t total) {
    /* The golden ratio's multiples fall evenly, and in step with no grid. */
    size_t corner = total <= MOST_SITES ? n : (size_t)(fmod((double)n * GOLDEN_SECTION, 1) * (double)total);
    const uint32_t *triangle = d->indices + corner / 3 % d->triangle_count * 3;
    return (site_on_mesh){(uint32_t)(corner / 3 / d->triangle_count),
                          {triangle[corner % 3], triangle[(corner + 1) % 3], triangle[(corner + 2) % 3]}};
}

static void add_sites(sampling *s, const pipeline *p, size_t first, size_t count, size_t total) {
    vertex_query queries[3 * MOST_SITES] = {0};
    for (size_t i = 0; i < 3 * count; i++) {
        site_on_mesh tried = nth_site(p->draw, first + i / 3, total);
        queries[i].at = site_corner(&tried, i % 3);
    }
    float *clip = pipeline_at_vertices(p, p->clip, 4, queries, 3 * count);
    for (size_t i = 0; i < 3 * count && !s->count; i++)
        s->perspective |= isfinite(clip[4 * i + 3]) && fabsf(clip[4 * i + 3] - 1) > 1e-5f;
    for (size_t i = 0; i < count && s->count < MOST_SITES; i++) {
        s->sites[s->count] = nth_site(p->draw, first + i, total);
        for (size_t k = 0; k < 3; k++)
            s->corners[s->count][k] = clip_coordinates(clip + 4 * (3 * i + k), s->perspective);
        s->count += sampling_has_area(s->corners[s->count]);
    }
    free(clip);
}

void sampling_choose_sites(sampling *s, const pipeline *p) {
    size_t total = 3 * p->draw->triangle_count * p->draw->instance_count;
    size_t tried = total <= MOST_SITES ? total : MOST_TRIED;
    for (size_t first = 0; first < tried && s->count < MOST_SITES / 2; first += MOST_SITES)
        add_sites(s, p, first, tried < MOST_SITES ? tried : MOST_SITES, total);
}

dvec3 sampling_face(const sampling *s, size_t site, dmat3 to_space) {
    const dvec3 *c = s->corners[site];
    return dvec3_normalize(dmat3_apply(dmat3_cofactor(to_space), face_of(c[0], c[1], c[2])));
}

static dvec3 rest_area_vector(const stream *position, const site_on_mesh *at) {
    return face_of(stream_vector(position, site_corner(at, 0)), stream_vector(position, site_corner(at, 1)),
                   stream_vector(position, site_corner(at, 2)));
}

dvec3 sampling_rest_face(const sampling *s, const stream *position, size_t site) {
    return dvec3_normalize(rest_area_vector(position, &s->sites[site]));
}

static bool is_vector(const stream *from, size_t least) {
    return !from->divisor && !from->integers && from->components >= least && from->components <= 4;
}

/* The share of each edge that is left when only this attribute is taken from the edge's other end. */
static double unexplained_by(const sampling *s, const pipeline *p, const stream *from) {
    vertex_query queries[MOST_SITES] = {0};
    for (size_t i = 0; i < s->count; i++)
        queries[i] = (vertex_query){site_corner(&s->sites[i], 0), from, s->sites[i].corners[1], {0, 0, 0}};
    float *clip = pipeline_at_vertices(p, p->clip, 4, queries, s->count);
    double left = 0;
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 *corners = s->corners[i];
        double share = dvec3_distance(clip_coordinates(clip + 4 * i, s->perspective), corners[1]) /
                       dvec3_distance(corners[0], corners[1]);
        left += dvec3_is_finite(sampling_rest_face(s, from, i)) ? fmin(share, 1) : 1;
    }
    free(clip);
    return left / (double)s->count;
}

static void find_position(sampling *s, const pipeline *p, dependencies moving) {
    double best = MOST_UNEXPLAINED;
    for (const stream *from = p->draw->streams; from < p->draw->streams + p->draw->stream_count; from++) {
        bool can_be = is_vector(from, 2) && moving & probe_input_bit(&p->vertex, from->name);
        double left = can_be ? unexplained_by(s, p, from) : 1;
        if (left < best) {
            best = left;
            s->position = from;
        }
    }
}

static bool is_uniform(const sampling *s, const stream *from) {
    dvec3 first = stream_vector(from, site_corner(s->sites, 0));
    bool same = true;
    for (size_t i = 1; same && i < s->count; i++)
        same = dvec3_distance(stream_vector(from, site_corner(&s->sites[i], 0)), first) == 0;
    return same;
}

/* How an attribute's values compare with the faces' normals. Each corner is held to its own face, so hard edges and
 * unindexed meshes agree best of all. */
typedef struct {
    double agreement, side; /* the mean cosine, without and with its sign */
    bool is_unit, could_be_colour;
} likeness_to_normal;

static likeness_to_normal compare_with_faces(const sampling *s, const stream *from) {
    likeness_to_normal found = {.could_be_colour = true};
    size_t units = 0;
    for (size_t i = 0; i < s->count && s->position && from != s->position && is_vector(from, 3); i++) {
        dvec3 stored = stream_vector(from, site_corner(&s->sites[i], 0));
        double cosine = dvec3_dot(dvec3_normalize(stored), sampling_rest_face(s, s->position, i));
        found.agreement += isfinite(cosine) ? fabs(cosine) / (double)s->count : 0;
        found.side += isfinite(cosine) ? cosine / (double)s->count : 0;
        found.could_be_colour &= stored.x >= 0 && stored.y >= 0 && stored.z >= 0;
        units += fabs(dvec3_length(stored) - 1) < STORED_LENGTH_SLACK;
    }
    found.is_unit = 2 * units > s->count;
    return found;
}

static void take_as_normal(sampling *s, const stream *from, likeness_to_normal likeness) {
    s->normal = from;
    s->normal_side = likeness.side < -LEAST_SIDE_VOTE ? -1 : 1;
    s->normal_is_sure = !likeness.could_be_colour;
}

static void find_normal(sampling *s, const gpu_draw *d) {
    double best = LEAST_AGREEMENT;
    for (const stream *from = d->streams; from < d->streams + d->stream_count; from++) {
        const likeness_to_normal own = compare_with_faces(s, from);
        if (own.is_unit && own.agreement > best &&
            (!own.could_be_colour || own.agreement > SURE_AGREEMENT || is_uniform(s, from))) {
            best = own.agreement;
            take_as_normal(s, from, own);
        }
    }
}

static void find_tangents(sampling *s, const pipeline *p) {
    vertex_query queries[2 * MOST_SITES] = {0};
    for (size_t i = 0; s->normal && i < s->count; i++) {
        instance_vertex at = site_corner(&s->sites[i], 0);
        double edge =
            dvec3_distance(stream_vector(s->position, at), stream_vector(s->position, site_corner(&s->sites[i], 1)));
        dvec3 normal = dvec3_normalize(stream_vector(s->normal, at)),
              along = dvec3_scale(dvec3_perpendicular(normal), edge / 4);
        queries[2 * i] = (vertex_query){at, s->position, at.vertex, along};
        queries[2 * i + 1] = (vertex_query){at, s->position, at.vertex, dvec3_cross(normal, along)};
    }
    float *clip = s->normal ? pipeline_at_vertices(p, p->clip, 4, queries, 2 * s->count) : NULL;
    for (size_t i = 0; i < 2 * s->count; i++)
        s->tangents[i / 2][i % 2] = dvec3_sub(
            clip ? clip_coordinates(clip + 4 * i, s->perspective) : s->corners[i / 2][1 + i % 2], s->corners[i / 2][0]);
    free(clip);
}

void sampling_find_attributes(sampling *s, const pipeline *p) {
    const gpu_draw *d = p->draw;
    dependencies moving = probe_dependencies(&p->vertex, p->clip, 4);
    s->normal_side = 1;
    find_position(s, p, moving);
    find_normal(s, d);
    find_tangents(s, p);
    for (const stream *from = d->streams; !s->uv && from < d->streams + d->stream_count; from++)
        if (from != s->position && is_vector(from, 2) && from->components == 2 && !stream_adds_up_to_one(from) &&
            moving & probe_input_bit(&p->vertex, from->name))
            s->uv = from;
}

bool sampling_find_normal_among(sampling *s, const pipeline *p, dependencies used, dependencies shown) {
    double best = -1;
    for (const stream *from = p->draw->streams; from < p->draw->streams + p->draw->stream_count; from++) {
        const likeness_to_normal own = compare_with_faces(s, from);
        const dependencies bit = probe_input_bit(&p->vertex, from->name);
        const bool is_weights = from->components == 4 && stream_adds_up_to_one(from);
        const bool lights = used & bit && (own.is_unit || own.agreement > SURE_AGREEMENT) && !is_weights;
        if ((lights || (shown & bit && own.is_unit && !own.could_be_colour)) && own.agreement > best) {
            best = own.agreement;
            take_as_normal(s, from, own);
        }
    }
    if (best >= 0)
        find_tangents(s, p);
    return best >= 0;
}

bool sampling_is_sheet(const sampling *s) {
    dvec3 sum = {0};
    for (size_t i = 0; i < s->count; i++) {
        const dvec3 face = s->position ? sampling_rest_face(s, s->position, i) : sampling_face(s, i, DMAT3_IDENTITY);
        if (dvec3_is_finite(face))
            sum = dvec3_add(sum, face);
    }
    return dvec3_length(sum) > SHEET_FLATNESS * (double)s->count;
}

bool sampling_is_solid(const sampling *s, const gpu_draw *d) {
    dvec3 sum = {0};
    double area = 0;
    for (size_t t = 0; s->position && t < d->triangle_count; t++) {
        const site_on_mesh at = {0, {d->indices[3 * t], d->indices[3 * t + 1], d->indices[3 * t + 2]}};
        const dvec3 face = rest_area_vector(s->position, &at);
        sum = dvec3_add(sum, face);
        area += dvec3_length(face);
    }
    return !(dvec3_length(sum) > MOST_SOLID_OPENING * area);
}

/* Over its area to the power of 1.5, and negative if its normals point inward, or with none its faces. 0 for what is no
 * solid. */
static double relative_volume(const sampling *s, const gpu_draw *d) {
    if (!s->position || !sampling_is_solid(s, d))
        return 0;
    dvec3 middle = {0};
    for (size_t i = 0; i < s->count; i++)
        middle =
            dvec3_add_scaled(middle, stream_vector(s->position, site_corner(&s->sites[i], 0)), 1 / (double)s->count);
    double volume = 0, area = 0;
    for (size_t t = 0; t < d->triangle_count; t++) {
        const site_on_mesh at = {0, {d->indices[3 * t], d->indices[3 * t + 1], d->indices[3 * t + 2]}};
        const dvec3 face = rest_area_vector(s->position, &at);
        const double side = s->normal && dvec3_dot(face, stream_vector(s->normal, site_corner(&at, 0))) < 0 ? -1 : 1;
        volume += side * dvec3_dot(dvec3_sub(stream_vector(s->position, site_corner(&at, 0)), middle), face) / 6;
        area += dvec3_length(face) / 2;
    }
    return volume / pow(area, 1.5);
}

bool sampling_has_volume(const sampling *s, const gpu_draw *d) {
    return fabs(relative_volume(s, d)) > LEAST_SOLID_VOLUME;
}

bool sampling_is_inside_out(const sampling *s, const gpu_draw *d) {
    return -relative_volume(s, d) > LEAST_SOLID_VOLUME;
}
