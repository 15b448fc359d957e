/* Whether a normal is the surface's own when its maps are flat, and if not, why. An object-space map has no flat
 * texel, so its own are held to the surface. */
#pragma once

#include "analysis/maps/map_response.h"

typedef enum {
    LEAN_NONE,       /* or only detail, which goes every way */
    LEAN_MISREAD,    /* another reading of some lookups' texels would take it away */
    LEAN_TRANSPOSED, /* the tangent frame is */
    LEAN_NO_FRAME,   /* the texel is taken for the normal on a surface that does not face along z */
    LEAN_INWARD,     /* it points into the surface, on some of the mesh at least */
    LEAN_LOST,       /* flat texels give no normal, where the real ones do */
    LEAN_BY_HEIGHT,  /* the values of a grey texture tilt it, where their slopes should */
    LEAN_UNEXPLAINED,
    LEAN_DOUBTFUL, /* it is all one way, but the shader may mean that */
} lean_kind;

typedef struct {
    lean_kind kind;
    double degrees;   /* the mean, as drawn */
    double left;      /* and once any misreading is mended */
    double off_faces; /* likewise, from the triangles, which shows whether the space is the right one */
    size_t misread;   /* for LEAN_MISREAD and LEAN_BY_HEIGHT, the first such lookup */
} flat_lean;

/* Sets the readings that mend the use, and whether it is misplaced. The response is the use's own. */
flat_lean flat_normals_judge(map_use *use, map_response *response, double tolerance);

/* The normal that flat maps should give at each site, on the side that is lit. To free(). */
dvec3 *flat_normals_wanted(const map_response *response);
