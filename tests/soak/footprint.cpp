#include "footprint.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>

#include <tandem/interop/detail/gl/context.hpp>

namespace soak {
namespace {

std::uint64_t count_entries(const std::filesystem::path& folder) {
  return static_cast<std::uint64_t>(std::distance(std::filesystem::directory_iterator(folder), {}));
}

tandem::Bytes resident_bytes() {
  malloc_trim(0);
  tandem::Bytes all_pages = 0;
  tandem::Bytes resident_pages = 0;
  std::ifstream("/proc/self/statm") >> all_pages >> resident_pages;
  return resident_pages * static_cast<tandem::Bytes>(sysconf(_SC_PAGESIZE));
}

template <class Measure>
std::int64_t growth(std::span<const Footprint> rounds, Measure measure) {
  const auto value = [&](const Footprint& round) {
    return static_cast<std::int64_t>(std::invoke(measure, round));
  };
  const std::size_t quarter = rounds.size() / 4;
  return value(std::ranges::min(rounds.last(quarter), {}, value)) -
         value(std::ranges::max(rounds.first(rounds.size() / 2).last(quarter), {}, value));
}

// Mesa adds writers to its shader cache, up to four, whenever the disk is slow. They are left out.
std::uint64_t count_threads() {
  std::uint64_t count = 0;
  for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string name;
    std::getline(std::ifstream(task.path() / "comm"), name);
    if (name.find(":disk$") == std::string::npos) ++count;
  }
  return count;
}

}  // namespace

void keep_no_free_memory() { mallopt(M_TRIM_THRESHOLD, 128 * tandem::kib); }

Footprint Footprint::measure(const tandem::Device& device) {
  const tandem::MemoryStats memory = device.stats();
  return {.resident = resident_bytes(),
          .ledger = memory.used() + memory.other_card + memory.host + memory.disk,
          .ledger_rows = device.buffers().size(),
          .descriptors = count_entries("/proc/self/fd"),
          .threads = count_threads(),
          .card_free = tandem::gl::free_memory()};
}

std::string Footprint::describe() const {
  return fmt::format("resident {} KiB, ledger {} B in {} rows, {} descriptors, {} threads{}",
                     resident / tandem::kib, ledger, ledger_rows, descriptors, threads,
                     card_free ? fmt::format(", {} KiB free on the card", *card_free / tandem::kib) : "");
}

std::vector<std::string> find_growth(std::span<const Footprint> rounds, tandem::Bytes allowance) {
  std::vector<std::string> breaches;
  const auto limit = [&](std::string_view what, auto measure, std::uint64_t allowed) {
    const std::int64_t grown = growth(rounds, measure);
    if (grown > static_cast<std::int64_t>(allowed))
      breaches.push_back(fmt::format("{} grew by {}", what, grown));
  };
  limit("resident bytes", &Footprint::resident, allowance);
  // The overlay's vertex buffer keeps the largest size that it has needed.
  limit("bytes in the ledger", &Footprint::ledger, 256 * tandem::kib);
  limit("rows in the ledger", &Footprint::ledger_rows, 0);
  limit("open descriptors", &Footprint::descriptors, 0);
  limit("threads", &Footprint::threads, 0);
  limit(
      "bytes taken on the card",
      [](const Footprint& round) { return -static_cast<std::int64_t>(round.card_free.value_or(0)); },
      allowance);
  return breaches;
}

}  // namespace soak
