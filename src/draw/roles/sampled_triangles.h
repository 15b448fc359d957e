/* A few hundred of a draw's triangles, which are enough to tell its roles, and the attributes that shape them. */
#pragma once

#include "draw/roles/cpu_pipeline.h"

enum { MOST_SITES = 256 };

/* "Clip coordinates" here are three of the four: the x, y and w of gl_Position under a perspective, and otherwise its
 * x, y and z. They are linear in any space that a camera sees, whatever the shader does to the depth, and the eye is at
 * their origin. */
typedef struct {
    site_on_mesh sites[MOST_SITES]; /* each has some area as drawn */
    dvec3 corners[MOST_SITES][3];   /* in clip coordinates */
    dvec3 tangents[MOST_SITES][2];  /* at the first corner, across its normal attribute, as drawn; or else two edges */
    size_t count;
    bool perspective;

    const stream *position, *normal, *uv; /* any may be NULL */
    int normal_side;                      /* 1 where the normals follow the winding of the positions, or else -1 */
    bool normal_is_sure;                  /* it could not be a colour */
} sampling;

/* The three of gl_Position's four that are clip coordinates. */
static inline dvec3 clip_coordinates(const float clip[4], bool perspective) {
    return (dvec3){clip[0], clip[1], clip[perspective ? 3 : 2]};
}

/* Rounding gives a collapsed triangle some area, and a normal that means nothing; that does not count. */
bool sampling_has_area(const dvec3 corners[3]);

void sampling_choose_sites(sampling *s, const pipeline *p);

/* By their values. Names play no part. */
void sampling_find_attributes(sampling *s, const pipeline *p);

/* For normals that are too wrong to be found by their values alone: takes one of the attributes that the shaders light
 * with, which are `used`, if it is of unit length or else agrees with the faces, or one of unit length that the colour
 * is made of, which are `shown`, if it could be no colour. Returns whether there is one. */
bool sampling_find_normal_among(sampling *s, const pipeline *p, dependencies used, dependencies shown);

/* The unit normal of a site's triangle, by its winding: as drawn in a space, and in the position attribute. */
dvec3 sampling_face(const sampling *s, size_t site, dmat3 to_space);
dvec3 sampling_rest_face(const sampling *s, const stream *position, size_t site);

/* Whether the mesh faces one way on the whole, before its shader moves it. */
bool sampling_is_sheet(const sampling *s);

/* Whether its faces, by area, point every way alike, as a solid's do and a bowl's do not. It too is before the shader.
 */
bool sampling_is_solid(const sampling *s, const gpu_draw *d);

/* Whether it is such a solid, and not cards that face every way. */
bool sampling_has_volume(const sampling *s, const gpu_draw *d);

/* Whether it is such a solid, closed or not, and its normal attribute, or with none its winding, points into it. */
bool sampling_is_inside_out(const sampling *s, const gpu_draw *d);
