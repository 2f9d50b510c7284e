#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <tandem/engine/frame.hpp>

namespace tandem {

/// The light of a progressive renderer, with a pixel for each of a viewport's. It knows when the sums must
/// start again.
///
/// @code
/// film.follow(frame, {program});
/// program["trace"].run(film.pixels(), film.sums(), film.pixel_to_world(), film.passes());
/// frame.draw(tandem::Exposure{.light = film.sums(), .size = film.size()});
/// @endcode
class Film {
 public:
  /// It takes no memory until `sums` or `texture` is called. `bridge` must outlive it.
  Film(Bridge& bridge, std::string name) : bridge_(&bridge), name_(std::move(name)) {}

  /// Begins a pass. It first restarts, and returns true, if this is the first pass, if the viewport's size or
  /// camera has changed since the last, if the user has changed a parameter, or if one of `programs` has been
  /// reloaded.
  bool follow(Viewport& viewport, std::initializer_list<Program> programs = {});
  /// Sets the sums to zero. Call it when something else that the light depends on has changed.
  void restart();
  /// How many passes came before this one, since the last restart.
  std::uint32_t passes() const { return passes_; }

  /// The viewport's size.
  glm::ivec2 size() const { return size_; }
  /// A work item for each pixel.
  Range pixels() const { return {static_cast<std::size_t>(size_.x), static_cast<std::size_t>(size_.y)}; }
  /// Takes (x, y, depth, 1) to the world, once the result is divided by its w. Pixels count from the top left
  /// corner, and depths from 0 at the near plane to 1 at the far one. A kernel takes it as a `float16`.
  glm::mat4 pixel_to_world() const;

  /// For each pixel, the top row first, the sums of red, green and blue, and of the samples' weights.
  const SharedBuffer<glm::vec4>& sums();
  /// An `rgba32f` texture of the same size, for kernels that write an image. A restart does not clear it.
  const SharedTexture& texture();
  /// Writes the light, divided by its weights, as a NumPy array of floats of the shape (height, width, 3).
  /// That is the texture's if there is one, and otherwise that of the sums.
  void save(const std::filesystem::path& path);

 private:
  Bridge* bridge_;
  std::string name_;
  glm::ivec2 size_{1};
  std::optional<Camera> camera_;
  std::vector<std::uint64_t> versions_;
  std::uint32_t passes_ = 0;
  SharedBuffer<glm::vec4> sums_;
  SharedTexture texture_;
};

}  // namespace tandem
