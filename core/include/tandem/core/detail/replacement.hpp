#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>

namespace tandem {

/// Returns the absolute name of the file that writing to `path` would create or replace, with every link
/// followed.
std::filesystem::path final_target(const std::filesystem::path& path);

/// Whether two paths name the same file through any kind of link, or would once that file is written.
bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether `path` is a device, a pipe, or the file behind standard output or error. Renaming over one of
/// those would replace it rather than write to it.
bool is_written_in_place(const std::filesystem::path& path);

/// Returns at most `count` bytes from the start of the file that writing to `path` would replace, or nothing
/// if there is no such file.
std::string replaced_start(const std::filesystem::path& path, std::size_t count);

/// Throws `file_access` if `path` is a folder or a read-only file.
void require_replaceable(const std::filesystem::path& path);

/// Gives the file `to` the owner, group, permissions and access list of `from`, if that exists.
void copy_access(const std::filesystem::path& from, const std::filesystem::path& to);

/// Renames `from` to the final target of `to`. It takes over the owner and permissions of the file that it
/// replaces.
void move_over(const std::filesystem::path& from, const std::filesystem::path& to);

/// Returns "a.partial" for "a.mp4" at the first `attempt`, then "a.partial-2" and so on, in the same folder.
std::filesystem::path partial_stem(const std::filesystem::path& path, int attempt);

/// The first bytes of every PNG.
inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

}  // namespace tandem
