// A vertex of the undisplaced shape, then how its normal, uv and tangent change for a unit step along t and along b.
in vec3 normaPosition, normaNormal;
in vec2 normaUv;
in vec4 normaTangent;
in vec3 normaTurnT, normaTurnB;
in vec2 normaSlideT, normaSlideB;
in vec3 normaTwistT, normaTwistB;
