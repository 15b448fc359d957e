/* The readers of a scene's sections, shared by the files of this folder. */
#pragma once

#include "input/scene/scene.h"
#include "input/scene/yaml_reader.h"

const setting *read_setting(reader *r, const node *root);
void read_object(reader *r, const node *map, size_t index, object_spec *object);
named_values read_named_values(reader *r, const node *parent, const char *key);

/* `root` is the whole scene, and `shared` its setting. A NULL `map` gives the default variant. */
void read_variant(reader *r, const node *map, size_t index, const node *root, const setting *shared,
                  variant_spec *variant);

/* The scene's variants must have been read. */
void read_figure(reader *r, const node *map, const setting *shared, scene *read);

void read_expectation(reader *r, const node *value, expectation *parsed);

/* Fails once overrides have cost more than LIMIT_OVERRIDE_VALUES. */
void override_count_copies(reader *r, size_t values, location at);

/* A copy of `root` with `value` at the dotted `path`. */
const node *override_path(reader *r, const node *root, const char *path, const node *value, location at);

/* A copy of `root` with --set, -u and --tolerance applied. */
const node *override_from_options(reader *r, const node *root, const scene_overrides *overrides);

/* The trees of scenes that the command line describes. */
const node *implied_shader_scene(reader *r, const char *path, const scene_overrides *overrides);
const node *implied_displacement_scene(reader *r, const char *path, const scene_overrides *overrides);
