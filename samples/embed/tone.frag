#version 450

layout(binding = 0) uniform sampler2D glow;
out vec4 color;

// The light was gathered at twice the window's size, so one filtered read averages four texels.
void main() {
  const vec3 light = texture(glow, 2 * gl_FragCoord.xy / textureSize(glow, 0)).rgb + vec3(0.001, 0.0012, 0.003);
  color = vec4(pow(1 - exp(-light), vec3(1 / 2.2)), 1);
}
