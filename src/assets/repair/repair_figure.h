/* The figure of a repair: the input and its copy side by side, as a viewer lights them. */
#pragma once

#include "assets/repair/repair.h"

/* For a result that has changes. */
bool repair_figure_write(const repair_request *request, const repair_result *result, const char *path, error *err);
