// A sheet of y = 0.2 sin(3x), drawn with WebGPU. Each word of `ways` chooses another way of doing part of it.
const SEGMENTS = 32;
const SIDE = SEGMENTS + 1;

function shaderOf(has, slope) {
    const mapped = `
        let m = (textureSample(normalMap, linear, in.uv).xy * 2 - 1) * vec2f(1, ${has("green-down") ? -1 : 1});
        n = normalize(mat3x3f(in.tangent, cross(in.tangent, n), n) * vec3f(m, sqrt(1 - dot(m, m))));`;
    const height = has("heights")
        ? "textureLoad(heights, vec2u(uv * 32 + 0.5), 0).x"
        : has("map")
          ? "0"
          : "0.2 * sin(3 * p.x)";
    return `
struct Scene { projection: mat4x4f, view: mat4x4f, model: mat4x4f, turn: mat3x3f, lamp: vec3f }
struct Corner { position: vec4f, normal: vec4f }
struct Varyings {
    @builtin(position) clip: vec4f, @location(0) normal: vec3f, @location(1) world: vec3f,
    @location(2) tangent: vec3f, @location(3) uv: vec2f,
}
@group(0) @binding(5) var<uniform> scene: Scene;
@group(0) @binding(1) var<storage> corners: array<Corner>;
@group(0) @binding(3) var normalMap: texture_2d<f32>;
@group(0) @binding(2) var linear: sampler;
@group(0) @binding(0) var heights: texture_2d<f32>;
override steepness = 9.0;
@vertex fn place(@location(0) position: vec3f, @location(1) normal: vec3f, @builtin(vertex_index) i: u32,
                 @builtin(instance_index) copy: u32) -> Varyings {
    let p = ${has("pulled") ? "corners[i].position.xyz" : "position"};
    let uv = p.xz / 4 + 0.5;
    let n = ${has("pulled") ? "corners[i].normal.xyz" : "normal"} - vec3f(${slope} * steepness * cos(3 * p.x), 0, 0);
    let world = scene.model * vec4f(p.x, p.y + ${height} + 0.1 * f32(copy), p.z, 1);
    return Varyings(scene.projection * scene.view * world, scene.turn * n, world.xyz, scene.turn[0], uv);
}
@fragment fn shade(in: Varyings) -> @location(0) vec4f {
    if (in.uv.x < 0.01) { discard; }
    var n = normalize(${has("flat") ? "cross(dpdy(in.world), dpdx(in.world))" : "in.normal"});
    ${has("map") ? mapped : ""}
    return vec4f(vec3f(0.1 + 0.9 * max(dot(n, normalize(scene.lamp - in.world)), 0)), 1);
}`;
}

const FILL = `
@group(0) @binding(0) var<storage, read_write> corners: array<vec4f>;
@group(0) @binding(1) var heights: texture_storage_2d<r32float, write>;
@compute @workgroup_size(1) fn fill(@builtin(global_invocation_id) at: vec3u) {
    let place = vec2f(at.xy) / 8 - 2;
    corners[2 * (at.y * 33 + at.x)] = vec4f(place.x, 0, place.y, 1);
    corners[2 * (at.y * 33 + at.x) + 1] = vec4f(0, 1, 0, 0);
    textureStore(heights, at.xy, vec4f(0.2 * sin(3 * place.x)));
}`;

function createMap(device, format) {
    const map = device.createTexture({
        size: [64, 64],
        format,
        usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.COPY_DST,
    });
    const texels = Array.from({ length: 64 * 64 }, (_, i) => {
        const [u, v] = [i % 64, i >> 6].map((x) => ((x + 0.5) / 32) * Math.PI);
        const both = Math.cos(2 * u + 5 * v);
        const normal = [
            -0.4 * Math.cos(4 * u) * Math.sin(3 * v) - 0.2 * both,
            -0.3 * Math.sin(4 * u) * Math.cos(3 * v) - 0.5 * both,
            1,
        ];
        const bytes = normal.map((x) => Math.round(127.5 + (127.5 * x) / Math.hypot(...normal)));
        return [...(format.startsWith("bgra") ? bytes.reverse() : bytes), 255];
    });
    device.queue.writeTexture({ texture: map }, new Uint8Array(texels.flat()), { bytesPerRow: 256 }, [64, 64]);
    return map;
}

