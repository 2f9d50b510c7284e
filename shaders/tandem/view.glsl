// What every shader is told about the viewport that it draws in. Shaders write linear light.

layout(std140, binding = 0) uniform ViewBlock {
  mat4 world_to_eye;  // The camera looks along -z.
  mat4 eye_to_clip;
  mat4 world_to_clip;
  mat4 clip_to_eye;
  vec2 origin;  // The viewport's lower left corner in gl_FragCoord.
  vec2 size;    // In pixels.
  float time;   // In seconds, as Frame::time gives it.
  float scale;  // Pixels to a point of text or line width: 2 on a dense screen.
  bool perspective;
  uint phase;    // These two are for <tandem/output.glsl>.
  uint surface;
} view;

// How many world units one pixel covers at a position in eye space.
float pixel_size(vec3 eye_position) {
  return 2.0 * (view.perspective ? -eye_position.z : 1.0) / (view.eye_to_clip[1][1] * view.size.y);
}

vec3 toward_eye(vec3 eye_position) { return view.perspective ? normalize(-eye_position) : vec3(0, 0, 1); }

// A clip position as gl_FragCoord.xyz would give it.
vec3 clip_to_window(vec4 clip) {
  vec3 unit = clip.xyz / clip.w * 0.5 + 0.5;
  return vec3(view.origin + unit.xy * view.size, unit.z);
}

vec3 srgb_to_linear(vec3 c) {
  return mix(c / 12.92, pow((max(c, 0.0) + 0.055) / 1.055, vec3(2.4)), greaterThan(c, vec3(0.04045)));
}

vec3 linear_to_srgb(vec3 c) {
  return mix(c * 12.92, 1.055 * pow(max(c, 0.0), vec3(1.0 / 2.4)) - 0.055, greaterThan(c, vec3(0.0031308)));
}

// Lights a surface with a key, a fill and a sky that move with the camera. Both vectors are in eye space.
// points/spheres.cl has the same for kernels.
vec3 shade(vec3 albedo, vec3 normal, vec3 to_eye) {
  const vec3 key = normalize(vec3(-0.45, 0.6, 0.66));
  const vec3 fill = normalize(vec3(0.75, -0.2, 0.35));
  float diffuse = 0.8 * max(dot(normal, key), 0.0) + 0.14 * max(dot(normal, fill), 0.0);
  float sky = 0.09 + 0.05 * normal.y;
  float highlight = 0.22 * pow(max(dot(normal, normalize(key + to_eye)), 0.0), 70.0);
  float rim = 0.2 * pow(1.0 - clamp(dot(normal, to_eye), 0.0, 1.0), 4.0);
  return albedo * (diffuse + sky + rim) + highlight;
}
