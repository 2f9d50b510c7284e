#include "overlay/budget_chart.hpp"

#include <fmt/format.h>
#include <imgui.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/compute/detail/tuning.hpp>

#include "overlay/explanations.hpp"

namespace tandem::engine {
namespace {

constexpr std::size_t chart_columns = 100;
constexpr double assumed_gib_per_second = 8.0;

}  // namespace

void BudgetChart::update(Device& device) {
  const Journal& journal = detail::journal_of(device);
  // A log that began before the chart was last out of sight may tell of another scene.
  if (std::exchange(last_frame_, journal.frame()) + 1 != journal.frame() && logs_until_) {
    detail::take_use_log(device);
    logs_until_.reset();
  }
  if (predicting_.valid()) {
    if (predicting_.wait_for(Milliseconds{}) != std::future_status::ready) return;
    Prediction prediction = predicting_.get();
    curve_ = std::move(prediction.curve);
    // The replays take at most a tenth of one core.
    rests_until_ = journal.now() + std::max(Milliseconds(500), 10.0 * prediction.duration);
  }
  if (journal.now() < rests_until_) return;

  if (!logs_until_) logs_until_ = journal.now() + Milliseconds(curve_.empty() ? 0 : 3000);
  const UseLog& log = detail::log_uses(device);
  if (!log.is_full() && (log.frames.size() < UseLog::least_frames || journal.now() < *logs_until_)) return;
  logs_until_.reset();
  predicting_ =
      std::async(std::launch::async, [uses = detail::take_use_log(device),
                                      policy = device.memory_options().policy, stop = stop_.get_token()] {
        const auto start = std::chrono::steady_clock::now();
        std::vector<Traffic> curve = predict_traffic_curve(uses, policy, stop);
        return Prediction{std::move(curve), std::chrono::steady_clock::now() - start};
      });
}

std::optional<Bytes> BudgetChart::knee(const Device& device) const {
  if (curve_.empty()) return std::nullopt;
  // The spare room is for the overlay's own vertices, which vary.
  return whole_mib(detail::hard_limit_of(device).fixed + curve_.back().room + mib / 2);
}

double BudgetChart::moved_with(double room) const {
  const auto room_of = [](const Traffic& point) { return static_cast<double>(point.room); };
  const auto above = std::ranges::upper_bound(curve_, room, {}, room_of);
  if (above == curve_.begin() || above == curve_.end())
    return static_cast<double>((above == curve_.begin() ? curve_.front() : curve_.back()).moved());
  const Traffic& below = above[-1];
  return std::lerp(static_cast<double>(below.moved()), static_cast<double>(above->moved()),
                   (room - room_of(below)) / (room_of(*above) - room_of(below)));
}

std::optional<Budget> BudgetChart::draw(Device& device, std::optional<Milliseconds> time_per_byte) {
  const widgets::Chart chart("cost of a budget", 4.4f);
  if (chart.is_visible()) update(device);
  const std::optional<Bytes> at_knee = knee(device);
  std::optional<Budget> asked;
  if (curve_.size() < 2) {
    chart.caption(at_knee ? "No budget would slow this loop" : "Nothing to predict from yet");
    widgets::tooltip(
        "Predicts a frame's transfers under each budget, by replaying the recent frames through the planner. "
        "There is a curve once a frame uses more managed buffers than one launch does.");
  } else if (chart.is_visible()) {
    asked = draw_curve(chart, device, time_per_byte);
  }

  ImGui::BeginDisabled(!at_knee);
  if (widgets::button(at_knee ? fmt::format("Go to the knee: {}", format_bytes(*at_knee)) : "Go to the knee",
                      ImGui::GetContentRegionAvail().x, "knee"))
    asked = at_knee;
  ImGui::EndDisabled();
  widgets::tooltip("Sets the least budget beyond which more memory would save no transfers.");
  return asked;
}

std::optional<Budget> BudgetChart::draw_curve(const widgets::Chart& chart, const Device& device,
                                              std::optional<Milliseconds> time_per_byte) const {
  const Milliseconds rate = time_per_byte.value_or(Milliseconds(1000.0 / (assumed_gib_per_second * gib)));
  const auto fixed = static_cast<double>(detail::hard_limit_of(device).fixed);
  const double least = fixed + static_cast<double>(curve_.front().room);
  const double span = 1.15 * (static_cast<double>(*knee(device)) - least);
  const auto budget_at = [&](std::size_t column) {
    return least + span * (static_cast<double>(column) + 0.5) / chart_columns;
  };
  // The plot leaves a line of text free above it, and one below.
  constexpr float bottom = 0.25f;
  constexpr float height = 0.5f;
  const auto most = static_cast<double>(std::ranges::max(curve_, {}, &Traffic::moved).moved());
  const float width = 1.0f / chart_columns;
  for (std::size_t column = 0; column < chart_columns; ++column) {
    const float x = width * static_cast<float>(column);
    const auto share = static_cast<float>(moved_with(budget_at(column) - fixed) / most);
    chart.fill({x, bottom - chart.pixel().y}, {x + width, bottom + height * share}, palette::restores);
  }
  for (const auto& [budget, color] :
       {std::pair{*knee(device), palette::good}, {device.stats().budget, palette::text}}) {
    const auto x = static_cast<float>((static_cast<double>(budget) - least) / span);
    chart.fill({x - chart.pixel().x, bottom}, {x + chart.pixel().x, bottom + height}, color);
  }
  chart.caption(fmt::format("{}: {}up to {} a frame",
                            device.stats().saved_by_packing != 0 ? "Unpacked" : "Transfers",
                            time_per_byte ? "" : "perhaps ", format_time(rate * most)));
  chart.label_ends("floor " + format_bytes(static_cast<Bytes>(least)),
                   format_bytes(static_cast<Bytes>(least + span)));

  const std::optional<std::size_t> column = chart.hovered_column(chart_columns);
  if (!column) return std::nullopt;
  const Bytes budget = whole_mib(static_cast<Bytes>(budget_at(*column)));
  const double moved = moved_with(static_cast<double>(budget) - fixed);
  widgets::readout(
      fmt::format("Under a budget of {}, a frame would move {}, in {} {}. Click to set it.\nThe white line "
                  "is the budget, "
                  "and the green one is the knee.",
                  format_bytes(budget), format_bytes(static_cast<Bytes>(moved)), format_time(rate * moved),
                  time_per_byte ? "at the rate of the latest transfers"
                                : fmt::format("at an assumed {} GiB a second", assumed_gib_per_second)));
  return chart.clicked() ? std::optional<Budget>(budget) : std::nullopt;
}

}  // namespace tandem::engine
