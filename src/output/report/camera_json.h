/* What another renderer needs in order to draw the same view as a reference picture. */
#pragma once

#include "geometry/mesh/camera.h"

/* The text of the JSON file, to free(). NULL if the camera is not finite. */
char *camera_to_json_text(const camera *cam, int width, int height);
