/* The input is a capture's frame-N.json. Its data is one shader and one block of bytes. */
#include "fuzz.h"
#include "input/capture/decode_call.h"
#include "input/capture/draw_list.h"
#include "input/capture/shaders.h"

static const char shader[] = "#version 330\n"
                             "in vec3 p; in ivec2 joints; in mat3 turn; uniform mat4 m; uniform sampler2D map;\n"
                             "void main() { gl_Position = m * vec4(turn * p, joints.x + gl_VertexID) + "
                             "texture(map, p.xy); }";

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

static void decode(const call_request *request, const program *vertex) {
    enum { MOST = 1000 }; /* large draws are slow, and take no other path */
    if (json_get_number(json_array_get(request->frame->draws, request->index), "count") > MOST)
        return;
    draw_call call;
    error err = {0};
    bool ok = call_decode(&call, request, &err);
    if (ok && !call.skipped && !call.unread && call.raw.instance_count <= MOST) {
        call.raw.vertex = vertex;
        if ((ok = call_decode_inputs(&call, request, &err)))
            check(&call.raw);
    }
    require_outcome(ok, &err);
    image_destroy(call_picture(request));
    call_free(&call);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static shader_cache shaders;
    static const blob text = {(char *)shader, sizeof shader - 1};
    error err = {0};
    const program *vertex = shader_cache_get(&shaders, &text, FORM_VERTEX, &err);
    assert(vertex);

    uint8_t block[256];
    for (size_t i = 0; i < sizeof block; i++)
        block[i] = (uint8_t)i;
    capture c = {0};
    capture_add_blob(&c, copy_of(text.bytes, text.size));
    capture_add_blob(&c, copy_of(block, sizeof block));
    blob listed = copy_of(bytes, size);
    bool ok = capture_add_frame(&c, 1, "frame-1.json", listed, &err);
    require_outcome(ok, &err);
    draw_list draws = ok ? draw_list_of(&c, c.frames.items) : (draw_list){0};
    texture_cache textures = {0};
    for (size_t i = 0; i < draws.list.count; i++) {
        const listed_draw *each = &draws.list.items[i];
        assert(*each->label && !strpbrk(each->label, "/."));
        decode(&(call_request){&c, c.frames.items, each->index, &textures, 0}, vertex);
    }
    texture_cache_free(&textures);
    draw_list_free(&draws);
    free(listed.bytes);
    capture_free(&c);
    return 0;
}
