/* A trial's meshes, as the page and the figures take them. */
#pragma once

#include "check/trial.h"
#include "figure/judged.h"

/* Equal for stages that put the same triangles on the same pixels. */
uint64_t pose_digest(const stage *s);

/* It borrows from the trial and its stage; free(scene.meshes). */
judged_scene pose_meshes(const trial *t);
