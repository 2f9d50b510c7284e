#pragma once

// The flags that say how to read a file, and opening the argument "file" as they say.

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tandem/engine/app.hpp>
#include <tandem/engine/run.hpp>
#include <tandem/io/points.hpp>
#include <tandem/io/volume_source.hpp>

namespace tandem::viewer {

using Arguments = std::vector<AppArgument>;

/// The flags that only volumes have a use for, and those that only points have.
Arguments volume_flags();
Arguments point_flags();
/// The flag that chooses a part of either.
Arguments part_flags();
Arguments joined(std::initializer_list<Arguments> lists);

/// Throws `usage` if one of `flags` is given. The message is that flag, followed by `reason`.
void refuse_flags(const App& app, const Arguments& flags, const std::string& reason);

/// Prints each note as a line on standard error.
void print_notes(std::span<const std::string> notes);

struct OpenVolume {
  std::shared_ptr<const VolumeSource> source;
  VolumeSelection selection;
};

/// Throws `usage` for a channel or a time step that the file lacks.
OpenVolume open_volume(const App& app);
/// The source's own notes, and which channel and time step are shown if the user did not choose them.
std::vector<std::string> notes_on(const App& app, const OpenVolume& volume);

std::shared_ptr<const PointSource> open_points(const App& app);

}  // namespace tandem::viewer
