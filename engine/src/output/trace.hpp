#pragma once

#include <filesystem>
#include <fstream>
#include <string_view>

#include <tandem/compute/device.hpp>
#include <tandem/core/files.hpp>

namespace tandem::engine {

/// The file of `--trace`, written as the run goes: a timeline in the Trace Event format, or the buffer uses.
class Trace {
 public:
  /// Throws `usage` unless the name ends in .json or .trace.
  explicit Trace(const std::filesystem::path& path);

  /// The device must live until `finish`.
  void attach(Device& device);
  void end_frame();
  void finish();

 private:
  void write_span(std::string_view name, std::string_view category, int track, Milliseconds start,
                  Milliseconds duration, std::string_view arguments);
  void check_stream() const;

  std::filesystem::path path_;
  bool is_timeline_;
  PendingFile file_;
  std::ofstream stream_;
  Device* device_ = nullptr;
};

}  // namespace tandem::engine
