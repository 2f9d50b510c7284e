#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <tandem/interop/detail/gl/objects.hpp>

#include "util/internals.hpp"
#include "views/common/staging.hpp"

namespace tandem::engine {

/// Takes the program's arrays to the vertex inputs of one draw call.
class VertexStream {
 public:
  struct Attribute {
    /// If it was not given, the shader reads (0, 0, 0, 1), or `fallback` in x.
    Array array;
    StageAs form = StageAs::floats;
    float fallback = 0.0f;
  };
  struct Description {
    /// The view's type, for messages and for the names of its buffers.
    std::string view;
    /// By location.
    std::vector<Attribute> attributes;
    Array indices;
    Count count;
    /// The most that the count may be.
    std::size_t capacity = 0;
    /// If not zero, each element is an instance of this many vertices.
    unsigned instance_vertices = 0;
    /// Otherwise, how many times the elements are drawn.
    Count instances = 1;
  };

  static constexpr int dispatch_group = 256;

  explicit VertexStream(Description description);

  /// Stages the arrays, which is all that picking needs. `range` and `scale` are for an attribute of values.
  void stage_arrays(const ViewContext& context, ValueRange range = {}, Scale scale = {});
  /// Stages the arrays, queues the checks of the count and the indices, and writes any indirect command.
  void prepare(const ViewContext& context, ValueRange range = {}, Scale scale = {});
  /// Whether a shader reads the attributes that were not given.
  enum class Missing { read, unread };
  /// Draws with the program in use.
  void draw(GlScope& gl, gl::Enum primitive, Missing missing = Missing::read) const;
  /// Runs `shader`, which is in use and includes attributes.glsl, with `per_element` invocations for each
  /// element in groups of `dispatch_group`. Not for a stream with indices or instances.
  void dispatch(GlScope& gl, const ShaderProgram& shader, std::size_t per_element) const;

  const StagedArray& attribute(std::size_t location) const { return attributes_.at(location); }
  const StagedArray& indices() const { return indices_; }
  /// The count on the host, or else the capacity.
  std::size_t length() const {
    return Internals::host_count(description_.count).value_or(description_.capacity);
  }

 private:
  std::size_t host_instances() const { return Internals::host_count(description_.instances).value_or(1); }

  Description description_;
  std::vector<StagedArray> attributes_;
  StagedArray indices_;
  SharedBuffer<std::uint32_t> command_;
  VertexInputs* inputs_ = nullptr;
};

}  // namespace tandem::engine
