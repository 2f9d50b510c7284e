#pragma once

#include <memory>

#include <tandem/compute/program.hpp>

namespace tandem::detail {

/// Refers to a Program without keeping it alive.
class WeakProgram {
 public:
  explicit WeakProgram(const Program& program) : handle_(program.state_) {}

  /// The Program, or an empty one if every copy of it and all its Kernels have gone.
  Program lock() const { return Program(handle_.lock()); }
  /// Expires at that moment.
  std::weak_ptr<const void> handle() const { return handle_; }
  /// Marks the program as Tandem's own, whose declared reads start no new Revision. The sizes of its structs
  /// go unchecked, which saves a second build.
  void trust() const;
  /// Says why the latest build was given up for an earlier one at a launch. It is empty if it was not.
  std::string launch_failure() const;

 private:
  std::weak_ptr<HandleState> handle_;
};

}  // namespace tandem::detail
