#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include <tandem/cluster/slab_grid.hpp>

namespace tandem::cluster {

/// One thing that a checkpoint holds.
struct CheckpointItem {
  /// Its name in the file.
  std::string name;
  /// Data of which every rank has the same copy, or a grid that they share.
  std::variant<Storable, SlabGrid> data;
};

/// Writes the file that tandem::save_checkpoint would write in a single process. All ranks call it, and rank
/// 0 writes. Throws `invalid_argument` if the ranks' copies of an item differ.
void save_checkpoint(App& app, const std::filesystem::path& path, const std::vector<CheckpointItem>& items);

/// Restores a checkpoint that any number of ranks has saved, as tandem::restore_checkpoint does. All ranks
/// call it, and each must be able to read the file.
void restore_checkpoint(App& app, const std::filesystem::path& path,
                        const std::vector<CheckpointItem>& items = {});

}  // namespace tandem::cluster
