/* A draw of a plane with a shader that a test writes, for the tests of the reference and of the judge. */
#pragma once

#include "analysis/reference/surface.h"

/* The plane is 2 wide, so the surface's scale is 1. */
enum { SIDE = 33, VERTICES = SIDE * SIDE, CENTRE = VERTICES / 2, MAP_SIDE = 256 };

extern const camera fixture_camera;
extern gl_context *fixture_gl;

/* One draw, whose shader changes `p`. It may read `k`, `lift`, `first`, `second`, `bones` and `heights`. */
typedef struct {
    shape *base;
    program *shader;
    draw draw;
    stream streams[6];
    double k, bones[2][16];
    float lift[VERTICES], first[VERTICES][2], second[VERTICES][2];
    image *heights;
    surface *surface;
} fixture;

shape *fixture_plane(void);
void require_ok(bool ok, const error *err);
fixture *fixture_on(shape *base, const char *body, double k);
fixture *fixture_on_plane(const char *body, double k);
const surface_facts *fixture_trace(fixture *f);
const surface_facts *fixture_confirm(fixture *f);
void fixture_release(fixture *f);
dvec3 fixture_position(const fixture *f, size_t vertex);
int fixture_open_gl(void **state);
int fixture_close_gl(void **state);
