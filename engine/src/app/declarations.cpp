// Declares parameters, for an App or for a ParameterGroup.

#include <algorithm>
#include <cmath>

#include <tandem/core/detail/make_error.hpp>
#include <tandem/engine/parameter_group.hpp>

#include "app/session.hpp"
#include "overlay/panels.hpp"
#include "util/internals.hpp"

namespace tandem {
namespace {

/// Makes the control of each kind of parameter, and adds it to a set of them.
struct Declarer {
  template <class T>
  Parameter<T> slider(std::string name, T value, T min, T max) const {
    if (!(min <= value && value <= max) ||
        !std::isfinite(static_cast<float>(max) - static_cast<float>(min))) {
      throw make_error(
          ErrorCode::invalid_argument, name,
          "the slider '{}' starts at {}, outside its range of {} to {}. The order is value, min, max.", name,
          value, min, max);
    }
    return add(std::move(name), engine::SliderControl<T>{engine::make_parameter_state(value), min, max});
  }

  Parameter<int> choice(std::string name, std::vector<std::string> choices, int value) const {
    const auto state = engine::make_parameter_state(value);
    state->check = [name, count = choices.size()](int index) {
      if (index >= 0 && static_cast<std::size_t>(index) < count) return;
      throw make_error(ErrorCode::invalid_argument, name,
                       "the choice '{}' was given the index {}, but has {} choices.", name, index, count);
    };
    state->check(value);
    return add(std::move(name), engine::ChoiceControl{state, std::move(choices)});
  }

  template <class Control, class T>
  Parameter<T> simple(std::string name, T value) const {
    return add(std::move(name), Control{engine::make_parameter_state(value)});
  }

  template <class Control>
  auto add(std::string name, const Control& control) const
      -> decltype(engine::Internals::parameter(control.state)) {
    parameters.declare(std::move(name), control, log, options);
    return engine::Internals::parameter(control.state);
  }

  engine::Parameters& parameters;
  const Logger& log;
  const ParameterOptions& options;
};

Declarer declarer_of(engine::Session& session, const ParameterOptions& options) {
  session.graphics().require_not_closed();
  return {session.controls().parameters, session.options().bridge.device.log, options};
}

}  // namespace

Parameter<float> App::slider(std::string name, float value, float min, float max,
                             const ParameterOptions& options) {
  return declarer_of(*session_, options).slider(std::move(name), value, min, max);
}

Parameter<int> App::slider(std::string name, int value, int min, int max, const ParameterOptions& options) {
  return declarer_of(*session_, options).slider(std::move(name), value, min, max);
}

Parameter<bool> App::checkbox(std::string name, bool value, const ParameterOptions& options) {
  return declarer_of(*session_, options).simple<engine::CheckboxControl>(std::move(name), value);
}

Parameter<int> App::choice(std::string name, std::vector<std::string> choices, int value,
                           const ParameterOptions& options) {
  return declarer_of(*session_, options).choice(std::move(name), std::move(choices), value);
}

Parameter<Color> App::color(std::string name, Color value, const ParameterOptions& options) {
  return declarer_of(*session_, options).simple<engine::ColorControl>(std::move(name), value);
}

Parameter<bool> App::button(std::string name, const ParameterOptions& options) {
  return declarer_of(*session_, options).simple<engine::ButtonControl>(std::move(name), false);
}

Parameter<float> ParameterGroup::slider(std::string name, float value, float min, float max,
                                        const ParameterOptions& options) {
  return Declarer{*parameters_, log_, options}.slider(std::move(name), value, min, max);
}

Parameter<int> ParameterGroup::slider(std::string name, int value, int min, int max,
                                      const ParameterOptions& options) {
  return Declarer{*parameters_, log_, options}.slider(std::move(name), value, min, max);
}

Parameter<bool> ParameterGroup::checkbox(std::string name, bool value, const ParameterOptions& options) {
  return Declarer{*parameters_, log_, options}.simple<engine::CheckboxControl>(std::move(name), value);
}

Parameter<int> ParameterGroup::choice(std::string name, std::vector<std::string> choices, int value,
                                      const ParameterOptions& options) {
  return Declarer{*parameters_, log_, options}.choice(std::move(name), std::move(choices), value);
}

Parameter<Color> ParameterGroup::color(std::string name, Color value, const ParameterOptions& options) {
  return Declarer{*parameters_, log_, options}.simple<engine::ColorControl>(std::move(name), value);
}

ParameterGroup::ParameterGroup(App& app, const TextValues& saved, const std::string& origin)
    : parameters_(engine::Internals::session(app).controls().parameters.make_group(saved, origin)),
      log_(app.options().bridge.device.log) {}

TextValues ParameterGroup::values() const { return parameters_->as_text(); }

void ParameterGroup::draw() const { engine::draw_parameters(parameters_->all()); }

void ParameterGroup::draw(std::initializer_list<std::string_view> names) const {
  const std::vector<engine::DeclaredParameter>& all = parameters_->all();
  for (const std::string_view name : names) {
    const auto found = std::ranges::find(all, name, &engine::DeclaredParameter::name);
    if (found == all.end())
      throw make_error(ErrorCode::invalid_argument, std::string(name),
                       "the group has no parameter '{}' to draw.", name);
    engine::draw_parameters({found, 1});
  }
}

}  // namespace tandem
