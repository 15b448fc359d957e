/* The vertex shader is traced with its 4 x 4 uniforms left open, and the translation of each is moved in turn by a
 * vector m. In gl_Position = A * B * C * p, moving A moves gl_Position along m, moving B moves it along A m, and moving
 * C moves it along A B m. So the chain is built from the outside in: the next matrix is the one that responds as the
 * product of those already found predicts. It ends at a displacement or a blend, behind which none does.
 *
 * A shader that multiplies from the left keeps its translation in the last row, so that is moved as well. One that was
 * translated from another API may turn y over at the end, and may have its matrices in an array of vectors. */
#include "draw/roles/matrix_chain.h"

#include <stdlib.h>
#include <string.h>

#include "base/thresholds/roles.h"

/* Each matrix is tried at this many vertices, for one behind a displacement can seem plain at some. */
enum { PLACES = 32 };
enum { MOVE_NONE, MOVE_LAST_COLUMN, MOVE_LAST_ROW, MOVES };

static const double MOVE[4] = {0.53, -0.81, 0.67, 0};

enum { MOST_MATRICES = 64 };

/* Sixteen numbers of a uniform that gl_Position rests on. */
typedef struct {
    size_t input, first;
    uniform value;
    bool is_chained;
} open_matrix;

typedef struct {
    const pipeline *pipeline;
    const sampling *sampling;
    probe traced;
    open_matrix matrices[MOST_MATRICES];
    size_t count;
    double reach;  /* the size of a move, such that rounding does not drown it */
    double y_sign; /* what the shader multiplies y by after the outermost matrix */
    float *clip;   /* for each matrix, move and place */
} chain_probe;

static bool is_matrix(const shader_variable *v) { return v->count == 16 && v->columns == 4 && v->kind == SCALAR_FLOAT; }

static bool may_hold_matrices(const shader_variable *v) {
    return v->count >= 16 && v->rows == 4 && v->kind == SCALAR_FLOAT;
}

/* Four vectors in a row are a matrix if gl_Position rests on most of each. */
static void list_matrices(chain_probe *e, const ref *clip) {
    const tape *t = e->traced.tape;
    bool *live = tape_find_live(t, clip, 4), *is_read = NEW(bool, t->inputs.count);
    for (ref r = 0; r < t->nodes.count; r++)
        if (live[r] && tape_is(t, r, OP_INPUT))
            is_read[tape_at(t, r)->detail] = true;
    for (size_t input = 0; input < e->traced.inputs.count; input++) {
        const shader_variable *v = e->traced.inputs.items[input].variable;
        const uniform *value =
            v->storage == STORAGE_UNIFORM ? uniforms_find(&e->pipeline->draw->values, v->name) : NULL;
        if (!value || !(probe_dependencies(&e->traced, clip, 4) >> input & 1))
            continue;
        for (size_t at = 0, run = 0; at + 4 <= v->count && at + 4 <= value->count; at += 4) {
            const bool *read = is_read + e->traced.inputs.items[input].first + at;
            run = is_matrix(v) || read[0] + read[1] + read[2] + read[3] >= 3 ? run + 1 : 0;
            if (run && run % 4 == 0 && e->count < MOST_MATRICES)
                e->matrices[e->count++] =
                    (open_matrix){input, at - 12, {value->name, value->numbers + at - 12, .count = 16}, false};
        }
    }
    free(is_read);
    free(live);
}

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
    size_t place = point % PLACES, move = point / PLACES % MOVES;
    const open_matrix *moved = &e->matrices[point / PLACES / MOVES];
    if (v->storage == STORAGE_INPUT) {
        vertex_query query = {.at = site_corner(&e->sampling->sites[place * e->sampling->count / PLACES], 0)};
        pipeline_read_attribute(d, v, &query, scalars);
        return;
    }
    const uniform *value = uniforms_find(&d->values, v->name);
    for (size_t k = 0; k < v->count; k++)
        scalars[k] = value && k < value->count ? value->numbers[k] : 0;
    for (size_t k = 0; input == moved->input && move != MOVE_NONE && k < 4; k++)
        scalars[moved->first + (move == MOVE_LAST_COLUMN ? 12 + k : 4 * k + 3)] += e->reach * MOVE[k];
}

/* Whether moving the matrix's translation moves gl_Position along `wanted`, in clip coordinates. How far depends on
 * the w that the matrix is given, which skinning leaves at the sum of its weights. */
