/* The vertex shader is traced with its 4 x 4 uniforms left open, and the translation of each is moved in turn by a
 * vector m. In gl_Position = A * B * C * p, moving A moves gl_Position along m, moving B moves it along A m, and moving
 * C moves it along A B m. So the chain is built from the outside in: the next matrix is the one that responds as the
 * product of those already found predicts. It ends at a displacement or a blend, behind which none does.
 *
 * A shader that multiplies from the left keeps its translation in the last row, so that is moved as well. */
#include "draw/roles/matrix_chain.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

/* Each matrix is tried at this many vertices, for one behind a displacement can seem plain at some. */
enum { PLACES = 32 };
enum { MOVE_NONE, MOVE_LAST_COLUMN, MOVE_LAST_ROW, MOVES };

static const double MOVE[4] = {0.53, -0.81, 0.67, 0};

typedef struct {
    const pipeline *pipeline;
    const sampling *sampling;
    probe traced;
    double reach; /* the size of a move, such that rounding does not drown it */
    float *clip;  /* for each input, move and place */
} chain_probe;

static bool is_matrix(const shader_variable *v) { return v->count == 16 && v->columns == 4 && v->kind == SCALAR_FLOAT; }

static double entry(const uniform *matrix, size_t column, size_t row, bool transposed) {
    size_t side = matrix->count == 16 ? 4 : 3;
    return matrix->numbers[transposed ? side * row + column : side * column + row];
}

static dmat3 rows_of(const uniform *matrix, bool transposed, size_t last_row) {
    dvec3 columns[3];
    for (size_t k = 0; k < 3; k++)
        columns[k] = (dvec3){entry(matrix, k, 0, transposed), entry(matrix, k, 1, transposed),
                             entry(matrix, k, last_row, transposed)};
    return (dmat3){columns[0], columns[1], columns[2]};
}

dmat3 matrix_linear_part(const uniform *matrix, bool transposed) { return rows_of(matrix, transposed, 2); }

static void feed(const void *context, size_t point, size_t input, double *scalars) {
    const chain_probe *e = context;
    const gpu_draw *d = e->pipeline->draw;
    const shader_variable *v = e->traced.inputs.items[input].variable;
    size_t place = point % PLACES, move = point / PLACES % MOVES, moved = point / PLACES / MOVES;
    if (v->storage == STORAGE_INPUT) {
        vertex_query query = {.at = site_corner(&e->sampling->sites[place * e->sampling->count / PLACES], 0)};
        pipeline_read_attribute(d, v, &query, scalars);
        return;
    }
    const uniform *value = uniforms_find(&d->values, v->name);
    for (size_t k = 0; k < 16; k++)
        scalars[k] = value && k < value->count ? value->numbers[k] : 0;
    for (size_t k = 0; input == moved && move != MOVE_NONE && k < 4; k++)
        scalars[move == MOVE_LAST_COLUMN ? 12 + k : 4 * k + 3] += e->reach * MOVE[k];
}

/* Whether moving the matrix's translation moves gl_Position along `wanted`, in clip coordinates. How far depends on
 * the w that the matrix is given, which skinning leaves at the sum of its weights. */
static bool responds(const chain_probe *e, size_t input, bool transposed, dvec3 wanted) {
    const float *still = e->clip + 4 * input * MOVES * PLACES, *moved = still + (size_t)4 * PLACES * (1u + transposed);
    for (size_t i = 0; i < PLACES; i++) {
        dvec3 response = dvec3_sub(clip_coordinates(moved + 4 * i, e->sampling->perspective),
                                   clip_coordinates(still + 4 * i, e->sampling->perspective));
        if (!(dvec3_distance(dvec3_normalize(response), dvec3_normalize(wanted)) <= CHAIN_MISMATCH))
            return false;
    }
    return true;
}

static bool projects_only(const uniform *matrix, bool transposed, bool perspective) {
    dmat3 m = rows_of(matrix, transposed, perspective ? 3 : 2);
    double mixed = fabs(m.x.y) + fabs(m.y.x) + fabs(m.x.z) + fabs(m.y.z);
    if (perspective)
        return mixed < 1e-6 && fabs(fabs(m.z.z) - 1) < 1e-6 && entry(matrix, 3, 3, transposed) == 0;
    return mixed + fabs(m.z.x) + fabs(m.z.y) < 1e-6;
}

static bool is_identity(dmat3 m) {
    const dmat3 one = DMAT3_IDENTITY;
    return dvec3_distance(m.x, one.x) + dvec3_distance(m.y, one.y) + dvec3_distance(m.z, one.z) == 0;
}

/* Finds the matrix that comes next, among the inputs in `left`, and takes it out of those. */
static bool extend(matrix_chain *chain, const chain_probe *e, dependencies *left) {
    bool perspective = e->sampling->perspective;
    dvec3 move = dvec3_scale((dvec3){MOVE[0], MOVE[1], MOVE[2]}, e->reach);
    dvec3 wanted = chain->length ? dmat3_apply(chain->to_clip[chain->length - 1], move)
                                 : (dvec3){move.x, move.y, perspective ? 0 : move.z};
    /* An identity matrix and the one inside it respond alike, so the identity must go first. */
    for (int attempt = 0; attempt < 4; attempt++) {
        bool transposed = attempt & 2;
        for (size_t i = 0; i < e->traced.inputs.count; i++) {
            const uniform *value = uniforms_find(&e->pipeline->draw->values, e->traced.inputs.items[i].variable->name);
            if (!(*left >> i & 1) || !value || value->count != 16 || !responds(e, i, transposed, wanted))
                continue;
            dmat3 linear = rows_of(value, transposed, perspective && !chain->length ? 3 : 2);
            if (!(attempt & 1) && !is_identity(linear))
                continue;
            if (!chain->length)
                *chain = (matrix_chain){.projects_only = projects_only(value, transposed, perspective),
                                        .transposed = transposed,
                                        .from_object = DMAT3_IDENTITY};
            chain->names[chain->length] = value->name;
            chain->from_object = chain->to_clip[chain->length++] = dmat3_mul(chain->from_object, linear);
            *left &= ~((dependencies)1 << i);
            return true;
        }
    }
    return false;
}

