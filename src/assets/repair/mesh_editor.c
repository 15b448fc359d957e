/* Changing a mesh's attributes corner by corner. Where the corners of one vertex come to differ, the vertex is copied,
 * with all its other attributes, once for each different value. */
#include "assets/repair/mesh_editor.h"

#include <stdlib.h>
#include <string.h>

#include "base/forest.h"

/* Values this close, at one vertex, are one. */
#define SAME_VALUE 1e-5f

void mesh_editor_begin_edit(mesh_editor *editor) {
    mesh_edit *edit = editor->edit;
    if (edit->source)
        return;
    edit->stored_count = editor->part->vertex_count;
    edit->source = forest_create(edit->stored_count);
    edit->reshaded = NEW(bool, edit->stored_count);
}

typedef LIST(uint32_t) vertex_list;

static void *with_copies(void *rows, size_t size, size_t count, const vertex_list *copied) {
    char *grown = rows ? memory_resize(rows, count + copied->count, size) : NULL;
    for (size_t i = 0; grown && i < copied->count; i++)
        memcpy(grown + (count + i) * size, grown + copied->items[i] * size, size);
    return grown;
}

static void copy_vertices(mesh_editor *editor, const vertex_list *copied) {
    model_mesh *part = editor->part;
    size_t count = part->vertex_count;
    part->positions = with_copies(part->positions, sizeof *part->positions, count, copied);
    part->normals = with_copies(part->normals, sizeof *part->normals, count, copied);
    part->tangents = with_copies(part->tangents, sizeof *part->tangents, count, copied);
    part->uvs = with_copies(part->uvs, sizeof *part->uvs, count, copied);
    for (model_morph *morph = part->morphs; morph < part->morphs + part->morph_count; morph++) {
        morph->positions = with_copies(morph->positions, sizeof *morph->positions, count, copied);
        morph->normals = with_copies(morph->normals, sizeof *morph->normals, count, copied);
    }
    editor->edit->source = with_copies(editor->edit->source, sizeof(uint32_t), count, copied);
    editor->edit->reshaded = with_copies(editor->edit->reshaded, sizeof(bool), count, copied);
    part->vertex_count += copied->count;
}

static bool is_same(const float *a, const float *b, size_t width) {
    for (size_t c = 0; c < width; c++)
        if (!(fabsf(a[c] - b[c]) <= SAME_VALUE) && !(isnan(a[c]) && isnan(b[c])))
            return false;
    return true;
}

typedef struct {
    uint32_t corner; /* the first that uses it, plus one */
    uint32_t copy;   /* the next vertex in the same place, or 0 */
} vertex_use;

/* Afterwards the corners of each vertex agree. */
static void split_vertices(mesh_editor *editor, const float *by_corner, size_t width) {
    model_mesh *part = editor->part;
    LIST(vertex_use) uses = {NEW(vertex_use, part->vertex_count), part->vertex_count, part->vertex_count};
    vertex_list copied = {0};
    for (size_t corner = 0; corner < 3 * part->triangle_count; corner++) {
        uint32_t vertex = part->indices[corner];
        while (uses.items[vertex].corner &&
               !is_same(by_corner + (uses.items[vertex].corner - 1) * width, by_corner + corner * width, width)) {
            if (!uses.items[vertex].copy) {
                uses.items[vertex].copy = (uint32_t)uses.count;
                LIST_ADD(uses, (vertex_use){0});
                LIST_ADD(copied, part->indices[corner]);
            }
            vertex = uses.items[vertex].copy;
        }
        if (!uses.items[vertex].corner)
            uses.items[vertex].corner = (uint32_t)corner + 1;
        part->indices[corner] = vertex;
    }
    if (copied.count)
        copy_vertices(editor, &copied);
    free(copied.items);
    free(uses.items);
}

static size_t store(const model_mesh *part, const float *by_corner, size_t width, float *by_vertex, bool *changed) {
    size_t count = 0;
    for (size_t corner = 0; by_vertex && corner < 3 * part->triangle_count; corner++) {
        size_t vertex = part->indices[corner];
        if (is_same(by_vertex + vertex * width, by_corner + corner * width, width))
            continue;
        memcpy(by_vertex + vertex * width, by_corner + corner * width, width * sizeof(float));
        count++;
        if (changed)
            changed[vertex] = true;
    }
    return count;
}

size_t mesh_editor_set_normals(mesh_editor *editor, float (*by_corner)[3]) {
    mesh_editor_begin_edit(editor);
    split_vertices(editor, *by_corner, 3);
    size_t count = store(editor->part, *by_corner, 3, *editor->part->normals, editor->edit->reshaded);
    editor->edit->normals |= count > 0;
    return count;
}

size_t mesh_editor_set_tangents(mesh_editor *editor, float (*by_corner)[4]) {
    mesh_editor_begin_edit(editor);
    split_vertices(editor, *by_corner, 4);
    size_t count = store(editor->part, *by_corner, 4, *editor->part->tangents, NULL);
    editor->edit->tangents |= count > 0;
    return count;
}
