/* One entry of `objects`. */
#include <string.h>

#include "base/limits.h"
#include "input/scene/sections.h"

static void read_shape(reader *r, const node *map, shape_spec *spec) {
    const char *names[SHAPE_COUNT + 1] = {[SHAPE_COUNT] = "ground"};
    memcpy(names, shape_names, sizeof shape_names);
    int chosen = read_choice(r, map, "type", SHAPE_PLANE, names, COUNT_OF(names));
    shape_kind kind = chosen == SHAPE_COUNT ? SHAPE_PLANE : (shape_kind)chosen;
    const shape_type *type = shape_types[kind];
    *spec = type->defaults;
    spec->kind = kind;
    spec->at = map->at;
    const char *keys[9] = {"type"};
    size_t count = 1;
    const struct {
        const char *key;
        bool offered;
    } options[] = {{"size", type->size_count},        {"radius", spec->radius > 0},
                   {"tube", spec->tube > 0},          {"segments", type->segment_count},
                   {"facing", chosen == SHAPE_PLANE}, {"file", !type->build},
                   {"animation", !type->build},       {"time", !type->build}};
    for (size_t i = 0; i < COUNT_OF(options); i++)
        if (options[i].offered || !node_get(map, "type"))
            keys[count++] = options[i].key;
    if (!read_keys(r, map, arena_format(r->pool, "a shape of type %s", shape_names[kind]), keys, count))
        return;
    if (!node_get(map, "type"))
        reader_fail(r, map->at, "the shape needs a 'type', such as plane, sphere or mesh");
    read_number_list(r, node_get(map, "size"), "size", POSITIVE, true, spec->size, type->size_count);
    read_number(r, map, "radius", POSITIVE, &spec->radius);
    read_number(r, map, "tube", POSITIVE, &spec->tube);
    read_number_list(r, node_get(map, "segments"), "segments", WHOLE(1, LIMIT_VERTICES), true, spec->segments,
                     type->segment_count);
    spec->facing =
        read_choice(r, map, "facing", chosen == SHAPE_COUNT ? FACING_Y : FACING_Z, facing_names, PLANE_FACING_COUNT);
    read_path(r, map, "file", &spec->file);
    spec->animation = node_get(map, "time") ? "0" : NULL;
    read_text(r, map, "animation", &spec->animation);
    read_number(r, map, "time", ANY_NUMBER, &spec->time);
    if (spec->segments[0] < type->least_segments[0] || spec->segments[1] < type->least_segments[1])
        reader_fail(r, map->at, "a %s needs at least [%d, %d] segments", shape_names[kind], type->least_segments[0],
                    type->least_segments[1]);
    if (spec->tube > 0 && spec->tube >= spec->radius)
        reader_fail(r, map->at, "this torus passes through itself; make 'tube' smaller than 'radius'");
    if (!type->build && !spec->file)
        reader_fail(r, map->at, "a mesh needs a 'file', as in {type: mesh, file: model.glb}");
}

static affine read_matrix(reader *r, const node *matrix) {
    double rows[4][4] = {{0}};
    if (matrix->kind != NODE_LIST || matrix->count != 4)
        reader_fail(r, matrix->at, "'matrix' must be four rows, each a list of four numbers");
    for (size_t i = 0; i < 4 && !r->failed; i++)
        read_number_list(r, matrix->members[i].value, "a row of matrix", ANY_NUMBER, false, rows[i], 4);
    if (rows[3][0] != 0 || rows[3][1] != 0 || rows[3][2] != 0 || rows[3][3] != 1)
        reader_fail(r, matrix->at,
                    "the last row of 'matrix' must be [0, 0, 0, 1]; the translation ends the other rows");
    dvec3 columns[4];
    for (int k = 0; k < 4; k++)
        columns[k] = (dvec3){rows[0][k], rows[1][k], rows[2][k]};
    return (affine){{columns[0], columns[1], columns[2]}, columns[3]};
}

static affine compose(dvec3 scale, dvec3 degrees, dvec3 translation) {
    dvec3 a = dvec3_scale(degrees, 1 / DEGREES_PER_RADIAN);
    dmat3 about_x = {{1, 0, 0}, {0, cos(a.x), sin(a.x)}, {0, -sin(a.x), cos(a.x)}};
    dmat3 about_y = {{cos(a.y), 0, -sin(a.y)}, {0, 1, 0}, {sin(a.y), 0, cos(a.y)}};
    dmat3 about_z = {{cos(a.z), sin(a.z), 0}, {-sin(a.z), cos(a.z), 0}, {0, 0, 1}};
    dmat3 stretch = {{scale.x, 0, 0}, {0, scale.y, 0}, {0, 0, scale.z}};
    return (affine){dmat3_mul(dmat3_mul(about_x, about_y), dmat3_mul(about_z, stretch)), translation};
}

