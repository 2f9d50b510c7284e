#include "app/build_notice.hpp"

#include <fmt/format.h>
#include <glad/gl.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>

#include <tandem/compute/detail/tuning.hpp>

#include "gpu/gl_state.hpp"
#include "gpu/kept_gl_state.hpp"
#include "overlay/theme.hpp"

namespace tandem::engine {

BuildNotice::BuildNotice(Window& window, Bridge& bridge, FrameRenderer& renderer, OverlayContext& widgets)
    : window_(window), bridge_(bridge), renderer_(renderer), widgets_(widgets) {
  detail::observe_builds(bridge_.device(), [this](const std::string& program) { show(program); });
}

BuildNotice::~BuildNotice() { detail::observe_builds(bridge_.device(), {}); }

void BuildNotice::show(const std::string& program) {
  const ImguiPainter::Current overlay(widgets_.imgui());
  Window::pump();
  if (window_.is_lost()) return;
  // The program may be in the middle of GL calls of its own.
  const KeptGlState kept;
  reset_gl_state();
  const glm::ivec2 corner = window_.bind(window_.size());
  constexpr std::array backdrop{0.043f, 0.051f, 0.071f, 1.0f};
  glClearBufferfv(GL_COLOR, 0, backdrop.data());
  try {
    if (renderer_.has_picture() && renderer_.size() == window_.size()) {
      renderer_.show_picture(corner);
      // Between frames, as in a reload, the widgets of the last one are still there.
      if (ImGui::GetDrawData() != nullptr) widgets_.draw(corner);
    }
    draw_banner(program, corner);
  } catch (const Error& error) {
    bridge_.device().log().debug(fmt::format("the build is not shown: {}", error.what()));
  }
  window_.present();
}

void BuildNotice::draw_banner(const std::string& program, glm::ivec2 corner) {
  const auto now = std::chrono::steady_clock::now();
  if (!text_) {
    text_.emplace(bridge_, renderer_.toolkit(), "build notice");
    start_ = now;
  }
  const ImguiPainter::Current current(*text_);
  text_->set_scale(std::max(widgets_.scale(), window_.content_scale()));
  text_->begin_frame(window_.size());
  const std::string words =
      fmt::format("Building the kernels of {}", std::filesystem::path(program).filename().string());
  const float font = ImGui::GetFontSize();
  const glm::vec2 middle = glm::vec2(window_.size()) / 2.0f;
  const float half = std::round(ImGui::CalcTextSize(words.c_str()).x / 2.0f);
  ImDrawList& list = *ImGui::GetForegroundDrawList();
  list.AddRectFilled({middle.x - half - font, middle.y - 1.6f * font},
                     {middle.x + half + font, middle.y + 1.4f * font}, palette::packed(0x252C39),
                     0.4f * font);
  list.AddText({std::round(middle.x - half), std::round(middle.y - font)}, palette::text, words.c_str());
  // No driver tells how far a build has come, so a mark swings to and fro.
  const float swing = 0.8f * half * std::sin(3.0f * std::chrono::duration<float>(now - start_).count());
  list.AddRectFilled({middle.x + swing - 0.2f * half, middle.y + 0.5f * font},
                     {middle.x + swing + 0.2f * half, middle.y + 0.75f * font}, palette::good);
  ImGui::Render();
  text_->draw(corner);
}

}  // namespace tandem::engine
