#pragma once

#include <filesystem>
#include <string>
#include <variant>
#include <vector>

#include <tandem/engine/storable.hpp>

namespace tandem {

class App;

/// One thing that a checkpoint holds.
struct CheckpointItem {
  /// Its name in the file. A buffer's own name is not used, since a ping-pong swaps its buffers.
  std::string name;
  /// A buffer or the like, or a SlabGrid with all its arrays and its count of steps.
  std::variant<Storable, SlabGrid> data;
};

/// Writes `items` to a file, with the App's parameters, time and plots. It works under any budget. The file
/// appears whole or not at all, even if the process is killed, and it replaces no file but an earlier
/// checkpoint.
///
/// @code
/// tandem::save_checkpoint(app, "run.checkpoint", {{"positions", positions}, {"heat", grid}});
/// @endcode
void save_checkpoint(App& app, const std::filesystem::path& path, const std::vector<CheckpointItem>& items);

/// Restores `items` from a checkpoint, with the App's parameters, time and plots. It throws `file_format`,
/// and changes nothing, if the file is damaged, lacks one of them, or has it in another type or size.
///
/// A parameter that was given with `--set` keeps that value. One that is not declared yet gets its value when
/// it is, so a call with no items, before `App::count`, restores the sizes that the program then allocates.
void restore_checkpoint(App& app, const std::filesystem::path& path,
                        const std::vector<CheckpointItem>& items = {});

/// Throws now what `save_checkpoint` would throw later because of `path` itself. Call it before a long run.
void check_checkpoint_path(const std::filesystem::path& path);

}  // namespace tandem
