#include <tandem/io/detail/video.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/replacement.hpp>
#include <tandem/core/detail/text.hpp>

#include "check_picture.hpp"
#include "picture_sequence.hpp"

namespace tandem {
namespace io {

/// What ffmpeg is told about the output.
struct VideoEncoding {
  /// Always named, as ffmpeg would otherwise take a poorer one when it lacks the usual.
  std::string encoder;
  std::vector<std::string> arguments;
};

}  // namespace io

namespace {

/// Nothing for an extension that is no video.
std::optional<io::VideoEncoding> encoding_for(std::string_view extension) {
  if (extension == ".gif") {
    // Each frame has its own palette: to find one for all, ffmpeg would keep every frame until the end.
    return io::VideoEncoding{
        "gif", {"-vf", "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1", "-f", "gif"}};
  }
  // Players want 4:2:0, which needs even sizes, and they guess the colours unless the stream names them.
  std::vector<std::string> arguments{
      "-vf",
      "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709,format=yuv420p",
      "-colorspace",
      "bt709",
      "-color_primaries",
      "bt709",
      "-color_trc",
      "iec61966-2-1",
      "-crf",
      "18"};
  if (extension == ".mp4" || extension == ".mov") {
    arguments.insert(arguments.end(), {"-movflags", "+faststart", "-f", std::string(extension.substr(1))});
  } else if (extension == ".mkv") {
    arguments.insert(arguments.end(), {"-f", "matroska"});
  } else if (extension == ".webm") {
    arguments.insert(arguments.end(), {"-b:v", "0", "-f", "webm"});
  } else {
    return std::nullopt;
  }
  return io::VideoEncoding{extension == ".webm" ? "libvpx-vp9" : "libx264", std::move(arguments)};
}

}  // namespace

struct VideoWriter::State {
  void start_encoder() {
    ChildOptions child{
        .program = ffmpeg,
        .arguments = {"-nostdin", "-y", "-loglevel", "error", "-f", "rawvideo", "-pixel_format", "rgba",
                      "-video_size", fmt::format("{}x{}", width, height), "-framerate",
                      std::to_string(frames_per_second), "-i", "pipe:0", "-c:v", encoding->encoder},
        .piped_input = true,
        .blocks_stop_signals = true};
    child.arguments.insert(child.arguments.end(), encoding->arguments.begin(), encoding->arguments.end());
    // The prefix keeps a name with a colon or a leading dash from being read as a protocol or a flag.
    child.arguments.push_back("file:" + file->temporary_path().string());
    encoder.emplace(child);
  }

  Error encoder_error() {
    const ExitStatus status = encoder->wait();
    const std::string log(trim(encoder->errors()));
    if (log.find("No space left") != std::string::npos) return file_error("record", path, ENOSPC);
    if (log.find("Unknown encoder") != std::string::npos) {
      return {ErrorCode::file_access, path.string(),
              fmt::format(
                  "cannot record '{}': ffmpeg {}, as it lacks the encoder {}. Install one that has it, or "
                  "record to a name that ends in {} or .png.\n{}",
                  path.string(), status.describe(), encoding->encoder,
                  encoding->encoder == "libx264" ? ".webm" : ".mp4", log)};
    }
    return {ErrorCode::file_access, path.string(),
            fmt::format(
                "cannot record '{}': ffmpeg {}. Record to a name that ends in .png to do without it.\n{}",
                path.string(), status.succeeded() ? "could not finish the file" : status.describe(), log)};
  }

  /// ffmpeg 5 exits with 0 after failing to write the end of a file.
  bool has_finished_whole() {
    if (!encoder->wait().succeeded()) return false;
    const std::string log = encoder->errors();
    return log.find("Error writing trailer") == std::string::npos &&
           log.find("Error closing file") == std::string::npos;
  }

