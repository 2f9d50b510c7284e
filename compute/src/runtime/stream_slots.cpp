#include "runtime/stream_slots.hpp"

#include <algorithm>

namespace tandem::detail {
namespace {

using Seconds = std::chrono::duration<double>;

template <class T>
void keep_latest(std::deque<T>& latest, T value) {
  constexpr std::size_t most_kept = 4096;
  if (latest.size() == most_kept) latest.pop_front();
  latest.push_back(value);
}

}  // namespace

StreamSlots::StreamSlots(std::string name, std::vector<Memory> memories, WhenFull when_full)
    : when_full_(when_full),
      all_(memories.begin(), memories.end()),
      free_(std::move(memories)),
      counted_{.name = std::move(name), .frame_bytes = free_.front()->bytes().size()} {}

StreamSlots::Memory StreamSlots::take(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  has_slot_.wait(lock, stop, [&] {
    return is_closed_ || !free_.empty() || (when_full_ == WhenFull::drop_oldest && !committed_.empty());
  });
  if (is_closed_ || stop.stop_requested()) return nullptr;
  if (free_.empty()) {
    free_.push_back(std::move(committed_.front().memory));
    committed_.pop_front();
    ++counted_.dropped;
  }
  Memory memory = std::move(free_.back());
  free_.pop_back();
  return memory;
}

void StreamSlots::commit(Memory memory, double time) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t number = counted_.committed++;
  if (is_closed_) {
    ++counted_.dropped;
    return;
  }
  committed_.push_back({std::move(memory), number, time, Clock::now()});
  has_frame_.notify_one();
  if (when_full_ == WhenFull::drop_oldest) has_slot_.notify_all();
}

void StreamSlots::give_back(Memory memory) {
  const std::scoped_lock lock(mutex_);
  if (!is_closed_) free_.push_back(std::move(memory));
  has_slot_.notify_all();
}

std::optional<StreamSlots::Committed> StreamSlots::claim(std::chrono::nanoseconds timeout) {
  std::unique_lock lock(mutex_);
  // A deadline that lay centuries ahead would overflow.
  const auto limit = std::min<std::chrono::nanoseconds>(timeout, std::chrono::years(1));
  if (limit.count() > 0) has_frame_.wait_for(lock, limit, [&] { return !committed_.empty(); });
  if (committed_.empty()) return std::nullopt;
  Committed frame = std::move(committed_.front());
  committed_.pop_front();
  return frame;
}

void StreamSlots::receive(Committed frame) {
  give_back(std::move(frame.memory));
  const std::scoped_lock lock(mutex_);
  ++counted_.received;
  keep_latest(receipts_, Clock::now());
  keep_latest(unshown_commits_, frame.at);
}

void StreamSlots::mark_shown() {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  for (const Clock::time_point commit : unshown_commits_)
    keep_latest(latencies_, Seconds(now - commit).count());
  unshown_commits_.clear();
}

void StreamSlots::close(bool is_device_lost) {
  const std::scoped_lock lock(mutex_);
  for (const std::weak_ptr<PinnedMemory>& slot : all_) {
    if (const Memory memory = slot.lock(); memory && is_device_lost) memory->skip_unmapping();
  }
  is_closed_ = true;
  counted_.dropped = counted_.committed - counted_.received;
  free_.clear();
  committed_.clear();
  has_slot_.notify_all();
}

void StreamSlots::abandon() {
  for (const std::weak_ptr<PinnedMemory>& slot : all_) abandoned_.push_back(slot.lock());
  close(true);
}

std::size_t StreamSlots::waiting() const {
  const std::scoped_lock lock(mutex_);
  return counted_.committed - counted_.received - counted_.dropped;
}

StreamStats StreamSlots::stats() const {
  std::unique_lock lock(mutex_);
  StreamStats stats = counted_;
  if (receipts_.size() > 1) {
    // The span reaches back a second, and further if it takes that to hold two frames.
    const Clock::time_point now = Clock::now();
    const auto first =
        std::min(std::ranges::lower_bound(receipts_, now - std::chrono::seconds(1)), receipts_.end() - 2);
    const auto frames = static_cast<double>(receipts_.end() - first);
    stats.rate = std::min((frames - 1) / Seconds(receipts_.back() - *first).count(),
                          frames / Seconds(now - *first).count());
  }
  std::vector<double> latencies(latencies_.begin(), latencies_.end());
  lock.unlock();
  if (latencies.empty()) return stats;
  const auto percentile = [&](std::ptrdiff_t percent) {
    const auto place = latencies.begin() + (std::ssize(latencies) * percent - 1) / 100;
    std::ranges::nth_element(latencies, place);
    return *place;
  };
  stats.median_latency = percentile(50);
  stats.p99_latency = percentile(99);
  stats.max_latency = percentile(100);
  return stats;
}

}  // namespace tandem::detail
