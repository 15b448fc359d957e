/* Each picked vertex is drawn once more as a point, by the program's own GL program and with all its state, while
 * nothing is rasterised. Transform feedback catches gl_Position. GL cannot start at a later gl_InstanceID, so the point
 * is drawn for every instance up to the one that is wanted. */
#include "input/preload/positions.h"

#include <stdlib.h>
#include <string.h>

#include "base/measure/pick.h"
#include "base/memory.h"
#include "input/preload/programs.h"
#include "input/preload/writer.h"

enum {
    MOST_POINTS = 1 << 20, /* for one draw, over all its picks and instances */
    POINT_BYTES = sizeof(float[4]),
    UNWRITTEN = 0xA5, /* fills the buffer beforehand, since conditional rendering may drop a point */
};

static LIST(GLuint) left_alone;

static bool is_left_alone(GLuint program) {
    for (size_t i = 0; i < left_alone.count; i++)
        if (left_alone.items[i] == program)
            return true;
    return false;
}

void positions_leave_alone(GLuint program) {
    if (!is_left_alone(program))
        LIST_ADD(left_alone, program);
}

void positions_forget(GLuint program) {
    for (size_t i = 0; i < left_alone.count; i++)
        if (left_alone.items[i] == program)
            left_alone.items[i] = left_alone.items[--left_alone.count];
}

bool positions_can_be_captured(GLuint program) { return driver_has(30, 30) && !is_left_alone(program); }

static GLint program_integer(GLuint program, GLenum name) {
    GLint value = 0;
    GL(GetProgramiv)(program, name, &value);
    return value;
}

void positions_link(GLuint program) {
    GL(TransformFeedbackVaryings)(program, 1, (const char *[]){"gl_Position"}, GL_INTERLEAVED_ATTRIBS);
    GL(LinkProgram)(program);
    /* That holds from the next link on. */
    GL(TransformFeedbackVaryings)(program, 0, NULL, GL_INTERLEAVED_ATTRIBS);
    /* A shader that never writes gl_Position links only without it. */
    if (!program_integer(program, GL_LINK_STATUS))
        GL(LinkProgram)(program);
}

size_t positions_wanted(const intercepted_draw *call) {
    size_t wanted = MOST_POINTS / (size_t)call->instances;
    if (wanted > MOST_POSITION_SAMPLES)
        wanted = MOST_POSITION_SAMPLES;
    return wanted ? wanted : 1;
}

/* The golden ratio, so that the places fall in step with no grid. */
size_t positions_spread(size_t i, size_t wanted, size_t count) {
    const double turns = GOLDEN_SECTION * (double)i;
    return i > 0 && i + 1 == wanted ? count - 1 : (size_t)((turns - (double)(size_t)turns) * (double)count);
}

static bool captures_only_position(GLuint program) {
    char name[sizeof "gl_Position" + 1] = "";
    GLsizei length;
    GLenum type;
    if (program_integer(program, GL_TRANSFORM_FEEDBACK_VARYINGS) == 1)
        GL(GetTransformFeedbackVarying)(program, 0, sizeof name, NULL, &length, &type, name);
    return !strcmp(name, "gl_Position");
}

/* Our points would be added to what the program is collecting or counting. */
static bool would_be_noticed(void) {
    GLint query = 0;
    if (driver_has(30, 32))
        GL(GetQueryiv)(GL_PRIMITIVES_GENERATED, GL_CURRENT_QUERY, &query);
    if (!query)
        GL(GetQueryiv)(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_CURRENT_QUERY, &query);
    return query || driver_integer(GL_TRANSFORM_FEEDBACK_ACTIVE);
}

/* Why the draw can give no positions, and what to do; or NULL. */
static const char *find_obstacle(GLuint program, const intercepted_draw *call) {
    if (!captures_only_position(program))
        return "its program has transform feedback varyings of its own; draw the mesh with a program that has none";
    if (would_be_noticed())
        return "it was drawn while transform feedback or a query counted primitives; switch that off for the run";
    /* A point that is drawn by itself has 0 for these. */
    const char *source = programs_find(program)->vertex;
    if ((call->draw_id && strstr(source, "gl_DrawID")) || (call->base_vertex && strstr(source, "gl_BaseVertex")))
        return "its shader reads gl_DrawID or gl_BaseVertex; draw the parts one by one, with that in a uniform";
    return NULL;
}

/* In GLSL ES a sampler is lowp unless it is declared otherwise. */
static bool may_use_halves(GLuint program) {
    const char *source = programs_find(program)->vertex;
    const char *version = strstr(source, "#version");
    char *after_number = NULL;
    const long number = version ? strtol(version + strlen("#version"), &after_number, 10) : 0;
    const bool is_es =
        driver_is_embedded() || number == 100 || (after_number && string_starts_with(after_number, " es"));
    return is_es && (strstr(source, "mediump") || strstr(source, "lowp") || strstr(source, "sampler"));
}

