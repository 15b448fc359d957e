#include "input/infer/open_shader.h"

#include <stdlib.h>
#include <string.h>

#include "draw/binder.h"
#include "draw/uniform_values.h"
#include "input/assemble/model_inputs.h"
#include "input/scene/hills_image.h"

enum {
    LOOP_CAP = 8, /* chosen counts are smaller; a longer loop is cut short, which only makes the estimates rough */
    DEPTH_OFFSET = 100, /* keeps w positive, for shaders that divide by it or take its logarithm */
};

static const named_value *find_given(const object_spec *given, const shader_variable *v) {
    const named_values *values = v->storage == STORAGE_INPUT ? &given->shader.attributes : &given->uniforms;
    for (size_t i = values->count; i--;)
        if (!strcmp(values->items[i].name, v->name) || (v->spelled && !strcmp(values->items[i].name, v->spelled)))
            return &values->items[i];
    return NULL;
}

bool input_is_named_by_flag(const object_spec *given, const shader_variable *v) {
    for (size_t i = 0; i < given->shader.binds.count; i++)
        if (builtin_is_bound_as(v->name, given->shader.binds.items[i].name))
            return true;
    return false;
}

static void read_stated(open_shader *shader, shader_input *in, const ref *initial) {
    const shader_variable *v = in->variable;
    const stated_value stated = shader->beside->loader
                                    ? script_uniform(shader->beside->loader, &shader->beside->use, v->name)
                                    : program_stated_value(shader->vertex, v->name);
    const bool fits = stated.count && stated.count <= v->count && stated.count % (v->rows * v->columns) == 0;
    if (v->storage != STORAGE_UNIFORM || !(fits || v->initialised))
        return;
    in->stated = ARENA_NEW(&shader->pool, double, v->count);
    bool is_zero = true;
    for (size_t i = 0; i < v->count; i++) {
        if (!fits)
            in->stated[i] = binder_number(shader->tape, v, initial[i]);
        else if (i < stated.count)
            in->stated[i] = stated.numbers[i];
        in->numbers[i] = in->stated[i];
        is_zero = is_zero && in->stated[i] == 0;
    }
    const bool may_change =
        v->kind == SCALAR_FLOAT ? is_zero || stated.assigned : v->kind == SCALAR_BOOL && stated.assigned;
    in->origin = may_change && !input_is_matrix(in) ? VALUE_STARTING : VALUE_STATED;
    in->may_be_set = stated.may_be_assigned || !(fits && (shader->beside->loader || shader->vertex->string));
}

static void add_sampler(open_shader *shader, shader_input *in, const named_value *value) {
    const bool has_file = value && value->image && strcmp(value->image, HILLS_NAME) != 0;
    image *picture = has_file ? image_read(value->image, value->at, &(error){0}) : NULL;
    LIST_ADD(shader->images, picture);
    if (!picture && !shader->hills)
        shader->hills = hills_create();
    in->first = shader->tape->samplers.count;
    const image_wrap wrap = value ? value->wrap : WRAP_REPEAT;
    for (size_t i = 0; i < in->variable->count; i++) {
        char *name = draw_sampler_name(in->variable, i);
        uniforms_add_image(&shader->textures, arena_format(&shader->pool, "%s", name),
                           picture ? picture : shader->hills, (const image_wrap[]){wrap, wrap});
        free(name);
    }
}

