#include <tandem/cluster/checkpoint.hpp>

#include <algorithm>
#include <map>

#include <tandem/compute/detail/grid_access.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/checkpoint.hpp>
#include <tandem/engine/detail/checkpoint_names.hpp>

#include "job.hpp"
#include "whole_arrays.hpp"

namespace tandem::cluster {
namespace {

/// The items under the names that the file has for them, where a grid is its count of steps and each of its
/// arrays.
class FileItems {
 public:
  explicit FileItems(const std::vector<CheckpointItem>& items) {
    for (const auto& [name, data] : items) {
      const auto* const grid = std::get_if<SlabGrid>(&data);
      if (grid == nullptr) {
        copies_.push_back({name, std::get<Storable>(data)});
        continue;
      }
      GridShare& share = GridShare::of(*grid);
      copies_.push_back({name, Storable(std::span(&(steps_[&share] = grid->steps()), 1))});
      for (const DynamicGridArray& array : share.local.arrays()) {
        arrays_.push_back({&share, array});
        array_names_.push_back(engine::stored_name(name, array));
      }
    }
  }

  /// Those of which each rank has a copy.
  const std::vector<tandem::CheckpointItem>& copies() const { return copies_; }

  /// Calls `use` in rank 0, with all the items.
  void with_all(const App& app,
                const std::function<void(const std::vector<tandem::CheckpointItem>&)>& use) const {
    with_whole_arrays(Job::network_of(app).get(), arrays_, [&](std::span<const Storable> wholes) {
      std::vector<tandem::CheckpointItem> all = copies_;
      for (std::size_t i = 0; i < wholes.size(); ++i) all.push_back({array_names_[i], wholes[i]});
      use(all);
    });
  }

  void give_grids_their_steps() const {
    for (const auto& [grid, steps] : steps_) detail::GridAccess::set_steps(grid->local, steps);
  }

 private:
  std::vector<tandem::CheckpointItem> copies_;
  std::map<GridShare*, std::uint64_t> steps_;
  std::vector<SharedArray> arrays_;
  std::vector<std::string> array_names_;
};

/// Only rank 0's copy is saved, so any other that differed would be lost.
void require_same_copies(Job& job, const std::string& name, const Storable& data) {
  std::vector<std::size_t> hashes;
  data.for_each_piece([&](Bytes offset, std::span<std::byte> piece) {
    data.read(offset, piece);
    hashes.push_back(
        std::hash<std::string_view>()({reinterpret_cast<const char*>(piece.data()), piece.size()}));
  });
  const auto all = job.gather("the saving of a checkpoint", hashes);
  if (std::ranges::count(all, hashes) == std::ssize(all)) return;
  throw make_error(
      ErrorCode::invalid_argument, name,
      "the ranks' copies of '{}' differ, and a checkpoint holds only one. Put data that is divided among "
      "ranks in a cluster::SlabGrid, or have each rank call tandem::save_checkpoint with a file of its own.",
      name);
}

}  // namespace

void save_checkpoint(App& app, const std::filesystem::path& path, const std::vector<CheckpointItem>& items) {
  const FileItems file(items);
  if (Job* const job = Job::of(app)) {
    for (const auto& [name, data] : file.copies()) require_same_copies(*job, name, std::get<Storable>(data));
  }
  file.with_all(app, [&](const auto& all) { tandem::save_checkpoint(app, path, all); });
}

void restore_checkpoint(App& app, const std::filesystem::path& path,
                        const std::vector<CheckpointItem>& items) {
  const FileItems file(items);
  file.with_all(app, [&](const auto& all) { tandem::restore_checkpoint(app, path, all); });
  if (rank(app) != 0) tandem::restore_checkpoint(app, path, file.copies());
  file.give_grids_their_steps();
}

}  // namespace tandem::cluster
