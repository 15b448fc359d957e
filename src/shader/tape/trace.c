/* The tracer interprets SPIR-V with tape nodes for values. This file has its control flow.
 *
 * A path is one way through the shader: the conditions under which it is taken, and its own copy of memory. A branch
 * on a constant just goes that way. Any other branch forks the path, and where two paths reach the same block they
 * are joined: each word of memory on which they differ becomes a select. So `if (x > 0.0) y = a; else y = b;` leaves
 * y = select(x > 0, a, b). A loop is run again for as long as some path goes round it, up to a cap, which unrolls
 * it.
 *
 * glslang writes blocks in structured order, so always running the earliest block that any path waits at lets every
 * path reach a meeting point before that point runs. */
#include <assert.h>
#include <spirv/unified1/spirv.h>
#include <stdlib.h>
#include <string.h>

#include "base/limits.h"
#include "shader/tape/tracer.h"

enum { MOST_CALL_DEPTH = 64, MOST_WORK = 40 * LIMIT_TAPE_LENGTH };

typedef struct {
    const uint32_t *block; /* its label; the end of the module for a path that has returned */
    path path;
} waiting_path;

typedef struct {
    uint32_t header, exit, line, varying_iterations;
    size_t waiting;     /* paths that were waiting outside the loop when this iteration began */
    const guard *guard; /* likewise */
} loop;

/* One call of a function. */
typedef struct {
    const module_id *function;
    LIST(waiting_path) waiting;
    LIST(loop) loops;
    uint32_t block;
} frame;

static bool run_function(tracer *tr, const module_id *function, path *way);

/* A module knows lines, but not columns. */
static location locate_line(const module *m, uint32_t line) {
    location at = module_locate(m, line);
    at.column = 0;
    return at;
}

static bool malformed(tracer *tr) {
    return error_at(tr->err, locate_line(tr->module, tr->tape->line), "the compiled shader is malformed");
}

static const uint32_t *end_of(const module *m) { return m->words + m->word_count; }

static loop *find_loop(const frame *f, uint32_t header) {
    for (size_t i = f->loops.count; i--;)
        if (f->loops.items[i].header == header)
            return &f->loops.items[i];
    return NULL;
}

static void begin_iteration(tracer *tr, frame *f, instruction in, const path *way) {
    if (!find_loop(f, f->block))
        LIST_ADD(f->loops, (loop){.header = f->block, .exit = instruction_word(in, 1), .line = tr->tape->line});
    loop *current = find_loop(f, f->block);
    current->waiting = f->waiting.count;
    current->guard = way->guard;
}

/* Decides where a path goes at the end of an iteration: round again, or out of a loop that has reached its cap. */
static bool end_iteration(tracer *tr, frame *f, path *way, uint32_t *target) {
    loop *current = find_loop(f, *target);
    if (!current)
        return malformed(tr);
    if (++tr->iterations > LIMIT_LOOP_ITERATIONS)
        return error_at(
            tr->err, locate_line(tr->module, current->line),
            "this loop never ends, or takes the shader past the limit of %d iterations; check its condition",
            LIMIT_LOOP_ITERATIONS);
    if (f->waiting.count == current->waiting) {
        way->guard = current->guard;
    } else if (++current->varying_iterations > tr->loop_cap) {
        ref reached = guard_condition(tr, way->guard, NULL);
        if (!tape_is(tr->tape, reached, OP_UNKNOWN)) {
            tr->result.overflow = tape_binary(tr->tape, OP_OR, tr->result.overflow, reached);
            if (!tr->result.overflow_line)
                tr->result.overflow_line = current->line;
        }
        *target = current->exit;
    }
    return true;
}

