// three.js writes these numbers into its chunks. A fragment shader has lights of two kinds, and nothing is shadowed or
// clipped.
#ifndef NORMA_LIGHTS
#define NORMA_LIGHTS 0
#endif
#ifndef NUM_DIR_LIGHTS
#define NUM_DIR_LIGHTS NORMA_LIGHTS
#endif
#ifndef NUM_POINT_LIGHTS
#define NUM_POINT_LIGHTS NORMA_LIGHTS
#endif
#ifndef NUM_SPOT_LIGHTS
#define NUM_SPOT_LIGHTS 0
#define NUM_RECT_AREA_LIGHTS 0
#define NUM_HEMI_LIGHTS 0
#define NUM_DIR_LIGHT_SHADOWS 0
#define NUM_POINT_LIGHT_SHADOWS 0
#define NUM_SPOT_LIGHT_SHADOWS 0
#define NUM_SPOT_LIGHT_COORDS 0
#define NUM_SPOT_LIGHT_MAPS 0
#define NUM_CLIPPING_PLANES 0
#define UNION_CLIPPING_PLANES 0
#endif
