#include "open_files.hpp"

#include <fmt/format.h>

#include <stdexcept>

namespace soak {

OpenFiles::OpenFiles(Dice& dice, int side)
    : side_(side),
      seed_(dice.word()),
      scan_(tandem::VolumeFile(write_volume()), {.cache_directory = folder_ / "pyramids"}),
      cloud_(tandem::open_points(write_cloud(), {.is_geographic = false})) {}

std::uint8_t OpenFiles::value_at(int index) const {
  return static_cast<std::uint8_t>((seed_ + static_cast<std::uint32_t>(index)) * 2654435761U >> 24);
}

std::filesystem::path OpenFiles::write_volume() const {
  std::string voxels;
  for (int index = 0; index < side_ * side_ * side_; ++index) voxels += static_cast<char>(value_at(index));
  return folder_.write(fmt::format("noise_{0}x{0}x{0}_uint8.raw", side_), voxels);
}

std::filesystem::path OpenFiles::write_cloud() const {
  std::string rows = "x,y,z\n";
  for (int index = 0; index < side_ * side_; ++index)
    rows += fmt::format("{},{},{}\n", 1 + index % side_, 1 + index / side_, value_at(index));
  return folder_.write("hills.csv", rows);
}

void OpenFiles::draw(tandem::Frame& frame) const {
  tandem::Viewport viewport = frame.viewport({.name = "files", .area = {0.0f, 0.7f, 0.3f, 0.3f}});
  viewport.draw(tandem::Volume{.data = scan_});
  viewport.draw(tandem::Cloud{.points = cloud_, .opacity = 0.5f});
}

std::size_t OpenFiles::verify(Dice& dice) const {
  std::size_t compared = 0;
  const int index = dice.between(0, side_ * side_ * side_ - 1);
  if (const auto voxel = scan_.value_at({index % side_, index / side_ % side_, index / side_ / side_})) {
    if (*voxel != value_at(index))
      throw std::runtime_error(
          fmt::format("voxel {} is {}, and should be {}", index, *voxel, value_at(index)));
    ++compared;
  }
  if (cloud_.progress() == 1.0f && std::cmp_not_equal(cloud_.size(), side_ * side_))
    throw std::runtime_error(fmt::format("the cloud has {} points of {}", cloud_.size(), side_ * side_));
  return compared;
}

}  // namespace soak
