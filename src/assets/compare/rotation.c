/* Horn, "Closed-form solution of absolute orientation using unit quaternions" (1987): the answer is the leading
 * eigenvector of a symmetric 4 x 4 matrix. */
#include "assets/compare/rotation.h"

#include <string.h>

enum { SQUARINGS = 24 };

static void square_and_rescale(double m[4][4]) {
    double product[4][4] = {{0}}, trace = 0;
    for (int i = 0; i < 4; i++)
        for (int k = 0; k < 4; k++)
            trace += m[i][k] * m[k][i];
    for (int i = 0; i < 4; i++)
        for (int j = 0; j < 4; j++)
            for (int k = 0; k < 4; k++)
                product[i][j] += m[i][k] * m[k][j] / trace;
    memcpy(m, product, sizeof product);
}

static dvec3 turned(dvec3 axis, double radians, dvec3 a) {
    dvec3 within = dvec3_add_scaled(dvec3_scale(a, cos(radians)), dvec3_cross(axis, a), sin(radians));
    return dvec3_add_scaled(within, axis, dvec3_dot(axis, a) * (1 - cos(radians)));
}

rotation rotation_fit(const dvec3 *from, const dvec3 *to, size_t count) {
    dvec3 x = {0, 0, 0}, y = x, z = x;
    for (size_t i = 0; i < count; i++) {
        dvec3 a = dvec3_scale(dvec3_normalize(from[i]), 1 / (double)count), b = dvec3_normalize(to[i]);
        x = dvec3_add_scaled(x, b, a.x);
        y = dvec3_add_scaled(y, b, a.y);
        z = dvec3_add_scaled(z, b, a.z);
    }
    /* Adding 1 leaves no eigenvalue negative, so that repeated squaring keeps the leading eigenvector alone. */
    double m[4][4] = {{1 + x.x + y.y + z.z, y.z - z.y, z.x - x.z, x.y - y.x},
                      {y.z - z.y, 1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z},
                      {z.x - x.z, x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y},
                      {x.y - y.x, z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}};
    for (int i = 0; i < SQUARINGS; i++)
        square_and_rescale(m);
    /* Every row is now a multiple of it. The first is the nearest to no rotation, and vanishes for a half turn. */
    int row = 0;
    for (int i = 1; m[0][0] < 1e-6 && i < 4; i++)
        if (m[i][i] > m[row][row])
            row = i;
    dvec3 vector = dvec3_scale((dvec3){m[row][1], m[row][2], m[row][3]}, m[row][0] < 0 ? -1 : 1);
    double radians = 2 * atan2(dvec3_length(vector), fabs(m[row][0]));
    dvec3 axis = radians > 0 ? dvec3_normalize(vector) : (dvec3){0, 0, 1};
    dmat3 basis = DMAT3_IDENTITY;
    return (rotation){{turned(axis, radians, basis.x), turned(axis, radians, basis.y), turned(axis, radians, basis.z)},
                      axis,
                      DEGREES_PER_RADIAN * radians};
}
