#pragma once

#include <filesystem>
#include <fstream>

#include <tandem/compute/device.hpp>
#include <tandem/core/detail/files.hpp>

#include "output/output_kind.hpp"

namespace tandem::engine {

/// Writes the file of `--trace` during the run. It holds either a timeline in the Trace Event format, or the
/// buffer uses.
class Trace {
 public:
  /// Throws `usage` unless the name ends in .json or .trace.
  explicit Trace(const std::filesystem::path& path);

  OutputKind kind() const { return is_timeline_ ? OutputKind::timeline : OutputKind::uses; }
  /// The device must live until `close`.
  void attach(Device& device);
  void end_frame();
  /// Finishes writing, and returns the file for the caller to rename. Returns null if nothing was traced, or
  /// if writing has already failed with an error.
  PendingFile* close();

 private:
  void check_stream();

  std::filesystem::path path_;
  bool is_timeline_;
  PendingFile file_;
  std::ofstream stream_;
  Device* device_ = nullptr;
  bool has_failed_ = false;
};

}  // namespace tandem::engine
