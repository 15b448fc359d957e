/* A vertex shader traced once, with every attribute and uniform left as an input, so that it can be run on the CPU
 * under any roles and values in a fraction of a millisecond. */
#pragma once

#include "input/infer/names.h"
#include "input/infer/neighbours.h"
#include "input/scene/scene.h"
#include "shader/tape/evaluate.h"

typedef enum {
    VALUE_CHOSEN,   /* norma's own */
    VALUE_GIVEN,    /* by a flag, or by the scene that the flags make */
    VALUE_STATED,   /* by the file */
    VALUE_STARTING, /* by the file, but it is zero or the file changes it, so other values are tried too */
} value_origin;

/* A set of results: gl_Position, and each of the shader's outputs. */
typedef uint64_t result_set;
#define RESULT_POSITION ((result_set)1)
#define RESULT_OUTPUT(index) ((result_set)2 << (index))
enum { MOST_OUTPUTS = 32 };

typedef struct {
    const shader_variable *variable;
    size_t first; /* among the tape's inputs, or for a sampler among its samplers */
    result_set feeds;
    double *numbers, *stated; /* `stated` is NULL unless the file gives some */
    value_origin origin;
    builtin role; /* BUILTIN_NONE if it has numbers instead */
    matrix_form form;
    bool is_bound;   /* its role comes from a flag or from its being norma's name, and is no guess */
    bool may_be_set; /* it is stated, but by an initialiser, or by a script that picks uniforms by a key */
    bool is_local;   /* a matrix that acts on the position before the model's does */
} shader_input;

typedef struct {
    const shader_variable *variable;
    ref refs[3];
} shader_output;

typedef struct {
    const program *vertex;
    const object_spec *given; /* what the flags say */
    const neighbours *beside;
    tape *tape;
    LIST(shader_input) inputs;
    shader_output outputs[MOST_OUTPUTS]; /* the vec3 and vec4 that it writes */
    size_t output_count;
    ref position[4];
    evaluator *position_only, *everything;
    shader_input *outermost; /* the last matrix before gl_Position, or NULL */
    double aspect[2];        /* what the shader multiplies x and y by after that */
    uniforms textures;
    image *hills;
    LIST(image *) images;
    arena pool;
} open_shader;

/* False if the shader cannot be followed, which checking it will then explain. Call open_shader_free either way. */
bool open_shader_create(open_shader *shader, const program *vertex, const char *position_name, const object_spec *given,
                        const neighbours *beside);
void open_shader_free(open_shader *shader);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_INPUT(name, shader)                                                                                       \
    for (shader_input *name = (shader)->inputs.items; name && name < (shader)->inputs.items + (shader)->inputs.count;  \
         name++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool input_is_attribute(const shader_input *in) { return in->variable->storage == STORAGE_INPUT; }
static inline bool input_is_matrix(const shader_input *in) { return in->variable->columns > 1; }
static inline bool input_is_sampler(const shader_input *in) { return in->variable->kind == SCALAR_SAMPLER; }
static inline bool input_is_bones(const shader_input *in) { return in->is_local && name_is_of_bones(in->variable); }
static inline bool input_is_unassigned(const shader_input *in) {
    return !in->is_bound && in->role == BUILTIN_NONE && in->origin == VALUE_CHOSEN;
}

/* Every matrix of the input becomes `to`, as the shader applies it. */
void input_set_matrix(shader_input *in, affine to);

bool input_is_named_by_flag(const object_spec *given, const shader_variable *v);

/* The constant that a node compares a scalar input with, or NaN. */
double input_compared_constant(const tape *t, ref r, const shader_input *in);

/* The input with that role, or NULL. */
shader_input *open_shader_find_role(const open_shader *shader, builtin role);

/* Whether the output reads a channel of an image that the position does not. */
bool open_shader_reads_other_channels(const open_shader *shader, const shader_input *sampler, size_t output);

/* One scalar of an input, as the shader gets it. */
double open_shader_number(const open_shader *shader, const shader_input *in, size_t i);

/* A component of one of the mesh's attributes in x, and its slopes along t and b in y and z. */
dvec3 attribute_component(const base_point *at, builtin role, size_t component);

/* Runs it at LANES points. With no points, attributes have their numbers, varied a little differently in each lane. */
void open_shader_run(open_shader *shader, evaluator *e, const base_point *points);

/* Of the last run, before the outermost matrix. `axis` is 0 along the point's t, and 1 along its b. */
dvec3 open_shader_position(const open_shader *shader, const evaluator *e, int lane);
dvec3 open_shader_slope(const open_shader *shader, const evaluator *e, int lane, int axis);
dvec3 open_shader_output(const open_shader *shader, size_t output, int lane);
