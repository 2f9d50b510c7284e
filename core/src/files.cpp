#include <tandem/core/detail/files.hpp>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <cerrno>
#include <cstdio>

#include <tandem/core/detail/input_watch.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {

Error file_error(std::string_view action, const std::filesystem::path& path, int error_number,
                 std::string_view remedy) {
  const auto with = [&](ErrorCode code, std::string_view advice) {
    return make_error(code, path.string(), "cannot {} '{}': {}. {}", action, path.string(),
                      std::generic_category().message(error_number), remedy.empty() ? advice : remedy);
  };
  if (means_full_disk(error_number))
    return with(ErrorCode::disk_full, "Free some space or choose another disk.");
  switch (error_number) {
    case ENOENT:
    case ENOTDIR: return with(ErrorCode::file_missing, "Check the path, and that its folder exists.");
    case ENAMETOOLONG: return with(ErrorCode::file_access, "Choose a shorter name.");
    case EISDIR: return with(ErrorCode::file_access, "Name a file, not a folder.");
    default: return with(ErrorCode::file_access, "Check its permissions or choose another path.");
  }
}

std::string read_file(const std::filesystem::path& path, Bytes limit) {
  const FileStream stream = open_to_read(path);
  if (!stream) throw file_error("read", path, errno);
  InputWatch::note(fileno(stream.get()));
  const Bytes size = std::filesystem::is_regular_file(path) ? std::filesystem::file_size(path) : 0;
  std::string contents;
  std::array<char, 16384> piece{};
  while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stream.get())) {
    if (std::max<Bytes>(size, contents.size() + count) > limit) {
      throw make_error(ErrorCode::file_format, path.string(),
                       "'{}' is larger than {}, the limit for such a file. Check that it is the right one.",
                       path.string(), format_bytes(limit));
    }
    contents.append(piece.data(), count);
  }
  if (std::ferror(stream.get()) != 0) throw file_error("read", path, errno);
  return contents;
}

std::string read_text_file(const std::filesystem::path& path, Bytes limit) {
  std::string text = boost::replace_all_copy(decode_text(read_file(path, limit)), "\r\n", "\n");
  std::ranges::replace(text, '\r', '\n');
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
  if (is_in_place_) return;
  if (!target_.has_filename()) throw file_error("write", path, EISDIR);
  require_replaceable(path);
  // Only creating a file proves that the folder is writable. The file is removed again, so that a run which
  // is killed before it writes leaves nothing behind.
  temporary_path();
  temporary_.reset();
}

const std::filesystem::path& PendingFile::temporary_path() {
  if (is_in_place_) return path_;
  if (temporary_) return temporary_->path();
  occupy_closed_streams();
  std::error_code failure;
  TemporaryFile file(target_.parent_path(), TemporaryFile::as_any_new_file, failure);
  if (failure) throw file_error("write", path_, failure.value());
  copy_access(target_, file.path());
  return temporary_.emplace(std::move(file)).path();
}

void PendingFile::append(std::string_view contents) {
  FileStream stream = open_to_append(temporary_path());
  if (!stream ||
      (!contents.empty() &&
       std::fwrite(contents.data(), 1, contents.size(), stream.get()) != contents.size()) ||
      std::fclose(stream.release()) != 0) {
    throw file_error("write", path_, errno);
  }
}

void PendingFile::sync() {
  if (!is_in_place_ && !sync_file(temporary_path())) throw file_error("write", path_, errno);
}

void PendingFile::commit() {
  if (!is_in_place_) move_over(temporary_path(), target_);
}

std::filesystem::path PendingFile::set_aside() {
  if (is_in_place_) return path_;
  const std::filesystem::path& written = temporary_path();
  for (int attempt = 1;; ++attempt) {
    std::filesystem::path name = partial_stem(target_, attempt) += target_.extension();
    if (rename_to_unused(written, name)) return name;
    if (errno != EEXIST) throw file_error("write", name, errno);
  }
}

}  // namespace tandem
