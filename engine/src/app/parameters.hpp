#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <tandem/core/log.hpp>
#include <tandem/engine/color.hpp>
#include <tandem/engine/options.hpp>
#include <tandem/engine/parameter.hpp>

namespace tandem::engine {

template <class T>
using ParameterState = std::shared_ptr<ParameterValue<T>>;

template <class T>
ParameterState<T> make_parameter_state(T value) {
  return std::make_shared<ParameterValue<T>>(ParameterValue<T>{value});
}

template <class T>
struct SliderControl {
  ParameterState<T> state;
  T min;
  T max;
};
struct CheckboxControl {
  ParameterState<bool> state;
};
struct ChoiceControl {
  ParameterState<int> state;
  std::vector<std::string> choices;
};
struct ColorControl {
  ParameterState<Color> state;
};
struct ButtonControl {
  ParameterState<bool> state;
};
/// A count or a size that is settled at the start.
struct Constant {
  std::uint64_t value = 0;
  bool is_size = false;
};
using Control = std::variant<SliderControl<float>, SliderControl<int>, CheckboxControl, ChoiceControl,
                             ColorControl, ButtonControl, Constant>;

/// A value as the settings file holds it.
using SettingValue = std::variant<bool, std::int64_t, float, std::string>;

struct DeclaredParameter {
  std::string name;
  Control control;
  /// The program's own default, and what the parameter accepts, for `--help`.
  std::string usage;
  bool assigned = false;

  SettingValue value() const;
};

/// The parameters that a program has declared, and the values asked for them.
class Parameters {
 public:
  explicit Parameters(std::vector<Assignment> assignments) : assignments_(std::move(assignments)) {}

  /// Adds a parameter and gives it the last value assigned to its name. Throws `usage` if that does not suit
  /// it.
  const DeclaredParameter& declare(std::string name, Control control, const Logger& logger);
  /// Throws `usage` for an assignment to a name that was never declared.
  void check_assignments(const Logger& logger) const;
  /// Forgets the changes and button presses that the program has now seen.
  void settle();

  const std::vector<DeclaredParameter>& all() const { return declared_; }

 private:
  std::vector<Assignment> assignments_;
  std::vector<DeclaredParameter> declared_;
};

std::string to_text(const SettingValue& value);

}  // namespace tandem::engine
