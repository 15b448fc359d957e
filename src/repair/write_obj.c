/* The mended copy of an OBJ file. Only the faces that change are rewritten, polygons stay whole, and each new normal
 * is put just before the first face that uses it. Each mesh has its triangles in the file's order, which is how they
 * are matched with the faces. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "model/model_reader.h"
#include "repair/copies.h"
#include "repair/obj_materials.h"

typedef struct {
    text_span point;       /* "12/7": the indices of the position and the UV */
    const float *position; /* NULL when the index is out of range */
    long normal;           /* from 1, as stored; 0 for none */
    uint32_t vertex;       /* in the mesh, plus one; 0 when no triangle has this corner */
} obj_corner;

typedef struct {
    float at[3];
} obj_vector;

typedef struct {
    repairing *job;
    text out;
    LIST(obj_vector) positions;
    LIST(obj_vector) normals;
    LIST(long) normal_numbers; /* of the stored normals, in the copy */
    long normals_written, last_number;
    const float *last_added; /* the corners of a flat face share one */
    LIST(obj_corner) corners;
    size_t *next_triangle; /* by mesh */
    long **vertex_normals; /* by mesh and vertex: the number of its new normal, once that is written */
    size_t current;        /* the mesh of the last face */
} obj_rewriting;

static void add_span(text *out, text_span span) { text_add_bytes(out, span.start, (size_t)(span.end - span.start)); }

static obj_vector read_vector(text_span words) {
    obj_vector vector = {{0}};
    text_span word;
    for (size_t c = 0; c < 3 && obj_next_word(&words, &word); c++)
        vector.at[c] = strtof(word.start, NULL);
    return vector;
}

/* From 1; 0 when it is out of range. */
static long resolve(const char *digits, size_t count) {
    long index = *digits == '-' || *digits == '+' || (*digits >= '0' && *digits <= '9') ? strtol(digits, NULL, 10) : 0;
    index += index < 0 ? (long)count + 1 : 0;
    return index > 0 && index <= (long)count ? index : 0;
}

static void read_corners(obj_rewriting *obj, text_span words) {
    obj->corners.count = 0;
    for (text_span word; obj_next_word(&words, &word);) {
        const char *slash = memchr(word.start, '/', (size_t)(word.end - word.start));
        slash = slash ? memchr(slash + 1, '/', (size_t)(word.end - slash - 1)) : NULL;
        long position = resolve(word.start, obj->positions.count);
        LIST_ADD(obj->corners, (obj_corner){{word.start, slash ? slash : word.end},
                                            position ? obj->positions.items[position - 1].at : NULL,
                                            slash ? resolve(slash + 1, obj->normals.count) : 0,
                                            0});
    }
}

/* But for the last digit, which readers round differently. */
static bool is_same(const float *a, const float *b) {
    for (size_t c = 0; c < 3; c++)
        if (isfinite(a[c]) != isfinite(b[c]) || fabsf(a[c] - b[c]) > 1e-6f * fabsf(a[c]) + 1e-14f)
            return false;
    return true;
}

static obj_corner *find_corner(const obj_rewriting *obj, const float *position) {
    for (obj_corner *corner = obj->corners.items; corner < obj->corners.items + obj->corners.count; corner++)
        if (corner->position && is_same(corner->position, position))
            return corner;
    return NULL;
}

static bool is_next(const obj_rewriting *obj, size_t mesh) {
    const model_mesh *part = &obj->job->found.asset->meshes[mesh];
    size_t t = obj->next_triangle[mesh];
    for (size_t c = 0; t < part->triangle_count && c < 3; c++)
        if (!find_corner(obj, part->positions[part->indices[3 * t + c]]))
            return false;
    return t < part->triangle_count;
}

/* Gives the corners their vertices, and returns whether most of the face's triangles are reversed. */
static bool match_triangles(obj_rewriting *obj) {
    const model *asset = obj->job->found.asset;
    size_t tried = 0, taken = 0, reversed = 0;
    while (tried < asset->mesh_count && !is_next(obj, (obj->current + tried) % asset->mesh_count))
        tried++;
    size_t mesh = obj->current = (obj->current + tried) % asset->mesh_count;
    const model_mesh *part = &asset->meshes[mesh];
    for (; taken + 2 < obj->corners.count && is_next(obj, mesh); taken++) {
        size_t t = obj->next_triangle[mesh]++;
        reversed += obj->job->meshes[mesh].reversed && obj->job->meshes[mesh].reversed[t];
        for (size_t c = 0; c < 3; c++)
            find_corner(obj, part->positions[part->indices[3 * t + c]])->vertex = part->indices[3 * t + c] + 1;
    }
    return 2 * reversed > taken;
}

static const char *line_ending(const obj_statement *statement) {
    return statement->whole.end - statement->whole.start >= 2 && statement->whole.end[-2] == '\r' ? "\r\n" : "\n";
}