static void write_phis(tracer *tr, const frame *f, const uint32_t *label, ref *memory) {
    instruction in = module_instruction(tr->module, label);
    for (; in.opcode == SpvOpLabel || in.opcode == SpvOpLine || in.opcode == SpvOpPhi;
         in = module_instruction(tr->module, in.words + in.length)) {
        for (uint32_t i = 3; in.opcode == SpvOpPhi && i + 1 < in.length; i += 2) {
            const module_id *phi = module_at(tr->module, in.words[2]);
            pointer slot = {.offset = phi->offset, .type = phi->type};
            if (in.words[i + 1] == f->block)
                trace_store(tr, &slot, tracer_operand(tr, in, i), memory);
        }
    }
}

/* Consumes the path, even on failure. */
static bool jump(tracer *tr, frame *f, path way, uint32_t target) {
    const module *m = tr->module;
    bool ok = module_at(m, target)->definition.opcode == SpvOpLabel || malformed(tr);
    if (ok && module_at(m, target)->definition.words <= module_at(m, f->block)->definition.words)
        ok = end_iteration(tr, f, &way, &target);
    else if (ok && find_loop(f, target))
        find_loop(f, target)->varying_iterations = 0;
    instruction label = module_at(m, target)->definition;
    ok = ok && (label.opcode == SpvOpLabel || malformed(tr));
    if (ok)
        write_phis(tr, f, label.words, way.memory);
    LIST_ADD(f->waiting, (waiting_path){ok ? label.words : end_of(m), way});
    return ok;
}

static bool is_always(const tape *t, ref condition, bool truth) {
    return tape_is(t, condition, OP_CONSTANT) && (tape_at(t, condition)->detail != 0) == truth;
}

/* Conditional branches and switches: each case in turn takes its share of the path, and the rest goes to the default.
 */
static bool branch(tracer *tr, frame *f, instruction in, path way) {
    ref selector = value_at(tracer_operand(tr, in, 1), 0);
    bool is_switch = in.opcode == SpvOpSwitch, ok = true;
    for (uint32_t i = is_switch ? 3 : 1; ok && i + 1 < (is_switch ? in.length : 3); i += 2) {
        ref condition =
            is_switch ? tape_binary(tr->tape, OP_SAME, selector, tape_int(tr->tape, (int32_t)in.words[i])) : selector;
        if (is_always(tr->tape, condition, true))
            return jump(tr, f, way, instruction_word(in, i + 1));
        if (is_always(tr->tape, condition, false))
            continue;
        path taken = path_fork(tr, &way, condition);
        if (is_switch || !find_loop(f, instruction_word(in, 2))) {
            ok = jump(tr, f, taken, instruction_word(in, i + 1));
            continue;
        }
        /* A do-while goes round on true, and by then it must be known that others have left. */
        ok = jump(tr, f, way, instruction_word(in, 3));
        return jump(tr, f, taken, instruction_word(in, 2)) && ok;
    }
    return jump(tr, f, way, instruction_word(in, is_switch ? 2 : 3)) && ok;
}

static bool watch_call(tracer *tr, instruction in, const char *name) {
    const call_watcher *watcher = &tr->tape->watcher;
    size_t length = watcher->function ? strlen(watcher->function) : 0;
    if (!length || !name || strncmp(name, watcher->function, length) != 0 || name[length] != '(')
        return false;
    int32_t keys[2];
    for (size_t k = 0; k < 2; k++)
        keys[k] = (int32_t)tape_at(tr->tape, value_at(tracer_operand(tr, in, 4 + k), 0))->detail;
    value out = tracer_operand(tr, in, 2), given = tracer_operand(tr, in, 6);
    for (size_t k = 0; k < out.count; k++)
        out.scalars[k] = value_at(given, k);
    bool is_matrix = module_at(tr->module, instruction_word(in, 1))->definition.opcode == SpvOpTypeMatrix;
    size_t rows = is_matrix ? tracer_rows(tr, instruction_word(in, 2)) : out.count;
    if (rows)
        watcher->seen(watcher->context, keys, out.scalars, rows, out.count / rows);
    return true;
}

