#include "app/team_controls.hpp"

#include <tandem/engine/detail/team.hpp>

#include "util/overloaded.hpp"

namespace tandem::engine {
namespace {

/// Refers to all of an InputState but the dropped files, which lie on the leader's machine.
auto shared_input(InputState& input) {
  return std::tie(input.inside, input.position, input.motion, input.press_position, input.scroll,
                  input.buttons, input.keys, input.clicked, input.double_clicked);
}

/// Each parameter's exact value, and whether the user has changed it.
std::map<std::string, std::string> states_of(const Parameters& parameters) {
  std::map<std::string, std::string> states;
  for (const DeclaredParameter& parameter : parameters.all()) {
    std::visit(Overloaded{[](const Constant&) {},
                          [&](const auto& control) {
                            states[parameter.name] =
                                to_message(std::pair(control.state->value, control.state->changed));
                          }},
               parameter.control);
  }
  return states;
}

void set_states(const Parameters& parameters, const std::map<std::string, std::string>& states) {
  for (const DeclaredParameter& parameter : parameters.all()) {
    const auto found = states.find(parameter.name);
    if (found == states.end()) continue;
    std::visit(Overloaded{[](const Constant&) {},
                          [&](const auto& control) {
                            std::tie(control.state->value, control.state->changed) =
                                from_message<std::pair<decltype(control.state->value), bool>>(found->second);
                          }},
               parameter.control);
  }
}

}  // namespace

FrameStart share_controls(Team& team, UserControls& controls, const FrameStart& start) {
  const auto own_input =
      std::apply([](const auto&... fields) { return std::tuple(fields...); }, shared_input(controls.input));
  const auto [leaders_start, playback, input, cameras, parameters] = team.broadcast(
      "the start of a frame", std::tuple(start, controls.playback, own_input, controls.cameras.all(),
                                         states_of(controls.parameters)));
  if (team.leads()) return start;
  controls.playback = playback;
  shared_input(controls.input) = input;
  for (const auto& [name, camera] : cameras) controls.cameras.get(name) = camera;
  set_states(controls.parameters, parameters);
  return leaders_start;
}

}  // namespace tandem::engine
