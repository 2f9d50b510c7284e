#include "tiers/spill_file.hpp"

#include <xxhash.h>

#include <algorithm>
#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/paths.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/temporary_file.hpp>

#include "tiers/sparse_file.hpp"

namespace tandem::detail {
namespace {

constexpr Bytes record_alignment = 512;
constexpr std::string_view spill_remedy =
    "Name a writable folder with room in --spill-dir, or raise --host-budget.";

}  // namespace

SpillFile::SpillFile(const std::filesystem::path& directory, Logger log)
    : log_(std::move(log)), directory_(directory.empty() ? cache_directory() : directory) {
  holes_.give({0, Bytes{1} << 62});
  if (!directory.empty()) open_file();
}

void SpillFile::open_file() {
  std::error_code failure;
  file_ = TemporaryFile(directory_, TemporaryFile::owner_only, failure).take_descriptor();
  if (failure) throw file_error("spill into", directory_, failure.value(), spill_remedy);
  if (is_in_memory(file_)) {
    log_.warning(
        fmt::format("the spill folder '{}' is itself in memory, so spilling frees none. Name one on a disk "
                    "with --spill-dir.",
                    directory_.string()));
  }
}

SpillRecord SpillFile::allocate(Bytes size) {
  if (!file_) {
    std::error_code unwritable;
    std::filesystem::create_directories(directory_, unwritable);
    open_file();
  }
  const Bytes padded = round_up(size, record_alignment);
  const std::optional<Bytes> reused = idle_.take(padded);
  if (reused) idle_bytes_ -= padded;
  SpillRecord record;
  record.file_ = {this, {{reused ? *reused : holes_.take(padded).value(), size}}};
  in_use_ += size;
  return record;
}

void SpillRecord::GiveBack::operator()(SpillFile* file) const { file->give_back(range); }

// A loop spills as much as it restores, and writing over old blocks is faster than getting new ones. So the
// blocks go back to the file system only once they amount to half of what is in use.
void SpillFile::give_back(ByteRange range) {
  const Bytes padded = round_up(range.size, record_alignment);
  in_use_ -= range.size;
  idle_.give({range.offset, padded});
  idle_bytes_ += padded;
  if (idle_bytes_ <= in_use_ / 2) return;
  idle_bytes_ = 0;
  while (const std::optional<ByteRange> idle = idle_.take_first()) {
    // Only whole blocks are freed, so the hole takes in the blocks that it shares with its neighbours.
    const ByteRange hole = holes_.give(*idle);
    const Bytes begin = std::max(hole.offset, idle->offset / page_bytes * page_bytes);
    const Bytes end = std::min(hole.end(), round_up(idle->end(), page_bytes));
    punch_hole(file_, {begin, end - begin});
  }
  // This also serves a file system that cannot make holes.
  if (in_use_ == 0 && !make_empty(file_)) log_.debug("the empty spill file cannot be shortened");
}

void SpillFile::append(SpillRecord& record, std::span<const std::byte> data, const std::string& buffer) {
  const Bytes start = record.range().offset + record.checksums_.size() * page_bytes;
  for (Bytes done = 0; done < data.size();) {
    const std::int64_t count = write_at(file_, start + done, data.subspan(done));
    if (count <= 0) {
      const int cause = count < 0 ? errno : ENOSPC;
      const Error error = file_error(
          fmt::format("spill '{}' ({}) into", buffer, format_bytes(record.range().size)), directory_, cause);
      throw make_error(error.code(), buffer, "{} Nothing was lost.", error.what());
    }
    done += static_cast<Bytes>(count);
  }
  for (Bytes done = 0; done < data.size(); done += page_bytes) {
    record.checksums_.push_back(XXH3_64bits(data.data() + done, std::min(page_bytes, data.size() - done)));
  }
}

void SpillFile::read(const SpillRecord& record, Bytes offset, std::span<std::byte> data,
                     const std::string& buffer) {
  std::vector<std::byte> whole_page;
  while (!data.empty()) {
    const Bytes page = offset / page_bytes;
    const Bytes size = std::min(page_bytes, record.range().size - page * page_bytes);
    const Bytes skipped = offset % page_bytes;
    const Bytes wanted = std::min<Bytes>(size - skipped, data.size());
    if (wanted == size) {
      read_page(record, page, data.first(size), buffer);
    } else {
      whole_page.resize(size);
      read_page(record, page, whole_page, buffer);
      std::ranges::copy(std::span(whole_page).subspan(skipped, wanted), data.begin());
    }
    offset += wanted;
    data = data.subspan(wanted);
  }
}

void SpillFile::read_page(const SpillRecord& record, Bytes page, std::span<std::byte> data,
                          const std::string& buffer) {
  const auto corrupt = [&](const std::string& how) {
    return make_error(
        ErrorCode::corrupt_spill, buffer,
        "the contents of '{}' are lost: its spill in '{}' {}. Check that disk, or spill to another.", buffer,
        directory_.string(), how);
  };
  const Bytes start = record.range().offset + page * page_bytes;
  for (Bytes done = 0; done < data.size();) {
    const std::int64_t count = read_at(file_, start + done, data.subspan(done));
    if (count < 0) throw corrupt(fmt::format("cannot be read ({})", std::generic_category().message(errno)));
    if (count == 0) throw corrupt("is cut short");
    done += static_cast<Bytes>(count);
  }
  if (XXH3_64bits(data.data(), data.size()) != record.checksums_[page]) throw corrupt("fails its checksum");
}

void SpillFile::read_ahead(const SpillRecord& record) const { start_reading(file_, record.range()); }

}  // namespace tandem::detail
