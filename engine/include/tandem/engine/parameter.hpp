#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <tandem/compute/arg.hpp>

namespace tandem {

namespace engine {
struct Internals;
template <class T>
struct ParameterValue {
  T value;
  bool changed = false;
  std::function<void(T)> check = nullptr;
};
}  // namespace engine

/// How a parameter is shown and kept.
struct ParameterOptions {
  /// What it does, for its tooltip in the overlay and for `--help`.
  std::string help;
  /// Whether the overlay saves its value. Clear it for one that belongs to this run alone, such as a place on
  /// a timeline.
  bool is_saved = true;
  /// Whether a change by the user restarts a Film. Clear it for one that only says how the light is shown,
  /// such as an exposure.
  bool restarts_films = true;
};

/// A value that the overlay, `--set` and the settings file can change. Use it wherever a `T` is expected,
/// kernel arguments included. Copies share the value.
template <class T>
class Parameter {
 public:
  /// Moving copies too, so a Parameter always has a value.
  Parameter(const Parameter&) = default;
  /// Makes this share the other's value.
  Parameter& operator=(const Parameter&) = default;

  /// Returns the current value.
  operator T() const { return state_->value; }
  /// Returns the current value, for places where the conversion would be ambiguous.
  T value() const { return state_->value; }
  /// Returns the current value as a kernel argument.
  Arg as_arg() const { return Arg(state_->value); }
  /// Changes the value. This does not count as `changed`, and the value is clamped to a slider's range only
  /// when it is saved. A choice throws `invalid_argument` for an index that it does not have.
  void set(T value) const {
    if (state_->check) state_->check(value);
    state_->value = value;
  }
  /// Returns whether the user has changed it in the overlay since the previous frame.
  bool changed() const { return state_->changed; }

 private:
  friend struct engine::Internals;
  explicit Parameter(std::shared_ptr<engine::ParameterValue<T>> state) : state_(std::move(state)) {}

  std::shared_ptr<engine::ParameterValue<T>> state_;
};

}  // namespace tandem
