/* Copies of a draw with one thing or another changed. */
#pragma once

#include "analysis/mend/instrumented.h"
#include "analysis/mend/patch.h"

/* A draw, and whatever it has of its own. It borrows the rest from the original, and must not move. */
typedef struct {
    draw draw;
    program *stages[STAGE_COUNT];
    user_function displace;
    uniforms values;
    shape *base;
    arena pool;
} altered_draw;

/* The functions after this one change it further. */
altered_draw *altered_draw_create(const draw *d);
void altered_draw_destroy(altered_draw *v);

/* Declares `normal` and `normalMatrix` for a shader that could use them undeclared, so that an edit may. */
void altered_draw_declare_normal_inputs(altered_draw *v);

/* Another instant, and other values for the uniforms but those that only the normal reads: a strength is right at one
 * value alone. With `zeros_too`, what is 0 is switched on. False if that changes nothing. */
bool altered_draw_perturb_uniforms(altered_draw *v, const instrumented *s, bool zeros_too);

/* Other values for the named constants, and for the uniforms that are steps or integers. False if there are none. */
bool altered_draw_scale_constants(altered_draw *v, const instrumented *s);
bool altered_draw_scale_constant_uniforms(altered_draw *v, const instrumented *s);

/* With that macro of the vertex shader switched the other way. False if it does not compile so. */
bool altered_draw_toggle_macro(altered_draw *v, text_span name);

/* Another rigid pose. `object_matrix` is as in a mend_request. False if the shaders would not be told of the pose. */
bool altered_draw_rotate(altered_draw *v, const char *object_matrix);

/* Another of the shapes that norma makes, or the same at another size. False if an attribute or a part is tied to
 * the vertices. A model can only become another kind. */
typedef enum { OTHER_MESH, OTHER_SIZE, OTHER_KIND } shape_change;
bool altered_draw_change_shape(altered_draw *v, shape_change change);

/* With a second instance. False unless the shader reads its instance's number, and the mesh is one that norma makes. */
bool altered_draw_add_instance(altered_draw *v);

/* False if the patched text does not compile. */
bool altered_draw_apply_patch(altered_draw *v, const source_patch *p);
