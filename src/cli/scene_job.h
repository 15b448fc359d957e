/* What a worker does for `check`, `render`, `demo` and `sweep`: one scene, then its stored reference. */
#pragma once

#include "cli/batch.h"

batch_work scene_job_check, scene_job_render;
