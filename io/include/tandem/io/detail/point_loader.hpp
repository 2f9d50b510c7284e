#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <tandem/io/detail/point_clusters.hpp>

namespace tandem {

/// Reads and clusters the pieces of a source on helper threads, and hands them to one consumer in order. It
/// works only a few pieces ahead, so its memory does not grow with the source.
class PointLoader {
 public:
  PointLoader(std::shared_ptr<const PointSource> source, const PointSurvey& survey);

  /// How many pieces have been taken.
  std::uint64_t taken() const { return taken_; }
  bool finished() const { return taken_ == source_->piece_count(); }
  /// Swaps the next piece into `piece`. Returns false if that is not ready within `timeout`. Throws what
  /// reading it threw.
  bool take(ClusteredPoints& piece, std::chrono::milliseconds timeout);

 private:
  struct Slot {
    ClusteredPoints piece;
    std::exception_ptr failure;
    bool is_ready = false;
  };

  void work(const std::stop_token& stop, const PointSurvey& survey);

  std::shared_ptr<const PointSource> source_;
  std::mutex mutex_;
  std::condition_variable slot_filled_;
  std::condition_variable_any slot_freed_;
  std::vector<Slot> slots_;
  std::uint64_t started_ = 0;
  std::uint64_t taken_ = 0;
  // This comes last, so that the threads stop before the other members are destroyed.
  std::vector<std::jthread> workers_;
};

}  // namespace tandem
