#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include <tandem/engine/recording.hpp>

namespace tandem::viewer {

/// Saves the scene as a picture of any size, or as a video of one turn of the camera.
class Figures {
 public:
  explicit Figures(App& app) : app_(app) {}

  /// The next `advance` draws it.
  void start_figure(const std::filesystem::path& path);
  /// Throws if the video could not be written. Each `advance` adds one picture to it.
  void start_turntable(const std::filesystem::path& path);
  /// Call it once the frame has all that belongs in a figure. If it throws, the job has ended.
  void advance(Frame& frame);
  /// Leaves no file, and puts the camera back.
  void cancel();

  bool is_busy() const { return job_.has_value(); }
  /// From 0 to 1.
  float progress() const {
    return job_ ? static_cast<float>(job_->done) / static_cast<float>(job_->count) : 1.0f;
  }

  /// Draws the rows for the size, the background and the length of a turn.
  void draw_options();

 private:
  struct Job {
    std::filesystem::path path;
    PictureOptions picture;
    int count = 1;
    int done = 0;
    /// Only a turntable has these two.
    std::unique_ptr<Recording> recording;
    std::optional<Camera> camera;
  };

  PictureOptions picture_options() const;
  void add_picture(Frame& frame);

  App& app_;
  glm::ivec2 size_{1920, 1080};
  int background_ = 0;
  int turn_frames_ = 180;
  std::optional<Job> job_;
};

}  // namespace tandem::viewer
