#pragma once

// The kinds of parameter. The App declares them and reads their values from text, and the overlay edits them.

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include <tandem/core/bytes.hpp>
#include <tandem/engine/color.hpp>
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
/// A count or a size that is fixed when the program starts.
struct Constant {
  std::uint64_t value = 0;
  bool is_size = false;

  std::string text() const { return is_size ? Budget(value).to_string() : std::to_string(value); }
};
using Control = std::variant<SliderControl<float>, SliderControl<int>, CheckboxControl, ChoiceControl,
                             ColorControl, ButtonControl, Constant>;

struct DeclaredParameter {
  std::string name;
  Control control;
  /// The line for `--help`, which says what the parameter accepts and what its default is.
  std::string usage;
  /// Whether `--set` or the settings file gave it a value.
  bool assigned = false;
  ParameterOptions options;
};

}  // namespace tandem::engine