/* Every number stays open. A sampler gets its image, and is left for the binder. */
static bool add_input(void *context, const shader_variable *v, ref *to) {
    open_shader *shader = context;
    const object_spec *given = shader->given;
    if (v->kind == SCALAR_OTHER)
        return false;
    const named_value *value = find_given(given, v);
    shader_input in = {v, shader->tape->inputs.count, .numbers = ARENA_NEW(&shader->pool, double, v->count)};
    in.role = builtin_named(given->shader.binds, v->name);
    if (in.role == BUILTIN_NORMAL_MAP && !given->normal_map.given)
        in.role = BUILTIN_NONE;
    if (value || (v->storage == STORAGE_UNIFORM && builtin_is_attribute(in.role)))
        in.role = BUILTIN_NONE;
    in.is_bound = in.role != BUILTIN_NONE || input_is_named_by_flag(given, v) || string_starts_with(v->name, "gl_") ||
                  !strcmp(v->name, "instanceMatrix") ||
                  (given->shape.kind == SHAPE_MESH && model_inputs_include(v->name));
    in.form = builtin_form(given->shader.binds, v->name);
    if (input_is_matrix(&in))
        input_set_matrix(&in, AFFINE_IDENTITY);
    if (builtin_is_attribute(in.role) && v->count == 4)
        in.numbers[3] = 1;
    if (in.role == BUILTIN_CAMERA_POSITION)
        in.numbers[v->count > 2 ? 2 : 0] = 3;
    if (!in.is_bound && !input_is_sampler(&in))
        read_stated(shader, &in, to);
    for (size_t i = 0; value && i < v->count; i++)
        in.numbers[i] = i < value->count ? named_value_at(value, v->rows, v->columns, i) : 0;
    if (value)
        in.origin = VALUE_GIVEN;
    if (input_is_sampler(&in))
        add_sampler(shader, &in, value);
    else
        binder_add_inputs(shader->tape, v, v->kind == SCALAR_FLOAT && input_is_attribute(&in) && !input_is_matrix(&in),
                          to);
    LIST_ADD(shader->inputs, in);
    return !input_is_sampler(&in);
}

static bool is_known(const open_shader *shader, const ref *refs, size_t count) {
    return trace_require_known(shader->vertex->module, shader->tape, refs, count, &(error){0});
}

static void find_outputs(open_shader *shader, const ref *memory, const shader_variable *position) {
    const module *m = shader->vertex->module;
    for (const shader_variable *v = m->variables.items; v < m->variables.items + m->variables.count; v++) {
        const ref *refs = memory + v->offset;
        if (v != position && variable_can_be_a_normal(v) && (refs[0] || refs[1] || refs[2]) &&
            shader->output_count < MOST_OUTPUTS) {
            const bool known = is_known(shader, refs, 3); /* if not, it reads as zero here, and checking it says why */
            shader->outputs[shader->output_count++] =
                (shader_output){v, {known ? refs[0] : 0, known ? refs[1] : 0, known ? refs[2] : 0}};
        }
    }
}

/* For each of the tape's inputs and then each channel of its samplers, whether `refs` rest on it. To free(). */
static bool *find_sources(const tape *t, const ref *refs, size_t count) {
    bool *live = tape_find_live(t, refs, count), *sources = NEW(bool, t->inputs.count + 4 * t->samplers.count);
    for (ref node = 0; node < t->nodes.count; node++)
        if (live[node] && (tape_is(t, node, OP_INPUT) || tape_is(t, node, OP_TEXEL)))
            sources[(tape_is(t, node, OP_TEXEL) ? t->inputs.count : 0) + tape_at(t, node)->detail] = true;
    free(live);
    return sources;
}

static void note_feeds(open_shader *shader, const ref *refs, size_t count, result_set result) {
    bool *sources = find_sources(shader->tape, refs, count);
    EACH_INPUT (in, shader) {
        const size_t first = input_is_sampler(in) ? shader->tape->inputs.count + 4 * in->first : in->first;
        for (size_t i = 0; i < (input_is_sampler(in) ? 4 : 1) * in->variable->count; i++)
            in->feeds |= sources[first + i] ? result : 0;
    }
    free(sources);
}

bool open_shader_reads_other_channels(const open_shader *shader, const shader_input *sampler, size_t output) {
    bool *moved = find_sources(shader->tape, shader->position, 4),
         *lit = find_sources(shader->tape, shader->outputs[output].refs, 3);
    bool other = false;
    for (size_t channel = shader->tape->inputs.count + 4 * sampler->first, end = channel + 4 * sampler->variable->count;
         channel < end; channel++)
        other = other || (lit[channel] && !moved[channel]);
    free(moved);
    free(lit);
    return other;
}

