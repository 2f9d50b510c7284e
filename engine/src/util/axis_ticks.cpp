#include "util/axis_ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <initializer_list>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <tandem/core/detail/make_error.hpp>

namespace tandem::engine {
namespace {

constexpr int most_own_steps = 100;

std::string power_of_ten_text(int exponent) {
  constexpr std::array<std::string_view, 10> raised{"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char digit : std::to_string(exponent)) text += digit == '-' ? "⁻" : raised.at(digit - '0');
  return text;
}

bool has_number(const Tick& tick) { return !tick.text.empty(); }

void add_if_on_line(std::vector<Tick>& ticks, const NumberLine& line, double value, std::string text) {
  // The slack lets an end such as 0.3f have a tick, although it differs slightly from 0.3.
  const double share = line.share_of(value);
  const bool is_on_line =
      line.range.min == line.range.max ? value == line.range.min : share > -1e-5 && share < 1.0 + 1e-5;
  if (is_on_line) ticks.push_back({static_cast<float>(share), std::move(text), value});
}

std::vector<Tick> linear_ticks(const NumberLine& line, int steps) {
  std::vector<Tick> ticks = ticks_between(line.range.min, line.range.max, steps);
  for (Tick& tick : ticks) {
    tick.share = static_cast<float>(line.share_of(tick.value));
    tick.text = typeset_number(tick.text);
  }
  return ticks;
}

/// Ticks at the powers of ten of a log or symlog line, and at their `multiples`. Where there is room, the
/// other multiples get minor ticks.
std::vector<Tick> decade_ticks(const NumberLine& line, int steps, std::initializer_list<int> multiples) {
  const bool is_log = line.scale.kind == Scale::Kind::log;
  const auto [least, greatest] = std::minmax({std::abs(line.range.min), std::abs(line.range.max)});
  const double step =
      std::abs(line.scale.forward(line.range.max) - line.scale.forward(line.range.min)) / steps;
  const double decades_in_step = is_log ? step : step / std::log(10.0);
  const int stride = std::max(static_cast<int>(std::ceil(decades_in_step - 1e-6)), 1);
  const auto first = static_cast<int>(std::floor(std::log10(is_log ? least : line.scale.threshold)));
  const auto last = static_cast<int>(std::floor(std::log10(greatest) + 1e-6));

  std::vector<Tick> ticks;
  if (!is_log) add_if_on_line(ticks, line, 0.0, "0");
  for (int exponent = first; exponent <= last; ++exponent) {
    for (int multiple = 1; multiple <= (decades_in_step <= 1.0 ? 9 : 1); ++multiple) {
      const double value = multiple * std::pow(10.0, exponent);
      if (!is_log && value < line.scale.threshold * (1.0 - 1e-6)) continue;
      const bool is_clear_of_zero = is_log || line.scale.forward(value) > 0.7 * step;
      std::string text;
      if (exponent % stride == 0 && is_clear_of_zero && std::ranges::count(multiples, multiple) != 0) {
        text =
            multiples.size() == 1 ? power_of_ten_text(exponent) : typeset_number(fmt::format("{:g}", value));
      }
      if (text.empty() && stride > 5) continue;
      if (!is_log) add_if_on_line(ticks, line, -value, text.empty() ? "" : "−" + text);
      add_if_on_line(ticks, line, value, text);
    }
  }
  std::ranges::sort(ticks, {}, &Tick::value);
  return ticks;
}

std::vector<Tick> round_ticks(const NumberLine& line, int steps) {
  if (line.scale.kind == Scale::Kind::linear || line.range.min == line.range.max)
    return linear_ticks(line, steps);
  std::vector<Tick> ticks = decade_ticks(line, steps, {1});
  if (std::ranges::count_if(ticks, has_number) >= (line.scale.kind == Scale::Kind::log ? 2 : 3)) return ticks;
  ticks = decade_ticks(line, steps, {1, 2, 5});
  return std::ranges::count_if(ticks, has_number) >= 3 ? ticks : linear_ticks(line, steps);
}

/// The size of a number. The font's digits are all equally wide, and no other sign of a number is much wider.
glm::vec2 number_size(const std::string& text) {
  const auto starts_a_character = [](char byte) {
    return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U;
  };
  return {8.0f * static_cast<float>(std::ranges::count_if(text, starts_a_character)), 13.0f};
}

bool are_apart(const std::vector<Tick>& ticks, glm::vec2 span) {
  const Tick* before = nullptr;
  for (const Tick& tick : ticks) {
    if (!has_number(tick)) continue;
    if (before != nullptr) {
      const glm::vec2 gap = glm::abs(span * (tick.share - before->share)) -
                            (number_size(tick.text) + number_size(before->text)) / 2.0f;
      if (gap.x < 12.0f && gap.y < 2.0f) return false;
    }
    before = &tick;
  }
  return true;
}

/// Takes the numbers off all but every `stride`th of the ticks that have one, counting from number `kept`.
std::vector<Tick> thinned_ticks(std::vector<Tick> ticks, int stride, int kept) {
  int place = -kept;
  for (Tick& tick : ticks) {
    if (has_number(tick) && place++ % stride != 0) tick.text.clear();
  }
  return ticks;
}

}  // namespace

double NumberLine::share_of(double value) const {
  // Halves are subtracted, because the whole difference may be too large for a double.
  const double start = scale.forward(range.min) / 2.0;
  const double width = scale.forward(range.max) / 2.0 - start;
  return width == 0.0 ? 0.5 : (scale.forward(value) / 2.0 - start) / width;
}

std::vector<Tick> axis_ticks(const NumberLine& line, const Ticks& choice, glm::vec2 pixels,
                             float text_scale) {
  std::vector<Tick> ticks;
  if (!std::isfinite(line.scale.forward(line.range.min)) ||
      !std::isfinite(line.scale.forward(line.range.max)))
    return ticks;
  for (std::size_t i = 0; i < choice.values.size(); ++i) {
    const double value = choice.values[i];
    // A float such as 0.1f is shown with the digits that it was written with.
    const bool is_float =
        std::abs(value) < 1e38 && static_cast<float>(value) == value && value != std::round(value);
    const std::string number =
        is_float ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{:.15g}", value);
    add_if_on_line(ticks, line, value, choice.texts.empty() ? typeset_number(number) : choice.texts[i]);
  }
  if (!choice.values.empty() || choice.count == 0) return ticks;

  const glm::vec2 span = pixels / text_scale;
  const auto suits = [&](const std::vector<Tick>& tried) {
    return are_apart(tried, span) &&
           (!choice.count || std::ranges::count_if(tried, has_number) <= *choice.count);
  };
  const auto roomy_steps = static_cast<int>(std::min(glm::length(span) / 42.0f, 9.0f));
  const int most_steps = choice.count ? std::min(*choice.count, most_own_steps) + 1 : roomy_steps;
  for (int steps = std::max(most_steps, 3); steps >= 3; --steps) {
    ticks = round_ticks(line, steps);
    if (suits(ticks)) return ticks;
  }
  // One number alone does not show the scale, so the outermost two are preferred to it.
  const auto last = static_cast<int>(std::ranges::count_if(ticks, has_number)) - 1;
  const std::vector<Tick> ends = thinned_ticks(ticks, std::max(last, 1), 0);
  const auto zero = std::ranges::find(ticks, 0.0, &Tick::value);
  const auto kept =
      static_cast<int>(zero == ticks.end() ? 0 : std::count_if(ticks.begin(), zero, has_number));
  for (int stride = 2;; ++stride) {
    std::vector<Tick> thinned = thinned_ticks(ticks, stride, kept);
    if (suits(thinned)) return std::ranges::count_if(thinned, has_number) < 2 && suits(ends) ? ends : thinned;
  }
}

std::string typeset_number(std::string_view number) {
  if (number.starts_with('-')) return "−" + typeset_number(number.substr(1));
  if (number == "inf") return "∞";
  const std::size_t mark = number.find('e');
  if (mark == std::string_view::npos) return std::string(number);
  return fmt::format("{}×{}", number.substr(0, mark),
                     power_of_ten_text(std::stoi(std::string(number.substr(mark + 1)))));
}

void check_ticks(const Ticks& choice, const std::string& field) {
  if (!choice.texts.empty() && choice.texts.size() != choice.values.size()) {
    throw make_error(ErrorCode::invalid_argument, field,
                     "{} has {} texts for {} values. Give one for each value, or none.", field,
                     choice.texts.size(), choice.values.size());
  }
  if (!std::ranges::all_of(choice.values, [](double value) { return std::isfinite(value); }))
    throw make_error(ErrorCode::invalid_argument, field, "{} has a value that is not finite.", field);
  if (choice.count.value_or(0) < 0)
    throw make_error(ErrorCode::invalid_argument, field, "{} has a count of {}. Give zero or more.", field,
                     *choice.count);
}

}  // namespace tandem::engine
