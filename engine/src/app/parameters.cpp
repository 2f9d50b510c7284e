#include "app/parameters.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

#include "app/parsing.hpp"
#include "util/overloaded.hpp"

namespace tandem::engine {
namespace {

std::string accepted_values(const Control& control) {
  return std::visit(
      Overloaded{
          [](const SliderControl<float>& c) { return fmt::format("a number from {} to {}", c.min, c.max); },
          [](const SliderControl<int>& c) {
            return fmt::format("a whole number from {} to {}", c.min, c.max);
          },
          [](const CheckboxControl&) { return std::string("on or off"); },
          [](const ChoiceControl& c) { return fmt::format("one of: {}", fmt::join(c.choices, ", ")); },
          [](const ColorControl&) { return std::string("a colour such as #ff8800"); },
          [](const ButtonControl&) { return std::string("on, to press it in the first frame, or off"); },
          [](const Constant& c) {
            return std::string(c.is_size ? "a size such as 512M"
                                         : "a count from 1 to 9e15, such as 5000, 2e6 or 64k");
          }},
      control);
}

// Each reader returns false, and changes nothing, if the text does not suit the control.

template <class T>
bool store(const std::optional<T>& parsed, T& value) {
  value = parsed.value_or(value);
  return parsed.has_value();
}

template <class T>
bool read_value(std::string_view text, SliderControl<T>& slider) {
  return store(parse_number_within(text, slider.min, slider.max), slider.state->value);
}
bool read_value(std::string_view text, CheckboxControl& box) {
  return store(parse_switch(text), box.state->value);
}
bool read_value(std::string_view text, ButtonControl& button) {
  return store(parse_switch(text), button.state->value);
}
bool read_value(std::string_view text, ColorControl& color) {
  return store(parse_color(text), color.state->value);
}

bool read_value(std::string_view text, ChoiceControl& choice) {
  auto found = std::ranges::find(choice.choices, text);
  if (found == choice.choices.end()) {
    found = std::ranges::find_if(choice.choices,
                                 [&](const std::string& name) { return to_lower(name) == to_lower(text); });
  }
  if (found == choice.choices.end()) return false;
  choice.state->value = static_cast<int>(found - choice.choices.begin());
  return true;
}

bool read_value(std::string_view text, Constant& constant) {
  std::uint64_t value = 0;
  try {
    value = constant.is_size ? parse_bytes(text) : parse_count(text).value_or(0);
  } catch (const Error&) {
    return false;
  }
  if (value != 0) constant.value = value;
  return value != 0;
}

// The program may have set any value, even NaN, but the settings file accepts only values in the slider's
// range.
template <class T>
T within_range(const SliderControl<T>& slider) {
  return slider.state->value >= slider.min ? std::min(slider.state->value, slider.max) : slider.min;
}

std::string color_text(Color color) {
  const std::uint32_t bytes = color.packed();
  const std::string rgb =
      fmt::format("#{:02x}{:02x}{:02x}", bytes & 0xFF, (bytes >> 8) & 0xFF, (bytes >> 16) & 0xFF);
  return bytes >> 24 == 0xFF ? rgb : fmt::format("{}{:02x}", rgb, bytes >> 24);
}

/// Prepares a name or value for a message. Text that did not come from `--set` comes from a file, and is
/// marked as an excerpt.
std::string quote(const Assignment& assignment, std::string_view text) {
  return assignment.origin == Assignment().origin ? std::string(text) : excerpt(text);
}

/// Throws, or only warns if the value is optional. A value that was saved by an earlier version of the
/// program must not stop it from starting.
void refuse(const Assignment& assignment, const std::string& problem, const Logger& logger) {
  const Error error(ErrorCode::usage, assignment.name, fmt::format("{}: {}", assignment.origin, problem));
  if (!assignment.is_optional) throw Error(error);
  logger.warning(fmt::format("{} The saved value is ignored.", error.what()));
}

std::string to_text(const SettingValue& value) {
  return std::visit(Overloaded{[](bool on) { return std::string(on ? "on" : "off"); },
                               [](const auto& other) { return fmt::format("{}", other); }},
                    value);
}

}  // namespace

SettingValue setting_value(const Control& control) {
  return std::visit(
      Overloaded{[](const SliderControl<int>& c) -> SettingValue { return std::int64_t{within_range(c)}; },
                 [](const SliderControl<float>& c) -> SettingValue { return within_range(c); },
                 [](const ChoiceControl& c) -> SettingValue {
                   return c.choices.at(static_cast<std::size_t>(c.state->value));
                 },
                 [](const ColorControl& c) -> SettingValue { return color_text(c.state->value); },
                 [](const Constant& c) -> SettingValue {
                   if (c.is_size) return c.text();
                   return static_cast<std::int64_t>(c.value);
                 },
                 [](const auto& c) -> SettingValue { return c.state->value; }},
      control);
}

const DeclaredParameter& Parameters::declare(std::string name, Control control, const Logger& logger,
                                             const ParameterOptions& options) {
  if (name.empty() || name.find('=') != std::string::npos ||
      std::ranges::find(declared_, name, &DeclaredParameter::name) != declared_.end()) {
    throw make_error(ErrorCode::invalid_argument, name,
                     "cannot declare a parameter called '{}'. Give each a name of its own, without '=', and "
                     "declare it once, before the frame loop.",
                     name);
  }
  DeclaredParameter parameter{.name = std::move(name), .control = std::move(control), .options = options};
  const std::string accepted = accepted_values(parameter.control);
  parameter.usage = fmt::format("{} (default: {})", accepted, to_text(setting_value(parameter.control)));
  std::visit(Overloaded{[](const Constant&) {},
                        [&](const auto& c) {
                          resets_.emplace_back([state = c.state, initial = c.state->value] {
                            state->changed = std::exchange(state->value, initial) != initial;
                          });
                        }},
             parameter.control);
  for (const Assignment& assignment : assignments_) {
    // A file that was found automatically may have been saved when the parameter still was.
    if (assignment.name != parameter.name || (assignment.is_optional && !options.is_saved)) continue;
    const std::string_view text = trim(assignment.value);
    if (std::visit([&](auto& c) { return read_value(text, c); }, parameter.control)) {
      parameter.assigned = true;
    } else {
      refuse(
          assignment,
          fmt::format("'{}' cannot be '{}'. It takes {}.", parameter.name, quote(assignment, text), accepted),
          logger);
    }
  }
  if (is_group_ && std::ranges::find(*grouped_, parameter.name, &DeclaredParameter::name) == grouped_->end())
    grouped_->push_back(parameter);
  return declared_.emplace_back(std::move(parameter));
}

std::shared_ptr<Parameters> Parameters::make_group(const TextValues& saved, const std::string& origin) {
  std::vector<Assignment> assignments = assignments_;
  for (const auto& [name, value] : saved) assignments.push_back({name, value, origin, true});
  // The last value wins.
  std::ranges::stable_partition(assignments,
                                [](const Assignment& given) { return given.origin != Assignment().origin; });
  auto group = std::make_shared<Parameters>(std::move(assignments));
  group->grouped_ = grouped_;
  group->is_group_ = true;
  std::erase_if(groups_, [](const std::weak_ptr<Parameters>& other) { return other.expired(); });
  groups_.push_back(group);
  return group;
}

std::vector<DeclaredParameter> Parameters::known() const {
  std::vector<DeclaredParameter> parameters = declared_;
  for (const DeclaredParameter& parameter : *grouped_) {
    if (std::ranges::find(declared_, parameter.name, &DeclaredParameter::name) == declared_.end())
      parameters.push_back(parameter);
  }
  return parameters;
}

void Parameters::check_assignments(const Logger& logger) const {
  const std::vector<DeclaredParameter> parameters = known();
  std::vector<std::string_view> names;
  names.reserve(parameters.size());
  for (const DeclaredParameter& parameter : parameters) names.push_back(parameter.name);
  for (const Assignment& assignment : assignments_) {
    if (std::ranges::find(names, assignment.name) != names.end()) continue;
    refuse(assignment,
           fmt::format("there is no parameter '{}'. This program has {}.", quote(assignment, assignment.name),
                       names.empty() ? "none" : fmt::format("these: {}", fmt::join(names, ", "))),
           logger);
  }
}

void Parameters::reset() {
  for (const std::weak_ptr<Parameters>& group : groups_) {
    if (const std::shared_ptr<Parameters> alive = group.lock()) alive->reset();
  }
  for (const std::function<void()>& reset_one : resets_) reset_one();
}

std::map<std::string, std::string> Parameters::as_text() const {
  std::map<std::string, std::string> values;
  for (const DeclaredParameter& parameter : declared_) {
    if (parameter.options.is_saved && !std::holds_alternative<ButtonControl>(parameter.control))
      values[parameter.name] = to_text(setting_value(parameter.control));
  }
  return values;
}

void Parameters::restore(const Assignment& saved, const Logger& logger) {
  const auto is_from_command_line = [&](const Assignment& other) {
    return other.name == saved.name && other.origin == Assignment().origin;
  };
  if (std::ranges::any_of(assignments_, is_from_command_line)) return;
  const auto declared = std::ranges::find(declared_, saved.name, &DeclaredParameter::name);
  if (declared == declared_.end()) return assignments_.push_back(saved);
  const auto read =
      Overloaded{[](Constant&) { return true; },
                 [&](auto& control) { return control.state->changed = read_value(saved.value, control); }};
  if (!std::visit(read, declared->control))
    refuse(saved, fmt::format("'{}' cannot be '{}'.", declared->name, quote(saved, saved.value)), logger);
}

bool Parameters::has_edit() const {
  const auto is_changed =
      Overloaded{[](const Constant&) { return false; }, [](const ButtonControl&) { return false; },
                 [](const auto& other) { return other.state->changed; }};
  const auto is_edited = [&](const DeclaredParameter& parameter) {
    return parameter.options.restarts_films && std::visit(is_changed, parameter.control);
  };
  return std::ranges::any_of(declared_, is_edited) ||
         std::ranges::any_of(groups_, [](const std::weak_ptr<Parameters>& group) {
           return !group.expired() && group.lock()->has_edit();
         });
}

void Parameters::clear_changes() {
  cleared_edits_ = edits();
  for (const std::weak_ptr<Parameters>& group : groups_) {
    if (const std::shared_ptr<Parameters> alive = group.lock()) alive->clear_changes();
  }
  for (DeclaredParameter& parameter : declared_) {
    std::visit(Overloaded{[](Constant&) {}, [](ButtonControl& button) { *button.state = {false}; },
                          [](auto& other) { other.state->changed = false; }},
               parameter.control);
  }
}

}  // namespace tandem::engine
