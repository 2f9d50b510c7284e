#include "program/check_mode.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace tandem::detail {
namespace {

// As a float it is a NaN that no arithmetic produces, so reading it shows in the results too.
constexpr std::array poison = {std::byte{0xE1}, std::byte{0xA5}, std::byte{0xC5}, std::byte{0xFF}};

}  // namespace

std::vector<std::byte> AccessCheck::fetch(const Watched& watched) const {
  std::vector<std::byte> bytes(watched.part.bytes());
  Command read;
  check_cl(enqueue_read({driver_.kernel_queue(), nullptr, read.event.put()}, watched.memory, watched.part,
                        bytes.data()),
           "check mode's read", watched.name);
  check_cl(driver_.await(read), "check mode's read", watched.name);
  return bytes;
}

void AccessCheck::watch(const std::string& name, cl_mem memory, const Part& part, Access access) {
  if (access == Access::read_write || part.bytes() == 0) return;
  Watched& watched = watched_.emplace_back(Watched{name, memory, part, access});
  if (access == Access::read) {
    watched.hash = XXH3_64bits(fetch(watched).data(), part.bytes());
    return;
  }
  std::vector<std::byte> bytes(part.bytes());
  for (std::size_t i = 0; i < bytes.size(); ++i) bytes[i] = poison[i % poison.size()];
  Command write;
  check_cl(enqueue_write({driver_.kernel_queue(), nullptr, write.event.put()}, memory, part, bytes.data()),
           "check mode's write", name);
  check_cl(driver_.await(write), "check mode's write", name);
}

void AccessCheck::verify(const std::string& kernel) const {
  for (const Watched& watched : watched_) {
    const std::vector<std::byte> bytes = fetch(watched);
    if (watched.access == Access::read) {
      if (XXH3_64bits(bytes.data(), bytes.size()) == watched.hash) continue;
      throw Error(
          ErrorCode::access_violation, watched.name,
          fmt::format("the kernel '{}' changed '{}', which it declares const. Drop the const, or pass "
                      "read_write(buffer).",
                      kernel, watched.name));
    }
    // Whole words only: a single byte equals the poison by chance.
    for (std::size_t at = 0; at + poison.size() <= bytes.size(); at += poison.size()) {
      if (!std::ranges::equal(std::span(bytes).subspan(at, poison.size()), poison)) continue;
      throw Error(
          ErrorCode::access_violation, watched.name,
          fmt::format("the kernel '{}' was to overwrite '{}' but left byte {} unwritten, or read it first. "
                      "Write every byte, or pass the buffer without overwrite().",
                      kernel, watched.name, watched.part.range.offset + at));
    }
  }
}

}  // namespace tandem::detail