  std::filesystem::path path;
  int frames_per_second = 0;
  std::optional<io::VideoEncoding> encoding;
  std::filesystem::path ffmpeg;
  std::optional<PendingFile> file;
  std::optional<ChildProcess> encoder;
  std::optional<io::PictureSequence> sequence;
  int width = 0;
  int height = 0;
  std::size_t count = 0;
  bool is_closed = false;
  /// Whether it was closed with all its pictures, and has no name yet.
  bool is_whole = false;
};

VideoWriter::VideoWriter(const std::filesystem::path& path, int frames_per_second)
    : state_(std::make_unique<State>()) {
  if (frames_per_second < 1) {
    throw Error(ErrorCode::invalid_argument, path.string(),
                fmt::format("cannot record '{}' at {} frames a second. Give 1 or more.", path.string(),
                            frames_per_second));
  }
  state_->path = path;
  const std::string extension = to_lower(path.extension().string());
  // A GIF counts in hundredths of a second, and browsers hold a frame of fewer than two for ten.
  constexpr int fastest_gif = 50;
  state_->frames_per_second =
      extension == ".gif" ? std::min(frames_per_second, fastest_gif) : frames_per_second;
  if (extension == ".png") {
    state_->sequence.emplace(path);
    return;
  }
  state_->encoding = encoding_for(extension);
  if (!state_->encoding) {
    throw Error(ErrorCode::usage, path.string(),
                fmt::format("cannot record '{}': its extension names no video format. End it in .mp4, .mov, "
                            ".mkv, .webm or .gif, or in .png for numbered pictures.",
                            path.string()));
  }
  const std::optional<std::filesystem::path> ffmpeg = find_program("ffmpeg");
  if (!ffmpeg) {
    throw Error(ErrorCode::file_missing, "ffmpeg",
                fmt::format("cannot record '{}': ffmpeg is not in PATH. Install it, or record to a name that "
                            "ends in .png for numbered pictures.",
                            path.string()));
  }
  state_->ffmpeg = *ffmpeg;
  state_->file.emplace(path);
}

VideoWriter::~VideoWriter() = default;
VideoWriter::VideoWriter(VideoWriter&&) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&&) noexcept = default;

void VideoWriter::add(const Picture& picture) {
  State& state = *state_;
  if (state.is_closed) {
    throw Error(
        ErrorCode::closed, state.path.string(),
        fmt::format("cannot add a picture to '{}', which is finished or has failed. Make a new VideoWriter.",
                    state.path.string()));
  }
  io::check_picture(state.path, picture);
  if (state.count == 0) {
    state.width = picture.width;
    state.height = picture.height;
  } else if (picture.width != state.width || picture.height != state.height) {
    throw Error(
        ErrorCode::invalid_argument, state.path.string(),
        fmt::format("cannot add a {}x{} picture to '{}', which is {}x{}. Keep the size while recording.",
                    picture.width, picture.height, state.path.string(), state.width, state.height));
  }
  state.is_closed = true;  // It stays so if the writing throws.
  if (state.sequence) {
    state.sequence->add(picture);
  } else {
    if (!state.encoder) state.start_encoder();
    if (!state.encoder->write(std::as_bytes(std::span(picture.pixels)))) throw state.encoder_error();
  }
  state.is_closed = false;
  ++state.count;
}

void VideoWriter::close() {
  if (std::exchange(state_->is_closed, true) || state_->count == 0) return;
  if (state_->encoder && !state_->has_finished_whole()) throw state_->encoder_error();
  state_->encoder.reset();
  state_->is_whole = true;
}

void VideoWriter::finish() {
  close();
  if (!state_->is_whole) return;
  state_->sequence ? state_->sequence->commit() : state_->file->commit();
  state_->is_whole = false;
}

std::optional<std::filesystem::path> VideoWriter::set_aside() {
  close();
  const bool is_whole = std::exchange(state_->is_whole, false);
  if (state_->sequence) return state_->sequence->set_aside();
  return is_whole ? std::optional(state_->file->set_aside()) : std::nullopt;
}

bool VideoWriter::writes(const std::filesystem::path& file) const {
  return state_->sequence ? state_->sequence->has_frame_named(file) : is_same_file(state_->path, file);
}

std::vector<std::filesystem::path> VideoWriter::replaced_files() const {
  if (!state_->sequence) return {state_->path};
  std::vector<std::filesystem::path> files;
  for (auto& [number, file] : state_->sequence->earlier_frames()) files.push_back(std::move(file));
  return files;
}

}  // namespace tandem
