/* The stages in which a glTF 2.0 file is read, in order. */
#pragma once

#include "geometry/model/gltf_file.h"

/* The last material is the default one. */
bool gltf_read_materials(gltf_file *file);

/* Each primitive becomes a mesh of the model: those of the file's mesh i start at firsts[i]. */
bool gltf_read_meshes(gltf_file *file, size_t *firsts);

/* What an animation can change in a node. */
typedef struct {
    double translation[3], rotation[4], scale[3];
    double *weights; /* in the model's pool */
    size_t weight_count;
} gltf_node_pose;

/* Moves `nodes`, one for each of the file's, to the model's pose. */
bool gltf_animate(gltf_file *file, gltf_node_pose *nodes);

/* The default scene's nodes, as instances. */
bool gltf_read_scene(gltf_file *file, const size_t *firsts);