static bool call(tracer *tr, instruction in, path *way) {
    const module *m = tr->module;
    const module_id *function = module_at(m, instruction_word(in, 3));
    if (function->definition.opcode != SpvOpFunction || tr->call_depth >= MOST_CALL_DEPTH)
        return error_at(tr->err, locate_line(tr->module, tr->tape->line),
                        "calls are nested deeper than the limit of %d; GLSL allows no recursion", MOST_CALL_DEPTH);
    if (watch_call(tr, in, function->name))
        return true;
    instruction parameter = function->definition;
    for (uint32_t i = 4; i < in.length;) {
        parameter = module_instruction(m, parameter.words + parameter.length);
        if (parameter.opcode == SpvOpLine)
            continue;
        if (parameter.opcode != SpvOpFunctionParameter)
            return malformed(tr);
        value to = tracer_operand(tr, parameter, 2), from = tracer_operand(tr, in, i);
        for (size_t k = 0; k < to.count; k++)
            to.scalars[k] = value_at(from, k);
        *tracer_pointer(tr, parameter.words[2]) = *tracer_pointer(tr, in.words[i++]);
    }
    uint32_t line = tr->tape->line;
    tr->call_depth++;
    bool ok = run_function(tr, function, way);
    tr->call_depth--;
    tr->tape->line = line;
    value out = tracer_operand(tr, in, 2);
    for (size_t k = 0; k < out.count && k < function->count; k++)
        out.scalars[k] = way->memory[function->offset + k];
    /* Locals that are left behind would only be joined, pointlessly, at the caller's next branch. */
    memset(way->memory + function->offset, 0, (function->end - function->offset) * sizeof(ref));
    return ok;
}

static bool compute(tracer *tr, instruction in, ref *memory) {
    if (trace_access(tr, in, memory))
        return true;
    const module_id *result = module_at(tr->module, instruction_word(in, 2));
    if (result->definition.words != in.words || !result->count)
        return error_at(tr->err, locate_line(tr->module, tr->tape->line),
                        "norma cannot follow this statement (SPIR-V opcode %u); simplify it", in.opcode);
    value out = tracer_operand(tr, in, 2);
    bool known =
        result->kind != SCALAR_OTHER &&
        (in.opcode == SpvOpExtInst ? trace_bit_builtin(tr, in, out, memory) || trace_builtin(tr, in, out, memory)
                                   : trace_texture(tr, in, out) || trace_screen_derivative(tr, in, out) ||
                                         trace_bit_field(tr, in, out) || trace_arithmetic(tr, in, out));
    for (size_t i = 0; !known && i < out.count; i++)
        out.scalars[i] = i ? out.scalars[0]
                           : tape_unknown(tr->tape, "norma cannot follow this operation; it knows what GLSL 3.30 "
                                                    "offers a vertex shader, with 2D textures and arrays of them");
    return true;
}

/* Runs one block, and consumes the path. */
static bool run_block(tracer *tr, frame *f, const uint32_t *label, path way) {
    const module *m = tr->module;
    instruction in = module_instruction(m, label);
    f->block = instruction_word(in, 1);
    bool ok = true, returned = false;
    while (ok && !returned) {
        in = module_instruction(m, in.words + in.length);
        if (++tr->work > MOST_WORK || tr->tape->too_long) {
            ok = error_at(tr->err, locate_line(tr->module, tr->tape->line),
                          "with its loops unrolled, the shader passes the limit of %d operations; use fewer iterations",
                          LIMIT_TAPE_LENGTH);
            break;
        }
        switch (in.opcode) {
        case SpvOpLine: tr->tape->line = instruction_word(in, 2); break;
        case SpvOpNoLine:
        case SpvOpUndef:
        case SpvOpSelectionMerge: break;
        case SpvOpLoopMerge: begin_iteration(tr, f, in, &way); break;
        case SpvOpBranch: return jump(tr, f, way, instruction_word(in, 1));
        case SpvOpBranchConditional:
        case SpvOpSwitch: return branch(tr, f, in, way);
        case SpvOpReturnValue:
            trace_store(tr, &(pointer){.offset = f->function->offset, .type = f->function->type},
                        tracer_operand(tr, in, 1), way.memory);
            /* fall through */
        case SpvOpReturn:
        case SpvOpKill: /* what a discarded fragment goes on to compute is of no account */
        case SpvOpUnreachable: returned = true; break;
        case SpvOpFunctionCall: ok = call(tr, in, &way); break;
        default: ok = in.length ? compute(tr, in, way.memory) : malformed(tr);
        }
    }
    LIST_ADD(f->waiting, (waiting_path){end_of(m), way});
    return ok;
}

