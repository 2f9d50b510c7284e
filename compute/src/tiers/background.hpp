#pragma once

#include <chrono>
#include <future>

#include <tandem/core/bytes.hpp>

namespace tandem::detail {

/// A buffer of this size or more is read and written on a thread of its own. For a smaller one, starting the
/// thread would take as long as the work.
inline constexpr Bytes least_background_bytes = 256 * kib;

template <class T>
bool is_ready(const std::future<T>& work) {
  return work.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
}

}  // namespace tandem::detail
