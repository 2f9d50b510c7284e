#pragma once

#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <tandem/engine/app.hpp>

namespace tandem {

namespace engine {
class Parameters;
}

/// Parameters that belong to one of several things in a program, such as an open file. Groups may come and go
/// at any time, and may use the same names. The program draws them, and decides where their values are kept.
///
/// A parameter takes its value from `--set`, or else from the group's saved values, or else from the
/// settings' `[parameters]`. `--set` and `--help` know the names that any group has declared before the first
/// frame.
class ParameterGroup {
 public:
  /// `saved` holds what `values` gave earlier, and `origin` says where that was kept. A wrong value in it
  /// gives a warning, and an unknown name is passed over.
  explicit ParameterGroup(App& app, const TextValues& saved = {}, const std::string& origin = "saved values");

  /// @{
  /// Declares a parameter, as App's function of the same name does.
  Parameter<float> slider(std::string name, float value, float min, float max,
                          const ParameterOptions& options = {});
  Parameter<int> slider(std::string name, int value, int min, int max, const ParameterOptions& options = {});
  /// The three numbers must all be floats or all be ints, so that no fraction is cut off unnoticed.
  template <class Value, class Min, class Max>
  void slider(std::string name, Value value, Min min, Max max, const ParameterOptions& options = {}) = delete;
  Parameter<bool> checkbox(std::string name, bool value = false, const ParameterOptions& options = {});
  Parameter<int> choice(std::string name, std::vector<std::string> choices, int value = 0,
                        const ParameterOptions& options = {});
  Parameter<Color> color(std::string name, Color value, const ParameterOptions& options = {});
  /// @}

  /// Returns the present values of those that are saved.
  TextValues values() const;
  /// Draws a row for each parameter into the current Dear ImGui window.
  void draw() const;
  /// Draws only these. Throws `invalid_argument` for a name that the group lacks.
  void draw(std::initializer_list<std::string_view> names) const;

 private:
  std::shared_ptr<engine::Parameters> parameters_;
  Logger log_;
};

}  // namespace tandem