// Returns a function that draws one frame. The vertices and the heights come from a compute pass.
export async function sheet(canvas, ways = "", slope = "1.0", label = "sheet", device = undefined) {
    const has = (word) => ways.split(" ").includes(word);
    device ??= await (await navigator.gpu.requestAdapter()).requestDevice();
    const context = canvas.getContext("webgpu");
    context.configure({ device, format: "bgra8unorm" });
    const bufferOf = (data, usage) => {
        const buffer = device.createBuffer({ size: data.byteLength, usage: usage | GPUBufferUsage.COPY_DST, label });
        device.queue.writeBuffer(buffer, 0, data);
        return buffer;
    };
    const corners = bufferOf(new Float32Array(8 * SIDE * SIDE), GPUBufferUsage.VERTEX | GPUBufferUsage.STORAGE);
    const order = Array.from({ length: SEGMENTS ** 2 }, (_, i) => i + Math.floor(i / SEGMENTS)).flatMap((a) => [
        a,
        a + SIDE,
        a + 1,
        a + 1,
        a + SIDE,
        a + SIDE + 1,
    ]);
    const indices = bufferOf(new Uint16Array(order), GPUBufferUsage.INDEX);
    const call = bufferOf(new Uint32Array([0, order.length, 1, 0, 0, 0]), GPUBufferUsage.INDIRECT);
    const [c, s, C, S] = [Math.cos(0.8), Math.sin(0.8), Math.cos(0.3), Math.sin(0.3)];
    const turn = [C, S, 0, 0, -S, C, 0, 0, 0, 0, 1, 0];
    const lens = [1.5, 0, 0, 0, 0, 2, 0, 0, 0, 0, -1.01, -1, 0, 0, -0.5, 0];
    const numbers = [
        ...Array(64).fill(0),
        ...lens,
        1,
        0,
        0,
        0,
        0,
        c,
        s,
        0,
        0,
        -s,
        c,
        0,
        0,
        0,
        -7,
        1,
        ...turn,
        0.2,
        0,
        0,
        1,
        ...turn,
        2,
        5,
        3,
        0,
    ];
    const scene = bufferOf(new Float32Array(numbers), GPUBufferUsage.UNIFORM);
    const heights = device.createTexture({
        size: [SIDE, SIDE],
        format: "r32float",
        usage: GPUTextureUsage.TEXTURE_BINDING | GPUTextureUsage.STORAGE_BINDING,
    });
    const map = createMap(device, has("srgb") ? "bgra8unorm-srgb" : has("bgra") ? "bgra8unorm" : "rgba8unorm");

    const visibility = GPUShaderStage.VERTEX | GPUShaderStage.FRAGMENT;
    const bindings = [
        {
            binding: 5,
            buffer: { hasDynamicOffset: true },
            resource: { buffer: scene, offset: has("auto") ? 256 : 0, size: 256 },
        },
        { binding: 1, buffer: { type: "read-only-storage" }, resource: { buffer: corners } },
        { binding: 3, texture: {}, resource: map.createView() },
        { binding: 2, sampler: {}, resource: device.createSampler({ magFilter: "linear" }) },
        { binding: 0, texture: { sampleType: "unfilterable-float" }, resource: heights.createView() },
    ].slice(0, has("auto") ? 1 : 5);
    const bindGroupLayouts = [
        device.createBindGroupLayout({ entries: bindings.map((each) => ({ ...each, visibility })) }),
    ];
    const module = device.createShaderModule({ code: shaderOf(has, slope) });
    const attributes = [0, 1].map((i) => ({ shaderLocation: i, offset: 16 * i, format: "float32x3" }));
    const pipeline = await device.createRenderPipelineAsync({
        layout: has("auto") ? "auto" : device.createPipelineLayout({ bindGroupLayouts }),
        vertex: { module, constants: { steepness: 0.6 }, buffers: [{ arrayStride: 32, attributes }] },
        fragment: { module, targets: [{ format: "bgra8unorm" }] },
        primitive: { cullMode: "back" },
    });
    const group = device.createBindGroup({
        layout: has("auto") ? pipeline.getBindGroupLayout(0) : bindGroupLayouts[0],
        entries: bindings,
    });
    const fill = device.createComputePipeline({
        layout: "auto",
        compute: { module: device.createShaderModule({ code: FILL }) },
    });
    const filled = [{ buffer: corners }, heights.createView()].map((resource, binding) => ({ binding, resource }));

    const drawIn = (pass) => {
        pass.setPipeline(pipeline);
        pass.setBindGroup(0, group, has("auto") ? [] : [256]);
        pass.setVertexBuffer(0, corners);
        pass.setIndexBuffer(indices, "uint16");
        if (has("indirect")) pass.drawIndexedIndirect(call, 4);
        else pass.drawIndexed(order.length, has("instances") ? 3 : 1, 0, 0, has("instances") ? 4 : 0);
        return pass;
    };
    const bundle = drawIn(device.createRenderBundleEncoder({ colorFormats: ["bgra8unorm"] })).finish();
    return Object.assign(
        () => {
            const encoder = device.createCommandEncoder();
            const compute = encoder.beginComputePass();
            compute.setPipeline(fill);
            compute.setBindGroup(0, device.createBindGroup({ layout: fill.getBindGroupLayout(0), entries: filled }));
            compute.dispatchWorkgroups(SIDE, SIDE);
            compute.end();
            const view = context.getCurrentTexture().createView();
            const pass = encoder.beginRenderPass({
                colorAttachments: [{ view, loadOp: "clear", storeOp: "store", clearValue: [0, 0, 1, 1] }],
            });
            if (has("bundle")) pass.executeBundles([bundle]);
            else drawIn(pass);
            pass.end();
            encoder.clearBuffer(corners);
            device.queue.submit([encoder.finish()]);
        },
        { device },
    );
}

export function canvas() {
    return document.body.appendChild(Object.assign(document.createElement("canvas"), { width: 160, height: 120 }));
}
