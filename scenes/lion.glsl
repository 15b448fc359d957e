// A lion's head in relief, on a medallion two units across. It is carved from the back forwards: the medallion, two
// rings of locks, the ears, the face, and a ruff that grows out of the face.
#include <norma/noise.glsl>
#include "carving.glsl"

const float PI = 3.14159265;

struct Stone {
    float height;
    float grime; // 0 to 1: it gathers in hollows, and darkens the paint
};

// Adds to the height and to the grime, where `amount` says.
void work(inout Stone stone, float amount, float height, float grime) {
    stone.height += amount * height;
    stone.grime += amount * grime;
}

// Lays a part on a level `bed`. What is already there sinks towards its outline.
void layOver(inout Stone stone, Stone part, float outline, float bed) {
    stone.height = mix(stone.height, bed, ease(-0.05, 0.025, outline)) + part.height;
    stone.grime = mix(stone.grime, 1.0, 0.8 * smoothstep(-0.06, 0.01, outline));
    stone.grime = mix(stone.grime, part.grime, smoothstep(-0.008, 0.014, outline));
}

// Polar coordinates for the mane, mirrored about its parting.
struct Flow {
    float radius;
    float angle; // 0 at the top, PI under the chin
    float droop; // how far locks are swept downwards, in radians for each unit of their length
    float phase; // of their wave
    float side;  // differs between left and right, so that no lock has a twin
};

Flow maneFlow(vec2 p) {
    float sway = 0.028 * sin(17.0 * p.y) * ease(-0.4, -0.85, p.y);
    vec2 q = 1.025 * vec2(softAbs(p.x + sway, 0.01), p.y);
    float radius = sqrt(dot(q, q) + 0.002), angle = atan(q.x, q.y);
    float droop = softMin(1.0, 0.85 * (PI - angle), 0.4) * (0.42 + 0.58 * smoothstep(-0.2, 0.8, angle));
    return Flow(radius, angle, droop / radius, 0.35 * sin(3.0 * angle + 3.0), 0.8 * p.x / softAbs(p.x, 0.2));
}

struct Ring {
    float count; // of places on each side; every place holds two locks
    float shift; // in places
    float root, reach;
    float bed;
    float phase;
};

// One lock at each place. A lock keeps within its own sector, so only the nearest has to be carved.
void carveLocks(inout Stone stone, Flow flow, Ring ring, float offset, float amount) {
    float along = (flow.radius - ring.root) * (1.0 / ring.reach);
    float wave = sin(8.2 * along + ring.phase + flow.phase) * (0.053 + 0.07 * along);
    float place = (flow.angle - flow.droop * ring.reach * (0.4 * along + wave)) * (ring.count / PI);
    place += ring.shift + offset;
    float luck = sin(2.3 * floor(place) + (7.0 * ring.phase + 3.0 * offset) + flow.side);
    float across = 2.0 * (place - floor(place)) - 1.0;

    float t = clamp(along * (1.0 - 0.08 * offset + 0.045 * luck), -0.6, 1.5);
    float width = (1.0 - t) * (0.68 + t * (0.9 + 0.15 * t));
    float outline = (width - softAbs(across, 0.1)) * flow.radius * (0.5 * PI / ring.count);
    float groove = 1.08 - softAbs(cos(4.6 * across / softMax(width, 0.3, 0.15) + 0.6 * luck), 0.42);
    groove *= smoothstep(-0.01, 0.04, outline);

    float height = mix(stone.height, ring.bed + 0.018 * offset, ease(-0.025, 0.05, outline));
    height += cushion(outline + 0.004, 1.6, 0.038) - 0.009 * groove;
    float grime = mix(stone.grime, 1.0, 0.85 * smoothstep(-0.04, 0.0, outline) * ease(1.0, 0.8, t));
    grime = mix(grime, 0.5 * groove + 0.35 * ease(0.55, -0.05, t), smoothstep(-0.01, 0.01, outline));
    amount *= ease(1.0, 0.64, across * across);
    stone = Stone(mix(stone.height, height, amount), mix(stone.grime, grime, amount));
}

void carveRing(inout Stone stone, Flow flow, Ring ring, float amount) {
    carveLocks(stone, flow, ring, 0.0, amount);
    carveLocks(stone, flow, ring, 0.5, amount);
}

