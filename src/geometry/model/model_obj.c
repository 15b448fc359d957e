/* Wavefront OBJ. Each run of faces with one object, group and material becomes a mesh, in the file's order. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/string_map.h"
#include "geometry/mesh/distinct_rows.h"
#include "geometry/mesh/polygon.h"
#include "geometry/model/wavefront_lexer.h"

enum { POSITION, UV, NORMAL, KIND_COUNT };

/* With smoothing off, each face is a group of its own, numbered from here. */
#define FIRST_FLAT_GROUP 0x80000000u

typedef struct {
    float values[3];
} obj_vector;

/* Numbered from 1; 0 where the corner has none. */
typedef struct {
    uint32_t index[KIND_COUNT];
} obj_corner;

typedef struct {
    uint32_t corner_count, smoothing_group;
    int line;
} obj_face;

typedef struct {
    const char *name;
    size_t material, first_face, first_corner;
    bool has_normals;
} obj_run;

typedef struct {
    model *asset;
    location at;
    error *err;
    wavefront_text lines;
    LIST(obj_vector) vectors[KIND_COUNT], colors;
    LIST(obj_corner) corners;
    LIST(obj_face) faces;
    LIST(obj_run) runs;
    obj_run current;
    uint32_t smoothing_group;
    bool states_smoothing, has_free_forms;
    mtl_entries entries;
    string_list material_names;
    string_map material_places; /* by name */
} obj_parser;

static bool refuse_line(const obj_parser *job, int line, const char *what) {
    location at = job->at.line ? job->at : (location){job->asset->path, line, 0};
    return error_at(job->err, at, "the model '%s' is damaged or truncated (line %d: %s); export it again",
                    job->asset->path, line, what);
}

static bool refuse_size(const obj_parser *job) {
    return error_at(job->err, job->at, "the model '%s' is past the limit of %d vertices; split it", job->asset->path,
                    LIMIT_VERTICES);
}

/* Three more numbers after a position are its colour; one more is a weight, which only curves use. */
static bool read_vector(obj_parser *job, int kind, char *rest) {
    float numbers[6] = {0, 0, 0, 1, 1, 1};
    size_t count = wavefront_numbers(&rest, numbers, kind == POSITION ? 6 : 3);
    if (count < (kind == UV ? 1 : 3))
        return refuse_line(job, job->lines.line, kind == UV ? "it needs a number" : "it needs three numbers");
    LIST_ADD(job->vectors[kind], (obj_vector){{numbers[0], numbers[1], kind == UV ? 0 : numbers[2]}});
    while (count == 6 && job->asset->pose && job->colors.count < job->vectors[POSITION].count)
        LIST_ADD(job->colors, (obj_vector){{numbers[3], numbers[4], numbers[5]}});
    return job->vectors[kind].count <= (kind == POSITION ? 1 : 6) * (size_t)LIMIT_VERTICES || refuse_size(job);
}

/* A negative index counts back from the vectors so far. One that cannot be right becomes UINT32_MAX. */
static uint32_t take_index(char **at, size_t count) {
    bool backwards = **at == '-';
    char *digit = *at + (backwards || **at == '+');
    size_t value = 0;
    for (; isdigit((unsigned char)*digit); digit++)
        if (value < UINT32_MAX)
            value = 10 * value + (size_t)(*digit - '0');
    *at = digit;
    if (backwards)
        return value && value <= count ? (uint32_t)(count + 1 - value) : UINT32_MAX;
    return value < UINT32_MAX ? (uint32_t)value : UINT32_MAX;
}

static void add_face(obj_parser *job, size_t first_corner, bool has_normals) {
    const obj_run *last = job->runs.count ? &job->runs.items[job->runs.count - 1] : NULL;
    obj_run run = {job->current.name, job->current.material, job->faces.count, first_corner, has_normals};
    if (!last || last->name != run.name || last->material != run.material || last->has_normals != has_normals)
        LIST_ADD(job->runs, run);
    uint32_t group = job->smoothing_group ? job->smoothing_group : FIRST_FLAT_GROUP + (uint32_t)job->faces.count;
    LIST_ADD(job->faces, (obj_face){(uint32_t)(job->corners.count - first_corner), group, job->lines.line});
}

