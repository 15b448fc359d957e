// A twist about Y. The tempting normal turns with its point, and forgets that a twist also shears.
#include <norma/twist.glsl>

uniform float rate;
uniform bool onlyTurn = false;

const vec3 axis = vec3(0.0, 1.0, 0.0);

vec3 displace(vec3 p, vec3 n, vec2 uv) {
    return twist(p, axis, rate);
}

vec3 displacedNormal(vec3 p, vec3 n, vec2 uv) {
    return onlyTurn ? rotateAbout(n, axis, rate * p.y) : twistNormal(p, n, axis, rate);
}
