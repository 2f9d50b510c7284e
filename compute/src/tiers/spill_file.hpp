#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include <tandem/core/detail/descriptor.hpp>
#include <tandem/core/log.hpp>

#include "tiers/extents.hpp"

namespace tandem::detail {

class SpillFile;

/// One buffer's room in a SpillFile, which must outlive it.
class SpillRecord {
 public:
  void reset() noexcept { file_.reset(); }
  explicit operator bool() const { return file_ != nullptr; }

 private:
  friend class SpillFile;
  struct GiveBack {
    ByteRange range;
    void operator()(SpillFile* file) const;
  };
  ByteRange range() const { return file_.get_deleter().range; }

  std::unique_ptr<SpillFile, GiveBack> file_;
  std::vector<std::uint64_t> checksums_;  // one for each page written so far
};

/// The disk tier. It is one file with no name, so nothing is left behind however the process ends.
///
/// `append` and `read` may be called from any thread, while no other changes that record.
class SpillFile {
 public:
  /// Each page of this size has its own checksum.
  static constexpr Bytes page_bytes = mib;

  /// A given `directory` is opened at once, so that a wrong one is an error at the start. Without one, the
  /// first spill opens the cache folder.
  SpillFile(const std::filesystem::path& directory, Logger log);
  SpillFile(const SpillFile&) = delete;
  SpillFile& operator=(const SpillFile&) = delete;

  /// Room for `size` bytes, to be filled by `append`.
  SpillRecord allocate(Bytes size);
  /// Writes `data` after what the record already holds. Every call but a record's last must add whole pages.
  /// Throws `disk_full` or `file_access`, naming `buffer`.
  void append(SpillRecord& record, std::span<const std::byte> data, const std::string& buffer);
  /// Reads from `offset` in the record. Throws `corrupt_spill`, naming `buffer`, unless the bytes are those
  /// that were written.
  void read(const SpillRecord& record, Bytes offset, std::span<std::byte> data, const std::string& buffer);
  /// Asks the system to start reading, and returns at once.
  void read_ahead(const SpillRecord& record) const;

  Bytes in_use() const { return in_use_; }

 private:
  friend class SpillRecord;
  void open_file();
  void give_back(ByteRange range);
  void read_page(const SpillRecord& record, Bytes page, std::span<std::byte> data, const std::string& buffer);

  Logger log_;
  std::filesystem::path directory_;
  Descriptor file_;
  /// The free ranges that are holes in the file, and those that still have their blocks on the disk.
  Extents holes_;
  Extents idle_;
  Bytes idle_bytes_ = 0;
  Bytes in_use_ = 0;
};

}  // namespace tandem::detail
