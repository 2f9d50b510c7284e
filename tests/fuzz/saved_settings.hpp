#pragma once

#include "app/settings.hpp"
#include "target.hpp"

namespace tandem::fuzz {

/// A program's parameters, one of each kind, with the values that `options` assigns. Throws `usage`.
inline engine::Parameters declare_each_kind(const AppOptions& options) {
  using engine::make_parameter_state;
  engine::Parameters parameters(options.parameters);
  const Logger silent;
  parameters.declare("drag", engine::SliderControl<float>{make_parameter_state(0.0f), -1e30f, 1e30f}, silent);
  parameters.declare("steps", engine::SliderControl<int>{make_parameter_state(0), -9, 9}, silent);
  parameters.declare("on", engine::CheckboxControl{make_parameter_state(false)}, silent);
  parameters.declare("map", engine::ChoiceControl{make_parameter_state(0), {"gray", "two words"}}, silent);
  parameters.declare("tint", engine::ColorControl{make_parameter_state(Color{})}, silent);
  parameters.declare("go", engine::ButtonControl{make_parameter_state(false)}, silent);
  parameters.declare("count", engine::Constant{1, false}, silent);
  parameters.declare("data", engine::Constant{1, true}, silent);
  parameters.check_assignments(silent);
  return parameters;
}

/// Saves the settings to `file`, and requires that a later start reads them and would save the same.
inline void require_saved_alike(AppOptions options, const std::filesystem::path& file) {
  options.settings = file;
  engine::write_settings(options, {}, declare_each_kind(options));
  const std::string saved = read_file(file);
  try {
    AppOptions later{.settings = file};
    engine::read_settings(file, true, later);
    engine::write_settings(later, {}, declare_each_kind(later));
  } catch (const Error& error) {
    require(false, error.what());
  }
  require(read_file(file) == saved, "settings are read as they were saved");
}

}  // namespace tandem::fuzz
