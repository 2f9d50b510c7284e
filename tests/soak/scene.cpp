#include "scene.hpp"

#include <fmt/format.h>
#include <glad/gl.h>

#include <stdexcept>

#include <tandem/interop/detail/gl/context.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

namespace soak {

Scene::Scene(tandem::App& app, int side)
    : side_(side),
      shared_(app.shared_buffer<float>("field", static_cast<std::size_t>(side) * side * side)),
      voxels_(app.buffer<float>("voxels", shared_.size())),
      positions_(app.buffer<glm::vec3>("positions", shared_.size() / 3)) {}

void Scene::draw(tandem::Frame& frame, const Kernels& kernels, const Specimen& specimen) const {
  kernels.show(specimen.buffer, shared_.as_arg(), shared_.size());
  kernels.show(specimen.buffer, voxels_.as_arg(), voxels_.size());
  kernels.show(specimen.buffer, positions_.untyped().as_arg(), 3 * positions_.size());

  const float cell = 1.0f / static_cast<float>(side_);
  frame.draw(tandem::Field{.values = shared_,
                           .size = {side_ * side_, side_},
                           .label = "field",
                           .x_step = {cell * cell, 0.0f, 0.0f},
                           .y_step = {0.0f, cell, 0.0f}});
  frame.draw(tandem::Points{.positions = positions_});
  frame.viewport({.name = "volume", .area = {0.7f, 0.7f, 0.3f, 0.3f}})
      .draw(tandem::Volume{.data = tandem::Grid{.values = voxels_, .size = glm::ivec3(side_)}});
}

// Through a copy that GL makes, as one driver reads imported memory wrongly when asked directly.
tandem::Bytes Scene::verify(tandem::Bridge& bridge, const Specimen& specimen) const {
  const auto bytes = static_cast<GLsizeiptr>(shared_.bytes());
  const tandem::Reservation charge = bridge.reserve("copy of the field", shared_.bytes());
  const tandem::gl::Buffer copy = tandem::gl::create_buffer();
  glNamedBufferStorage(copy.get(), bytes, nullptr, GL_CLIENT_STORAGE_BIT);
  tandem::GlScope scope = bridge.gl();
  glCopyNamedBufferSubData(scope.read(shared_), copy.get(), 0, 0, bytes);
  std::vector<float> seen(shared_.size());
  glGetNamedBufferSubData(copy.get(), 0, bytes, seen.data());
  tandem::gl::check_errors("read the field");

  for (std::size_t i = 0; i < seen.size(); ++i) {
    const float expected = static_cast<float>(specimen.word(i % specimen.buffer.size()) >> 8) * 0x1p-24f;
    if (seen[i] == expected) continue;
    throw std::runtime_error(
        fmt::format("GL sees {} in cell {} of the field, and should see {}", seen[i], i, expected));
  }
  return shared_.bytes();
}

}  // namespace soak