/* Its number in the copy; 0 for none. */
static long place_normal(obj_rewriting *obj, const obj_corner *corner, const obj_statement *face) {
    const model_mesh *part = &obj->job->found.asset->meshes[obj->current];
    long kept = corner->normal ? obj->normal_numbers.items[corner->normal - 1] : 0;
    if (!corner->vertex || !obj->job->meshes[obj->current].normals)
        return kept;
    const float *normal = part->normals[corner->vertex - 1];
    if (kept ? is_same(obj->normals.items[corner->normal - 1].at, normal) : dvec3_length(dvec3_load(normal)) == 0)
        return kept;
    long **numbers = &obj->vertex_normals[obj->current];
    *numbers = *numbers ? *numbers : NEW(long, part->vertex_count);
    long *number = &(*numbers)[corner->vertex - 1];
    if (!*number && obj->last_added && is_same(obj->last_added, normal))
        *number = obj->last_number;
    if (!*number) {
        text_format(&obj->out, "vn %.6f %.6f %.6f%s", (double)normal[0] + 0.0, (double)normal[1] + 0.0,
                    (double)normal[2] + 0.0, line_ending(face));
        *number = obj->last_number = ++obj->normals_written;
        obj->last_added = normal;
    }
    return *number;
}

static void add_face(obj_rewriting *obj, const obj_statement *face) {
    read_corners(obj, face->rest);
    size_t count = obj->corners.count;
    bool reversed = match_triangles(obj), same = !reversed && obj->normals_written == (long)obj->normals.count;
    for (size_t i = 0; i < count; i++) {
        long number = place_normal(obj, &obj->corners.items[i], face);
        same &= number == obj->corners.items[i].normal;
        obj->corners.items[i].normal = number;
    }
    add_span(&obj->out, (text_span){face->whole.start, same ? face->rest.end : face->keyword.end});
    for (size_t i = 0; !same && i < count; i++) {
        const obj_corner *corner = &obj->corners.items[reversed ? (count - i) % count : i];
        bool has_uv = memchr(corner->point.start, '/', (size_t)(corner->point.end - corner->point.start));
        text_add(&obj->out, " ");
        add_span(&obj->out, corner->point);
        if (corner->normal)
            text_format(&obj->out, has_uv ? "/%ld" : "//%ld", corner->normal);
    }
    add_span(&obj->out, (text_span){face->rest.end, face->whole.end});
}

static bool add_statements(obj_rewriting *obj, text_span unread, bool edited, error *err) {
    for (obj_statement statement; obj_next_statement(&unread, &statement);) {
        if (edited && obj_is(&statement, "v")) {
            LIST_ADD(obj->positions, read_vector(statement.rest));
        } else if (edited && obj_is(&statement, "vn")) {
            LIST_ADD(obj->normals, read_vector(statement.rest));
            LIST_ADD(obj->normal_numbers, ++obj->normals_written);
        }
        if (edited && obj_is(&statement, "f"))
            add_face(obj, &statement);
        else if (!obj_is(&statement, "mtllib"))
            add_span(&obj->out, statement.whole);
        else if (!obj_materials_write(obj->job, &statement, &obj->out, err))
            return false;
    }
    return true;
}

static bool check_all_matched(const obj_rewriting *obj, error *err) {
    const model *asset = obj->job->found.asset;
    for (size_t i = 0; i < asset->mesh_count; i++)
        if (obj->next_triangle[i] != asset->meshes[i].triangle_count)
            return error_in(err, asset->path,
                            "the faces of %s cannot be told apart in the text, so it was not repaired; export it again",
                            asset->meshes[i].label);
    return true;
}

bool repairing_write_obj(repairing *job, error *err) {
    const model *asset = job->found.asset;
    size_t size;
    char *stored = file_read(asset->path, MODEL_MOST_BYTES, (location){0}, &size, err);
    if (!stored)
        return false;
    bool edited = false;
    for (size_t i = 0; i < asset->mesh_count; i++)
        edited |= job->meshes[i].normals || job->meshes[i].reversed;
    obj_rewriting obj = {job, .next_triangle = NEW(size_t, asset->mesh_count), NEW(long *, asset->mesh_count)};
    bool ok = add_statements(&obj, (text_span){stored, stored + size}, edited, err) &&
              (!edited || check_all_matched(&obj, err));
    bool same = ok && obj.out.length == size && !memcmp(obj.out.chars, stored, size);
    ok = ok && copies_write_model(job, same ? NULL : obj.out.chars, obj.out.length, err);
    for (size_t i = 0; i < asset->mesh_count; i++)
        free(obj.vertex_normals[i]);
    void *const blocks[] = {obj.vertex_normals, obj.next_triangle,   obj.corners.items, obj.normal_numbers.items,
                            obj.normals.items,  obj.positions.items, obj.out.chars,     stored};
    for (size_t i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
    return ok;
}