/* For a projection that is written out in the shader. It is right only where nothing displaces the position. */
static dmat3 measure_from_object(const pipeline *p, const sampling *s) {
    const dvec3 offsets[] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {MOVE[0], MOVE[1], MOVE[2]}};
    vertex_query queries[COUNT_OF(offsets)];
    dvec3 moves[COUNT_OF(offsets)];
    for (size_t k = 0; k < COUNT_OF(offsets); k++)
        queries[k] = (vertex_query){site_corner(s->sites, 0), s->position, s->sites->corners[0], offsets[k]};
    float *clip = pipeline_at_vertices(p, p->clip, 4, queries, COUNT_OF(offsets));
    for (size_t k = 0; k < COUNT_OF(offsets); k++)
        moves[k] = dvec3_sub(clip_coordinates(clip + 4 * k, s->perspective), s->corners[0][0]);
    free(clip);
    dmat3 measured = {moves[0], moves[1], moves[2]};
    bool linear = dvec3_distance(dmat3_apply(measured, offsets[3]), moves[3]) < CHAIN_MISMATCH * dvec3_length(moves[3]);
    return linear ? measured : dmat3_scale(measured, NAN);
}

/* Moving the outermost matrix moves each place by as much as the w that it comes with. */
static bool has_uneven_w(const chain_probe *e, const matrix_chain *chain) {
    size_t input = (size_t)__builtin_ctzll(probe_input_bit(&e->traced, chain->names[0]));
    const float *still = e->clip + 4 * input * MOVES * PLACES,
                *moved = still + (size_t)4 * PLACES * (1u + chain->transposed);
    bool uneven = false;
    for (size_t i = 0; i < PLACES; i++)
        uneven |= fabs((moved[4 * i + 1] - still[4 * i + 1]) / (e->reach * MOVE[1]) - 1) > MOST_W_ERROR;
    return uneven;
}

/* The last row of the matrix's inverse. */
static void find_divisor(const uniform *matrix, bool transposed, double row[4]) {
    double whole = 0;
    for (size_t skipped = 0; skipped < 4; skipped++) {
        dvec3 rows[3];
        for (size_t k = 0; k < 3; k++) {
            size_t at = k + (k >= skipped);
            rows[k] = (dvec3){entry(matrix, 0, at, transposed), entry(matrix, 1, at, transposed),
                              entry(matrix, 2, at, transposed)};
        }
        row[skipped] = (skipped % 2 ? 1 : -1) * dmat3_determinant((dmat3){rows[0], rows[1], rows[2]});
        whole += row[skipped] * entry(matrix, 3, skipped, transposed);
    }
    for (size_t k = 0; k < 4; k++)
        row[k] /= whole;
}

static void follow(matrix_chain *chain, chain_probe *e) {
    const ref *clip = probe_output(&e->traced, "gl_Position");
    dependencies left = probe_dependencies(&e->traced, clip, 4) & FROM_INPUTS;
    for (size_t i = 0; i < e->traced.inputs.count; i++)
        if (e->traced.inputs.items[i].variable->storage == STORAGE_INPUT)
            left &= ~((dependencies)1 << i);
    size_t involved = (size_t)__builtin_popcountll(left);
    e->clip = probe_evaluate(&e->traced, clip, 4, e->traced.inputs.count * MOVES * PLACES, feed, e);
    while (chain->length < LONGEST_CHAIN && extend(chain, e, &left)) {
    }
    chain->involved = involved;
    chain->needs_division = chain->length && has_uneven_w(e, chain);
    if (chain->needs_division)
        find_divisor(uniforms_find(&e->pipeline->draw->values, chain->names[0]), chain->transposed, chain->divisor);
    /* One matrix behind a displacement is the model's. */
    if (chain->length && chain->length + 1 == involved) {
        const char *name = e->traced.inputs.items[__builtin_ctzll(left)].variable->name;
        const uniform *model = uniforms_find(&e->pipeline->draw->values, name);
        if (model && model->count == 16)
            chain->from_object = dmat3_mul(chain->from_object, matrix_linear_part(model, chain->transposed));
    }
    free(e->clip);
}

matrix_chain matrix_chain_find(const pipeline *p, const sampling *s) {
    matrix_chain chain = {0};
    chain_probe e = {.pipeline = p, .sampling = s, .reach = fmax(1, dvec3_length(s->corners[0][0]))};
    error unused; /* a shader that loops on its matrices cannot be traced so, and has no chain */
    if (probe_create(&e.traced, &(probe_request){p->vertex.module, &p->draw->values, NULL, is_matrix, p->loop_cap},
                     &unused))
        follow(&chain, &e);
    probe_free(&e.traced);
    if (!chain.length)
        chain.from_object = measure_from_object(p, s);
    return chain;
}
