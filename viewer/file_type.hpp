#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include <tandem/engine/run.hpp>
#include <tandem/io/file_kind.hpp>
#include <tandem/io/points.hpp>
#include <tandem/io/volume_source.hpp>

#include "scene_file.hpp"

namespace tandem::viewer {

/// Data that the program which hosts the viewer has in place of a file. At most one is set.
struct HeldData {
  std::shared_ptr<const VolumeSource> volume;
  std::shared_ptr<const PointSource> points;

  /// It is empty if there is no data.
  std::string name() const { return volume ? volume->info().name : points ? points->info().name : ""; }
};

/// A file, and how to read it.
struct FileRequest {
  std::filesystem::path path;
  /// Those of its type's flags that were given, with their values.
  TextValues flags;
  /// A file in another unit converts itself to this one, if that has a name.
  SceneUnit scene_unit;
  /// If there is any, `path` is empty.
  HeldData held;

  std::optional<std::string> flag(const std::string& name) const;
};

/// Makes the SceneFile of what has been read. It runs on the thread of the frame loop, perhaps within a
/// frame.
using FileMaker = std::function<std::unique_ptr<SceneFile>(const FileContext&)>;

/// All that the viewer knows of one kind of file.
struct FileType {
  FileKind kind = FileKind::volume;
  /// The flags that say how to read or show a file. A session keeps their values.
  std::vector<AppArgument> flags;
  /// The flags about this machine. They apply to every file that the run opens, and no session keeps them.
  std::vector<AppArgument> machine_flags;
  /// The parameters that do not depend on the data, and so are saved for all files of this kind.
  std::vector<std::string> general_parameters;
  /// Declares every parameter that such a file can have, so that `--set` and `--help` know them before one is
  /// open. `is_narrow` says whether the program takes only this kind of file.
  void (*declare)(ParameterGroup& group, bool is_narrow) = nullptr;
  /// Does the slow part of opening, on a thread of its own. It must not use the App. A StopScope ends it if
  /// the user cancels.
  FileMaker (*read)(const FileRequest& request) = nullptr;
  /// Reads the whole file for `--describe`, and prints its notes. The narrow program has fewer keys.
  nlohmann::ordered_json (*describe)(const FileRequest& request, bool is_narrow) = nullptr;
  /// What the narrow program shows without a file. It runs before the first frame.
  FileMaker (*generate)(App& app) = nullptr;
};

const FileType& scan_type();
const FileType& cloud_type();
const FileType& mesh_type();
const FileType& type_of(FileKind kind);
/// Looks at the file, unless a flag settles its kind, as it may for an array that could be either.
FileKind kind_to_open(const std::filesystem::path& path, const TextValues& flags);

/// The flag `--part`, which several types have.
AppArgument part_flag();
/// Adds the keys "part" and "parts" to a description, unless they are empty.
void describe_parts(const std::string& part, const std::vector<std::string>& parts,
                    nlohmann::ordered_json& json);
nlohmann::ordered_json json_of(glm::dvec3 vector);
/// Prints each note as a line on standard error.
void print_notes(std::span<const std::string> notes);
/// The last name in the path of a file or a folder.
std::string short_name(const std::filesystem::path& path);

}  // namespace tandem::viewer
