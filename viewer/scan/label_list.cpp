#include "scan/label_list.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iterator>

#include <tandem/core/stop_scope.hpp>
#include <tandem/engine/widgets.hpp>
#include <tandem/io/labels.hpp>

#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

// The categories of one view may differ by this much.
constexpr std::uint16_t most_categories = 2000;

std::int64_t as_label(double number) { return std::llround(std::clamp(number, -9e18, 9e18)); }

bool is_too_wide(const LabelList::Values& values) {
  return !values.empty() &&
         static_cast<double>(values.back()) - static_cast<double>(values.front()) >= most_categories;
}

}  // namespace

LabelList::LabelList(std::shared_ptr<const VolumeSource> source, PyramidOptions options,
                     VolumeSelection selection, const std::optional<Values>& found, const TextValues& saved)
    : source_(std::move(source)), options_(std::move(options)) {
  for (const double value : saved_numbers(saved, "hidden_labels").value_or(std::vector<double>()))
    hidden_.insert(as_label(value));
  // Each label is followed by its colour as 0xRRGGBB.
  const std::vector<double> colors = saved_numbers(saved, "label_colors").value_or(std::vector<double>());
  for (std::size_t i = 0; i + 1 < colors.size(); i += 2)
    colors_[as_label(colors[i])] = Color::hex(static_cast<std::uint32_t>(as_label(colors[i + 1])));
  if (!found) return;
  searched_.emplace(selection.channel, selection.time);
  add(*found);
}

void LabelList::save(TextValues& state) const {
  std::vector<double> numbers;
  std::ranges::transform(hidden_, std::back_inserter(numbers),
                         [](std::int64_t value) { return static_cast<double>(value); });
  if (!numbers.empty()) state["hidden_labels"] = numbers_text(numbers);
  numbers.clear();
  for (const auto& [value, color] : colors_) {
    const auto byte = [](float part) { return std::round(255.0 * part); };
    numbers.insert(numbers.end(), {static_cast<double>(value),
                                   (byte(color.red) * 256 + byte(color.green)) * 256 + byte(color.blue)});
  }
  if (!numbers.empty()) state["label_colors"] = numbers_text(numbers);
}

void LabelList::reset() {
  hidden_.clear();
  colors_.clear();
  update_categories();
}

bool LabelList::show(VolumeSelection selection) {
  if (search_.valid() && search_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    const std::optional<Values> found = search_.get();
    has_failed_ = !found;
    if (found) add(*found);
  }
  if (!search_.valid() && searched_.emplace(selection.channel, selection.time).second) {
    search_ = std::async(std::launch::async, [this, selection] {
      const StopScope scope([this] { return is_stopping_.load(); });
      return find_labels(*source_, selection);
    });
  }
  if (is_too_wide(values_) && (!renumbered_ || renumbered_->index != selection.channel))
    renumbered_.emplace(renumber_labels(source_, values_, most_categories), selection.channel, options_);
  return (!renumbered_ || renumbered_->show(selection.time, selection.time)) && !search_.valid();
}

void LabelList::add(const Values& found) {
  Values all;
  std::ranges::set_union(values_, found, std::back_inserter(all));
  std::erase(all, 0);
  if (all == values_) return;
  values_ = std::move(all);
  renumbered_.reset();
  update_categories();
}

Color LabelList::color_of(std::int64_t value) const {
  return colors_.contains(value) ? colors_.at(value) : color_of_number(value);
}

void LabelList::update_categories() {
  categories_.clear();
  for (std::int64_t place = 0; place < std::min<std::int64_t>(std::ssize(values_), most_categories);
       ++place) {
    const std::int64_t value = values_[place];
    const std::string name = name_of(static_cast<double>(value));
    categories_.push_back({is_too_wide(values_) ? place + 1 : value,
                           name.empty() ? std::to_string(value) : name,
                           hidden_.contains(value) ? Color::clear : color_of(value)});
  }
}

std::string LabelList::name_of(double value) const {
  const std::map<std::int64_t, std::string>& names = source_->info().label_names;
  const auto found = names.find(as_label(value));
  return found != names.end() ? found->second : "";
}

void LabelList::draw_panel() {
  const float half = widgets::share_of_row(2);
  if (widgets::button("Show all", half)) {
    hidden_.clear();
    update_categories();
  }
  ImGui::SameLine();
  if (widgets::button("Hide all", half)) {
    hidden_.insert(values_.begin(), values_.begin() + std::ssize(categories_));
    update_categories();
  }
  if (values_.size() > categories_.size()) {
    widgets::paragraph(
        fmt::format("There are {} labels. Those past the first {} repeat their colours and visibility.",
                    values_.size(), categories_.size()),
        widgets::caution);
  }
  ImGuiListClipper rows;
  rows.Begin(static_cast<int>(categories_.size()));
  while (rows.Step()) {
    for (int row = rows.DisplayStart; row < rows.DisplayEnd; ++row) draw_row(values_[row]);
  }
}

void LabelList::draw_row(std::int64_t value) {
  ImGui::PushID(fmt::format("label {}", value).c_str());
  bool is_visible = !hidden_.contains(value);
  if (ImGui::Checkbox("##value", &is_visible)) {
    if (!hidden_.insert(value).second) hidden_.erase(value);
    update_categories();
  }
  ImGui::SameLine();
  if (Color color = color_of(value); edit_color(color)) {
    colors_[value] = color;
    update_categories();
  }
  ImGui::SameLine();
  widgets::line(fmt::format("{}  {}", value, name_of(static_cast<double>(value))));
  ImGui::PopID();
}

}  // namespace tandem::viewer
