/* The repaired copy of a PLY file. Only the rows that change are rewritten, and polygons stay whole. Where the faces at
 * a vertex come to need different normals, copies of its row are added after the last vertex. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "assets/repair/copied_files.h"
#include "assets/repair/edited_polygon.h"
#include "base/file.h"
#include "geometry/model/model_reader.h"
#include "geometry/model/ply_file.h"

static const char *const position_names[] = {"x", "y", "z"}, *const normal_names[] = {PLY_NORMAL_NAMES};

typedef struct {
    const char *start; /* of its row, or of the row that it is a copy of */
    dvec3 position;
    uint32_t vertex; /* in the mesh, plus one; 0 while no face has used it */
    uint32_t copy;   /* the next of its copies, or 0 */
} vertex_row;

typedef struct {
    const model_mesh *part;
    const mesh_edit *edit;
    char *bytes;
    size_t size;
    ply_file file;
    const ply_element *vertices;
    const char *vertices_start, *vertices_end;
    LIST(vertex_row) rows;
    size_t triangle; /* the next face's */
} ply_rewriting;

static bool open_file(ply_rewriting *job, const model *asset, error *err) {
    job->bytes = file_read(asset->path, MODEL_MOST_BYTES, (location){0}, &job->size, err);
    if (!job->bytes)
        return false;
    ply_open(&job->file, job->bytes, job->size);
    for (size_t i = job->file.elements.count; i > 0; i--)
        if (!strcasecmp(job->file.elements.items[i - 1].name, "vertex"))
            job->vertices = &job->file.elements.items[i - 1];
    return job->vertices || error_in(err, asset->path, "the file changed while it was being repaired");
}

static void close_file(ply_rewriting *job) {
    ply_close(&job->file);
    free(job->rows.items);
    free(job->bytes);
}

static const ply_property *find_property(const ply_file *file, const ply_element *element, const char *names) {
    const int place = ply_find_property(file, element, names);
    return place < 0 ? NULL : &file->properties.items[element->first_property + (size_t)place];
}

static const char *obstacle_in(const ply_file *file, const ply_element *element, const model_mesh *part) {
    enum { MOST_COPIES = 3 }; /* for each triangle */
    const ply_property *normal = find_property(file, element, normal_names[0]);
    const ply_property *corners = find_property(file, element, PLY_CORNER_NAMES);
    if (!strcasecmp(element->name, "tristrips"))
        return "Strips of triangles are not rewritten.";
    if (normal && !normal->type.is_float)
        return "Normals that are stored as integers are not rewritten.";
    if (corners && !corners->type.is_float &&
        (double)(part->vertex_count + MOST_COPIES * part->triangle_count) >
            exp2(8 * corners->type.size - corners->type.is_signed))
        return "Its indices are too narrow for the vertices that a repair may add.";
    return NULL;
}

const char *repair_ply_obstacle(const model *asset) {
    ply_rewriting job = {0};
    const char *obstacle = asset->meshes->triangle_count ? NULL : "A cloud of points is not rewritten.";
    if (!obstacle && open_file(&job, asset, &(error){0}))
        for (size_t i = 0; !obstacle && i < job.file.elements.count; i++)
            obstacle = obstacle_in(&job.file, &job.file.elements.items[i], asset->meshes);
    close_file(&job);
    return obstacle;
}

/* In the row last read; NULL if that has none. */
static double *value_of(const ply_file *file, const ply_element *element, const char *names) {
    const int place = ply_find_property(file, element, names);
    return place < 0 || file->starts[place] == file->starts[place + 1] ? NULL
                                                                       : &file->values.items[file->starts[place]];
}

static void read_vertices(ply_rewriting *job) {
    job->vertices_start = job->file.next;
    for (size_t i = 0; i < job->vertices->row_count; i++) {
        vertex_row row = {job->file.next, .vertex = 0};
        ply_read_row(&job->file, job->vertices);
        float position[3];
        for (size_t c = 0; c < 3; c++) {
            const double *value = value_of(&job->file, job->vertices, position_names[c]);
            position[c] = value ? (float)*value : 0;
        }
        row.position = dvec3_load(position);
        LIST_ADD(job->rows, row);
    }
    job->vertices_end = job->file.next;
}

/* The row, or a copy of it, that has the vertex's normal. */
static uint32_t claim_row(ply_rewriting *job, uint32_t index, uint32_t vertex) {
    float(*normals)[3] = job->part->normals;
    while (job->edit->normals && job->rows.items[index].vertex &&
           dvec3_distance(dvec3_load(normals[job->rows.items[index].vertex - 1]), dvec3_load(normals[vertex])) > 0) {
        if (!job->rows.items[index].copy) {
            const vertex_row copy = {job->rows.items[index].start, .position = job->rows.items[index].position};
            job->rows.items[index].copy = (uint32_t)job->rows.count;
            LIST_ADD(job->rows, copy);
        }
        index = job->rows.items[index].copy;
    }
    job->rows.items[index].vertex = vertex + 1;
    return index;
}

