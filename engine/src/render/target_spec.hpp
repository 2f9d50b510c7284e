#pragma once

// The render targets as a plan describes them. Nothing here calls a driver.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

#include <glm/vec2.hpp>

#include <tandem/core/bytes.hpp>
#include <tandem/engine/detail/packed_layer.hpp>

namespace tandem::engine {

enum class TargetId {
  scene,             ///< The linear light of everything but glow.
  picture,           ///< The finished picture, in sRGB.
  samples,           ///< The light of the opaque draws, with several samples a pixel.
  sample_depths,     ///< The z-buffer that goes with `samples`.
  z_buffer,          ///< The scene's depth, for the rasterizer.
  depth_map,         ///< The scene's depth, for compute shaders, which cannot write a z-buffer.
  shared_depth,      ///< The scene's depth, for kernels, which cannot share a depth texture.
  occlusion,         ///< How much of the ambient light reaches each pixel, before that is blurred.
  fragments,         ///< The translucent fragments of each pixel, as fragments.glsl describes them.
  shared_fragments,  ///< The same, for kernels.
  surfaces,          ///< A word that changes across each edge that is still to be antialiased.
  glow_counts,       ///< Glowing light while atomics add it up.
  glow,              ///< Glowing light.
  halo,              ///< Blurs of `glow`: a level of half its size, one of a quarter, and so on.
  packed_opaque,     ///< What is opaque, on its way between the members of a Team.
  packed_light,      ///< The same for what is translucent, and then for the glow.
};

class TargetSet {
 public:
  constexpr TargetSet() = default;
  constexpr TargetSet(std::initializer_list<TargetId> ids) {
    for (const TargetId id : ids) bits_ |= 1U << static_cast<unsigned>(id);
  }

  constexpr bool has(TargetId id) const { return (*this & TargetSet{id}) != TargetSet(); }
  /// This set, with `id` added if `is_included`.
  constexpr TargetSet with(TargetId id, bool is_included) const {
    return is_included ? *this | TargetSet{id} : *this;
  }

  constexpr TargetSet operator|(TargetSet other) const { return of_bits(bits_ | other.bits_); }
  constexpr TargetSet operator&(TargetSet other) const { return of_bits(bits_ & other.bits_); }
  bool operator==(const TargetSet&) const = default;

 private:
  static constexpr TargetSet of_bits(std::uint32_t bits) {
    TargetSet set;
    set.bits_ = bits;
    return set;
  }

  std::uint32_t bits_ = 0;
};

enum class TargetFormat {
  rgba8,
  rgba16f,
  rgba32f,
  r32f,
  depth32f,
  r32ui,          ///< A texture array, with as many layers as the target has.
  shared_floats,  ///< A shared buffer, and not a texture.
  shared_pairs,   ///< A shared buffer of two words for each pixel and layer.
  packed,         ///< A PackedLayer with as many planes as the target has layers, which the host has mapped.
};

constexpr Bytes sample_bytes(TargetFormat format) {
  switch (format) {
    case TargetFormat::rgba16f:
    case TargetFormat::shared_pairs: return 8;
    case TargetFormat::rgba32f: return 16;
    default: return 4;
  }
}

struct TargetSpec {
  TargetId id = TargetId::scene;
  /// For the ledger and for a GL debugger.
  std::string_view name;
  TargetFormat format = TargetFormat::rgba16f;
  glm::ivec2 size{1};
  /// Zero unless it is multisampled.
  int samples = 0;
  int layers = 1;

  Bytes bytes() const {
    if (format == TargetFormat::packed) return PackedLayer::word_count(size, layers) * sizeof(std::uint64_t);
    return sample_bytes(format) * size.x * size.y * std::max(samples, 1) * layers;
  }
  bool operator==(const TargetSpec&) const = default;
};

}  // namespace tandem::engine
