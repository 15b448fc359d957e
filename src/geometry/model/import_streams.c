#include "geometry/model/import_streams.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/string_map.h"
#include "base/text.h"
#include "geometry/model/import_material.h"
#include "geometry/model/model_reader.h"

typedef struct {
    mesh *whole;
    size_t capacity, bytes;
    string_map places; /* of the streams, by name */
} stream_table;

/* three.js's names, but that it keeps a custom attribute's underscore. NULL for an instance's transform. */
static char *shader_name(const char *stored) {
    static const char *const names[][2] = {
        {"TEXCOORD_", "uv"}, {"COLOR_", "color"}, {"JOINTS_", "skinIndex"}, {"WEIGHTS_", "skinWeight"}};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (string_starts_with(stored, names[i][0])) {
            const char *set = stored + strlen(names[i][0]);
            return string_format("%s%s", names[i][1], strcmp(set, "0") ? set : "");
        }
    }
    char *name = stored[0] == '_' ? memory_copy_string(stored + 1) : NULL;
    for (char *letter = name; letter && *letter; letter++)
        *letter = (char)tolower((unsigned char)*letter);
    return name;
}

/* Takes `name`. Parts may disagree on the components, so rows are four wide until narrow_streams. */
static mesh_stream *stream_called(stream_table *table, char *name, size_t components, bool per_instance) {
    mesh *whole = table->whole;
    if (string_map_has(&table->places, name)) {
        mesh_stream *found = &whole->streams[string_map_get(&table->places, name)];
        free(name);
        if (components > found->components)
            found->components = components;
        return found->per_instance == per_instance ? found : NULL;
    }
    size_t rows = per_instance ? whole->instance_count : whole->vertex_count;
    table->bytes += 4 * sizeof(float) * rows;
    if (table->bytes > MODEL_MOST_UNPACKED_BYTES) {
        free(name);
        return NULL;
    }
    string_map_set(&table->places, name, whole->stream_count);
    whole->streams = memory_make_room(whole->streams, whole->stream_count, &table->capacity, sizeof *whole->streams);
    mesh_stream *added = &whole->streams[whole->stream_count++];
    *added = (mesh_stream){name, components, per_instance, NEW(float, 4 * rows)};
    bool is_color = string_starts_with(name, "color"), is_skin = string_starts_with(name, "skin");
    for (size_t i = 0; !is_skin && i < 4 * rows; i++)
        added->values[i] = is_color || i % 4 == 3 ? 1.0f : 0.0f;
    return added;
}

static void narrow_streams(mesh *whole) {
    for (size_t s = 0; s < whole->stream_count; s++) {
        mesh_stream *narrowed = &whole->streams[s];
        size_t rows = narrowed->per_instance ? whole->instance_count : whole->vertex_count,
               width = narrowed->components;
        for (size_t i = 0; width < 4 && i < rows; i++)
            memmove(narrowed->values + i * width, narrowed->values + 4 * i, width * sizeof(float));
        narrowed->values = memory_resize(narrowed->values, rows * width, sizeof(float));
    }
}

static void copy_row(mesh_stream *to, size_t row, const model_attribute *from, size_t from_row) {
    memcpy(to->values + 4 * row, from->values + from_row * from->components, from->components * sizeof(float));
}

static void add_attributes(stream_table *table, const imported_piece *piece) {
    for (size_t a = 0; a < piece->shape.attributes.count; a++) {
        const model_attribute *from = &piece->shape.attributes.items[a];
        mesh_stream *to = stream_called(table, shader_name(from->name), from->components, false);
        for (size_t i = 0; to && i < piece->completed->vertex_count; i++)
            copy_row(to, piece->first_vertex + i, from, piece->origins[i]);
    }
}

/* The copies of a node follow one another in the model, so the nth instance of the whole has the nth row. */
static void add_instance_attributes(stream_table *table, const model *asset, const imported_piece *piece) {
    const model_instance *instance = piece->instance;
    size_t kept = table->whole->instance_count,
           after = asset->instances.count - (size_t)(instance - asset->instances.items);
    if (kept && !(kept <= after && instance[kept - 1].copy == kept - 1))
        return;
    for (size_t a = 0; a < instance->own.count; a++) {
        const model_attribute *from = &instance->own.items[a];
        char *name = from->name[0] == '_' ? shader_name(from->name) : NULL;
        mesh_stream *to = name ? stream_called(table, name, from->components, kept > 0) : NULL;
        for (size_t i = 0; to && i < (kept ? kept : piece->completed->vertex_count); i++)
            copy_row(to, kept ? i : piece->first_vertex + i, from, kept ? i : instance->copy);
    }
}

