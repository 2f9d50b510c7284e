#include "scan/channel.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <tandem/engine/widgets.hpp>

#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

std::optional<Color> color_of_dye(std::string name) {
  constexpr std::array<std::pair<std::string_view, std::uint32_t>, 13> dyes{{{"red", 0xFF0000},
                                                                             {"green", 0x00FF00},
                                                                             {"blue", 0x0000FF},
                                                                             {"dapi", 0x0000FF},
                                                                             {"hoechst", 0x0000FF},
                                                                             {"gfp", 0x00FF00},
                                                                             {"fitc", 0x00FF00},
                                                                             {"cherry", 0xFF0000},
                                                                             {"tomato", 0xFF0000},
                                                                             {"rfp", 0xFF0000},
                                                                             {"cy5", 0xFF00FF},
                                                                             {"yfp", 0xFFFF00},
                                                                             {"cfp", 0x00FFFF}}};
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  for (const auto& [word, rgb] : dyes) {
    if (name.ends_with(word)) return Color::hex(rgb);
  }
  return std::nullopt;
}

// A channel has the colour of its dye, or else the first that no other has. Three are often a picture's red,
// green and blue. Otherwise green and magenta come first, since most colour-blind people can tell those
// apart.
Color first_channel_color(const VolumeInfo& info, std::size_t index) {
  std::vector<Color> spare;
  for (const std::uint32_t rgb :
       info.channels == 3 ? std::vector{0xFF0000U, 0x00FF00U, 0x0000FFU}
                          : std::vector{0x00FF00U, 0xFF00FFU, 0x00FFFFU, 0xFFFF00U, 0xFF0000U, 0x0000FFU})
    spare.push_back(Color::hex(rgb));
  if (index >= spare.size()) return color_of_number(static_cast<std::int64_t>(index));
  std::vector<std::optional<Color>> colors(std::min(info.channels, spare.size()));
  for (std::size_t i = 0; i < std::min(colors.size(), info.channel_names.size()); ++i) {
    const std::optional<Color> dye = color_of_dye(info.channel_names[i]);
    if (!dye || std::ranges::count(colors, dye) > 0) continue;
    colors[i] = dye;
    std::erase(spare, *dye);
  }
  const auto undyed_before = std::ranges::count(std::span(colors).first(index), std::optional<Color>());
  const std::optional<Color> own = colors[index];
  return own ? *own : spare.at(undyed_before);
}

}  // namespace

Channel::Channel(const std::shared_ptr<const VolumeSource>& source, std::size_t channel,
                 const PyramidOptions& options)
    : index(channel), source_(source), options_(options) {
  if (index < source->info().channel_names.size()) name = source->info().channel_names[index];
  if (name.empty()) name = fmt::format("channel {}", index);
  reset();
}

const Channel::Steps& Channel::steps() const {
  if (!steps_) throw Error(ErrorCode::invalid_argument, name, "a channel that is hidden has no voxels.");
  return *steps_;
}

bool Channel::show(std::size_t time, std::size_t fitted_time) {
  const auto step_to_fit = [&](const Scan& wanted) {
    return fitted_time == time ? wanted : Scan(source_, {index, fitted_time}, options_);
  };
  if (!steps_) {
    ScanSeries series(source_, index, options_);
    const Scan first = series.at(time);
    steps_ = Steps{std::move(series), first, first, step_to_fit(first), fitted_time};
  }
  Steps& steps = *steps_;
  steps.wanted = steps.series.at(time);
  if (std::exchange(steps.fitted_time, fitted_time) != fitted_time) steps.fitted = step_to_fit(steps.wanted);
  const bool is_built = steps.wanted.wait(0);
  if (is_built || !steps.shown.wait(0)) steps.shown = steps.wanted;
  return is_built && steps.fitted.wait(0);
}

void Channel::hide() { steps_.reset(); }

ValueRange Channel::shown_range() const { return with_width(range || !steps_ ? range : fitted().bulk()); }

void Channel::save(TextValues& state) const {
  const std::string key = fmt::format("channel_{}_", index);
  state[key + "visible"] = is_visible ? "1" : "0";
  state[key + "color"] = numbers_text(std::array<double, 3>{color.red, color.green, color.blue});
  if (range) state[key + "range"] = numbers_text(std::array{range->min, range->max});
}

void Channel::restore(const TextValues& saved) {
  const std::string key = fmt::format("channel_{}_", index);
  if (const auto visible = saved_numbers(saved, key + "visible", 1)) is_visible = visible->front() != 0;
  if (const auto rgb = saved_numbers(saved, key + "color", 3)) {
    const auto part = [&](std::size_t i) { return static_cast<float>(std::clamp((*rgb)[i], 0.0, 1.0)); };
    color = {part(0), part(1), part(2)};
  }
  if (const auto ends = saved_numbers(saved, key + "range", 2))
    range = ValueRange{ends->front(), ends->back()};
}

void Channel::reset() {
  color = first_channel_color(source_->info(), index);
  range.reset();
}

ValueRange with_width(std::optional<ValueRange> range) {
  constexpr double largest = 4e307;  // The width must be finite too.
  if (!range) return {};
  const double low = std::clamp(std::min(range->min, range->max), -largest, largest);
  const double high = std::clamp(std::max(range->min, range->max), -largest, largest);
  if (std::isnormal(high - low)) return {low, high};
  const double margin = std::max(std::abs(low), 1.0) / 2;
  return low == 0 ? ValueRange{} : ValueRange{low - margin, high + margin};
}

Color color_of_number(std::int64_t number) {
  constexpr double golden_share = 0.381966;
  const double turns = static_cast<double>(number - 1) * golden_share;
  Color color;
  ImGui::ColorConvertHSVtoRGB(static_cast<float>(turns - std::floor(turns)), number % 2 == 0 ? 0.6f : 0.8f,
                              number % 3 == 0 ? 0.85f : 1.0f, color.red, color.green, color.blue);
  return color;
}

bool edit_color(Color& color) {
  std::array parts{color.red, color.green, color.blue};
  if (!ImGui::ColorEdit3("##color", parts.data(), ImGuiColorEditFlags_NoInputs)) return false;
  color = {parts[0], parts[1], parts[2]};
  return true;
}

bool edit_pair(const char* first_name, double& first, const char* second_name, double& second, double width) {
  const float room = widgets::share_of_row(2);
  const double shared_digits = std::log10(std::max(std::abs(first), std::abs(second)) / width + 1);
  const std::string format = fmt::format("%.{}g", 5 + static_cast<int>(std::min(shared_digits, 12.0)));
  const auto edit = [&](const char* name, double& value) {
    double edited = value;
    ImGui::PushID(name);
    ImGui::SetNextItemWidth(room);
    const bool is_changed = ImGui::DragScalar("##value", ImGuiDataType_Double, &edited,
                                              static_cast<float>(std::min(width / 200, 1e30)), nullptr,
                                              nullptr, format.c_str(), ImGuiSliderFlags_NoRoundToFormat) &&
                            std::isfinite(edited);
    ImGui::PopID();
    widgets::tooltip(fmt::format("The {}. Drag it, or Ctrl+click to type it.", name));
    if (is_changed) value = edited;
    return is_changed;
  };
  const bool is_first_changed = edit(first_name, first);
  ImGui::SameLine();
  return edit(second_name, second) || is_first_changed;
}

}  // namespace tandem::viewer
