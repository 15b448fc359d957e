#include "assets/repair/mesh_snapshot.h"

#include <stdlib.h>
#include <string.h>

static void *copy_of(const void *rows, size_t count, size_t size) {
    return rows ? memcpy(memory_new(count, size), rows, count * size) : NULL;
}

mesh_snapshot mesh_snapshot_take(mesh_editor *editor) {
    mesh_editor_begin_edit(editor);
    const model_mesh *part = editor->part;
    mesh_snapshot snapshot = {*part, *editor->edit, editor->job->result->changes.count};
    snapshot.part.indices = copy_of(part->indices, 3 * part->triangle_count, sizeof *part->indices);
    snapshot.part.normals = copy_of(part->normals, part->vertex_count, sizeof *part->normals);
    snapshot.part.tangents = copy_of(part->tangents, part->vertex_count, sizeof *part->tangents);
    snapshot.edit.reversed = copy_of(editor->edit->reversed, part->triangle_count, sizeof(bool));
    snapshot.edit.reshaded = copy_of(editor->edit->reshaded, part->vertex_count, sizeof(bool));
    return snapshot;
}

lighting_change mesh_snapshot_compare(const mesh_snapshot *snapshot, const mesh_editor *editor, bool through_map) {
    model_mesh earlier = snapshot->part;
    earlier.positions = editor->part->positions; /* vertices are only ever added, but that moves the arrays */
    earlier.uvs = editor->part->uvs;
    lit_surface after = {.part = editor->part};
    const audited_map *map = editor->audited.map;
    if (through_map && editor->audited.use) {
        after.map = (map_texels){map->picture, map->statistics.decoding};
        after.green_down = map->green.convention ? map->green.convention == MAP_DIRECTX : editor->audited.green_down;
    }
    lit_surface before = after;
    before.part = &earlier;
    return lighting_change_measure(&before, &after);
}

static void copy_back(void *to, const void *from, size_t size) {
    if (from)
        memcpy(to, from, size);
}

void mesh_snapshot_restore(const mesh_snapshot *snapshot, mesh_editor *editor) {
    model_mesh *part = editor->part;
    mesh_edit *edit = editor->edit;
    part->vertex_count = snapshot->part.vertex_count;
    copy_back(part->indices, snapshot->part.indices, 3 * part->triangle_count * sizeof *part->indices);
    copy_back(part->normals, snapshot->part.normals, part->vertex_count * sizeof *part->normals);
    copy_back(part->tangents, snapshot->part.tangents, part->vertex_count * sizeof *part->tangents);
    copy_back(edit->reshaded, snapshot->edit.reshaded, part->vertex_count * sizeof(bool));
    free(edit->reversed);
    edit->reversed = copy_of(snapshot->edit.reversed, part->triangle_count, sizeof(bool));
    edit->normals = snapshot->edit.normals;
    edit->tangents = snapshot->edit.tangents;
    editor->job->result->changes.count = snapshot->change_count;
}

void mesh_snapshot_free(mesh_snapshot *snapshot) {
    free(snapshot->part.indices);
    free(snapshot->part.normals);
    free(snapshot->part.tangents);
    free(snapshot->edit.reversed);
    free(snapshot->edit.reshaded);
}
