/* A draw as it would be if none of its matrices mirrored. */
#pragma once

#include "draw/roles/roles.h"

/* It borrows from the draw of `found`. Free its values. */
gpu_draw unmirrored_draw_create(const roles *found);
