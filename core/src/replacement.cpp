#include <tandem/core/detail/replacement.hpp>

#include <fmt/format.h>

#include <cerrno>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/system_file.hpp>

namespace tandem {

bool is_same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  std::error_code absent;
  return !a.empty() && !b.empty() &&
         (std::filesystem::equivalent(a, b, absent) || final_target(a) == final_target(b));
}

std::string replaced_start(const std::filesystem::path& path, std::size_t count) {
  if (!identify_file(path) || is_written_in_place(path)) return {};
  const FileStream file = open_to_read(path);
  if (!file) throw file_error("read", path, errno);
  std::string start(count, '\0');
  start.resize(std::fread(start.data(), 1, count, file.get()));
  if (std::ferror(file.get()) != 0) throw file_error("read", path, errno);
  return start;
}

std::filesystem::path partial_stem(const std::filesystem::path& path, int attempt) {
  return path.parent_path() /
         (path.stem().string() + ".partial" + (attempt == 1 ? "" : fmt::format("-{}", attempt)));
}

}  // namespace tandem
