/* The repaired copy of an OBJ file. Only the faces that change are rewritten, polygons stay whole, and each new normal
 * is put just before the first face that uses it. The meshes hold the faces' triangles in the file's order. */
#include <stdlib.h>
#include <string.h>

#include "assets/repair/copied_files.h"
#include "assets/repair/edited_polygon.h"
#include "assets/repair/obj_materials.h"
#include "base/file.h"
#include "geometry/model/wavefront_lexer.h"

typedef struct {
    obj_span point;  /* "12/7": the indices of the position and the UV */
    long normal;     /* from 1; 0 for none */
    uint32_t vertex; /* in the mesh */
} obj_face_corner;

typedef struct {
    repair_pass *job;
    text out;
    LIST(obj_span) positions;
    LIST(long) normal_numbers; /* of the stored normals, in the copy */
    long normals_written, last_number;
    const float *last_added; /* the corners of a flat face share one */
    LIST(obj_face_corner) corners;
    size_t mesh, triangle; /* the next face's */
    long *new_numbers;     /* by that mesh's vertices: of the new normal, once it is written */
} obj_rewriting;

static void add_span(text *out, obj_span span) { text_add_range(out, span.start, span.end); }

/* From 1; negative indices count back from `count`. */
static long resolve(const char *digits, size_t count) {
    long index = *digits && strchr("+-0123456789", *digits) ? strtol(digits, NULL, 10) : 0;
    return index < 0 ? index + (long)count + 1 : index;
}

/* False if the face uses a vertex that comes after it. */
static bool read_corners(obj_rewriting *obj, obj_span words) {
    obj->corners.count = 0;
    for (obj_span word; obj_next_word(&words, &word);) {
        const char *slash = memchr(word.start, '/', (size_t)(word.end - word.start));
        slash = slash ? memchr(slash + 1, '/', (size_t)(word.end - slash - 1)) : NULL;
        size_t normals = obj->normal_numbers.count;
        long position = resolve(word.start, obj->positions.count), normal = slash ? resolve(slash + 1, normals) : 0;
        bool ignored = !obj->job->found.asset->meshes[obj->mesh].normals;
        if (position < 1 || position > (long)obj->positions.count ||
            (!ignored && (normal < 0 || normal > (long)normals)))
            return false;
        LIST_ADD(obj->corners, (obj_face_corner){{word.start, slash ? slash : word.end}, ignored ? 0 : normal, 0});
    }
    return true;
}

static dvec3 position_of(const obj_rewriting *obj, const obj_face_corner *corner) {
    obj_span words = obj->positions.items[resolve(corner->point.start, obj->positions.count) - 1];
    char *line = string_format("v %.*s", (int)(words.end - words.start), words.start), *rest = line;
    wavefront_text source_text = wavefront_open(line, strlen(line));
    float values[3] = {0};
    wavefront_statement(&source_text, &rest);
    wavefront_numbers(&rest, values, 3);
    free(line);
    return dvec3_load(values);
}

/* Gives the corners their vertices, and returns whether the face is reversed. */
static bool take_triangles(obj_rewriting *obj) {
    const mesh_edit *edit = &obj->job->meshes[obj->mesh];
    const size_t count = obj->corners.count;
    dvec3 *points = NEW(dvec3, count);
    uint32_t *vertices = NEW(uint32_t, count);
    for (size_t i = 0; edit->normals && count > 3 && i < count; i++)
        points[i] = position_of(obj, &obj->corners.items[i]);
    const bool is_reversed =
        edited_polygon_find(&obj->job->found.asset->meshes[obj->mesh], edit, obj->triangle, points, count, vertices);
    for (size_t i = 0; i < count; i++)
        obj->corners.items[i].vertex = vertices[i];
    obj->triangle += count - 2;
    free(vertices);
    free(points);
    return is_reversed;
}