static bool responds(const chain_probe *e, size_t matrix, bool transposed, dvec3 wanted) {
    const float *still = e->clip + 4 * matrix * MOVES * PLACES, *moved = still + (size_t)4 * PLACES * (1u + transposed);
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

/* Finds the matrix that comes next, and returns it, or NULL. */
static const open_matrix *extend(matrix_chain *chain, chain_probe *e) {
    bool perspective = e->sampling->perspective;
    dvec3 move = dvec3_scale((dvec3){MOVE[0], MOVE[1], MOVE[2]}, e->reach);
    dvec3 wanted = chain->length ? dmat3_apply(chain->to_clip[chain->length - 1], move)
                                 : (dvec3){move.x, e->y_sign * move.y, perspective ? 0 : move.z};
    /* An identity matrix and the one inside it respond alike, so the identity must go first. */
    for (int attempt = 0; attempt < 4; attempt++) {
        bool transposed = attempt & 2;
        for (size_t i = 0; i < e->count; i++) {
            const uniform *value = &e->matrices[i].value;
            if (e->matrices[i].is_chained || !responds(e, i, transposed, wanted))
                continue;
            dmat3 linear = rows_of(value, transposed, perspective && !chain->length ? 3 : 2);
            if (!(attempt & 1) && !is_identity(linear))
                continue;
            if (!chain->length)
                *chain = (matrix_chain){.projects_only = projects_only(value, transposed, perspective),
                                        .transposed = transposed,
                                        .from_object = {{1, 0, 0}, {0, e->y_sign, 0}, {0, 0, 1}}};
            chain->names[chain->length] = value->name;
            chain->from_object = chain->to_clip[chain->length++] = dmat3_mul(chain->from_object, linear);
            e->matrices[i].is_chained = true;
            return &e->matrices[i];
        }
    }
    return NULL;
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
static bool has_uneven_w(const chain_probe *e, const open_matrix *outermost, bool transposed) {
    const float *still = e->clip + 4 * (size_t)(outermost - e->matrices) * MOVES * PLACES,
                *moved = still + (size_t)4 * PLACES * (1u + transposed);
    bool uneven = false;
    for (size_t i = 0; i < PLACES; i++)
        uneven |= fabs((moved[4 * i + 1] - still[4 * i + 1]) / (e->y_sign * e->reach * MOVE[1]) - 1) > MOST_W_ERROR;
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
    list_matrices(e, clip);
    e->clip = probe_evaluate(&e->traced, clip, 4, e->count * MOVES * PLACES, feed, e, (given_nodes){0});
    const open_matrix *outermost = extend(chain, e);
    if (!outermost) {
        e->y_sign = -1;
        outermost = extend(chain, e);
    }
    while (outermost && chain->length < LONGEST_CHAIN && extend(chain, e)) {
    }
    chain->involved = e->count;
    chain->needs_division = outermost && has_uneven_w(e, outermost, chain->transposed);
    if (chain->needs_division) {
        find_divisor(&outermost->value, chain->transposed, chain->divisor);
        chain->divisor[1] *= e->y_sign;
    }
    /* One matrix behind a displacement is the model's. */
    for (size_t i = 0; outermost && chain->length + 1 == e->count && i < e->count; i++)
        if (!e->matrices[i].is_chained)
            chain->from_object =
                dmat3_mul(chain->from_object, matrix_linear_part(&e->matrices[i].value, chain->transposed));
    free(e->clip);
}

static matrix_chain follow_among(const pipeline *p, const sampling *s, bool (*is_open)(const shader_variable *)) {
    matrix_chain chain = {0};
    chain_probe e = {.pipeline = p, .sampling = s, .reach = fmax(1, dvec3_length(s->corners[0][0])), .y_sign = 1};
    error unused; /* a shader that loops on its matrices cannot be traced so, and has no chain */
    if (probe_create(&e.traced, &(probe_request){p->vertex.module, &p->draw->values, NULL, is_open, p->loop_cap, {0}},
                     &unused))
        follow(&chain, &e);
    probe_free(&e.traced);
    return chain;
}

matrix_chain matrix_chain_find(const pipeline *p, const sampling *s) {
    matrix_chain chain = follow_among(p, s, is_matrix);
    if (!chain.length) /* only then, since an array of bones is slow to trace so */
        chain = follow_among(p, s, may_hold_matrices);
    if (!chain.length)
        chain.from_object = measure_from_object(p, s);
    return chain;
}
