#include <tandem/engine/shader.hpp>

#include <fmt/format.h>
#include <glad/gl.h>

#include <algorithm>
#include <array>
#include <limits>

#include <tandem/interop/detail/gl/context.hpp>

#include "internals.hpp"
#include "views/vertex_stream.hpp"

namespace tandem {
namespace engine {
namespace {

void check_shared_inputs(const std::vector<Array>& arrays, bool images, std::string_view field) {
  for (const Array& array : arrays) {
    if (Internals::storage(array).is_shared && Internals::storage(array).image.has_value() == images)
      continue;
    throw Error(ErrorCode::invalid_argument, array.name(),
                fmt::format("'{}' cannot be among {}. Make it with App::{}.", array.name(), field,
                            images ? "shared_texture" : "shared_buffer"));
  }
}

VertexStream::Description describe_stream(const Shaded& view) {
  VertexStream::Description stream{.view = "Shaded",
                                   .count = view.count,
                                   .capacity = std::numeric_limits<int>::max(),
                                   .instances = view.instances};
  Array shortest;
  for (const Array& array : view.attributes) {
    check_elements(array, "Shaded::attributes", 1, 4);
    stream.attributes.push_back({array});
    if (array.size() < stream.capacity) shortest = array;
    stream.capacity = std::min(stream.capacity, array.size());
  }
  if (view.attributes.empty() && !Internals::host_count(view.count) && !Internals::device_count(view.count)) {
    throw Error(ErrorCode::invalid_argument, "Shaded::count",
                "a Shaded view without attributes needs a count of vertices.");
  }
  check_count(view.count, stream.capacity, shortest, "Shaded::count");
  check_shared_inputs(view.buffers, false, "Shaded::buffers");
  check_shared_inputs(view.textures, true, "Shaded::textures");
  return stream;
}

class ShadedDrawing : public Drawing {
 public:
  explicit ShadedDrawing(Shaded view) : view_(std::move(view)), stream_(describe_stream(view_)) {}

  Pass pass() const override { return Pass::opaque; }
  bool needs_cleared_samples() const override { return true; }
  bool draws_in_world() const override { return true; }

  std::optional<Bounds> bounds(const ViewContext& context) override {
    if (view_.bounds || view_.attributes.empty()) return view_.bounds;
    return context.toolkit.bounds_of(view_.attributes.front(), view_.count);
  }

  std::optional<Layer> compute(const ViewContext& context) override {
    stream_.prepare(context);
    return std::nullopt;
  }

  void draw(const ViewContext& context, GlScope& gl) override {
    const ShaderProgram& shader = Internals::program(view_.shader);
    shader.use();
    for (const auto& [name, value] : view_.uniforms) {
      shader.set(name.c_str(), value);
      if (glGetError() == GL_NO_ERROR) continue;
      throw Error(
          ErrorCode::argument_mismatch, name,
          fmt::format(
              "the uniform '{}' has another type in the shader. Give 1.0f for a float and 1 for an int.",
              name));
    }
    // The shader may write a storage block, and the renderer's scope would not notice.
    GlScope verifying = context.bridge.gl();
    for (GLuint binding = 0; binding < view_.buffers.size(); ++binding) {
      glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding,
                       verifying.read(Internals::storage(view_.buffers[binding]).parts.front().data));
    }
    for (GLuint unit = 0; unit < view_.textures.size(); ++unit) {
      glBindTextureUnit(unit, gl.read(Internals::storage(view_.textures[unit]).parts.front().data));
    }
    glEnable(GL_PROGRAM_POINT_SIZE);
    if (view_.blend) glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    constexpr std::array<GLenum, 5> primitives{GL_POINTS, GL_LINES, GL_LINE_STRIP, GL_TRIANGLES,
                                               GL_TRIANGLE_STRIP};
    stream_.draw(gl, primitives.at(static_cast<std::size_t>(view_.primitive)));
  }

 private:
  Shaded view_;
  VertexStream stream_;
};

class CallsDrawing : public Drawing {
 public:
  explicit CallsDrawing(GlCalls view) : view_(std::move(view)) {}

  Pass pass() const override { return Pass::opaque; }
  bool needs_cleared_samples() const override { return true; }
  bool draws_in_world() const override { return true; }
  std::optional<Bounds> bounds(const ViewContext&) override { return view_.bounds; }

  void draw(const ViewContext& context, GlScope&) override {
    // Unlike the renderer's scope, this one verifies what is declared to be only read.
    GlScope gl = context.bridge.gl();
    if (view_.draw) view_.draw(gl, context.projection);
    gl::check_errors("run the program's own GL calls");
  }

 private:
  GlCalls view_;
};

}  // namespace
}  // namespace engine

engine::ShaderProgram& engine::Internals::program(const Shader& shader) {
  if (const std::shared_ptr<engine::ShaderProgram> program = shader.program_.lock()) return *program;
  throw Error(ErrorCode::closed, "", "a Shader is empty or has outlived its App. Make one with App::shader.");
}

std::shared_ptr<engine::Drawing> make_drawing(const Shaded& view) {
  return std::make_shared<engine::ShadedDrawing>(view);
}

std::shared_ptr<engine::Drawing> make_drawing(const GlCalls& view) {
  return std::make_shared<engine::CallsDrawing>(view);
}

}  // namespace tandem
