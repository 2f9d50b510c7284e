#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <tandem/core/bytes.hpp>
#include <tandem/core/detail/descriptor.hpp>

// The calls on files that each operating system spells in its own way. One that fails sets `errno`.
namespace tandem {

using FileStream = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

/// These give a binary stream that no child inherits, or none.
FileStream open_to_read(const std::filesystem::path& path);
FileStream open_to_append(const std::filesystem::path& path);

/// These return how many bytes were moved, which is 0 at the end of the file, or -1. Threads may share
/// `file`.
std::int64_t read_at(const Descriptor& file, Bytes offset, std::span<std::byte> into);
std::int64_t write_at(const Descriptor& file, Bytes offset, std::span<const std::byte> from);

/// Waits until the file's contents are on the disk.
[[nodiscard]] bool sync_file(const std::filesystem::path& path);

/// Renames a file, and fails with `EEXIST` rather than replace another.
[[nodiscard]] bool rename_to_unused(const std::filesystem::path& from, const std::filesystem::path& to);

/// Opens the null device on any standard stream that is closed. Otherwise a new file would get that stream's
/// descriptor, and whatever the program prints would go into the file.
void occupy_closed_streams();

/// Whether an error number says that a disk, or the user's share of it, has no room.
bool means_full_disk(int error_number);

/// What a regular file has in common under all its names.
struct FileIdentity {
  std::uint64_t device = 0;
  std::uint64_t number = 0;
  /// When it was last written, in the system's finest unit. It tells a file from a later one of its number.
  std::uint64_t written = 0;

  auto operator<=>(const FileIdentity&) const = default;
};

/// These return nothing for what is no regular file.
std::optional<FileIdentity> identify_file(const std::filesystem::path& path);
std::optional<FileIdentity> identify_file(int descriptor);

}  // namespace tandem
