#include "figures.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include <tandem/engine/widgets.hpp>

namespace tandem::viewer {
namespace {

constexpr int turntable_fps = 30;

void edit_count(const char* label, const char* help, int& value, int most) {
  widgets::row(label, help);
  ImGui::PushID(label);
  ImGui::InputInt("##value", &value, 0);
  if (!ImGui::IsItemActive()) value = std::clamp(value, 1, most);
  ImGui::PopID();
}

}  // namespace

PictureOptions Figures::picture_options() const {
  const std::array<Color, 4> backgrounds{app_.options().background, Color::hex(0xFFFFFF),
                                         Color::hex(0x000000), Color{1.0f, 1.0f, 1.0f, 0.0f}};
  return {.size = size_, .background = backgrounds.at(static_cast<std::size_t>(background_))};
}

void Figures::start_figure(const std::filesystem::path& path) {
  cancel();
  job_ = Job{.path = path, .picture = picture_options()};
}

void Figures::start_turntable(const std::filesystem::path& path) {
  cancel();
  Job job{.path = path, .picture = picture_options(), .count = std::max(turn_frames_, 1)};
  // A video cannot be transparent, but numbered PNGs can.
  if (path.extension() != ".png") job.picture.background->alpha = 1.0f;
  job.recording = std::make_unique<Recording>(app_, path, turntable_fps);
  job_ = std::move(job);
}

void Figures::advance(Frame& frame) {
  if (!job_) return;
  try {
    add_picture(frame);
  } catch (...) {
    cancel();
    throw;
  }
}

void Figures::add_picture(Frame& frame) {
  Job& job = *job_;
  if (job.recording) {
    if (!job.camera) job.camera = app_.camera();
    app_.camera() = *job.camera;
    app_.camera().yaw += 360.0f * progress();
    job.recording->add(frame.picture(job.picture));
  } else {
    app_.save_picture(job.path, frame.picture(job.picture));
  }
  if (++job.done < job.count) return;
  if (job.recording) job.recording->finish();
  app_.notify(fmt::format("wrote the {} '{}'", job.recording ? "turntable" : "figure", job.path.string()));
  cancel();
}

void Figures::cancel() {
  if (job_ && job_->camera) app_.camera() = *job_->camera;
  job_.reset();
}

void Figures::draw_options() {
  constexpr int longest_side = 16384;
  edit_count("width", "In pixels. The figure shows at least what the window shows.", size_.x, longest_side);
  edit_count("height", "In pixels. Text and lines grow with the figure.", size_.y, longest_side);
  widgets::row("background", "Text takes a colour that stands out from it.");
  ImGui::PushID("background");
  widgets::choice(std::array<std::string, 4>{"as in the window", "white", "black", "transparent"},
                  background_);
  ImGui::PopID();
  edit_count("frames", "The length of a turntable, at 30 frames a second.", turn_frames_, 100'000);
}

}  // namespace tandem::viewer