/* Every list of the row that has values for each corner, such as UVs, goes with the corners. The first one stays. */
static void reverse_corners(ply_file *file, const ply_element *element, size_t count) {
    for (size_t p = 0; p < element->property_count; p++) {
        const size_t length = file->starts[p + 1] - file->starts[p], width = length % count ? 0 : length / count;
        double *values = file->values.items + file->starts[p];
        for (size_t low = 1, high = count - 1; low < high; low++, high--) {
            for (size_t c = 0; c < width; c++) {
                const double kept = values[low * width + c];
                values[low * width + c] = values[high * width + c];
                values[high * width + c] = kept;
            }
        }
    }
}

/* Changes the row last read, and returns whether it did. */
static bool edit_face(ply_rewriting *job, const ply_element *element) {
    const int list = strcasecmp(element->name, "face") ? -1 : ply_find_property(&job->file, element, PLY_CORNER_NAMES);
    const size_t count = list < 0 ? 0 : job->file.starts[list + 1] - job->file.starts[list];
    if (count < 3)
        return false;
    double *indices = job->file.values.items + job->file.starts[list];
    dvec3 *points = NEW(dvec3, count);
    uint32_t *vertices = NEW(uint32_t, count);
    for (size_t c = 0; c < count; c++)
        points[c] = job->rows.items[(size_t)indices[c]].position;
    const bool is_reversed = edited_polygon_find(job->part, job->edit, job->triangle, points, count, vertices);
    job->triangle += count - 2;
    bool is_renumbered = false;
    for (size_t c = 0; c < count; c++) {
        const uint32_t row = claim_row(job, (uint32_t)indices[c], vertices[c]);
        is_renumbered |= row != indices[c];
        indices[c] = row;
    }
    if (is_reversed)
        reverse_corners(&job->file, element, count);
    free(vertices);
    free(points);
    return is_reversed || is_renumbered;
}

/* The row last read, which began at `start`, with the line break before it. */
static void add_row(const ply_file *file, const ply_element *element, const char *start, bool is_changed, text *out) {
    const size_t lead = file->binary ? 0 : strspn(start, " \t\r\n");
    text_add_bytes(out, start, is_changed ? lead : (size_t)(file->next - start));
    if (is_changed)
        ply_write_row(file, element, out);
}

static void add_elements_after_vertices(ply_rewriting *job, text *out) {
    ply_file *file = &job->file;
    for (const ply_element *element = file->elements.items; element < file->elements.items + file->elements.count;
         element++) {
        if (element == job->vertices) {
            read_vertices(job);
            continue;
        }
        for (size_t row = 0; element->property_count && row < element->row_count; row++) {
            const char *start = file->next;
            ply_read_row(file, element);
            if (element > job->vertices)
                add_row(file, element, start, edit_face(job, element), out);
        }
    }
    text_add_bytes(out, file->next, (size_t)(file->end - file->next));
}

static void add_vertices(ply_rewriting *job, text *out) {
    enum { DECIMALS = 1000000 };
    ply_file *file = &job->file;
    for (size_t i = 0; i < job->rows.count; i++) {
        const vertex_row *row = &job->rows.items[i];
        file->next = row->start;
        ply_read_row(file, job->vertices);
        const bool is_reshaded = job->edit->normals && row->vertex && job->edit->reshaded[row->vertex - 1];
        for (size_t c = 0; is_reshaded && c < 3; c++) {
            double *value = value_of(file, job->vertices, normal_names[c]);
            if (value)
                *value = rint(DECIMALS * (double)job->part->normals[row->vertex - 1][c]) / DECIMALS + 0.0;
        }
        if (i && !file->binary && !strchr("\r\n", *row->start))
            text_add(out, *job->vertices_end == '\r' ? "\r\n" : "\n");
        add_row(file, job->vertices, row->start, is_reshaded, out);
    }
}

/* `stored` is the file, whose header is not cut up as the reader's is. */
static void add_header(const ply_rewriting *job, const char *stored, text *out) {
    const size_t count_start = (size_t)(job->vertices->count_word - job->bytes);
    const size_t count_end = count_start + strlen(job->vertices->count_word);
    text_add_bytes(out, stored, count_start);
    text_format(out, "%zu", job->rows.count);
    text_add_bytes(out, stored + count_end, (size_t)(job->vertices_start - job->bytes) - count_end);
}

bool repair_write_ply(repair_pass *pass, error *err) {
    const model *asset = pass->found.asset;
    ply_rewriting job = {.part = asset->meshes, .edit = pass->meshes};
    char *stored = file_read(asset->path, MODEL_MOST_BYTES, (location){0}, NULL, err);
    bool ok = stored && open_file(&job, asset, err);
    text out = {0}, rest = {0};
    if (ok) {
        add_elements_after_vertices(&job, &rest);
        add_header(&job, stored, &out);
        add_vertices(&job, &out);
        text_add_bytes(&out, rest.chars, rest.length);
        ok = copied_files_write_model(pass, out.chars, out.length, err);
    }
    free(rest.chars);
    free(out.chars);
    free(stored);
    close_file(&job);
    return ok;
}
