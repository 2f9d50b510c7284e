#include "transports/parallel_copier.hpp"

#include <algorithm>
#include <cstring>

namespace tandem::detail {

ParallelCopier::~ParallelCopier() {
  stopping_ = true;
  ++generation_;
  generation_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

void ParallelCopier::copy(std::span<const std::byte> from, std::byte* to) {
  const auto blocks = static_cast<std::int64_t>((from.size() + block - 1) / block);
  if (blocks < 4 || threads_ < 2) {
    std::memcpy(to, from.data(), from.size());
    return;
  }
  while (helpers_.size() + 1 < threads_) helpers_.emplace_back([this] { help(); });
  from_ = from;
  to_ = to;
  unfinished_ = blocks;
  unclaimed_ = blocks;
  ++generation_;
  generation_.notify_all();
  copy_blocks();
  // What remains is one block on each helper: less time than it takes to sleep and be woken.
  while (unfinished_ != 0) std::this_thread::yield();
}

void ParallelCopier::help() {
  while (true) {
    const std::uint32_t seen = generation_;
    if (stopping_) return;
    copy_blocks();
    generation_.wait(seen);
  }
}

void ParallelCopier::copy_blocks() {
  for (std::int64_t left = unclaimed_--; left > 0; left = unclaimed_--) {
    const std::size_t offset = static_cast<std::size_t>(left - 1) * block;
    std::memcpy(to_ + offset, from_.data() + offset, std::min(block, from_.size() - offset));
    --unfinished_;
  }
}

}  // namespace tandem::detail