static affine read_transform(reader *r, const node *map) {
    if (!read_keys(r, map, "'transform'", WORDS("scale", "rotate", "translate", "matrix")))
        return AFFINE_IDENTITY;
    dvec3 scale = {1, 1, 1}, rotate = {0}, translate = {0};
    read_vector(r, map, "scale", true, &scale);
    read_vector(r, map, "rotate", false, &rotate);
    read_vector(r, map, "translate", false, &translate);
    const node *matrix = node_get(map, "matrix");
    if (matrix && map->count > 1)
        reader_fail(r, map->at, "a transform has 'matrix', or 'scale', 'rotate' and 'translate', not both");
    affine transform = matrix ? read_matrix(r, matrix) : compose(scale, rotate, translate);
    dmat3 m = transform.linear;
    double longest = fmax(dvec3_length(m.x), fmax(dvec3_length(m.y), dvec3_length(m.z)));
    dmat3 c = dmat3_cofactor(m);
    double thinnest = fabs(dmat3_determinant(m)) / fmax(dvec3_length(c.x), fmax(dvec3_length(c.y), dvec3_length(c.z)));
    if (!(thinnest > 1e-7 * longest))
        reader_fail(r, map->at,
                    "this transform is singular: it flattens the object, which then has no normals; "
                    "give every axis a scale that is not zero");
    return transform;
}

static void read_glsl(reader *r, const node *map, const char *what, glsl_ref *ref) {
    const node *code = node_get(map, "code"), *file = node_get(map, "file");
    if (!code == !file) {
        reader_fail(r, map->at, "%s needs either 'file' or 'code'", what);
        return;
    }
    read_path(r, map, "file", &ref->path);
    read_text(r, map, "code", &ref->code);
    ref->at = code ? code->at : file->at;
    if (code && code->block && ref->at.line)
        ref->at.line++;
    if (file && (strchr(file->text, '{') || strchr(file->text, '\n')))
        reader_fail(r, file->at, "%s takes a file's name here; put GLSL under 'code'", what);
}

static void read_glsl_key(reader *r, const node *parent, const char *key, glsl_ref *ref) {
    const node *map = read_expanded(r, parent, key);
    const char *what = arena_format(r->pool, "'%s'", key);
    if (read_keys(r, map, what, WORDS("file", "code")))
        read_glsl(r, map, what, ref);
}

static named_texts read_named_texts(reader *r, const node *parent, const char *key) {
    const node *map = node_get(parent, key);
    if (map && map->kind != NODE_MAP)
        reader_fail(r, map->at, "'%s' must be a map, as in {NAME: value}", key);
    size_t count = map && !r->failed ? map->count : 0;
    named_text *items = ARENA_NEW(r->pool, named_text, count);
    for (size_t i = 0; i < count; i++) {
        const node_member *member = &map->members[i];
        items[i] = (named_text){member->key, member->value->text, member->at};
        if (member->value->kind != NODE_SCALAR)
            reader_fail(r, member->at, "'%s' in '%s' must be one word or number; put anything else in quotes",
                        member->key, key);
    }
    return (named_texts){items, count};
}

static void read_shader(reader *r, const node *map, shader_spec *shader) {
    if (!read_keys(r, map, "'shader'",
                   WORDS("vertex", "entry", "fragment", "normal", "space", "bind", "defines", "attributes")))
        return;
    if (!node_get(map, "vertex")) {
        reader_fail(r, map->at, "'shader' needs 'vertex', the file of a complete vertex shader");
        return;
    }
    read_path(r, map, "vertex", &shader->vertex.path);
    read_path(r, map, "fragment", &shader->fragment.path);
    shader->vertex.at = node_get(map, "vertex")->at;
    shader->fragment.at = node_get(map, "fragment") ? node_get(map, "fragment")->at : map->at;
    read_text(r, map, "entry", &shader->vertex.entry);
    read_text(r, map, "normal", &shader->normal);
    shader->space = (coordinate_space)read_choice(r, map, "space", SPACE_VIEW, WORDS("view", "world", "object"));
    shader->binds = read_named_texts(r, map, "bind");
    shader->defines = read_named_texts(r, map, "defines");
    shader->attributes = read_named_values(r, map, "attributes");
}

