#version 450

layout(location = 0) in vec4 particle;
layout(location = 0) uniform float aspect;
layout(location = 1) uniform float brightness;
out vec3 light;

void main() {
  const float tilt = 0.45;
  const vec3 p = particle.xyz - vec3(0, 0, 0.68);
  const vec3 seen = vec3(p.x, p.z * cos(tilt) + p.y * sin(tilt), p.y * cos(tilt) - p.z * sin(tilt));
  gl_Position = vec4(3.9 * seen.xy / vec2(max(aspect, 1), max(1 / aspect, 1)), 0, 6 + seen.z);

  const vec3 color = mix(vec3(1.0, 0.32, 0.06), vec3(0.06, 0.35, 1.0), smoothstep(1.0, 4.5, particle.w));
  light = brightness * color * exp(-0.5 * seen.z);
}
