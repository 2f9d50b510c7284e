#pragma once

#include "render/pass_context.hpp"

namespace tandem::engine {

/// A packed target, as a pass uses it for a layer of `size` pixels.
class PackedTarget {
 public:
  PackedTarget(PassContext& context, TargetId id, glm::ivec2 size)
      : context_(context), target_(context.target(id)), size_(size) {}

  /// Gives it to the shader in use, which includes team/packed_layer.glsl.
  void bind(const ShaderProgram& shader) const;
  /// Waits until a shader has written it, and calls Team::combine.
  void combine(PackedLayer::Kind kind, bool is_for_all) const;

 private:
  PassContext& context_;
  const Target& target_;
  glm::ivec2 size_;
};

}  // namespace tandem::engine