static void read_normal_map(reader *r, const node *map, bool has_relief, normal_map_spec *spec) {
    *spec = (normal_map_spec){.bits = 8, .convention.strength = 1};
    if (!read_keys(r, map, "'normal_map'", WORDS("file", "bake", "bits", "green", "space", "channels", "strength")))
        return;
    spec->given = true;
    spec->at = map->at;
    read_path(r, map, "file", &spec->file);
    read_int(r, map, "bake", 2, LIMIT_PICTURE_SIDE, &spec->bake);
    spec->bits = 8 + 8 * read_choice(r, map, "bits", 0, WORDS("8", "16"));
    spec->green_is_given = node_get(map, "green");
    spec->convention.green_down = read_choice(r, map, "green", 0, WORDS("up", "down"));
    spec->convention.object_space = read_choice(r, map, "space", 0, WORDS("tangent", "object"));
    spec->convention.two_channels = read_choice(r, map, "channels", 0, WORDS("xyz", "xy"));
    read_number(r, map, "strength", ANY_NUMBER, &spec->convention.strength);
    if (spec->file && (spec->bake || node_get(map, "bits")))
        reader_fail(r, map->at, "a normal map has 'file', or 'bake' and 'bits', not both");
    if (spec->bake && !has_relief)
        reader_fail(r, map->at, "there is nothing to bake; give the object a 'relief'");
    if (spec->convention.object_space && (spec->convention.two_channels || spec->convention.strength != 1))
        reader_fail(r, map->at,
                    "'channels: xy' and 'strength' need a tangent-space map; remove them or 'space: object'");
}

static void read_material(reader *r, const node *map, material_spec *spec) {
    *spec = (material_spec){.finish = FINISH_DEFAULT};
    if (!read_keys(
            r, map, "'material'",
            WORDS("color", "model", "specular", "shininess", "textures", "diffuse_map", "specular_map", "paint")))
        return;
    spec->at = map->at;
    spec->finish.model = (lighting_model)read_choice(r, map, "model", 0, WORDS("blinn-phong", "phong", "lambert"));
    spec->finish.has_color = node_get(map, "color");
    read_color(r, map, "color", &spec->finish.color);
    read_number(r, map, "specular", NOT_NEGATIVE, &spec->finish.specular);
    read_number(r, map, "shininess", POSITIVE, &spec->finish.shininess);
    read_bool(r, map, "textures", &spec->finish.has_model_textures);
    read_path(r, map, "diffuse_map", &spec->diffuse_map);
    read_path(r, map, "specular_map", &spec->specular_map);
    read_glsl_key(r, map, "paint", &spec->paint);
}

void read_object(reader *r, const node *map, size_t index, object_spec *object) {
    object->name = arena_format(r->pool, "object-%zu", index);
    object->at = map->at;
    object->displace_space = SPACE_OBJECT;
    if (!read_keys(r, map, "an object",
                   WORDS("shape", "name", "displace", "shader", "uniforms", "transform", "parent", "relief",
                         "normal_map", "tangent_frame", "material")))
        return;
    read_text(r, map, "name", &object->name);
    if (node_get(map, "shape"))
        read_shape(r, read_expanded(r, map, "shape"), &object->shape);
    else
        reader_fail(r, map->at, "this object has no 'shape'; add one, such as 'shape: sphere'");
    object->transform =
        affine_mul(read_transform(r, node_get(map, "parent")), read_transform(r, node_get(map, "transform")));
    const node *displace = read_expanded(r, map, "displace"), *shader = read_expanded(r, map, "shader");
    if (read_keys(r, displace, "'displace'", WORDS("file", "code", "space"))) {
        read_glsl(r, displace, "'displace'", &object->displace);
        object->displace_space =
            read_choice(r, displace, "space", 0, WORDS("object", "world")) ? SPACE_WORLD : SPACE_OBJECT;
    }
    read_shader(r, shader, &object->shader);
    if (displace && shader)
        reader_fail(r, shader->at, "an object has 'displace' or 'shader', not both");
    object->uniforms = read_named_values(r, map, "uniforms");
    read_glsl_key(r, map, "relief", &object->relief);
    read_normal_map(r, read_expanded(r, map, "normal_map"), glsl_is_given(&object->relief), &object->normal_map);
    if (object->normal_map.given && !object->normal_map.file && !object->normal_map.bake &&
        object->shape.kind != SHAPE_MESH)
        reader_fail(r, object->normal_map.at, "'normal_map' needs a 'file', or a size to 'bake'");
    object->engine_frame = read_choice(r, map, "tangent_frame", shader != NULL, WORDS("surface", "engine"));
    read_material(r, node_get(map, "material"), &object->material);
}
