#pragma once

#include <support/scratch.hpp>
#include <tandem/tandem.hpp>

#include "dice.hpp"

namespace soak {

/// A volume and a cloud, written to new files and opened as a viewer opens them.
class OpenFiles {
 public:
  /// The volume is a cube of `side` voxels, and the cloud has a point for each voxel of one face.
  OpenFiles(Dice& dice, int side);

  void draw(tandem::Frame& frame) const;
  /// Throws unless what has been loaded so far is what the files hold. Returns how many voxels it compared.
  std::size_t verify(Dice& dice) const;

 private:
  std::uint8_t value_at(int index) const;
  std::filesystem::path write_volume() const;
  std::filesystem::path write_cloud() const;

  int side_;
  std::uint32_t seed_;
  tandem::test::Scratch folder_;
  tandem::Scan scan_;
  tandem::PointCloud cloud_;
};

}  // namespace soak
