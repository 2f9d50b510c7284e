#include <tandem/core/files.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <memory>

#include <tandem/core/detail/input_watch.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/text.hpp>

namespace tandem {
namespace {

struct StreamCloser {
  void operator()(std::FILE* stream) const { std::fclose(stream); }
};
using Stream = std::unique_ptr<std::FILE, StreamCloser>;

// A new file would be given the number of a closed standard stream, and what the program prints would go into
// it.
void occupy_closed_streams() {
  Descriptor spare(open("/dev/null", O_RDONLY | O_CLOEXEC));
  while (spare && spare.get() <= STDERR_FILENO)
    spare = Descriptor(fcntl(spare.release(), F_DUPFD_CLOEXEC, 0));
}

bool create_new(const char* name) {
  return static_cast<bool>(Descriptor(open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666)));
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

std::string read_file(const std::filesystem::path& path, Bytes limit) {
  const Stream stream(std::fopen(path.c_str(), "rbe"));
  if (!stream) throw file_error("read", path, errno);
  InputWatch::note(fileno(stream.get()));
  const Bytes size = std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
  std::string contents;
  std::array<char, 16384> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stream.get())) {
    if (std::max<Bytes>(size, contents.size() + count) > limit) {
      throw Error(
          ErrorCode::file_format, path.string(),
          fmt::format("'{}' is larger than {}, the limit for such a file. Check that it is the right one.",
                      path.string(), format_bytes(limit)));
    }
    contents.append(piece.data(), count);
  }
  if (std::ferror(stream.get()) != 0) throw file_error("read", path, errno);
  return contents;
}

std::string read_text_file(const std::filesystem::path& path, Bytes limit) {
  const std::string raw = decode_text(read_file(path, limit));
  std::string text;
  text.reserve(raw.size());
  for (std::size_t i = 0; i < raw.size(); ++i) {
    if (raw[i] == '\r' && raw[i + 1] == '\n') continue;
    text += raw[i] == '\r' ? '\n' : raw[i];
  }
  return text;
}

void write_file(const std::filesystem::path& path, std::string_view contents) {
  PendingFile file(path);
  file.append(contents);
  file.commit();
}

void check_writable(const std::filesystem::path& path) { const PendingFile trial(path); }

PendingFile::PendingFile(const std::filesystem::path& path)
    : path_(path), target_(final_target(path)), is_in_place_(is_written_in_place(path)) {
  if (is_in_place_) {
    temporary_ = path;
    return;
  }
  if (!target_.has_filename()) throw file_error("write", path, EISDIR);
  require_replaceable(path);
  occupy_closed_streams();
  unnamed_ = Descriptor(open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
  if (unnamed_) {
    // By this process's number, since "self" would mean something else to a child.
    std::error_code unresolved;
    temporary_ = "/proc" / std::filesystem::read_symlink("/proc/self", unresolved) / "fd" /
                 std::to_string(unnamed_.get());
    if (access(temporary_.c_str(), W_OK) != 0) unnamed_.reset();
  }
  if (!unnamed_) temporary_ = take_hidden_name(target_, path, create_new);
  copy_access(target_, temporary_);
}

PendingFile::~PendingFile() {
  if (!is_in_place_ && !unnamed_ && !temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::append(std::string_view contents) {
  Stream stream(std::fopen(temporary_.c_str(), "abe"));
  if (!stream || std::fwrite(contents.data(), 1, contents.size(), stream.get()) != contents.size() ||
      std::fclose(stream.release()) != 0) {
    throw file_error("write", path_, errno);
  }
}

// A link cannot replace a file, but renaming can.
void PendingFile::name_temporary() {
  if (!unnamed_) return;
  temporary_ = take_hidden_name(target_, path_, [this](const char* name) {
    return linkat(AT_FDCWD, temporary_.c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
  });
  unnamed_.reset();
}

void PendingFile::commit() {
  if (is_in_place_) return;
  name_temporary();
  move_over(temporary_, target_);
  temporary_.clear();
}

std::filesystem::path PendingFile::set_aside() {
  if (is_in_place_) return path_;
  name_temporary();
  for (int attempt = 1;; ++attempt) {
    std::filesystem::path name = partial_stem(target_, attempt) += target_.extension();
    // Creating it first claims the name, on file systems without hard links too.
    if (create_new(name.c_str()) && std::rename(temporary_.c_str(), name.c_str()) == 0) {
      temporary_.clear();
      return name;
    }
    if (errno != EEXIST) throw file_error("write", name, errno);
  }
}

}  // namespace tandem
