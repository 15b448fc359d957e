/* The picture, the camera, the lights and the list of objects. */
#include <string.h>

#include "base/limits.h"
#include "input/scene/sections.h"

static void read_image(reader *r, const node *map, frame_spec *read) {
    double size[2] = {512, 512};
    read->antialias = 2;
    read->line_count = 600;
    read_keys(r, map, "'image'", WORDS("size", "antialias", "lines"));
    read_number_list(r, node_get(map, "size"), "size", WHOLE(1, LIMIT_PICTURE_SIDE), true, size, 2);
    read->width = (int)size[0];
    read->height = (int)size[1];
    read_int(r, map, "antialias", 1, 4, &read->antialias);
    const node *lines = node_get(map, "lines");
    read_keys(r, lines, "'lines'", WORDS("count", "length"));
    read_int(r, lines, "count", 1, 1000000, &read->line_count);
    read_number(r, lines, "length", POSITIVE, &read->line_length);
}

static void read_camera(reader *r, const node *map, camera_spec *cam) {
    *cam = (camera_spec){.up = {0, 1, 0}, .fov = node_get(map, "eye") ? 45 : 30};
    if (!read_keys(r, map, "'camera'", WORDS("eye", "target", "up", "fov", "height")))
        return;
    cam->placed = node_get(map, "eye");
    cam->has_target = node_get(map, "target");
    read_vector(r, map, "eye", false, &cam->eye);
    read_vector(r, map, "target", false, &cam->target);
    read_vector(r, map, "up", false, &cam->up);
    read_number(r, map, "fov", (number_range){0.01, 179, false}, &cam->fov);
    read_number(r, map, "height", POSITIVE, &cam->height);
    dvec3 sight = dvec3_sub(cam->target, cam->eye);
    if (node_get(map, "fov") && node_get(map, "height"))
        reader_fail(r, map->at, "a camera has 'fov' (perspective) or 'height' (orthographic), not both");
    else if (dvec3_length(cam->up) == 0)
        reader_fail(r, map->at, "the camera's 'up' has no direction; try [0, 1, 0]");
    else if (cam->placed && dvec3_length(sight) == 0)
        reader_fail(r, map->at, "the camera's 'eye' is at its 'target'; move one of them");
    else if (cam->placed && dvec3_length(dvec3_cross(dvec3_normalize(sight), dvec3_normalize(cam->up))) < 1e-5)
        reader_fail(r, map->at, "the camera looks straight along 'up'; give it another 'up'");
}

static void read_light(reader *r, const node *map, light_spec *light) {
    *light = (light_spec){.color = {1, 1, 1}};
    light->point = read_choice(r, map, "type", node_get(map, "position") != NULL, WORDS("directional", "point"));
    const char *where = light->point ? "position" : "direction";
    const char *const keys[] = {"type", where, "color", "intensity", "radius"};
    if (!read_keys(r, map, light->point ? "a point light" : "a directional light", keys, light->point ? 5 : 4))
        return;
    double intensity = 1;
    read_vector(r, map, where, false, &light->vector);
    read_color(r, map, "color", &light->color);
    read_number(r, map, "intensity", NOT_NEGATIVE, &intensity);
    read_number(r, map, "radius", POSITIVE, &light->radius);
    light->color = dvec3_scale(light->color, intensity);
    if (!node_get(map, where) || (!light->point && dvec3_length(light->vector) == 0))
        reader_fail(r, map->at, "this light needs a '%s', such as [1, 2, 3]", where);
}

static void read_objects(reader *r, const node *root, setting *read) {
    read->object_count = read_list(r, root, "objects", LIMIT_OBJECTS);
    if (!read->object_count)
        reader_fail(r, root->at, "the scene has no 'objects'; add 'objects: [{shape: sphere}]'");
    object_spec *objects = ARENA_NEW(r->pool, object_spec, read->object_count);
    read->objects = objects;
    double vertices = 0;
    for (size_t i = 0; i < read->object_count && !r->failed; i++) {
        read_object(r, node_get(root, "objects")->members[i].value, i, &objects[i]);
        const shape_spec *form = &objects[i].shape;
        if (shape_types[form->kind]->count_vertices)
            vertices += shape_types[form->kind]->count_vertices(form);
        if (vertices > LIMIT_VERTICES)
            reader_fail(r, form->at,
                        "this shape brings the scene to %.0f vertices, past the limit of %d; use fewer segments",
                        vertices, LIMIT_VERTICES);
        for (size_t j = 0; j < i && !r->failed; j++)
            if (!strcmp(objects[j].name, objects[i].name))
                reader_fail(r, objects[i].at, "two objects are named '%s'; rename one", objects[i].name);
    }
}

const setting *read_setting(reader *r, const node *root) {
    setting *read = ARENA_NEW(r->pool, setting, 1);
    read_image(r, node_get(root, "image"), &read->frame);
    read_camera(r, node_get(root, "camera"), &read->frame.camera);
    read->tolerance = 1;
    read_number(r, root, "tolerance", (number_range){0, 180, false}, &read->tolerance);
    read->frame.ambient = (dvec3){0.08, 0.08, 0.08};
    read_vector(r, root, "ambient", true, &read->frame.ambient);
    read->frame.light_count = read_list(r, root, "lights", LIMIT_LIGHTS);
    light_spec *lights = ARENA_NEW(r->pool, light_spec, read->frame.light_count);
    for (size_t i = 0; i < read->frame.light_count; i++)
        read_light(r, node_get(root, "lights")->members[i].value, &lights[i]);
    read->frame.lights = lights;
    read_objects(r, root, read);
    return read;
}
