#include <tandem/io/detail/video.hpp>

#include <algorithm>
#include <cerrno>
#include <span>
#include <string>
#include <utility>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/detail/text.hpp>

namespace tandem {

namespace {

std::optional<VideoEncoding> encoding_for(std::string_view extension) {
  // Players want 4:2:0, which needs even sizes, and they guess the colours unless the stream names them.
  const std::string video =
      "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p -colorspace bt709 "
      "-color_primaries bt709 -color_trc iec61966-2-1 -crf 18 ";
  if (extension == ".mp4") return {{"libx264", video + "-movflags +faststart -f mp4"}};
  if (extension == ".mov") return {{"libx264", video + "-movflags +faststart -f mov"}};
  if (extension == ".mkv") return {{"libx264", video + "-f matroska"}};
  if (extension == ".webm") return {{"libvpx-vp9", video + "-b:v 0 -f webm"}};
  if (extension != ".gif") return std::nullopt;
  // Each frame has its own palette. To find one for all, ffmpeg would keep every frame until the end.
  return {{"gif", "-vf split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1 -f gif"}};
}

}  // namespace

void VideoWriter::start_encoder() {
  const std::string flags = fmt::format(
      "-nostdin -y -loglevel error -f rawvideo -pixel_format rgba -video_size {}x{} -framerate {} -i pipe:0 "
      "-c:v {} {}",
      width_, height_, frames_per_second_, encoding_->encoder, encoding_->flags);
  ChildOptions child{.program = ffmpeg_, .piped_input = true, .blocks_stop_signals = true};
  for (const std::string_view word : split_words(flags)) child.arguments.emplace_back(word);
  // The prefix keeps a name with a colon or a leading dash from being read as a protocol or a flag.
  child.arguments.push_back("file:" + file_->temporary_path().string());
  encoder_.emplace(child);
}

Error VideoWriter::encoder_error() {
  const ExitStatus status = encoder_->wait();
  const std::string log(trim(encoder_->errors()));
  if (log.find("No space left") != std::string::npos) return file_error("record", path_, ENOSPC);
  if (log.find("Unknown encoder") != std::string::npos) {
    return make_error(
        ErrorCode::file_access, path_.string(),
        "cannot record '{}': ffmpeg {}, as it lacks the encoder {}. Install one that has it, or "
        "record to a name that ends in {} or .png.\n{}",
        path_.string(), status.describe(), encoding_->encoder,
        encoding_->encoder == "libx264" ? ".webm" : ".mp4", log);
  }
  return make_error(ErrorCode::file_access, path_.string(),
                    "cannot record '{}': ffmpeg {}. Record to a name that ends in .png to do without it.\n{}",
                    path_.string(), status.succeeded() ? "could not finish the file" : status.describe(),
                    log);
}

// ffmpeg 5 exits with 0 after failing to write the end of a file.
bool VideoWriter::has_finished_whole() {
  if (!encoder_->wait().succeeded()) return false;
  const std::string log = encoder_->errors();
  return log.find("Error writing trailer") == std::string::npos &&
         log.find("Error closing file") == std::string::npos;
}

VideoWriter::VideoWriter(const std::filesystem::path& path, int frames_per_second)
    : path_(path), frames_per_second_(frames_per_second) {
  if (frames_per_second < 1) {
    throw make_error(ErrorCode::invalid_argument, path.string(),
                     "cannot record '{}' at {} frames a second. Give 1 or more.", path.string(),
                     frames_per_second);
  }

  const std::string extension = to_lower(path.extension().string());
  // A GIF times its frames in hundredths of a second, and browsers show a frame of less than two hundredths
  // for ten.
  constexpr int fastest_gif = 50;
  if (extension == ".gif") frames_per_second_ = std::min(frames_per_second, fastest_gif);
  if (extension == ".png") {
    sequence_.emplace(path);
    return;
  }
  encoding_ = encoding_for(extension);
  if (!encoding_) {
    throw make_error(ErrorCode::usage, path.string(),
                     "cannot record '{}': its extension names no video format. End it in .mp4, .mov, .mkv, "
                     ".webm or .gif, or in .png for numbered pictures.",
                     path.string());
  }
  const std::optional<std::filesystem::path> ffmpeg = find_program("ffmpeg");
  if (!ffmpeg) {
    throw make_error(ErrorCode::file_missing, "ffmpeg",
                     "cannot record '{}': ffmpeg is not in PATH. Install it, or record to a name that ends "
                     "in .png for numbered pictures.",
                     path.string());
  }
  ffmpeg_ = *ffmpeg;
  file_.emplace(path);
}

void VideoWriter::add(const Picture& picture) {
  if (is_closed_) {
    throw make_error(ErrorCode::closed, path_.string(),
                     "cannot add a picture to '{}', which is finished or has failed. Make a new VideoWriter.",
                     path_.string());
  }
  check_picture(path_, picture);
  if (count_ == 0) {
    width_ = picture.width;
    height_ = picture.height;
  } else if (picture.width != width_ || picture.height != height_) {
    throw make_error(ErrorCode::invalid_argument, path_.string(),
                     "cannot add a {}x{} picture to '{}', which is {}x{}. Keep the size while recording.",
                     picture.width, picture.height, path_.string(), width_, height_);
  }
  is_closed_ = true;  // It stays closed if writing throws.
  if (sequence_) {
    sequence_->add(picture);
  } else {
    if (!encoder_) start_encoder();
    if (!encoder_->write(std::as_bytes(std::span(picture.pixels)))) throw encoder_error();
  }
  is_closed_ = false;
  ++count_;
}

void VideoWriter::close() {
  if (std::exchange(is_closed_, true) || count_ == 0) return;
  if (encoder_ && !has_finished_whole()) throw encoder_error();
  encoder_.reset();
  is_whole_ = true;
}

void VideoWriter::finish() {
  close();
  if (!is_whole_) return;
  sequence_ ? sequence_->commit() : file_->commit();
  is_whole_ = false;
}

std::optional<std::filesystem::path> VideoWriter::set_aside() {
  close();
  const bool is_whole = std::exchange(is_whole_, false);
  if (sequence_) return sequence_->set_aside();
  return is_whole ? std::optional(file_->set_aside()) : std::nullopt;
}

bool VideoWriter::writes(const std::filesystem::path& file) const {
  return sequence_ ? sequence_->has_frame_named(file) : is_same_file(path_, file);
}

std::vector<std::filesystem::path> VideoWriter::replaced_files() const {
  if (!sequence_) return {path_};
  std::vector<std::filesystem::path> files;
  for (auto& [number, file] : sequence_->earlier_frames()) files.push_back(std::move(file));
  return files;
}

}  // namespace tandem
