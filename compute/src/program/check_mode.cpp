#include "program/check_mode.hpp"

#include <algorithm>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {
namespace {

// As a float the first is a NaN and the second an ordinary number, so arithmetic keeps them apart.
constexpr std::array poisons = {std::byte{0xFF}, std::byte{0x42}};

// A kernel with atomics gives different bytes in each run, and one of them may match the poison's pattern by
// chance. Each trial at least halves that chance. A deterministic kernel that keeps its promise needs only
// two.
constexpr std::size_t most_trials = 40;

}  // namespace

std::vector<std::byte> read_for_check(Driver& driver, const std::string& name, cl_mem memory,
                                      const Part& part) {
  std::vector<std::byte> bytes(part.bytes());
  Command read;
  check_cl(enqueue_read({driver.kernel_queue(), nullptr, read.event.put()}, memory, part, bytes.data()),
           "check mode's read", name);
  check_cl(driver.await(read), "check mode's read", name);
  return bytes;
}

std::vector<std::byte> AccessCheck::fetch(const Watched& watched) const {
  return read_for_check(driver_, watched.name, watched.memory, watched.part);
}

void AccessCheck::store(const Watched& watched, std::span<const std::byte> contents) const {
  Command write;
  check_cl(enqueue_write({driver_.kernel_queue(), nullptr, write.event.put()}, watched.memory, watched.part,
                         contents.data()),
           "check mode's write", watched.name);
  check_cl(driver_.await(write), "check mode's write", watched.name);
}

void AccessCheck::watch(const std::string& name, cl_mem memory, const Part& part, Access access) {
  if (part.bytes() != 0)
    watched_.push_back({name, memory, part, access, read_for_check(driver_, name, memory, part)});
}

bool AccessCheck::record_trial(Watched& watched, std::size_t trial) const {
  std::vector<std::byte> result = fetch(watched);
  if (trial == 0) {
    watched.results[0] = std::move(result);
    return true;
  }
  if (trial == 1) {
    watched.results[1] = result;
    if (result == watched.results[0]) return false;
    watched.follows_poison.assign(result.size(), true);
  }
  const std::vector<std::byte>& with_same = watched.results[trial % 2];
  const std::vector<std::byte>& with_other = watched.results[1 - trial % 2];
  bool any = false;
  for (std::size_t at = 0; at < watched.follows_poison.size(); ++at) {
    if (result[at] != with_same[at] || result[at] == with_other[at]) watched.follows_poison[at] = false;
    any = any || watched.follows_poison[at];
  }
  return any;
}

void AccessCheck::try_overwrites(const std::function<void()>& run) {
  const auto put_back = [&] {
    for (const Watched& watched : watched_) store(watched, watched.before);
  };
  bool is_in_doubt = std::ranges::count(watched_, Access::overwrite, &Watched::access) != 0;
  for (std::size_t trial = 0; trial < most_trials && std::exchange(is_in_doubt, false); ++trial) {
    try {
      for (const Watched& watched : watched_) {
        if (watched.access == Access::overwrite)
          store(watched, std::vector(watched.part.bytes(), poisons[trial % 2]));
      }
      run();
      for (Watched& watched : watched_) {
        if (watched.access == Access::overwrite && record_trial(watched, trial)) is_in_doubt = true;
      }
    } catch (const Error&) {
      if (!driver_.is_lost()) put_back();
      throw;
    }
    put_back();
  }
}

void AccessCheck::verify() const {
  for (const Watched& watched : watched_) {
    if (watched.access == Access::read && fetch(watched) != watched.before) {
      throw make_error(ErrorCode::access_violation, watched.name,
                       "the kernel '{}' changed '{}', which it declares const. Drop the const, or pass "
                       "read_write(buffer).",
                       kernel_, watched.name);
    }
    const auto unwritten = std::find(watched.follows_poison.begin(), watched.follows_poison.end(), true);
    if (unwritten == watched.follows_poison.end()) continue;
    throw make_error(ErrorCode::access_violation, watched.name,
                     "the kernel '{}' was to overwrite '{}' but left byte {} unwritten, or read it first. "
                     "Write every byte, or pass the buffer without overwrite().",
                     kernel_, watched.name,
                     watched.part.range.offset + (unwritten - watched.follows_poison.begin()));
  }
}

}  // namespace tandem::detail
