// A carver's tools. None leaves a crease, so whatever is made with them has a normal everywhere.
// Outlines are distances that are positive inside.

float softAbs(float x, float soft) {
    return sqrt(x * x + soft * soft);
}

float softMax(float a, float b, float soft) {
    return 0.5 * (a + b + softAbs(a - b, soft));
}

float softMin(float a, float b, float soft) {
    return 0.5 * (a + b - softAbs(a - b, soft));
}

// 0 at `from` and 1 at `to`, which may be the smaller. Unlike smoothstep, its curvature is continuous too.
float ease(float from, float to, float x) {
    float t = clamp((x - from) * (1.0 / (to - from)), 0.0, 1.0);
    return t * t * t * (t * (t * 6.0 - 15.0) + 10.0);
}

// p as seen from `centre`, with X turned anticlockwise by `tilt` degrees.
vec2 seenFrom(vec2 p, vec2 centre, float tilt) {
    float c = cos(radians(tilt)), s = sin(radians(tilt));
    p -= centre;
    return vec2(c * p.x + s * p.y, c * p.y - s * p.x);
}

// 1 at 0, falling to nothing at a square of 1.
float bell(float square) {
    float k = max(1.0 - square, 0.0);
    return k * k * k;
}

// A bead or a groove along x = 0.
float bead(float x, float halfWidth) {
    return bell(x * x * (1.0 / (halfWidth * halfWidth)));
}

float mound(vec2 p, vec2 centre, vec2 radii) {
    p = (p - centre) * (1.0 / radii);
    return bell(dot(p, p));
}

// A tilted mound, whose ends droop by `bend`.
float stroke(vec2 p, vec2 centre, float tilt, vec2 radii, float bend) {
    p = seenFrom(p, centre, tilt);
    return mound(vec2(p.x, p.y + bend * p.x * p.x), vec2(0.0), radii);
}

// The outline of an ellipse, roughly.
float oval(vec2 p, vec2 centre, vec2 radii) {
    p = (p - centre) * (1.0 / radii);
    return (1.0 - sqrt(dot(p, p) + 0.02)) * min(radii.x, radii.y);
}

// A cushion that rises from an outline at `slope` and levels off towards `height`.
float cushion(float outline, float slope, float height) {
    const float fillet = 0.02;
    float near = max(1.0 - abs(outline) * (1.0 / fillet), 0.0);
    float rise = slope * (max(outline, 0.0) + near * near * near * (fillet / 6.0));
    return height * rise / softAbs(rise, height);
}
