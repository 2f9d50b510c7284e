// The 64 bits of a fragment of a PackedLayer, which cluster/src/merging.cpp also reads and writes. From the lowest up:
//
//   opaque        red, green and blue (9 each), the samples that it covers (4), whether it awaits eye-dome lighting (1),
//                 its surface (2), its depth (30)
//   translucent   premultiplied red, green and blue (10 each), a sum of surfaces (4), opacity (10), its order (20)
//   glow          red, green and blue (21 each), as floats without their signs and their last ten bits
//
// Light is stored as its square root, so that each of the picture's sRGB bytes has a code of its own.

uvec3 codes_of(vec3 light, float greatest) { return uvec3(sqrt(clamp(light, 0.0, 1.0)) * greatest + 0.5); }

vec3 light_of(uvec3 codes, float greatest) { return vec3(codes * codes) / (greatest * greatest); }

// `surface` is 0 unless the fragment's outline is still to be antialiased.
uvec2 opaque_fragment(vec3 light, uint samples, float depth, uint surface) {
  uvec3 codes = codes_of(light, 511.0);
  return uvec2(codes.r | codes.g << 9 | codes.b << 18 | samples << 27, floatBitsToUint(abs(depth)) << 2 | surface);
}

// It is premultiplied by the share of the pixel that the fragment covers.
vec4 opaque_light(uvec2 fragment) {
  return vec4(light_of(fragment.xxx >> uvec3(0, 9, 18) & 511u, 511.0), 1.0) * (bitCount(fragment.x >> 27 & 15u) / 4.0);
}

// A pixel's depth is that of its first sample.
float opaque_depth(uvec2 fragment) { return (fragment.x >> 27 & 1u) != 0u ? uintBitsToFloat(fragment.y >> 2) : 1.0; }

uint opaque_surface(uvec2 fragment) { return fragment.y & 3u; }

const uint eye_dome_bit = 1u << 31;

const uint last_order = (1u << 20) - 1u;

// The steps of opacity are finest near 0 and 1.
uvec2 translucent_fragment(vec4 light, uint surfaces, uint order) {
  uvec3 codes = codes_of(light.rgb, 1023.0);
  float alpha = clamp(light.a, 0.0, 1.0);
  uint opacity = uint((alpha < 0.5 ? sqrt(0.5 * alpha) : 1.0 - sqrt(0.5 - 0.5 * alpha)) * 1023.0 + 0.5);
  uvec2 bits = uvec2(codes.r | codes.g << 10 | codes.b << 20 | surfaces << 30, (surfaces >> 2 & 3u) | opacity << 2);
  return bits != uvec2(0) ? bits | uvec2(0, order << 12) : bits;
}

vec4 translucent_light(uvec2 fragment) {
  float root = float(fragment.y >> 2 & 1023u) / 1023.0;
  return vec4(light_of(fragment.xxx >> uvec3(0, 10, 20) & 1023u, 1023.0),
              root < 0.5 ? 2.0 * root * root : 1.0 - 2.0 * (1.0 - root) * (1.0 - root));
}

uint translucent_surfaces(uvec2 fragment) { return fragment.x >> 30 | (fragment.y & 3u) << 2; }

uvec2 glow_fragment(vec3 light) {
  uvec3 codes = floatBitsToUint(abs(min(light, 1e30))) + 512u >> 10;
  return uvec2(codes.r | codes.g << 21, codes.g >> 11 | codes.b << 10);
}

vec3 glow_light(uvec2 fragment) {
  uvec3 codes = uvec3(fragment.x, fragment.x >> 21 | fragment.y << 11, fragment.y >> 10) & (1u << 21) - 1u;
  return uintBitsToFloat(codes << 10);
}
