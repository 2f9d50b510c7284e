#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "render/target_spec.hpp"

namespace tandem::engine {

class PassContext;

enum class Api { opencl, gl };

/// One step of drawing a frame. Making it calls no driver; only `run` does.
struct Pass {
  /// Also the name of its debug group in a capture by RenderDoc or Nsight.
  std::string_view name;
  Api api = Api::gl;
  /// `run` may use these targets and no others. One that it blends into is in both sets.
  TargetSet reads;
  TargetSet writes;
  std::function<void(PassContext&)> run;
  /// The index of the viewport that it draws, which `plan_frame` sets. A pass over the whole picture has
  /// none.
  std::optional<std::size_t> viewport;
};

/// The word by which the surfaces target knows the nth surface of a viewport. Sums of them seldom collide,
/// and leave the two lowest bits free for surfaces.glsl. A PackedLayer keeps only the next four, which are
/// odd and differ among eight surfaces.
constexpr std::uint32_t surface_word(std::size_t index) {
  const auto mixed = static_cast<std::uint32_t>(index + 1) * 0x9E3779B9U;
  return (mixed ^ mixed >> 15) * 0x85EBCA6BU << 6 | static_cast<std::uint32_t>(index % 8 * 2 + 1) << 2;
}

}  // namespace tandem::engine