/* Takes every path that waits at the earliest block, as one. Joining from the latest pairs the two sides of each
 * branch, so a loop with many exits becomes a plain chain of selects. */
static waiting_path take_earliest(tracer *tr, frame *f) {
    waiting_path next = {.block = end_of(tr->module)};
    for (size_t i = 0; i < f->waiting.count; i++)
        if (f->waiting.items[i].block < next.block)
            next.block = f->waiting.items[i].block;
    for (size_t i = f->waiting.count; i--;) {
        waiting_path *one = &f->waiting.items[i];
        if (one->block == next.block)
            next.path = next.path.memory ? path_join(tr, one->path, next.path) : one->path;
    }
    size_t kept = 0;
    for (size_t i = 0; i < f->waiting.count; i++)
        if (f->waiting.items[i].block != next.block)
            f->waiting.items[kept++] = f->waiting.items[i];
    tr->work += f->waiting.count / 16;
    f->waiting.count = kept;
    return next;
}

/* `way` always comes back with a memory to free. */
static bool run_function(tracer *tr, const module_id *function, path *way) {
    const module *m = tr->module;
    instruction first = function->definition;
    while (first.length && first.opcode != SpvOpLabel)
        first = module_instruction(m, first.words + first.length);
    if (!first.length)
        return malformed(tr);
    frame f = {.function = function};
    const guard *entry = way->guard;
    waiting_path next = {first.words, *way};
    bool ok = true;
    while (ok && next.block != end_of(m)) {
        if (!f.waiting.count)
            next.path.guard = entry;
        ok = run_block(tr, &f, next.block, next.path);
        next = take_earliest(tr, &f);
    }
    for (size_t i = 0; i < f.waiting.count; i++)
        free(f.waiting.items[i].path.memory);
    free(f.waiting.items);
    free(f.loops.items);
    *way = (path){entry, next.path.memory};
    return ok;
}

bool trace_run(const module *m, tape *t, ref *memory, uint32_t loop_cap, trace_result *result, error *err) {
    assert(memory && loop_cap);
    tracer tr = {.module = m, .tape = t, .loop_cap = loop_cap, .result.overflow = tape_bool(t, false), .err = err};
    tr.scalars = ARENA_NEW(&tr.pool, ref *, m->bound);
    tr.pointers = ARENA_NEW(&tr.pool, pointer *, m->bound);
    path way = {.memory = memcpy(NEW(ref, m->memory_size), memory, m->memory_size * sizeof(ref))};
    bool ok = run_function(&tr, module_at(m, m->entry), &way);
    if (ok && way.memory)
        memcpy(memory, way.memory, m->memory_size * sizeof(ref));
    free(way.memory);
    arena_free(&tr.pool);
    *result = tr.result;
    assert(tape_is_valid(t));
    return ok;
}

bool trace_require_known(const module *m, const tape *t, const ref *outputs, size_t count, error *err) {
    for (size_t i = 0; i < count; i++) {
        const tape_node *node = tape_at(t, outputs[i]);
        if (node->op == OP_UNKNOWN)
            return error_at(err, locate_line(m, node->line), "%s", t->unknowns.items[node->detail]);
    }
    return true;
}