static bool read_face(obj_parser *job, char *rest) {
    size_t first = job->corners.count;
    bool has_normals = false;
    for (; *rest && *rest != '#'; rest += strspn(rest, " \t")) {
        obj_corner corner = {{take_index(&rest, job->vectors[POSITION].count)}};
        for (int kind = UV; kind < KIND_COUNT && *rest == '/'; kind++) {
            rest++;
            corner.index[kind] = take_index(&rest, job->vectors[kind].count);
        }
        if (!corner.index[POSITION] || !strchr(" \t#", *rest))
            return refuse_line(job, job->lines.line, "a corner should be V, V/VT, V//VN or V/VT/VN, counted from 1");
        has_normals |= corner.index[NORMAL] != 0;
        LIST_ADD(job->corners, corner);
    }
    if (job->corners.count - first >= 3)
        add_face(job, first, has_normals);
    else
        job->corners.count = first;
    return job->corners.count <= 6 * (size_t)LIMIT_VERTICES || refuse_size(job);
}

static void use_material(obj_parser *job, const char *name) {
    if (!string_map_has(&job->material_places, name)) {
        string_map_set(&job->material_places, name, job->material_names.count);
        LIST_ADD(job->material_names, arena_copy(&job->asset->pool, name, strlen(name)));
    }
    job->current.material = string_map_get(&job->material_places, name);
}

static void use_name(obj_parser *job, const char *words) {
    const char *comment = strstr(words, " # ");
    size_t length = comment ? (size_t)(comment - words) : strlen(words);
    if (strlen(job->current.name) != length || strncmp(job->current.name, words, length) != 0)
        job->current.name = arena_copy(&job->asset->pool, words, length);
}

static bool read_statement(obj_parser *job, const char *keyword, char *rest) {
    if (!strcmp(keyword, "v") || !strcmp(keyword, "vt") || !strcmp(keyword, "vn"))
        return read_vector(job, !keyword[1] ? POSITION : keyword[1] == 't' ? UV : NORMAL, rest);
    if (!strcmp(keyword, "f") || !strcmp(keyword, "fo"))
        return read_face(job, rest);
    if (!strcmp(keyword, "mtllib"))
        return mtl_read_libraries(job->asset, rest, &job->entries, job->at, job->err);
    if (!strcmp(keyword, "usemtl")) {
        use_material(job, rest);
    } else if (!strcmp(keyword, "o") || !strcmp(keyword, "g")) {
        use_name(job, rest);
    } else if (!strcmp(keyword, "s")) {
        job->states_smoothing = true;
        job->smoothing_group =
            strncasecmp(rest, "on", 2) ? (uint32_t)(strtoul(rest, NULL, 10) % (FIRST_FLAT_GROUP - 1)) : 1;
    }
    job->has_free_forms |= !strcmp(keyword, "surf");
    return true;
}

/* Some exporters number UVs and normals that they never write. */
static bool check_indices(obj_parser *job) {
    obj_corner *corner = job->corners.items;
    for (size_t f = 0; f < job->faces.count; f++) {
        for (size_t c = 0; c < job->faces.items[f].corner_count; c++, corner++) {
            for (int kind = 0; kind < KIND_COUNT; kind++) {
                if (kind != POSITION && !job->vectors[kind].count)
                    corner->index[kind] = 0;
                if (corner->index[kind] > job->vectors[kind].count)
                    return refuse_line(job, job->faces.items[f].line, "it uses a vertex that is not there");
            }
        }
    }
    return true;
}

/* Fills in the vertices, and returns the one of each corner, to free(). */
static uint32_t *gather_vertices(const obj_parser *job, const obj_corner *corners, size_t count, model_mesh *part) {
    uint32_t *ids = NEW(uint32_t, count);
    size_t distinct = part->vertex_count = distinct_rows(corners, count, sizeof *corners, ids);
    part->positions = memory_new(distinct, sizeof *part->positions);
    float(*colors)[3] = job->colors.count ? memory_new(distinct, sizeof *colors) : NULL;
    for (size_t i = 0; i < count; i++) {
        const uint32_t *index = corners[i].index;
        memcpy(part->positions[ids[i]], &job->vectors[POSITION].items[index[POSITION] - 1], sizeof *part->positions);
        if (index[UV]) {
            if (!part->uvs)
                part->uvs = memory_new(distinct, sizeof *part->uvs);
            memcpy(part->uvs[ids[i]], &job->vectors[UV].items[index[UV] - 1], sizeof *part->uvs);
        }
        if (index[NORMAL]) {
            if (!part->normals)
                part->normals = memory_new(distinct, sizeof *part->normals);
            memcpy(part->normals[ids[i]], &job->vectors[NORMAL].items[index[NORMAL] - 1], sizeof *part->normals);
        }
        if (colors && index[POSITION] <= job->colors.count)
            memcpy(colors[ids[i]], &job->colors.items[index[POSITION] - 1], sizeof *colors);
    }
    model_attributes *further = &part->attributes;
    further->items = ARENA_NEW(&job->asset->pool, model_attribute, 2);
    if (colors)
        further->items[further->count++] = (model_attribute){"COLOR_0", 3, (float *)colors};
    if (part->uvs && job->asset->pose)
        further->items[further->count++] = (model_attribute){
            "TEXCOORD_0", 2, memcpy(NEW(float, 2 * distinct), part->uvs, distinct * sizeof *part->uvs)};
    return ids;
}

