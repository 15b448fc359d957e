// Turning and twisting about a unit axis through the origin. Angles are in radians, anticlockwise seen from its tip.

vec3 rotateAbout(vec3 v, vec3 axis, float angle) {
    vec3 along = dot(v, axis) * axis;
    return along + cos(angle) * (v - along) + sin(angle) * cross(axis, v);
}

// Turns p by `rate` radians for each unit that it lies along the axis.
vec3 twist(vec3 p, vec3 axis, float rate) {
    return rotateAbout(p, axis, rate * dot(p, axis));
}

// The exact unit normal at twist(p) of a surface whose normal at p was n. Turning n with its point is not enough: a
// twist also shears, and the term subtracted here is the inverse transpose of that shear.
vec3 twistNormal(vec3 p, vec3 n, vec3 axis, float rate) {
    vec3 sheared = n - rate * dot(cross(axis, p), n) * axis;
    return normalize(rotateAbout(sheared, axis, rate * dot(p, axis)));
}
