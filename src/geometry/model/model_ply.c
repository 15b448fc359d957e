/* Stanford PLY, as one mesh. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "base/limits.h"
#include "geometry/mesh/polygon.h"
#include "geometry/model/model_reader.h"
#include "geometry/model/ply_file.h"

enum { POSITION = 0, NORMAL = 3, UV = 6, COLOR = 8, FIELD_COUNT = 12 };

static const char *const field_names[FIELD_COUNT] = {"x",
                                                     "y",
                                                     "z",
                                                     PLY_NORMAL_NAMES,
                                                     "s u texture_u texture_s tx",
                                                     "t v texture_v texture_t ty",
                                                     "red r diffuse_red",
                                                     "green g diffuse_green",
                                                     "blue b diffuse_blue",
                                                     "alpha"};

static const char short_file[] = "it holds less than its header promises, or something else";

typedef struct {
    float fields[FIELD_COUNT];
} ply_vertex;

typedef struct {
    ply_file file;
    int places[FIELD_COUNT]; /* among the vertex's properties, or -1 */
    bool has_corner_uvs;
    LIST(ply_vertex) vertices;
    LIST(uint32_t) indices;
    LIST(dvec2) corner_uvs; /* one for each index, if the faces have them */
    LIST(dvec3) points;     /* of the face in hand */
} ply_parser;

/* These return NULL, or what is wrong. */
static const char *read_vertices(ply_parser *job, const ply_element *element) {
    ply_file *file = &job->file;
    double scales[FIELD_COUNT];
    for (int f = 0; f < FIELD_COUNT; f++) {
        int place = job->places[f] = ply_find_property(file, element, field_names[f]);
        ply_type type =
            place < 0 ? (ply_type){0} : file->properties.items[element->first_property + (size_t)place].type;
        scales[f] = f < COLOR || type.is_float ? 1 : type.size == 2 ? 1 / 65535.0 : 1 / 255.0;
    }
    if (job->places[POSITION] < 0)
        return "its vertices have no x";
    for (size_t row = 0; row < element->row_count; row++) {
        if (!ply_read_row(file, element))
            return short_file;
        ply_vertex vertex = {.fields[FIELD_COUNT - 1] = 1};
        for (int f = 0; f < FIELD_COUNT; f++)
            if (job->places[f] >= 0 && file->starts[job->places[f]] < file->starts[job->places[f] + 1])
                vertex.fields[f] = (float)(scales[f] * file->values.items[file->starts[job->places[f]]]);
        LIST_ADD(job->vertices, vertex);
    }
    return NULL;
}

static bool is_vertex(const ply_parser *job, double index) { return index >= 0 && index < (double)job->vertices.count; }

static void add_corner(ply_parser *job, const double *indices, const double *uvs, size_t corner) {
    LIST_ADD(job->indices, (uint32_t)indices[corner]);
    if (job->has_corner_uvs)
        LIST_ADD(job->corner_uvs, uvs ? (dvec2){uvs[2 * corner], uvs[2 * corner + 1]} : (dvec2){0, 0});
}

static bool add_polygon(ply_parser *job, const double *indices, const double *uvs, size_t count) {
    job->points.count = 0;
    for (size_t c = 0; c < count; c++) {
        if (!is_vertex(job, indices[c]))
            return false;
        LIST_ADD(job->points, dvec3_load(job->vertices.items[(size_t)indices[c]].fields));
    }
    uint32_t *corners = NEW(uint32_t, 3 * count);
    if (count >= 3)
        polygon_triangulate(job->points.items, count, corners);
    for (size_t i = 0; i + 6 < 3 * count; i++)
        add_corner(job, indices, uvs, corners[i]);
    free(corners);
    return true;
}

/* -1 starts another strip. */
static bool add_strips(ply_parser *job, const double *indices, size_t count) {
    for (size_t i = 0, length = 0; i < count; i++) {
        length = indices[i] == -1 ? 0 : length + 1;
        if (length && !is_vertex(job, indices[i]))
            return false;
        if (length < 3)
            continue;
        add_corner(job, indices, NULL, length % 2 ? i - 2 : i - 1);
        add_corner(job, indices, NULL, length % 2 ? i - 1 : i - 2);
        add_corner(job, indices, NULL, i);
    }
    return true;
}

