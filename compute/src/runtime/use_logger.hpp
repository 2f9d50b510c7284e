#pragma once

#include <span>
#include <unordered_map>

#include <tandem/compute/detail/use_log.hpp>

#include "residency/entry.hpp"

namespace tandem::detail {

/// Fills a UseLog, from the start of the next frame until the log is full.
class UseLogger {
 public:
  void use(std::span<const Use> uses);
  void write(const Entry& entry);
  void discard(const Entry& entry);
  void drop(const Entry& entry);
  void end_frame();

  const UseLog& log() const { return log_; }
  UseLog take() { return std::move(log_); }

 private:
  std::uint32_t index_of(const Entry& entry);

  UseLog log_;
  /// The index in the log of each buffer that it has met.
  std::unordered_map<BufferId, std::uint32_t> indices_;
  /// What the frame in progress has added. The log takes only whole frames.
  std::vector<UseLog::Step> frame_;
  bool is_logging_ = false;
};

}  // namespace tandem::detail
