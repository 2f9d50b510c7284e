#pragma once

#include <cstddef>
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

}  // namespace tandem::engine