Stone medallion(vec2 p) {
    float radius = sqrt(dot(p, p) + 0.0001);
    float rim = bead(radius - 0.945, 0.04);
    return Stone(0.018 * rim, 0.3 * (1.0 - rim) + 0.45 * ease(0.955, 0.89, radius) + 0.25 * ease(0.92, 0.68, radius));
}

// From here on, p is on the right half of the face. Returns the ear's outline.
float carveEar(inout Stone stone, vec2 p) {
    vec2 q = seenFrom(p, vec2(0.365, 0.435), -40.0);
    float outline = oval(q, vec2(0.0), vec2(0.14, 0.165)) - 0.2 * softAbs(q.x, 0.04) * smoothstep(-0.1, 0.15, q.y);
    float hollow = ease(0.015, 0.1, outline - 0.16 * q.y);
    Stone ear = Stone(cushion(outline, 2.2, 0.05), 0.0);
    work(ear, hollow, -0.04, 0.85);
    work(ear, hollow * cos(q.x * (130.0 - 300.0 * q.y)), 0.0015, -0.08);
    layOver(stone, ear, outline, 0.06);
    return outline;
}

void carveEye(inout Stone face, vec2 p) {
    work(face, stroke(p, vec2(0.165, 0.155), 25.0, vec2(0.16, 0.085), 0.0), -0.036, 0.35); // socket
    work(face, stroke(p, vec2(0.168, 0.212), 25.0, vec2(0.2, 0.058), 2.3), 0.04, 0.0);     // brow
    work(face, stroke(p, vec2(0.116, 0.108), 58.0, vec2(0.075, 0.022), 7.0), -0.009, 0.85); // tear line
    work(face, stroke(p, vec2(0.215, 0.088), 24.0, vec2(0.13, 0.025), -4.0), -0.004, 0.15); // lower lid

    vec2 q = seenFrom(p, vec2(0.19, 0.16), 16.0);
    float upperLid = 0.023 - 3.2 * (q.x + 0.012) * (q.x + 0.012) - q.y;
    float lowerLid = q.y + 0.04 - 9.0 * (q.x - 0.004) * (q.x - 0.004);
    float outline = softMin(upperLid, lowerLid, 0.008), open = ease(-0.013, 0.013, outline);
    work(face, mound(q, vec2(0.0, -0.012), vec2(0.115, 0.085)), 0.02, 0.0);
    work(face, open, -0.017 + 0.014 * mound(q, vec2(0.0), vec2(0.07, 0.06)), 0.12);
    work(face, bead(outline, 0.012), 0.0, 0.85);

    vec2 gaze = q - vec2(0.0, 0.004);
    float square = dot(gaze, gaze);
    face.height -= 0.009 * bell(square * 1275.0); // a drilled pupil
    face.grime += open * (1.2 * ease(0.0006, 0.0001, square) + 0.6 * smoothstep(0.0013, 0.0024, square));
}

void carveNose(inout Stone face, vec2 p) {
    float bridge = 0.104 + p.y * (0.25 * p.y - 0.2) - p.x;
    float rise = ease(0.34, -0.14, p.y);
    work(face, rise * ease(-0.3, -0.08, p.y) * ease(-0.045, 0.045, bridge), 0.042, 0.0);
    work(face, rise * ease(-0.5, -0.1, p.y) * bead(p.x, 0.3), 0.045, 0.0);
    work(face, rise * mound(vec2(bridge, p.y), vec2(-0.025, 0.0), vec2(0.05, 0.2)), 0.0, 0.35);

    float top = -0.112 + 0.012 * ease(0.0, 0.09, p.x) - 0.7 * p.x * p.x - p.y;
    float flank = 0.78 * (p.y + 0.265 - 0.8 * p.x);
    float outline = softMin(softMin(top, flank, 0.015), 0.144 - p.x, 0.025);
    face.height += cushion(outline, 1.4, 0.03) * (0.3 + 0.7 * ease(-0.07, -0.26, p.y));
    face.grime += 0.66 * smoothstep(-0.008, 0.008, outline);
    work(face, stroke(p, vec2(0.082, -0.18), 29.0, vec2(0.076, 0.031), 5.0), -0.022, 1.2); // nostril
}

