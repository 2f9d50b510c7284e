#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tandem/tandem.hpp>

namespace tandem::bench {

/// One rank's part of a scene. Each is cheap to draw, so that its frames are mostly the combining.
struct RankScene {
  std::string name;
  std::function<void(Frame&)> draw;
};

/// Makes the scenes for one of `ranks` slabs along z, and aims the camera. A volume has `side` cubed voxels
/// in all.
std::vector<RankScene> rank_scenes(App& app, int rank, int ranks, int side);

}  // namespace tandem::bench
