#include "runtime/use_logger.hpp"

#include <utility>

namespace tandem::detail {

std::uint32_t UseLogger::index_of(const Entry& entry) {
  const auto [known, is_new] = indices_.try_emplace(entry.id, log_.buffers.size());
  if (is_new) log_.buffers.push_back({entry.bytes(), entry.priority()});
  return known->second;
}

void UseLogger::use(std::span<const Use> uses) {
  // A program may go on launching without ever ending a frame.
  if (!is_logging_ || frame_.size() >= UseLog::most_steps_in_a_frame) return;
  const std::size_t first = frame_.size();
  for (const auto [entry, access, is_write_verified] : uses) {
    if (entry->is_fixed()) continue;
    frame_.push_back(
        {.buffer = index_of(*entry), .access = access, .finds_zeros = entry->copies.are_zeros()});
  }
  if (frame_.size() != first) frame_.push_back({UseLog::Event::launch});
}

void UseLogger::write(const Entry& entry) {
  if (is_logging_ && frame_.size() < UseLog::most_steps_in_a_frame)
    frame_.push_back({UseLog::Event::write, index_of(entry)});
}

void UseLogger::discard(const Entry& entry) {
  if (const auto known = indices_.find(entry.id);
      known != indices_.end() && is_logging_ && frame_.size() < UseLog::most_steps_in_a_frame)
    frame_.push_back({UseLog::Event::discard, known->second});
}

void UseLogger::drop(const Entry& entry) {
  if (const auto known = indices_.extract(entry.id); known && is_logging_)
    frame_.push_back({UseLog::Event::drop, known.mapped()});
}

void UseLogger::end_frame() {
  log_.steps += frame_.size();
  if (is_logging_) log_.frames.push_back(std::exchange(frame_, {}));
  is_logging_ = !log_.is_full();
}

}  // namespace tandem::detail
