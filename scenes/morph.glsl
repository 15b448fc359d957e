// A morph from a sphere to a squat, rounded box. Its normal is blended between the two shapes' own, as engines do.
uniform float blend;

const vec3 halfSize = vec3(1.5, 0.45, 1.0);

// Where the direction d meets the box x⁶ + y⁶ + z⁶ = 1.
vec3 onBox(vec3 d) {
    vec3 cubes = d * d * d;
    return d * pow(dot(cubes, cubes), -1.0 / 6.0);
}

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return mix(p, halfSize * onBox(n), blend);
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    vec3 boxNormal = normalize(n * n * n * n * n / halfSize);
    return normalize(mix(n, boxNormal, blend));
}
