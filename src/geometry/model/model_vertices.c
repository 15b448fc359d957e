/* Dropping and merging the vertices of a model's mesh, with all that they carry. */
#include <stdlib.h>
#include <string.h>

#include "geometry/mesh/distinct_rows.h"
#include "geometry/model/model_reader.h"

static void *renumbered(void *rows, size_t size, const uint32_t *ids, size_t old_count, size_t count) {
    if (!rows)
        return NULL;
    for (size_t i = 0; i < old_count; i++)
        if (ids[i] != UINT32_MAX)
            memmove((char *)rows + ids[i] * size, (char *)rows + i * size, size);
    return memory_resize(rows, count, size);
}

void model_mesh_renumber(model_mesh *part, const uint32_t *ids, size_t count) {
    size_t old_count = part->vertex_count;
    part->positions = renumbered(part->positions, sizeof *part->positions, ids, old_count, count);
    part->normals = renumbered(part->normals, sizeof *part->normals, ids, old_count, count);
    part->tangents = renumbered(part->tangents, sizeof *part->tangents, ids, old_count, count);
    part->uvs = renumbered(part->uvs, sizeof *part->uvs, ids, old_count, count);
    for (size_t m = 0; m < part->morph_count; m++) {
        model_morph *morph = &part->morphs[m];
        morph->positions = renumbered(morph->positions, sizeof *morph->positions, ids, old_count, count);
        morph->normals = renumbered(morph->normals, sizeof *morph->normals, ids, old_count, count);
        morph->tangents = renumbered(morph->tangents, sizeof *morph->tangents, ids, old_count, count);
    }
    for (size_t v = 0; v < part->variant_count; v++)
        part->variants[v].own_uvs = renumbered(part->variants[v].own_uvs, sizeof *part->uvs, ids, old_count, count);
    for (size_t a = 0; a < part->attributes.count; a++) {
        model_attribute *extra = &part->attributes.items[a];
        extra->values = renumbered(extra->values, extra->components * sizeof(float), ids, old_count, count);
    }
    for (size_t i = 0; i < 3 * part->triangle_count; i++)
        part->indices[i] = ids[part->indices[i]];
    part->vertex_count = count;
}

void model_mesh_join_equal_vertices(model_mesh *part) {
    size_t count = part->vertex_count,
           width = 3u + (part->normals ? 3 : 0) + (part->uvs ? 2 : 0) + (part->tangents ? 4 : 0);
    const model_attribute *extras = part->attributes.items;
    for (size_t a = 0; a < part->attributes.count; a++)
        width += extras[a].components;
    float *rows = memory_new(count, width * sizeof(float)), *out = rows;
    for (size_t i = 0; i < count; i++) {
        out = mempcpy(out, part->positions[i], sizeof *part->positions);
        if (part->normals)
            out = mempcpy(out, part->normals[i], sizeof *part->normals);
        if (part->uvs)
            out = mempcpy(out, part->uvs[i], sizeof *part->uvs);
        if (part->tangents)
            out = mempcpy(out, part->tangents[i], sizeof *part->tangents);
        for (size_t a = 0; a < part->attributes.count; a++)
            out = mempcpy(out, extras[a].values + i * extras[a].components, extras[a].components * sizeof(float));
    }
    uint32_t *ids = NEW(uint32_t, count);
    size_t distinct = distinct_rows(rows, count, width * sizeof(float), ids);
    free(rows);
    model_mesh_renumber(part, ids, distinct);
    free(ids);
}
