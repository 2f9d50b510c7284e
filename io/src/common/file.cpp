#include <tandem/io/detail/file.hpp>

#include <algorithm>
#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/scalars.hpp>

namespace tandem::io {

void File::read(Bytes offset, std::span<std::byte> into) const {
  while (!into.empty()) {
    const std::int64_t count = read_at(descriptor_, offset, into);
    if (count < 0) throw file_error("read", path_, errno);
    if (count == 0) throw cut_file(path_, "it ends before byte {}", offset + into.size());
    offset += count;
    into = into.subspan(count);
  }
}

std::string File::read_some(Bytes offset, std::size_t most) const {
  std::string bytes(offset < size_ ? std::min<Bytes>(most, size_ - offset) : 0, '\0');
  read(offset, std::as_writable_bytes(std::span(bytes)));
  return bytes;
}

void File::require(Bytes offset, Bytes bytes, std::string_view what) const {
  const Bytes end = saturating_sum(offset, bytes);
  if (end == impossible_size) throw damaged_file(path_, "no file could hold {}", what);
  if (end > size_) {
    throw cut_file(path_, "it would take {} bytes to hold {}, and it has {}", end, what, size_);
  }
}

void File::write(Bytes offset, std::span<const std::byte> from) const {
  while (!from.empty()) {
    const std::int64_t count = write_at(descriptor_, offset, from);
    if (count < 0) throw file_error("write in", path_, errno);
    offset += count;
    from = from.subspan(count);
  }
}

std::string lower_extension(const std::filesystem::path& path) { return to_lower(path.extension().string()); }

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
    // macOS leaves a hidden "._name.tif" beside each file that it copies.
    if (!entry.path().filename().string().starts_with('.') && entry.is_regular_file(unreadable))
      files.push_back(entry.path());
  }
  return files;
}

}  // namespace tandem::io