static void make_plans(open_shader *shader) {
    ref all[4 + 3 * MOST_OUTPUTS];
    memcpy(all, shader->position, sizeof shader->position);
    note_feeds(shader, shader->position, 4, RESULT_POSITION);
    for (size_t i = 0; i < shader->output_count; i++) {
        memcpy(all + 4 + 3 * i, shader->outputs[i].refs, sizeof shader->outputs[i].refs);
        note_feeds(shader, shader->outputs[i].refs, 3, RESULT_OUTPUT(i));
    }
    shader->position_only = evaluator_create(plan_create(shader->tape, all, 4));
    shader->everything = evaluator_create(plan_create(shader->tape, all, 4 + 3 * shader->output_count));
}

bool open_shader_create(open_shader *shader, const program *vertex, const char *position_name, const object_spec *given,
                        const neighbours *beside) {
    *shader =
        (open_shader){.vertex = vertex, .given = given, .beside = beside, .tape = tape_create(), .aspect = {1, 1}};
    const module *m = vertex->module;
    const shader_variable *position = module_find(m, STORAGE_OUTPUT, position_name);
    const binder_request request = {m, &shader->textures, LOOP_CAP, add_input, NULL, shader};
    ref *memory = position ? binder_trace(shader->tape, &request, &(trace_result){0}, &(error){0}) : NULL;
    const bool ok = memory && is_known(shader, memory + position->offset, position->count);
    if (ok) {
        memcpy(shader->position, memory + position->offset, (position->count < 4 ? position->count : 4) * sizeof(ref));
        find_outputs(shader, memory, position);
        make_plans(shader);
    }
    free(memory);
    return ok;
}

void open_shader_free(open_shader *shader) {
    evaluator *both[] = {shader->position_only, shader->everything};
    for (size_t i = 0; i < COUNT_OF(both) && both[i]; i++) {
        plan *p = (plan *)both[i]->plan;
        evaluator_destroy(both[i]);
        plan_destroy(p);
    }
    for (size_t i = 0; i < shader->images.count; i++)
        image_destroy(shader->images.items[i]);
    free((void *)shader->images.items);
    image_destroy(shader->hills);
    uniforms_free(&shader->textures);
    free(shader->inputs.items);
    tape_destroy(shader->tape);
    arena_free(&shader->pool);
}

void input_set_matrix(shader_input *in, affine to) {
    const matrix4 full = matrix4_from_affine(to);
    const size_t rows = in->variable->rows, columns = in->variable->columns;
    for (size_t i = 0; i < in->variable->count; i++) {
        const size_t row = i % rows, column = i / rows % columns;
        in->numbers[i] = in->form.transpose ? full.m[row][column] : full.m[column][row];
    }
}

double input_compared_constant(const tape *t, ref r, const shader_input *in) {
    const tape_node *node = tape_at(t, r);
    for (size_t side = 0; tape_is_comparison(t, r) && side < 2; side++) {
        const tape_node *own = tape_at(t, node->operands[side]), *other = tape_at(t, node->operands[!side]);
        const word constant = {.u = other->detail};
        if (own->op == OP_INPUT && own->detail == in->first && other->op == OP_CONSTANT)
            return other->type == TYPE_FLOAT ? (double)constant.f : (double)constant.i;
    }
    return NAN;
}

shader_input *open_shader_find_role(const open_shader *shader, builtin role) {
    EACH_INPUT (in, shader)
        if (in->role == role)
            return in;
    return NULL;
}

