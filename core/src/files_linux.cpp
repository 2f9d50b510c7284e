#include <tandem/core/files.hpp>

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

namespace tandem {
namespace {

struct StreamCloser {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, StreamCloser>;

// Renaming over /dev/stdout or a pipe would replace it rather than write to it.
bool is_written_in_place(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_other(path, absent);
}

void write_stream(const std::filesystem::path& path, std::string_view contents,
                  const std::filesystem::path& shown_as) {
  Stream stream(std::fopen(path.c_str(), "wbe"));
  if (!stream || std::fwrite(contents.data(), 1, contents.size(), stream.get()) != contents.size() ||
      std::fclose(stream.release()) != 0) {
    throw file_error("write", shown_as, errno);
  }
}

// A hidden name beside `path`, which `create` has taken. That returns false, and sets errno, if it cannot.
template <class Create>
std::filesystem::path take_hidden_name(const std::filesystem::path& path,
                                       const std::filesystem::path& shown_as, Create create) {
  for (int attempt = 0;; ++attempt) {
    std::filesystem::path name = path.parent_path() / fmt::format(".tandem-{}-{}", getpid(), attempt);
    if (create(name.c_str())) return name;
    if (errno != EEXIST) throw file_error("write", shown_as, errno);
  }
}

}  // namespace

Error file_error(std::string_view action, const std::filesystem::path& path, int error_number) {
  const auto with = [&](ErrorCode code, std::string_view advice) {
    return Error(code, path.string(),
                 fmt::format("cannot {} '{}': {}. {}", action, path.string(),
                             std::generic_category().message(error_number), advice));
  };
  switch (error_number) {
    case ENOENT:
    case ENOTDIR: return with(ErrorCode::file_missing, "Check the path, and that its folder exists.");
    case ENOSPC:
    case EDQUOT:
    case EFBIG: return with(ErrorCode::disk_full, "Free some space or choose another disk.");
    case ENAMETOOLONG: return with(ErrorCode::file_access, "Choose a shorter name.");
    case EISDIR: return with(ErrorCode::file_access, "Name a file, not a folder.");
    default: return with(ErrorCode::file_access, "Check its permissions or choose another path.");
  }
}

std::string read_file(const std::filesystem::path& path) {
  const Stream stream(std::fopen(path.c_str(), "rbe"));
  if (!stream) throw file_error("read", path, errno);
  std::string contents;
  std::array<char, 16384> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stream.get())) {
    contents.append(piece.data(), count);
  }
  if (std::ferror(stream.get()) != 0) throw file_error("read", path, errno);
  return contents;
}

std::string read_text_file(const std::filesystem::path& path) {
  const std::string raw = read_file(path);
  if (raw.starts_with("\xFF\xFE") || raw.starts_with("\xFE\xFF")) {
    throw Error(ErrorCode::file_format, path.string(),
                fmt::format("'{}' is saved as UTF-16. Save it as UTF-8.", path.string()));
  }
  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = raw.starts_with("\xEF\xBB\xBF") ? 3 : 0; i < raw.size(); ++i) {
    if (raw[i] == '\r' && raw[i + 1] == '\n') continue;
    text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  if (is_written_in_place(path)) {
    write_stream(path, contents, path);
    return;
  }
  PendingFile file(path);
  write_stream(file.temporary_path(), contents, path);
  file.commit();
}

void check_writable(const std::filesystem::path& path) {
  if (!is_written_in_place(path)) const PendingFile trial(path);
}

PendingFile::PendingFile(const std::filesystem::path& path) {
  // Follow a link, so that the file it names is replaced and the link stays.
  std::error_code unresolved;
  path_ = std::filesystem::weakly_canonical(path, unresolved);
  if (unresolved) path_ = path;
  if (!path_.has_filename() || std::filesystem::is_directory(path_, unresolved)) {
    throw file_error("write", path, EISDIR);
  }
  if (unresolved == std::errc::filename_too_long) throw file_error("write", path, ENAMETOOLONG);
  unnamed_ = Descriptor(open((path_.parent_path() / ".").c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  if (unnamed_) {
    // By this process's number, since "self" would mean something else to a child.
    temporary_ = "/proc" / std::filesystem::read_symlink("/proc/self", unresolved) / "fd" /
                 std::to_string(unnamed_.get());
    if (access(temporary_.c_str(), W_OK) == 0) return;
    unnamed_.reset();
  }
  temporary_ = take_hidden_name(path_, path, [](const char* name) {
    return static_cast<bool>(Descriptor(open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)));
  });
}

PendingFile::~PendingFile() {
  if (!unnamed_ && !temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::commit() {
  // A link cannot replace a file, but renaming can.
  if (unnamed_) {
    temporary_ = take_hidden_name(path_, path_, [this](const char* name) {
      return linkat(AT_FDCWD, temporary_.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    });
    unnamed_.reset();
  }
  if (std::rename(temporary_.c_str(), path_.c_str()) != 0) throw file_error("write", path_, errno);
  temporary_.clear();
}

}  // namespace tandem
