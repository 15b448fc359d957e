#include "output/report/camera_json.h"

#include "base/json.h"

static json_t *rows_of(matrix4 matrix) {
    json_t *rows = json_array();
    for (int row = 0; row < 4; row++)
        json_array_append_new(rows, json_pack("[ffff]", (double)matrix.m[0][row], (double)matrix.m[1][row],
                                              (double)matrix.m[2][row], (double)matrix.m[3][row]));
    return rows;
}

static json_t *exact_vector(dvec3 vector) { return json_pack("[fff]", vector.x, vector.y, vector.z); }

char *camera_to_json_text(const camera *cam, int width, int height) {
    bool orthographic = cam->height > 0;
    json_t *described = json_pack(
        "{ss s[ii] so so so sf sf sf so so}", "space", "world", "size", width, height, "eye", exact_vector(cam->eye),
        "target", exact_vector(cam->target), "up", exact_vector(cam->up), orthographic ? "height" : "fov",
        orthographic ? cam->height : cam->fov, "near", cam->near, "far", cam->far, "view",
        rows_of(matrix4_from_affine(camera_view(cam))), "projection", rows_of(camera_projection(cam)));
    char *written = json_dumps(described, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    json_decref(described);
    return written;
}