/* The vertices' normals were made unit after the node's transform, so their offsets shrink alike. */
static void add_offsets(stream_table *table, const imported_piece *piece, char *name, float (*offsets)[3],
                        bool of_normals) {
    mesh_stream *to = stream_called(table, name, 3, false);
    dmat3 by = of_normals ? dmat3_inverse_transpose(piece->transform.linear) : piece->transform.linear;
    bool of_tangents = to && string_starts_with(to->name, "morphTangent");
    for (size_t i = 0; to && i < piece->completed->vertex_count; i++) {
        const mesh_vertex *vertex = &piece->completed->vertices[i];
        double length = of_normals || of_tangents
                            ? dvec3_length(dmat3_apply(by, dvec3_load(of_normals ? vertex->normal : vertex->tangent)))
                            : 1;
        dvec3_store(to->values + 4 * (piece->first_vertex + i),
                    dvec3_scale(dmat3_apply(by, dvec3_load(offsets[piece->origins[i]])), 1 / length));
    }
}

/* False when its weights are not those of the pieces before it. */
static bool add_morphs(stream_table *table, const imported_piece *piece) {
    mesh *whole = table->whole;
    bool agrees = true;
    for (size_t m = 0; m < piece->shape.morph_count; m++) {
        const model_morph *morph = &piece->shape.morphs[m];
        if (morph->positions)
            add_offsets(table, piece, string_format("morphTarget%zu", m), morph->positions, false);
        if (morph->normals)
            add_offsets(table, piece, string_format("morphNormal%zu", m), morph->normals, true);
        if (morph->tangents)
            add_offsets(table, piece, string_format("morphTangent%zu", m), morph->tangents, false);
        float weight = piece->instance->morph_weights ? piece->instance->morph_weights[m] : 0;
        if (m == whole->morph_count) {
            whole->morph_weights = memory_resize(whole->morph_weights, ++whole->morph_count, sizeof(float));
            whole->morph_weights[m] = weight;
        }
        agrees &= whole->morph_weights[m] == weight;
    }
    return agrees;
}

typedef struct {
    const model_skin *skin;
    size_t first_joint;
} added_skin;

static void offset_joints(stream_table *table, const imported_piece *piece, size_t first_joint) {
    const model_attribute *joints, *weights;
    for (size_t set = 0; model_find_influences(&piece->shape, set, &joints, &weights) || !set; set++) {
        mesh_stream *found = stream_called(table, set ? shader_name(joints->name) : shader_name("JOINTS_0"), 4, false);
        float *indices = found ? found->values + 4 * piece->first_vertex : NULL;
        found = stream_called(table, set ? shader_name(weights->name) : shader_name("WEIGHTS_0"), 4, false);
        float *shares = found ? found->values + 4 * piece->first_vertex : NULL;
        for (size_t i = 0; indices && shares && i < 4 * piece->completed->vertex_count; i++) {
            if (!piece->instance->skin)
                shares[i] = !set && i % 4 == 0 ? 1.0f : 0.0f;
            indices[i] = (piece->instance->skin && shares[i] != 0 ? indices[i] : 0) + (float)first_joint;
        }
    }
}

static void add_joints(stream_table *table, const imported_piece *pieces, size_t count) {
    const affine identity = AFFINE_IDENTITY;
    const model_skin rigid = {&identity, 1};
    mesh *whole = table->whole;
    LIST(added_skin) added = {0};
    /* Real skins come first, so that a model with one keeps its indices. */
    for (size_t i = 0; i < 2 * count; i++) {
        const imported_piece *piece = &pieces[i % count];
        const model_skin *skin = piece->instance->skin ? piece->instance->skin : &rigid;
        if (i < count ? skin == &rigid : skin != &rigid || !added.count)
            continue;
        size_t place = 0;
        while (place < added.count && added.items[place].skin != skin)
            place++;
        if (place == added.count) {
            LIST_ADD(added, (added_skin){skin, whole->joint_count});
            whole->joints = memory_resize(whole->joints, whole->joint_count + skin->joint_count, sizeof(affine));
            memcpy(whole->joints + whole->joint_count, skin->joints, skin->joint_count * sizeof(affine));
            whole->joint_count += skin->joint_count;
        }
        offset_joints(table, piece, added.items[place].first_joint);
    }
    free(added.items);
}

bool import_streams(const mesh_request *request, const model *asset, const imported_piece *pieces, size_t count,
                    mesh *whole, messages *warnings) {
    stream_table table = {.whole = whole};
    for (size_t i = 0; i < count; i++) {
        if (request->with_streams || request->shader_skins) {
            add_attributes(&table, &pieces[i]);
            add_instance_attributes(&table, asset, &pieces[i]);
        }
        if (request->shader_morphs && !add_morphs(&table, &pieces[i]))
            messages_add(warnings,
                         "%s: its nodes have different morph weights; the shader gets the "
                         "first one's for all",
                         asset->path);
    }
    if (request->shader_skins)
        add_joints(&table, pieces, count);
    narrow_streams(whole);
    string_map_free(&table.places);
    return table.bytes <= MODEL_MOST_UNPACKED_BYTES;
}
