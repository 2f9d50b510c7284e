#include "overlay/notices.hpp"

#include <imgui.h>

#include <algorithm>
#include <utility>

#include "overlay/widgets.hpp"

namespace tandem::engine {

void Notices::warn(std::string text) {
  std::erase_if(notices_, [&](const Notice& notice) { return notice.text == text; });
  if (std::ranges::count(notices_, true, &Notice::is_warning) == 3)
    notices_.erase(std::ranges::find(notices_.rbegin(), notices_.rend(), true, &Notice::is_warning).base() -
                   1);
  notices_.push_front({std::move(text), true});
}

void Notices::confirm(std::string text) {
  std::erase_if(notices_, [](const Notice& notice) { return !notice.is_warning; });
  notices_.push_front({std::move(text)});
}

float Notices::height(float width) const {
  float sum = 0.0f;
  for (const Notice& notice : notices_)
    sum +=
        ImGui::CalcTextSize(notice.text.c_str(), nullptr, false, width).y + ImGui::GetStyle().ItemSpacing.y;
  return sum;
}

void Notices::draw() {
  constexpr double seconds_of_a_confirmation = 6.0;
  for (auto notice = notices_.begin(); notice != notices_.end();) {
    widgets::paragraph(notice->text, notice->is_warning ? palette::caution : palette::good);
    widgets::tooltip("Click to dismiss this.");
    notice->shown_at = notice->shown_at.value_or(ImGui::GetTime());
    const bool is_over =
        !notice->is_warning && ImGui::GetTime() - *notice->shown_at > seconds_of_a_confirmation;
    notice = is_over || ImGui::IsItemClicked() ? notices_.erase(notice) : notice + 1;
  }
}

}  // namespace tandem::engine
