/* What a worker does for `check`, `render`, `demo` and `sweep`: one scene, then its stored reference. */
#pragma once

#include "cli/batch.h"

batch_work scene_job_check, scene_job_render;

/* As scene_job_check, but a file with several vertex shaders has a result for each. */
json_t *scene_job_check_each(const batch_job *job, json_t **gl, error *err);