static void draw_points(const intercepted_draw *call, const position_sample *samples, size_t count) {
    const bool discarded = GL(IsEnabled)(GL_RASTERIZER_DISCARD);
    GL(Enable)(GL_RASTERIZER_DISCARD);
    GL(BeginTransformFeedback)(GL_POINTS);
    for (const position_sample *each = samples; each < samples + count; each++) {
        const GLsizei instances = (GLsizei)each->instance + 1;
        if (call->base_instance)
            GL(DrawArraysInstancedBaseInstance)(GL_POINTS, (GLint)each->vertex, 1, instances, call->base_instance);
        else
            GL(DrawArraysInstanced)(GL_POINTS, (GLint)each->vertex, 1, instances);
    }
    GL(EndTransformFeedback)();
    if (!discarded)
        GL(Disable)(GL_RASTERIZER_DISCARD);
}

/* Fills in `samples` from the bound buffer. Returns false if any is missing there. */
static bool read_points(position_sample *samples, size_t count, size_t bytes) {
    unsigned char unwritten[POINT_BYTES];
    memset(unwritten, UNWRITTEN, sizeof unwritten);
    const char *points = GL(MapBufferRange)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, (GLsizeiptr)bytes, GL_MAP_READ_BIT);
    bool complete = points;
    for (size_t i = 0; complete && i < count; i++) {
        points += (size_t)samples[i].instance * POINT_BYTES;
        complete = memcmp(points, unwritten, POINT_BYTES) != 0;
        memcpy(samples[i].clip, points, POINT_BYTES);
        points += POINT_BYTES;
    }
    return complete;
}

/* What the program has bound for transform feedback, while ours is in its place. */
typedef struct {
    GLuint object, general, first;
    GLintptr start;
    GLsizeiptr size;
    GLuint ours; /* 0 before OpenGL 4.0, which has no feedback objects */
} feedback_state;

static feedback_state bind_feedback(GLuint buffer) {
    feedback_state saved = {.general = (GLuint)driver_integer(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING)};
    if (driver_has(40, 30)) {
        saved.object = (GLuint)driver_integer(GL_TRANSFORM_FEEDBACK_BINDING);
        GL(GenTransformFeedbacks)(1, &saved.ours);
        GL(BindTransformFeedback)(GL_TRANSFORM_FEEDBACK, saved.ours);
    } else {
        saved.first = (GLuint)driver_indexed(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0);
        saved.start = (GLintptr)driver_indexed(GL_TRANSFORM_FEEDBACK_BUFFER_START, 0);
        saved.size = (GLsizeiptr)driver_indexed(GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, 0);
    }
    GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer);
    return saved;
}

static void restore_feedback(const feedback_state *saved) {
    if (saved->ours) {
        GL(BindTransformFeedback)(GL_TRANSFORM_FEEDBACK, saved->object);
        GL(DeleteTransformFeedbacks)(1, &saved->ours);
    } else if (saved->first && saved->size) {
        GL(BindBufferRange)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, saved->first, saved->start, saved->size);
    } else {
        GL(BindBufferBase)(GL_TRANSFORM_FEEDBACK_BUFFER, 0, saved->first);
    }
    GL(BindBuffer)(GL_TRANSFORM_FEEDBACK_BUFFER, saved->general);
}

static bool capture(const intercepted_draw *call, position_sample *samples, size_t count) {
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += ((size_t)samples[i].instance + 1) * POINT_BYTES;
    GLuint buffer;
    GL(GenBuffers)(1, &buffer);
    const feedback_state programs_own = bind_feedback(buffer);
    void *filling = memset(NEW(char, bytes), UNWRITTEN, bytes);
    GL(BufferData)(GL_TRANSFORM_FEEDBACK_BUFFER, (GLsizeiptr)bytes, filling, GL_STREAM_READ);
    free(filling);
    draw_points(call, samples, count);
    const bool complete = read_points(samples, count, bytes);
    restore_feedback(&programs_own);
    GL(DeleteBuffers)(1, &buffer);
    return complete;
}

void positions_record(text *out, GLuint program, const intercepted_draw *call, const position_picks *picks) {
    position_sample samples[MOST_POSITION_SAMPLES];
    const size_t instances = call->instances < MOST_POINTS ? (size_t)call->instances : MOST_POINTS;
    for (size_t i = 0; i < picks->count; i++)
        samples[i] = (position_sample){.instance = (uint32_t)((i + 1) * instances - 1) / (uint32_t)picks->count,
                                       .vertex = picks->vertices[i]};
    const char *missing = find_obstacle(program, call);
    if (!missing && picks->count && !capture(call, samples, picks->count))
        missing = "GL dropped the draw; look for a GL error, or switch conditional rendering off for the run";
    writer_key(out, "positions");
    writer_open(out, "{");
    if (missing) {
        writer_text_member(out, "missing", missing);
    } else {
        writer_text_member(out, "data", writer_data(samples, picks->count * sizeof *samples).hex);
        writer_flag(out, "half", may_use_halves(program));
    }
    text_add(out, "}");
}
