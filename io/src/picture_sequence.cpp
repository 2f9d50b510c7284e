#include <tandem/io/detail/picture_sequence.hpp>

#include <algorithm>
#include <string>
#include <utility>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem::io {
namespace {

// The user names no frame on the command line, so it is not enough that the file is a PNG. Its header must be
// as encode_png writes it: 8-bit RGB or RGBA, followed at once by an sRGB chunk.
void require_recorded_frame(const std::filesystem::path& file) {
  require_replaceable(file);
  const std::string start = replaced_start(file, 41);
  const bool has_own_format = start.find("\x08\x02", 24) == 24 || start.find("\x08\x06", 24) == 24;
  if (start.empty() || (start.starts_with(png_signature) && start.ends_with("sRGB") && has_own_format))
    return;
  throw make_error(ErrorCode::usage, file.string(),
                   "recording would replace or remove '{}', which is no recorded frame. Record to another "
                   "name, or move that file.",
                   file.string());
}

}  // namespace

PictureSequence::PictureSequence(std::filesystem::path path) : path_(std::move(path)) {
  check_writable(frame_path(0));
  // The program may change its working directory before the end.
  path_ = std::filesystem::absolute(path_);
  has_earlier_ = !earlier_frames().empty();
}

std::filesystem::path PictureSequence::frame_path(std::size_t number) const {
  return std::filesystem::path(path_).replace_filename(
      fmt::format("{}-{:05}{}", path_.stem().string(), number, path_.extension().string()));
}

std::optional<std::size_t> PictureSequence::number_of(const std::filesystem::path& file) const {
  const std::string stem = file.stem().string();
  const std::size_t number = parse_number<std::size_t>(stem.substr(stem.rfind('-') + 1)).value_or(0);
  return file.filename() == frame_path(number).filename() ? std::optional(number) : std::nullopt;
}

bool PictureSequence::has_frame_named(const std::filesystem::path& file) const {
  const std::optional<std::size_t> number = number_of(final_target(file));
  return number && is_same_file(file, frame_path(*number));
}

std::map<std::size_t, std::filesystem::path> PictureSequence::earlier_frames() const {
  std::map<std::size_t, std::filesystem::path> frames;
  std::error_code unlisted;
  for (const auto& entry : std::filesystem::directory_iterator(path_.parent_path(), unlisted)) {
    if (const std::optional<std::size_t> number = number_of(entry.path())) frames[*number] = entry.path();
  }
  if (unlisted) throw file_error("read", path_.parent_path(), unlisted.default_error_condition().value());
  // A number of more than five digits is a frame's only if the sequence runs up to it. Otherwise it is
  // something else, such as a date.
  std::size_t end = std::max<std::size_t>(count_, 100'000);
  while (frames.contains(end)) ++end;
  frames.erase(frames.lower_bound(end), frames.end());
  for (const auto& [number, file] : frames) require_recorded_frame(file);
  return frames;
}

std::filesystem::path PictureSequence::partial_path(std::size_t number) {
  for (int attempt = 1; folder_.empty(); ++attempt) {
    const std::filesystem::path name = partial_stem(path_, attempt);
    std::error_code refusal;
    if (std::filesystem::create_directory(name, refusal)) folder_ = name;
    if (refusal && refusal != std::errc::file_exists)
      throw file_error("write", name, refusal.default_error_condition().value());
  }
  return folder_ / frame_path(number).filename();
}

void PictureSequence::add(const Picture& picture) {
  PendingFile file(has_earlier_ ? partial_path(count_) : frame_path(count_));
  // New frames take the permissions of the first, so that a private sequence stays private as it grows.
  copy_access(frame_path(0), file.temporary_path());
  file.append(encode_png(path_, picture));
  file.commit();
  ++count_;
}

void PictureSequence::commit() {
  const std::map<std::size_t, std::filesystem::path> earlier = earlier_frames();
  for (std::size_t number = 0; has_earlier_ && number < count_; ++number)
    move_over(partial_path(number), frame_path(number));
  std::error_code refusal;
  for (auto frame = earlier.lower_bound(count_); frame != earlier.end(); ++frame) {
    std::filesystem::remove(frame->second, refusal);
    if (refusal) throw file_error("remove", frame->second, refusal.default_error_condition().value());
  }
  std::filesystem::remove(std::exchange(folder_, {}), refusal);
  count_ = 0;
}

std::optional<std::filesystem::path> PictureSequence::set_aside() {
  for (std::size_t number = 0; !has_earlier_ && number < count_; ++number) {
    // The user may have taken a frame away already.
    std::error_code gone;
    std::filesystem::rename(frame_path(number), partial_path(number), gone);
  }
  count_ = 0;
  std::error_code has_frames;
  if (folder_.empty() || std::filesystem::remove(folder_, has_frames)) return std::nullopt;
  return folder_;
}

}  // namespace tandem::io
