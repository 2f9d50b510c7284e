#pragma once

#include <memory>
#include <utility>

#include <tandem/compute/arg.hpp>

namespace tandem {

/// A value that the overlay, `--set` and the settings file can change. Use it wherever a `T` is expected,
/// kernel arguments included. Copies share the value.
template <class T>
class Parameter {
 public:
  struct State {
    T value;
    bool changed = false;
  };

  /// Made by `App::slider` and its kin.
  explicit Parameter(std::shared_ptr<State> state) : state_(std::move(state)) {}

  operator T() const { return state_->value; }
  T value() const { return state_->value; }
  Arg as_arg() const { return Arg(state_->value); }
  void set(T value) const { state_->value = value; }
  /// Whether the overlay changed it since the frame before.
  bool changed() const { return state_->changed; }

 private:
  std::shared_ptr<State> state_;
};

}  // namespace tandem
