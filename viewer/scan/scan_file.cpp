// The state of a volume in the scene: its channels, its time and its window.

#include "scan/scan_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numeric>
#include <thread>
#include <utility>

#include <glm/common.hpp>

#include "saved_values.hpp"

namespace tandem::viewer {
namespace {

// A file may claim any number of channels, and each takes a row of the panel.
constexpr std::size_t most_listed_channels = 256;

/// The value with the fewest digits that still tell which number the file has.
std::string voxel_text(double value, const VolumeInfo& info) {
  if (info.slope == 1 && info.intercept == 0)
    return info.type == ScalarType::float32 ? fmt::format("{}", static_cast<float>(value))
                                            : fmt::format("{}", value);
  if (info.type >= ScalarType::float16)
    return fmt::format("{:.{}g}", value, info.type == ScalarType::float64 ? 15 : 7);
  // Whole numbers that are scaled differ by the slope, so two digits of that are enough.
  const double digits = std::floor(std::log10(std::max(std::abs(value), std::abs(info.slope)))) -
                        std::floor(std::log10(std::abs(info.slope))) + 2;
  return fmt::format("{:.{}g}", value, static_cast<int>(std::clamp(digits, 1.0, 17.0)));
}

ScanDefaults scan_defaults(const OpenedScan& opened, bool is_narrow) {
  if (!opened.source) return {.level = 0.6f};
  const VolumeInfo& info = opened.source->info();
  if (is_narrow) return {.is_labels = !info.label_names.empty()};
  const ScanMode mode = opened.labels       ? ScanMode::surface
                        : info.channels > 1 ? ScanMode::maximum
                                            : ScanMode::blend;
  return {.mode = mode, .has_panes = true, .is_labels = opened.labels.has_value()};
}

std::size_t saved_index(const TextValues& saved, const std::string& key, std::size_t otherwise,
                        std::size_t count) {
  const std::optional<std::vector<double>> number = saved_numbers(saved, key, 1);
  const bool fits = number && number->front() >= 0 && number->front() < static_cast<double>(count);
  return fits ? static_cast<std::size_t>(number->front()) : otherwise;
}

bool is_constant_scan(const Scan& scan) {
  const std::optional<ValueRange> values = scan.value_range();
  return !values || values->min == values->max;
}

}  // namespace

ScanFile::ScanFile(const FileContext& context, OpenedScan opened)
    : SceneFile(context),
      opened_(std::move(opened)),
      is_narrow_(context.is_narrow),
      shown_(parameters, scan_defaults(opened_, is_narrow_)),
      space_(open_channels(context)),
      panes_(space_, shown_, context.saved),
      crop_box_(space_, shown_),
      crosshair_(space_.to_world(shown_.crosshair(space_.size))) {}

// A flag on the command line overrides the settings. A session has its flags too, and what it saved is newer.
VoxelSource ScanFile::open_channels(const FileContext& context) {
  if (!opened_.source) return opened_.generated;
  const VolumeInfo& info = opened_.source->info();
  const bool flags_win = context.origin == app.options().settings.string();
  const std::size_t chosen = opened_.selection.channel;
  for (std::size_t index = 0; index < (is_narrow_ ? 0 : std::min(info.channels, most_listed_channels));
       ++index)
    channels_.emplace_back(opened_.source, index, opened_.options);
  if (chosen >= channels_.size()) channels_.emplace_back(opened_.source, chosen, opened_.options);
  choose_first_channels();
  for (Channel& channel : channels_) channel.restore(context.saved);
  current_ = saved_index(context.saved, "current_channel", current_, channels_.size());
  if (flags_win && opened_.is_channel_given) choose_first_channels();

  time_ = fitted_time_ = opened_.selection.time;
  if (!flags_win || !opened_.is_time_given) {
    time_ = saved_index(context.saved, "time", time_, info.time_steps);
    fitted_time_ = saved_index(context.saved, "fitted_time", time_, info.time_steps);
  }
  labels_.emplace(opened_.source, opened_.options, opened_.selection, opened_.labels, context.saved);
  show_channels();
  return current().scan();
}

void ScanFile::choose_first_channels() {
  constexpr std::size_t most_shown = 4;
  current_ = std::min(opened_.selection.channel, channels_.size() - 1);
  for (Channel& channel : channels_)
    channel.is_visible = opened_.is_channel_given ? &channel == &current() : channel.index < most_shown;
}

void ScanFile::show_channels() {
  if (!labels_) return;
  const auto show = [&] {
    bool is_built = !shown_.labels || labels_->show({current().index, time_});
    for (Channel& channel : channels_) {
      if (&channel == &current() || (is_composite() && channel.is_visible)) {
        is_built = channel.show(time_, fitted_time_) && is_built;
      } else {
        channel.hide();
      }
    }
    return is_built;
  };
  while (!(is_ready_ = show()) && !app.options().is_interactive() && !app.stop_requested())
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  // A simulation often starts with nothing, to which no colours can be fitted.
  if (is_ready_ && is_constant_scan(current().fitted()) && !is_constant_scan(current().scan())) {
    fitted_time_ = time_;
    is_ready_ = show();
  }
}

// A step that is not built yet holds up the film, so none is ever skipped.
void ScanFile::advance_time(float seconds) {
  if (!opened_.source || !shown_.play) return;
  if (played_ >= 0.999f && is_ready_) {
    played_ = std::min(played_ - 1.0f, 0.5f);
    time_ = (time_ + 1) % opened_.source->info().time_steps;
  }
  played_ += seconds * shown_.speed;
}

FileFacts ScanFile::facts() const {
  FileFacts facts{.size = fmt::format("{} × {} × {}", space_.size.x, space_.size.y, space_.size.z),
                  .unit = space_.unit,
                  .per_world_unit = space_.per_world_unit,
                  .notes = opened_.notes};
  if (!opened_.source) return facts;
  const VolumeInfo& info = opened_.source->info();
  facts.size += fmt::format(" {}", to_string(info.type));
  facts.details = {fmt::format("Voxels of {:.4g} × {:.4g} × {:.4g} {}", info.spacing.x, info.spacing.y,
                               info.spacing.z, space_.unit)};
  if (is_narrow_)
    facts.notes.insert(facts.notes.end(), opened_.selection_notes.begin(), opened_.selection_notes.end());
  if (has_channels() && channels_.size() < info.channels)
    facts.notes.push_back(
        fmt::format("Of its {} channels, the first {} are listed. --channel adds any other.", info.channels,
                    most_listed_channels));
  if (shown_.labels && !is_labels())
    facts.notes.emplace_back(
        "Its values cannot be labels, which are at most a million different whole numbers.");
  return facts;
}

std::set<std::filesystem::path> ScanFile::members() const {
  std::set<std::filesystem::path> paths;
  if (!opened_.source) return paths;
  for (const VolumeIdentity::File& file : opened_.source->identity().files) paths.insert(file.path);
  return paths;
}

// A film that plays is not loading, or the viewer would offer to cancel it at every step.
float ScanFile::progress() const {
  if (is_ready_ || !opened_.source || (shown_.play && current().scan().wait(0))) return 1.0f;
  float least = 0.999f;
  for (const Channel& channel : channels_) {
    if (channel.is_shown()) least = std::min(least, channel.wanted().progress());
  }
  return least;
}

// This faces a patient.
Camera ScanFile::first_camera() const {
  return {.yaw = 205.0f, .pitch = 15.0f, .field_of_view = 28.0f, .fill = shown_.panes ? 1.0f : 1.15f};
}

std::vector<std::string> ScanFile::panes() const {
  return shown_.panes ? panes_.names() : std::vector<std::string>();
}

ValueRange ScanFile::window() const {
  const ScanWindow choice = is_composite() ? ScanWindow::custom : shown_.shown_window();
  if (choice == ScanWindow::custom) return current().shown_range();
  if (const std::optional<ValueRange> preset = ct_window(choice)) return *preset;
  return with_width(choice == ScanWindow::full ? current().fitted().value_range()
                                               : current().fitted().bulk());
}

void ScanFile::set_window(ValueRange range) {
  current().range = with_width(range);
  if (!is_composite()) shown_.window.set(static_cast<int>(ScanWindow::custom));
}

void ScanFile::handle_input(Stage& stage) {
  const std::vector<ScanFile*> scans = scans_of(stage);
  if (shown_.panes.changed()) {
    for (const ScanFile* scan : scans) scan->shown_.panes.set(shown_.panes);
  }
  // The first that is visible acts for them all.
  const auto is_visible = [](const ScanFile* scan) { return scan->visible.value(); };
  if (*std::ranges::find_if(scans, is_visible) != this) return;
  bool is_left_button_free = !stage.is_measuring;
  for (ScanFile* scan : scans) {
    if (is_left_button_free && scan->visible && scan->shown_.crop_box)
      is_left_button_free = !scan->crop_box_.handle_input(stage);
  }

  ScanFile& base = *scans.front();
  if (is_left_button_free && !stage.panes.empty() && stage.main.pointer().clicked) {
    if (const std::optional<Pick> pick = stage.main.pick())
      base.shown_.move_crosshair(base.space_.voxel_at(pick->position), base.space_.size);
  }
  const glm::dvec2 drag(base.panes_.handle_input(stage, is_left_button_free));
  const auto selected = std::ranges::find(scans, stage.selected);
  ScanFile& windowed =
      selected != scans.end() && is_visible(*selected) && !(*selected)->is_labels() ? **selected : *this;
  if (drag == glm::dvec2(0) || windowed.is_labels() || !windowed.opened_.source) return;
  // Dragging to the right widens the window, and dragging down darkens the picture.
  const ValueRange before = windowed.window();
  const double width = before.max - before.min;
  const double level = std::midpoint(before.min, before.max) + 2 * width * drag.y;
  const double half = width / 2 * std::exp(3 * drag.x);
  windowed.set_window({level - half, level + half});
}

std::string ScanFile::value_text(glm::ivec3 voxel) const {
  const VolumeInfo& info = opened_.source->info();
  std::vector<std::string> parts;
  for (const Channel& channel : channels_) {
    if (!channel.is_shown() || (is_composite() && !channel.is_visible)) continue;
    const std::optional<double> value = channel.scan().value_at(voxel);
    if (!value) continue;
    const std::string after = labels_ && is_labels() ? labels_->name_of(*value) : info.value_unit;
    parts.push_back((is_composite() ? channel.name + " " : "") + voxel_text(*value, info) +
                    (after.empty() ? "" : " " + after));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::vector<std::string> ScanFile::readout(glm::dvec3 position) const {
  const glm::ivec3 voxel = space_.voxel_at(position);
  if (glm::clamp(voxel, glm::ivec3(0), space_.size - 1) != voxel) return {"Outside this volume"};
  return {fmt::format("voxel {}, {}, {}:  {}", voxel.x, voxel.y, voxel.z,
                      opened_.source ? value_text(voxel) : ""),
          space_.position_text(voxel)};
}

std::optional<Reading> ScanFile::read(const Pick& pick) const {
  if (!pick.value) return std::nullopt;
  if (!opened_.source) return Reading{pick.position, fmt::format("{:.4g}", *pick.value)};
  const std::size_t index = pick.index.value_or(0);
  const glm::ivec3 voxel(index % space_.size.x, index / space_.size.x % space_.size.y,
                         index / space_.size.x / space_.size.y);
  return Reading{pick.position, readout(space_.to_world(voxel)).front()};
}

void ScanFile::save(TextValues& state) const {
  panes_.save(state);
  if (!labels_) return;
  labels_->save(state);
  for (const Channel& channel : channels_) channel.save(state);
  if (has_channels()) state["current_channel"] = std::to_string(current_);
  state["time"] = std::to_string(time_);
  state["fitted_time"] = std::to_string(fitted_time_);
}

void ScanFile::reset() {
  panes_.reset();
  if (!labels_) return;
  labels_->reset();
  for (Channel& channel : channels_) channel.reset();
  choose_first_channels();
  time_ = fitted_time_ = opened_.selection.time;
  show_channels();
}

}  // namespace tandem::viewer
