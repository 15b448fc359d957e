#include "geometry/mesh/camera.h"

#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>

#include "base/memory.h"

matrix4 matrix4_from_affine(affine from) {
    matrix4 to = {.m[3][3] = 1};
    dvec3_store(to.m[0], from.linear.x);
    dvec3_store(to.m[1], from.linear.y);
    dvec3_store(to.m[2], from.linear.z);
    dvec3_store(to.m[3], from.offset);
    return to;
}

matrix4 matrix4_mul(matrix4 a, matrix4 b) {
    matrix4 product;
    glm_mat4_mul(a.m, b.m, product.m);
    return product;
}

affine camera_view(const camera *cam) {
    vec3 eye, sight, up;
    dvec3_store(eye, cam->eye);
    dvec3_store(sight, dvec3_normalize(dvec3_sub(cam->target, cam->eye)));
    dvec3_store(up, dvec3_normalize(cam->up));
    /* glm_look adds the direction to the eye, which loses it when the eye is far from the origin. */
    mat4 view;
    glm_look(GLM_VEC3_ZERO, sight, up, view);
    glm_vec3_negate(eye);
    glm_translate(view, eye);
    return (affine){{dvec3_load(view[0]), dvec3_load(view[1]), dvec3_load(view[2])}, dvec3_load(view[3])};
}

matrix4 camera_projection(const camera *cam) {
    matrix4 projection;
    float top = (float)(cam->height / 2), right = (float)(cam->height / 2 * cam->aspect);
    if (cam->height > 0)
        glm_ortho(-right, right, -top, top, (float)cam->near, (float)cam->far, projection.m);
    else
        glm_perspective((float)(cam->fov / DEGREES_PER_RADIAN), (float)cam->aspect, (float)cam->near, (float)cam->far,
                        projection.m);
    return projection;
}

float (*camera_project(const camera *cam, affine to_world, const float (*points)[4], size_t count))[4] {
    matrix4 to_clip = matrix4_mul(camera_projection(cam), matrix4_from_affine(affine_mul(camera_view(cam), to_world)));
    float(*clip)[4] = memory_new(count, sizeof *clip);
    for (size_t i = 0; i < count; i++)
        glm_mat4_mulv(to_clip.m, (vec4){points[i][0], points[i][1], points[i][2], 1}, clip[i]);
    return clip;
}
