#pragma once

// The file of a checkpoint, which docs/checkpoints.md describes.

#include <map>
#include <string>
#include <vector>

#include <tandem/engine/storable.hpp>
#include <tandem/io/detail/file.hpp>

#include "scene/plots.hpp"

namespace tandem::engine {

inline constexpr std::string_view checkpoint_signature = "\x89TANDEM\n";

/// What a checkpoint holds besides its arrays.
struct RunState {
  double time = 0;
  /// The values as `--set` takes them.
  std::map<std::string, std::string> parameters;
  std::vector<SavedSeries> series;
};

using NamedArrays = std::map<std::string, Storable>;

void write_checkpoint(const std::filesystem::path& path, const RunState& state, const NamedArrays& arrays);

/// Each function throws `file_format`, naming the file, if the part that it reads is damaged.
class CheckpointFile {
 public:
  explicit CheckpointFile(const std::filesystem::path& path);

  const RunState& state() const { return state_; }
  /// Throws unless the file has an array of this name, type and shape, and its checksum holds.
  void verify(const std::string& name, const Storable& data) const;
  /// Fills `data` from an array that has been verified.
  void read(const std::string& name, const Storable& data) const;

 private:
  struct Stored {
    std::string description;
    Bytes offset = 0;
    Bytes bytes = 0;
  };

  void read_header(const std::string& header, Bytes offset);

  io::File file_;
  RunState state_;
  std::map<std::string, Stored> arrays_;
  std::uint64_t header_checksum_ = 0;
};

}  // namespace tandem::engine
