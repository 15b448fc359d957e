uniform mat3 normaToWorking, normaFromWorking;

vec3 normaPixelNormal() {
    return normaFromWorking * normalize(cross(normaToWorking * normaEdge(1), normaToWorking * normaEdge(2)));
}
