#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace tandem::io {

/// The part of a file that is opened, and what the user is told of the others.
struct PartChoice {
  std::size_t index = 0;
  std::vector<std::string> names;
  /// Says which part was assumed, if there are several and the user named none.
  std::string note;

  /// Fills in the parts, the part and the note of a VolumeInfo or a PointSourceInfo.
  template <class Info>
  void record_in(Info& info) const {
    info.parts = names;
    info.part = names[index];
    if (!note.empty()) info.notes.push_back(note);
  }
};

/// Finds `wanted` among `names`, of which there is at least one. A leading slash may be left out. If nothing
/// is wanted, the part is `names[preferred]`. Throws `usage`, and lists the names, if it is not there.
PartChoice choose_part(const std::filesystem::path& path, std::vector<std::string> names,
                       std::string_view wanted, std::size_t preferred = 0);

/// Adds " (2)", " (3)" and so on to names that came before, and numbers from 0 those that are empty.
std::vector<std::string> distinct_names(std::vector<std::string> names);

/// Lists the first of `names` for a message, as in "'a', 'b' and 40 more".
std::string list_of_parts(std::span<const std::string> names);

}  // namespace tandem::io
