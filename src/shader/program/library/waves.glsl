// Waves on the XY plane, with Z up. A heading is the direction of travel, of any length.

// One sine wave at p: its height, and its slopes along X and Y. Several waves add up, slopes and all.
vec3 sineWave(vec2 p, vec2 heading, float wavelength, float amplitude, float phase) {
    vec2 k = 6.283185307179586 / wavelength * normalize(heading);
    float angle = dot(k, p) - phase;
    return amplitude * vec3(sin(angle), k * cos(angle));
}

// The unit normal of a height field with these slopes along X and Y.
vec3 heightFieldNormal(vec2 slopes) {
    return normalize(vec3(-slopes, 1.0));
}

// A point of water, and how it moves as its resting place moves along X and along Y.
struct Water {
    vec3 position;
    vec3 alongX;
    vec3 alongY;
    vec2 rest;
};

Water stillWater(vec3 p) {
    return Water(p, vec3(1.0, 0.0, 0.0), vec3(0.0, 1.0, 0.0), p.xy);
}

// Adds a deep-water Gerstner wave, in metres and seconds. Steepnesses that sum to more than 1 can fold the surface.
void addGerstnerWave(inout Water water, vec2 heading, float wavelength, float steepness, float time) {
    float k = 6.283185307179586 / wavelength;
    vec2 direction = normalize(heading);
    float angle = k * (dot(direction, water.rest) - sqrt(9.8 / k) * time);
    float sine = sin(angle), cosine = cos(angle);
    water.position += steepness / k * vec3(direction * cosine, sine);
    vec3 change = steepness * vec3(-direction * sine, cosine);
    water.alongX += direction.x * change;
    water.alongY += direction.y * change;
}

// The exact unit normal.
vec3 waterNormal(Water water) {
    return normalize(cross(water.alongX, water.alongY));
}
