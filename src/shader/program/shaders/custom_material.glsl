#undef main
void main() {
    csm_Position = position;
    csm_Normal = normal;
    csm_PositionRaw = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
    normaMaterial();
#ifdef NORMA_MATERIAL_NORMAL
    vNormal = normalMatrix * csm_Normal;
#endif
#ifdef NORMA_RAW_POSITION
    gl_Position = csm_PositionRaw;
#else
    gl_Position = projectionMatrix * modelViewMatrix * vec4(csm_Position, 1.0);
#endif
}