/* Rows of other elements are stepped over. */
static const char *read_faces(ply_parser *job, const ply_element *element) {
    ply_file *file = &job->file;
    bool strips = !strcasecmp(element->name, "tristrips"), faces = strips || !strcasecmp(element->name, "face");
    int list = faces ? ply_find_property(file, element, PLY_CORNER_NAMES) : -1;
    if (faces && element->row_count && list < 0)
        return "its faces have no list of vertex_indices";
    int uvs = faces ? ply_find_property(file, element, "texcoord") : -1;
    job->has_corner_uvs |= uvs >= 0 && !job->indices.count;
    for (size_t row = 0; element->property_count && row < element->row_count; row++) {
        if (!ply_read_row(file, element))
            return short_file;
        size_t count = list < 0 ? 0 : file->starts[list + 1] - file->starts[list];
        if (!count)
            continue;
        const double *values = file->values.items, *indices = values + file->starts[list];
        bool mapped = uvs >= 0 && file->starts[uvs + 1] - file->starts[uvs] >= 2 * count;
        if (!(strips ? add_strips(job, indices, count)
                     : add_polygon(job, indices, mapped ? values + file->starts[uvs] : NULL, count)))
            return "a face uses a vertex that is not there";
    }
    return NULL;
}

/* UVs that belong to faces give each corner a vertex of its own. */
static void *gather(const ply_parser *job, int field, size_t components, size_t count) {
    bool of_corners = job->corner_uvs.count && field == UV;
    float *values = job->places[field] >= 0 || of_corners ? NEW(float, count *components) : NULL;
    for (size_t i = 0; values && i < count; i++) {
        const float *from = job->vertices.items[job->corner_uvs.count ? job->indices.items[i] : i].fields + field;
        dvec2 uv = of_corners ? job->corner_uvs.items[i] : (dvec2){0, 0};
        memcpy(values + i * components, of_corners ? (const float[]){(float)uv.x, (float)uv.y} : from,
               components * sizeof(float));
    }
    return values;
}

static void build_mesh(const ply_parser *job, model *asset) {
    asset->material_count = asset->mesh_count = 1;
    model_material *material = asset->materials = ARENA_NEW(&asset->pool, model_material, 1);
    *material = model_plain_material("the default material");
    if (job->file.texture_file) {
        material->diffuse.source = asset->images = ARENA_NEW(&asset->pool, model_image, 1);
        asset->images[asset->image_count++] = model_image_in_file(asset, job->file.texture_file);
    }
    size_t count = job->corner_uvs.count ? job->corner_uvs.count : job->vertices.count;
    model_mesh *part = asset->meshes = ARENA_NEW(&asset->pool, model_mesh, 1);
    *part = (model_mesh){"mesh 0",
                         material,
                         count,
                         job->indices.count / 3,
                         .positions = gather(job, POSITION, 3, count),
                         .normals = gather(job, NORMAL, 3, count),
                         .uvs = gather(job, UV, 2, count),
                         .indices = NEW(uint32_t, job->indices.count)};
    for (size_t i = 0; i < job->indices.count; i++)
        part->indices[i] = job->corner_uvs.count ? (uint32_t)i : job->indices.items[i];
    model_attributes *further = &part->attributes;
    further->items = ARENA_NEW(&asset->pool, model_attribute, 2);
    if (asset->pose && part->uvs)
        further->items[further->count++] = (model_attribute){"TEXCOORD_0", 2, gather(job, UV, 2, count)};
    if (asset->pose && job->places[COLOR] >= 0)
        further->items[further->count++] = (model_attribute){"COLOR_0", 4, gather(job, COLOR, 4, count)};
    model_mesh_join_equal_vertices(part);
}

static bool read_elements(ply_parser *job, model *asset, const char *fault, location at, error *err) {
    for (size_t i = 0; !fault && i < job->file.elements.count; i++) {
        const ply_element *element = &job->file.elements.items[i];
        bool vertices = !strcasecmp(element->name, "vertex") && !job->vertices.count;
        if (element->row_count > (vertices ? 1 : 3) * (size_t)LIMIT_VERTICES)
            return error_at(err, at, "the model '%s' is past the limit of %d vertices; split it", asset->path,
                            LIMIT_VERTICES);
        fault = vertices ? read_vertices(job, element) : read_faces(job, element);
    }
    if (fault)
        return error_at(err, at, "the model '%s' is damaged or truncated (%s); export it again", asset->path, fault);
    if (job->vertices.count)
        build_mesh(job, asset);
    return true;
}

bool model_read_ply(model *asset, location at, error *err) {
    size_t size;
    char *bytes = file_read(asset->path, MODEL_MOST_BYTES, at, &size, err);
    ply_parser job = {0};
    bool ok = bytes && read_elements(&job, asset, ply_open(&job.file, bytes, size), at, err);
    ply_close(&job.file);
    free(job.vertices.items);
    free(job.indices.items);
    free(job.corner_uvs.items);
    free(job.points.items);
    free(bytes);
    return ok;
}