void carveMuzzle(inout Stone face, vec2 p) {
    float pad = oval(seenFrom(p, vec2(0.112, -0.272), -40.0), vec2(0.0), vec2(0.172, 0.146));
    float fullness = ease(0.0, -0.38, p.y);
    face.height += fullness * cushion(pad, 1.7, 0.075);
    face.grime *= 1.0 - fullness * smoothstep(0.0, 0.02, pad);
    face.grime += (0.2 + 0.6 * ease(-0.3, -0.44, p.y)) * fullness * bead(pad + 0.008, 0.026);

    float mouth = ease(0.0, 0.075, oval(vec2(p.x, p.y + 0.9 * p.x * p.x), vec2(0.0, -0.338), vec2(0.23, 0.12)));
    mouth *= ease(0.018, -0.014, pad);
    work(face, mouth, -0.01, 1.1);
    work(face, mound(p, vec2(0.0, -0.3), vec2(0.026, 0.11)), -0.008, 0.9); // the cleft of the lip

    float row = p.y + 0.285 + p.x * (0.02 + 0.5 * p.x), rows = 0.5 + 0.5 * cos(165.0 * row);
    float spots = rows * rows * (0.6 + 0.4 * cos(190.0 * p.x));
    work(face, spots * mound(vec2(p.x, row), vec2(0.135, 0.0), vec2(0.115, 0.095)), -0.003, 0.9); // whiskers
}

// Returns the head's outline.
float carveFace(inout Stone stone, vec2 p) {
    float skull = oval(p, vec2(0.0, 0.14), vec2(0.405, 0.37)), jaw = oval(p, vec2(0.0, -0.12), vec2(0.325, 0.39));
    float outline = softMax(skull, jaw, 0.03) - 0.085 * mound(p, vec2(-0.1, 0.53), vec2(0.28, 0.25));
    Stone face = Stone(cushion(outline, 1.1, 0.1) * ease(-0.6, -0.15, p.y), 0.35 * ease(0.12, -0.01, outline));
    work(face, stroke(p, vec2(0.26, 0.04), 44.0, vec2(0.2, 0.085), -1.6), 0.021, 0.0); // cheekbone
    work(face, stroke(p, vec2(0.1, 0.29), 66.0, vec2(0.17, 0.1), 0.0), 0.032, 0.0);    // forehead
    work(face, mound(p, vec2(0.0, 0.28), vec2(0.035, 0.19)), -0.008, 0.35);            // its furrow

    float chin = oval(p, vec2(0.0, -0.43), vec2(0.175, 0.18)), belowLip = ease(-0.3, -0.47, p.y);
    float beard = cos(48.0 * p.x / softMax(0.95 + p.y, 0.2, 0.01)) * ease(-0.42, -0.66, p.y) * smoothstep(-0.01, 0.04, chin);
    face.height += cushion(chin, 1.4, 0.075) * belowLip + 0.045 * mound(p, vec2(0.0, -0.3), vec2(0.3, 0.2));
    face.grime *= 1.0 - belowLip * smoothstep(-0.01, 0.03, chin);
    work(face, beard, 0.0028, -0.1);
    outline = softMax(outline, chin, 0.01);

    carveEye(face, p);
    carveMuzzle(face, p);
    carveNose(face, p);
    layOver(stone, face, outline, 0.06);
    return outline;
}

Stone lion(vec2 uv) {
    vec2 p = 2.0 * uv - 1.0, mirrored = vec2(softAbs(p.x, 0.01), p.y);
    Flow flow = maneFlow(p);
    Stone stone = medallion(p);
    carveRing(stone, flow, Ring(9.0, 0.0, 0.5, 0.44, 0.0, 0.85), 1.0);
    carveRing(stone, flow, Ring(7.0, 0.5, 0.33, 0.47, 0.04, 0.3), 1.0);
    float ear = carveEar(stone, mirrored);
    float face = carveFace(stone, mirrored);
    // The ruff fades in from the face, and keeps clear of the ears and the muzzle.
    float ruff = ease(0.085, -0.02, face + 0.09 * smoothstep(1.7, 2.4, flow.angle)) * ease(2.85, 2.5, flow.angle);
    carveRing(stone, flow, Ring(6.0, 0.0, 0.24, 0.38, 0.088, -0.6), ruff * ease(0.035, -0.04, ear));
    stone.height += 0.14 * ease(1.1, 0.1, flow.radius);
    return stone;
}

float relief(vec2 uv) {
    return lion(uv).height;
}

vec4 paint(vec3 p, vec2 uv) {
    float grime = clamp(lion(uv).grime, 0.0, 1.0);
    float mottle = 0.94 + 0.14 * gradientNoise(9.0 * uv);
    return vec4(mottle * mix(vec3(1.0), vec3(0.1, 0.06, 0.035), grime), 1.0 - grime);
}
