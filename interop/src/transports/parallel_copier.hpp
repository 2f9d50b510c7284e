#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <span>
#include <thread>
#include <vector>

namespace tandem::detail {

/// memcpy on several threads, since one moves a fraction of what a card's link carries.
class ParallelCopier {
 public:
  /// `threads` counts the caller's. The others start with the first large copy.
  explicit ParallelCopier(unsigned threads) : threads_(threads) {}
  ~ParallelCopier();

  /// Returns when all of it has been copied.
  void copy(std::span<const std::byte> from, std::byte* to);

 private:
  static constexpr std::size_t block = std::size_t{256} << 10;

  void help();
  void copy_blocks();

  unsigned threads_;
  std::vector<std::thread> helpers_;
  // A helper reads these only while it holds a block, and a copy does not end before its blocks do.
  std::span<const std::byte> from_;
  std::byte* to_ = nullptr;
  std::atomic<std::int64_t> unclaimed_ = 0;
  std::atomic<std::int64_t> unfinished_ = 0;
  std::atomic<std::uint32_t> generation_ = 0;
  std::atomic<bool> stopping_ = false;
};

}  // namespace tandem::detail