static void cut_faces(const obj_face *faces, size_t face_count, const uint32_t *ids, model_mesh *part) {
    LIST(dvec3) points = {0};
    for (const obj_face *face = faces; face < faces + face_count; ids += face++->corner_count) {
        points.count = 0;
        for (size_t c = 0; c < face->corner_count; c++)
            LIST_ADD(points, dvec3_load(part->positions[ids[c]]));
        uint32_t *out = part->indices + 3 * part->triangle_count;
        polygon_triangulate(points.items, points.count, out);
        for (size_t i = 0; i < 3 * (points.count - 2); i++)
            out[i] = ids[out[i]];
        for (size_t t = 0; part->smoothing_groups && t + 2 < points.count; t++)
            part->smoothing_groups[part->triangle_count + t] = face->smoothing_group;
        part->triangle_count += points.count - 2;
    }
    free(points.items);
}

/* `run` is followed by another, which marks its end. */
static size_t build_mesh(const obj_parser *job, const obj_run *run) {
    model *asset = job->asset;
    model_mesh *part = &asset->meshes[asset->mesh_count];
    part->label = model_label(asset, "mesh", run->name, asset->mesh_count);
    asset->mesh_count++;
    part->material = &asset->materials[run->material];
    size_t faces = run[1].first_face - run->first_face, corners = run[1].first_corner - run->first_corner;
    uint32_t *ids = gather_vertices(job, job->corners.items + run->first_corner, corners, part);
    size_t triangles = faces ? corners - 2 * faces : 0;
    part->indices = NEW(uint32_t, 3 * triangles);
    part->smoothing_groups = job->states_smoothing && !part->normals ? NEW(uint32_t, triangles) : NULL;
    if (faces)
        cut_faces(job->faces.items + run->first_face, faces, ids, part);
    free(ids);
    model_mesh_join_equal_vertices(part);
    return part->vertex_count;
}

/* With no faces, the vertices are a cloud of points, with a normal each if there are as many. */
static void add_points(obj_parser *job) {
    uint32_t count = (uint32_t)job->vectors[POSITION].count;
    for (uint32_t i = 1; i <= count; i++)
        LIST_ADD(job->corners, (obj_corner){{i, 0, job->vectors[NORMAL].count == count ? i : 0}});
    if (count)
        LIST_ADD(job->runs, job->current);
}

static bool read_text(obj_parser *job, char *bytes, size_t size) {
    model *asset = job->asset;
    if (!size || memchr(bytes, '\0', size < 256 ? size - 1 : 255))
        return error_at(job->err, job->at, "the model '%s' is %s; export it again", asset->path,
                        size ? "not the text of a Wavefront OBJ" : "empty");
    job->lines = wavefront_open(bytes, size);
    use_material(job, "");
    char *rest;
    for (const char *keyword; (keyword = wavefront_statement(&job->lines, &rest));)
        if (!read_statement(job, keyword, rest))
            return false;
    if (!job->faces.count && job->has_free_forms)
        return error_at(job->err, job->at,
                        "the model '%s' has only free-form surfaces, which norma does not read; "
                        "export it as polygons",
                        asset->path);
    return check_indices(job);
}

static bool build_meshes(obj_parser *job) {
    model *asset = job->asset;
    mtl_build_materials(asset, &job->entries, &job->material_names);
    if (!job->faces.count)
        add_points(job);
    size_t count = job->runs.count, vertices = 0;
    LIST_ADD(job->runs, (obj_run){.first_face = job->faces.count, .first_corner = job->corners.count});
    asset->meshes = ARENA_NEW(&asset->pool, model_mesh, count);
    for (size_t i = 0; i < count && vertices <= LIMIT_VERTICES; i++)
        vertices += build_mesh(job, &job->runs.items[i]);
    return vertices <= LIMIT_VERTICES || refuse_size(job);
}

bool model_read_obj(model *asset, location at, error *err) {
    size_t size;
    char *bytes = file_read(asset->path, MODEL_MOST_BYTES, at, &size, err);
    obj_parser job = {asset, at, err, .current.name = ""};
    bool ok = bytes && read_text(&job, bytes, size);
    free(bytes);
    ok = ok && build_meshes(&job);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        free(job.vectors[kind].items);
    free(job.colors.items);
    free(job.corners.items);
    free(job.faces.items);
    free(job.runs.items);
    free(job.entries.items);
    free(job.material_names.items);
    string_map_free(&job.material_places);
    return ok;
}
