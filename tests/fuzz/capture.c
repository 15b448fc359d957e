/* The input is a capture's frame-N.json. Its data is one block of bytes, and each draw gets the same shaders, as text
 * or as SPIR-V. */
#include "base/digest.h"
#include "fuzz.h"
#include "input/capture/decode_call.h"
#include "input/capture/draw_list.h"
#include "shader/program/compile.h"

static const char *const texts[] = {
    "#version 330\n"
    "in vec3 p; in ivec2 joints; in mat3 turn; uniform mat4 m; uniform sampler2D map;\n"
    "void main() { gl_Position = m * vec4(turn * p, joints.x + gl_VertexID) + texture(map, p.xy); }",
    "#version 330\n"
    "out vec4 color; void main() { color = vec4(1); }",
    "#version 450\n"
    "layout(location = 0) in vec3 p; layout(location = 1) in mat2 turn; layout(constant_id = 1) const int step = 2;\n"
    "layout(binding = 0) uniform Camera { mat4 m; ivec2 shifts[3]; }; layout(push_constant) uniform Own { vec4 own; "
    "};\n"
    "layout(binding = 1) readonly buffer Mesh { vec4 corners[]; };\n"
    "layout(set = 1, binding = 0) uniform texture2D maps[2]; layout(set = 1, binding = 1) uniform sampler how;\n"
    "void main() { gl_Position = m * corners[step * gl_VertexIndex] + own * shifts[1].y +\n"
    "                            texture(sampler2D(maps[1], how), turn * p.xy); }",
    "#version 450\n"
    "layout(location = 0) out vec4 color; void main() { color = vec4(1); }"};
static digest shader_names[COUNT_OF(texts)];

static blob copy_of(const void *bytes, size_t size) { return (blob){memcpy(NEW(char, size + 1), bytes, size), size}; }

static void check(const gpu_draw *raw) {
    for (size_t i = 0; i < 3 * raw->triangle_count; i++)
        assert(raw->indices[i] < raw->vertex_count);
    instance_vertex last = {(uint32_t)raw->instance_count - 1, (uint32_t)raw->vertex_count - 1};
    for (const stream *each = raw->streams; each < raw->streams + raw->stream_count; each++) {
        volatile double read = stream_component(each, last, each->components - 1);
        (void)read;
    }
}

static void decode(const call_request *request) {
    enum { MOST = 1000 }; /* large draws are slow, and take no other path */
    static shader_cache shaders;
    json_t *entry = json_array_get(request->frame->draws, request->index);
    if (json_get_number(entry, "count") > MOST)
        return;
    const digest *names = shader_names + (captured_draw_is_spirv(entry) ? 2 : 0);
    json_object_set_new(entry, "vertex", json_string(names[STAGE_VERTEX].hex));
    json_object_set_new(entry, "fragment", json_string(names[STAGE_FRAGMENT].hex));
    draw_call call;
    error err = {0}, faults[2] = {0};
    bool ok = call_decode(&call, request, &err);
    if (ok && !call.skipped && !call.unread && call.raw.instance_count <= MOST) {
        ok = call_decode_shaders(&call, request, &shaders, faults, &err);
        if (ok && call.raw.vertex && !call.unread)
            check(&call.raw);
    }
    require_outcome(ok, &err);
    image_destroy(call_picture(request));
    call_free(&call);
}

static blob compiled(const char *code, shader_stage stage) {
    glsl_source source = {0};
    source_add(&source, code, (location){"shader", 1, 0});
    const spirv binary = compile_shader(&source, LANGUAGE_VULKAN, stage, &(error){0});
    assert(binary.words);
    const blob made = copy_of(binary.words, binary.count * sizeof *binary.words);
    free(binary.words);
    source_free(&source);
    return made;
}

static void add_data(capture *c) {
    uint8_t block[256];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = (uint8_t)i;
    capture_add_blob(c, copy_of(block, sizeof block));
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const blob code = i < 2 ? copy_of(texts[i], strlen(texts[i])) : compiled(texts[i], i % 2);
        shader_names[i] = digest_of(code.bytes, code.size);
        capture_add_blob(c, code);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    /* The shaders' cache goes by where their data lies, so that stays. */
    static capture data;
    if (!data.blobs.count)
        add_data(&data);
    capture c = data;
    error err = {0};
    blob listed = copy_of(bytes, size);
    bool ok = capture_add_frame(&c, 1, "frame-1.json", listed, &err);
    require_outcome(ok, &err);
    draw_list draws = ok ? draw_list_of(&c, c.frames.items) : (draw_list){0};
    texture_cache textures = {0};
    for (size_t i = 0; i < draws.list.count; i++) {
        const listed_draw *each = &draws.list.items[i];
        assert(*each->label && !strpbrk(each->label, "/."));
        decode(&(call_request){&c, c.frames.items, each->index, &textures, 0});
    }
    texture_cache_free(&textures);
    draw_list_free(&draws);
    free(listed.bytes);
    capture frames = {0};
    memcpy(&frames.frames, &c.frames, sizeof c.frames);
    capture_free(&frames);
    return 0;
}
