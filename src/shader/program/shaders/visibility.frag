flat in uvec2 owner;
in vec2 weights;
out uvec4 seen;

void main() {
    seen = uvec4(owner.yx, floatBitsToUint(weights));
}
