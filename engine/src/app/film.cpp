#include <tandem/engine/film.hpp>

#include <algorithm>

#include <glm/ext/matrix_transform.hpp>
#include <glm/matrix.hpp>

#include <tandem/engine/storable.hpp>

#include "app/scene_controls.hpp"
#include "util/internals.hpp"
#include "util/screen_box.hpp"

namespace tandem {

bool Film::follow(Viewport& viewport, std::initializer_list<Program> programs) {
  std::vector<std::uint64_t> versions(programs.size());
  std::ranges::transform(programs, versions.begin(), &Program::version);
  if (const engine::Parameters* const parameters = engine::Internals::context(viewport).parameters)
    versions.push_back(parameters->edits());
  const bool is_stale = camera_ != viewport.camera() || size_ != viewport.size() || versions_ != versions;
  if (size_ != viewport.size()) {
    sums_ = {};
    texture_ = {};
  }
  camera_ = viewport.camera();
  size_ = viewport.size();
  versions_ = std::move(versions);
  ++passes_;
  if (is_stale) restart();
  return is_stale;
}

void Film::restart() {
  passes_ = 0;
  if (sums_) sums_.fill(glm::vec4(0.0f));
}

glm::mat4 Film::pixel_to_world() const {
  const glm::dmat4 rows_upward =
      glm::scale(glm::translate(glm::dmat4(1.0), {0.0, size_.y, 0.0}), {1.0, -1.0, 1.0});
  return glm::inverse(engine::window_matrix(Projection(camera_.value_or(Camera()), size_))) * rows_upward;
}

const SharedBuffer<glm::vec4>& Film::sums() {
  if (!sums_) sums_ = bridge_->shared_buffer<glm::vec4>(name_, static_cast<std::size_t>(size_.x) * size_.y);
  return sums_;
}

const SharedTexture& Film::texture() {
  if (!texture_)
    texture_ =
        bridge_->shared_texture(name_, {{pixels().size()[0], pixels().size()[1]}, TexelFormat::rgba32f});
  return texture_;
}

void Film::save(const std::filesystem::path& path) {
  const auto [width, height, depth] = pixels().size();
  std::vector<glm::vec4> weighted(width * height);
  texture_ ? texture_.read(std::as_writable_bytes(std::span(weighted))) : sums().read(weighted);
  std::vector<glm::vec3> light(weighted.size());
  std::ranges::transform(weighted, light.begin(), [](glm::vec4 sum) {
    return sum.w == 0.0f ? glm::vec3(0.0f) : glm::vec3(sum) / sum.w;
  });
  write_npy(path, std::span(light), {height, width});
}

}  // namespace tandem
