/* The repaired copy of an STL file. Only a facet's normal, and the order of its last two vertices, can change. The
 * meshes hold the facets in the file's order. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "assets/repair/copied_files.h"
#include "assets/repair/obj_text.h"
#include "base/file.h"
#include "base/text.h"
#include "geometry/model/model_reader.h"

enum { HEADER_BYTES = 84, FACET_BYTES = 50, VECTOR_BYTES = 12 };

typedef struct {
    const float *normal; /* NULL if it stays */
    bool is_reversed;
} facet_edit;

typedef LIST(facet_edit) facet_edits;

static facet_edits list_facets(const repair_pass *job) {
    facet_edits facets = {0};
    for (size_t i = 0; i < job->found.asset->mesh_count; i++) {
        const model_mesh *part = &job->found.asset->meshes[i];
        const mesh_edit *edit = &job->meshes[i];
        for (size_t t = 0; t < part->triangle_count; t++) {
            facet_edit facet = {.is_reversed = edit->reversed && edit->reversed[t]};
            for (size_t corner = 3 * t; edit->normals && corner < 3 * t + 3; corner++)
                if (edit->reshaded[part->indices[corner]])
                    facet.normal = part->normals[part->indices[corner]];
            LIST_ADD(facets, facet);
        }
    }
    return facets;
}

static void add_binary(text *out, const char *stored, facet_edits facets) {
    text_add_bytes(out, stored, HEADER_BYTES + FACET_BYTES * facets.count);
    for (size_t i = 0; i < facets.count; i++) {
        const size_t start = HEADER_BYTES + FACET_BYTES * i, second = start + 2 * (size_t)VECTOR_BYTES,
                     third = second + VECTOR_BYTES;
        for (size_t c = 0; facets.items[i].normal && c < 3; c++) {
            uint32_t bits;
            memcpy(&bits, &(float){facets.items[i].normal[c] + 0.0f}, sizeof bits); /* no negative zero */
            bits = htole32(bits);
            memcpy(out->chars + start + c * sizeof bits, &bits, sizeof bits);
        }
        if (facets.items[i].is_reversed) {
            memcpy(out->chars + second, stored + third, VECTOR_BYTES);
            memcpy(out->chars + third, stored + second, VECTOR_BYTES);
        }
    }
}

/* The three numbers after the next `keyword`, or an empty span at the end. */
static obj_span find_vector(const char *from, const char *keyword) {
    static const char blanks[] = " \t\r\n";
    obj_span found = {from, from};
    for (bool is_keyword = false; *found.start && !is_keyword;) {
        const size_t length = strcspn(found.start, blanks);
        is_keyword = length == strlen(keyword) && !strncasecmp(found.start, keyword, length);
        found.start += length + strspn(found.start + length, blanks);
    }
    found.end = found.start;
    for (int word = 0; word < 3; word++) {
        found.end += strspn(found.end, blanks);
        found.end += strcspn(found.end, blanks);
    }
    return found;
}

/* Returns whether the text has just these facets. */
static bool add_text(text *out, const char *stored, facet_edits facets) {
    const char *unread = stored;
    for (const facet_edit *facet = facets.items; facet < facets.items + facets.count; facet++) {
        const obj_span normal = find_vector(find_vector(unread, "facet").start, "normal");
        const obj_span first = find_vector(normal.end, "vertex"), second = find_vector(first.end, "vertex");
        const obj_span third = find_vector(second.end, "vertex");
        if (third.start == third.end)
            return false;
        text_add_range(out, unread, facet->normal ? normal.start : normal.end);
        if (facet->normal)
            text_format(out, "%e %e %e", (double)facet->normal[0] + 0.0, (double)facet->normal[1] + 0.0,
                        (double)facet->normal[2] + 0.0);
        const obj_span earlier = facet->is_reversed ? third : second, later = facet->is_reversed ? second : third;
        text_add_range(out, normal.end, second.start);
        text_add_range(out, earlier.start, earlier.end);
        text_add_range(out, second.end, third.start);
        text_add_range(out, later.start, later.end);
        unread = third.end;
    }
    text_add(out, unread);
    return !*find_vector(unread, "vertex").start;
}

bool repair_write_stl(repair_pass *job, error *err) {
    const char *path = job->found.asset->path;
    size_t size;
    char *stored = file_read(path, MODEL_MOST_BYTES, (location){0}, &size, err);
    if (!stored)
        return false;
    facet_edits facets = list_facets(job);
    text out = {0};
    bool ok = true;
    if (size == HEADER_BYTES + FACET_BYTES * facets.count && memchr(stored, 0, HEADER_BYTES))
        add_binary(&out, stored, facets);
    else
        ok = add_text(&out, stored, facets) ||
             error_in(err, path,
                      "its facets are not all triangles with a normal, which repair cannot follow; export it again");
    ok = ok && copied_files_write_model(job, out.chars, out.length, err);
    free(out.chars);
    free(facets.items);
    free(stored);
    return ok;
}