dvec3 attribute_component(const base_point *at, builtin role, size_t component) {
    dvec3 value = at->p, along[2] = {at->t, at->b};
    for (int k = 0; k < 2; k++) {
        const dvec3 turn = at->rate.n[k], twist = at->rate.t[k];
        if (role == BUILTIN_NORMAL) {
            value = at->n;
            along[k] = turn;
        } else if (role == BUILTIN_UV) {
            value = (dvec3){at->uv.x, at->uv.y, 0};
            along[k] = (dvec3){at->rate.uv[k].x, at->rate.uv[k].y, 0};
        } else if (role == BUILTIN_TANGENT) {
            value = at->t;
            along[k] = twist;
        } else if (role == BUILTIN_BITANGENT) {
            value = at->b;
            along[k] = dvec3_add(dvec3_cross(turn, at->t), dvec3_cross(at->n, twist));
        }
    }
    const dvec3 rows[] = {{value.x, along[0].x, along[1].x},
                          {value.y, along[0].y, along[1].y},
                          {value.z, along[0].z, along[1].z},
                          {1, 0, 0}};
    return rows[component];
}

/* The outermost matrix also copies z to w, as a projection does: shaders change z afterwards, and leave w alone. */
double open_shader_number(const open_shader *shader, const shader_input *in, size_t i) {
    const size_t row = in->form.transpose ? i / 4 : i % 4, column = in->form.transpose ? i % 4 : i / 4;
    if (in != shader->outermost || row != 3)
        return in->numbers[i];
    return in->numbers[in->form.transpose ? i - 4 : i - 1] + (column == 3 ? DEPTH_OFFSET : 0);
}

static void fill(const open_shader *shader, const shader_input *in, size_t i, const base_point *points, lanes *to) {
    const double number = open_shader_number(shader, in, i);
    const bool is_float = in->variable->kind == SCALAR_FLOAT,
               is_smooth = is_float && input_is_attribute(in) && !input_is_matrix(in);
    const word same = is_float ? (word){.f = (float)number} : (word){.i = (int32_t)fmax(-1e9, fmin(number, 1e9))};
    for (int lane = 0; lane < LANES; lane++) {
        to->fp32[lane] = same;
        if (!is_smooth)
            continue;
        const dvec3 at =
            points && builtin_is_attribute(in->role) && i < 4
                ? attribute_component(&points[lane], in->role, i)
                : (dvec3){number + (points || i > 2 ? 0 : 0.2 * sin((double)(in->first + i + 1) * (lane + 1))), 0, 0};
        to->value[lane] = to->fp32[lane].f = (float)at.x;
        to->slope[0][lane] = at.y;
        to->slope[1][lane] = at.z;
    }
}

void open_shader_run(open_shader *shader, evaluator *e, const base_point *points) {
    EACH_INPUT (in, shader)
        for (size_t i = 0; !input_is_sampler(in) && i < in->variable->count; i++)
            if (e->plan->input_used[in->first + i])
                fill(shader, in, i, points, evaluator_input(e, in->first + i));
    evaluator_run(e, 0);
}

dvec3 open_shader_position(const open_shader *shader, const evaluator *e, int lane) {
    return (dvec3){evaluator_output(e, 0)->value[lane] / shader->aspect[0],
                   evaluator_output(e, 1)->value[lane] / shader->aspect[1],
                   shader->outermost ? evaluator_output(e, 3)->value[lane] - DEPTH_OFFSET
                                     : evaluator_output(e, 2)->value[lane]};
}

dvec3 open_shader_slope(const open_shader *shader, const evaluator *e, int lane, int axis) {
    return (dvec3){evaluator_output(e, 0)->slope[axis][lane] / shader->aspect[0],
                   evaluator_output(e, 1)->slope[axis][lane] / shader->aspect[1],
                   evaluator_output(e, shader->outermost ? 3 : 2)->slope[axis][lane]};
}

dvec3 open_shader_output(const open_shader *shader, size_t output, int lane) {
    const evaluator *e = shader->everything;
    const size_t first = 4 + 3 * output;
    return (dvec3){evaluator_output(e, first)->value[lane], evaluator_output(e, first + 1)->value[lane],
                   evaluator_output(e, first + 2)->value[lane]};
}
