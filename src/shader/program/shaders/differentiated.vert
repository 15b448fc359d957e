// The vertex shader round a printed tape, which gives a position and its derivatives along t and b.
uniform mat3 normaCofactor, normaAfter;
uniform float normaZero;
out vec3 normaMoved, normaAlongT, normaAlongB, normaResult;

void normaDifferentiate();

void main() {
    normaDifferentiate();
    normaResult = normaAfter * normalize(normaCofactor * cross(normaAlongT, normaAlongB));
}