/* Its number in the copy; 0 for none. */
static long place_normal(obj_rewriting *obj, const obj_face_corner *corner, const obj_statement *face) {
    const model_mesh *part = &obj->job->found.asset->meshes[obj->mesh];
    const mesh_edit *edit = &obj->job->meshes[obj->mesh];
    if (!edit->normals || !edit->reshaded[corner->vertex])
        return corner->normal ? obj->normal_numbers.items[corner->normal - 1] : 0;
    const float *normal = part->normals[corner->vertex];
    if (!obj->new_numbers)
        obj->new_numbers = NEW(long, part->vertex_count);
    long *number = &obj->new_numbers[corner->vertex];
    if (!*number && obj->last_added && dvec3_distance(dvec3_load(obj->last_added), dvec3_load(normal)) < 1e-6)
        *number = obj->last_number;
    if (!*number) {
        bool crlf = face->whole.end - face->whole.start >= 2 && face->whole.end[-2] == '\r';
        text_format(&obj->out, "vn %.6f %.6f %.6f%s", (double)normal[0] + 0.0, (double)normal[1] + 0.0,
                    (double)normal[2] + 0.0, crlf ? "\r\n" : "\n");
        *number = obj->last_number = ++obj->normals_written;
        obj->last_added = normal;
    }
    return *number;
}

static void add_face(obj_rewriting *obj, const obj_statement *face) {
    size_t count = obj->corners.count;
    bool reversed = take_triangles(obj), same = !reversed && obj->normals_written == (long)obj->normal_numbers.count;
    for (size_t i = 0; i < count; i++) {
        long number = place_normal(obj, &obj->corners.items[i], face);
        same &= number == obj->corners.items[i].normal;
        obj->corners.items[i].normal = number;
    }
    add_span(&obj->out, (obj_span){face->whole.start, same ? face->rest.end : face->keyword.end});
    for (size_t i = 0; !same && i < count; i++) {
        const obj_face_corner *corner = &obj->corners.items[reversed ? (count - i) % count : i];
        bool has_uv = memchr(corner->point.start, '/', (size_t)(corner->point.end - corner->point.start));
        text_add(&obj->out, " ");
        add_span(&obj->out, corner->point);
        if (corner->normal)
            text_format(&obj->out, has_uv ? "/%ld" : "//%ld", corner->normal);
    }
    add_span(&obj->out, (obj_span){face->rest.end, face->whole.end});
}

static bool rewrite_face(obj_rewriting *obj, const obj_statement *face, error *err) {
    const model *asset = obj->job->found.asset;
    if (obj->triangle == asset->meshes[obj->mesh].triangle_count && obj->mesh + 1 < asset->mesh_count) {
        obj->mesh++;
        obj->triangle = 0;
        free(obj->new_numbers);
        obj->new_numbers = NULL;
    }
    if (!read_corners(obj, face->rest) ||
        obj->triangle + obj->corners.count > asset->meshes[obj->mesh].triangle_count + 2)
        return error_in(err, asset->path,
                        "a face comes before its vertices, which repair cannot follow; export it again");
    if (obj->corners.count < 3)
        add_span(&obj->out, face->whole);
    else
        add_face(obj, face);
    return true;
}

static bool add_statements(obj_rewriting *obj, obj_span unread, bool edited, error *err) {
    bool ok = true;
    for (obj_statement statement; ok && obj_next_statement(&unread, &statement);) {
        if (edited && obj_is(&statement, "v"))
            LIST_ADD(obj->positions, statement.rest);
        else if (obj_is(&statement, "vn"))
            LIST_ADD(obj->normal_numbers, ++obj->normals_written);
        if (edited && (obj_is(&statement, "f") || obj_is(&statement, "fo")))
            ok = rewrite_face(obj, &statement, err);
        else if (obj_is(&statement, "mtllib"))
            ok = obj_materials_write(obj->job, &statement, &obj->out, err);
        else
            add_span(&obj->out, statement.whole);
    }
    return ok;
}

bool repair_write_obj(repair_pass *job, error *err) {
    const model *asset = job->found.asset;
    size_t size;
    char *stored = file_read(asset->path, MODEL_MOST_BYTES, (location){0}, &size, err);
    if (!stored)
        return false;
    bool edited = false;
    for (size_t i = 0; i < asset->mesh_count; i++)
        edited |= job->meshes[i].normals || job->meshes[i].reversed;
    obj_rewriting obj = {.job = job};
    bool ok = add_statements(&obj, (obj_span){stored, stored + size}, edited, err);
    bool same = ok && obj.out.chars && obj.out.length == size && !memcmp(obj.out.chars, stored, size);
    ok = ok && copied_files_write_model(job, same ? NULL : obj.out.chars, obj.out.length, err);
    free(obj.new_numbers);
    free(obj.corners.items);
    free(obj.normal_numbers.items);
    free(obj.positions.items);
    free(obj.out.chars);
    free(stored);
    return ok;
}
