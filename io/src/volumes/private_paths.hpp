#pragma once

#include <filesystem>

#include <boost/algorithm/string/replace.hpp>

#include <tandem/core/error.hpp>

namespace tandem::io {

/// Runs `work`. In any Error that it throws, `opened` and the path concerned become excerpts, which reports
/// leave out. Scans are often named after their patient.
template <class Work>
auto with_private_paths(const std::filesystem::path& opened, Work work) {
  try {
    return work();
  } catch (const Error& error) {
    std::string message = error.marked();
    for (const std::string& path : {error.resource(), opened.string()})
      boost::replace_all(message, "'" + path + "'", "'" + excerpt(path) + "'");
    throw Error(error.code(), error.resource(), message);
  }
}

}  // namespace tandem::io
