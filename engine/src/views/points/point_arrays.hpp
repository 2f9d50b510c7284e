#pragma once

#include <initializer_list>
#include <string_view>
#include <vector>

#include "gpu/kernel_types.hpp"
#include "scene/color_bar.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// Consecutive points that lie within one chunk of each of their arrays.
class PointRun {
 public:
  PointRun(std::size_t length, std::vector<Arg> arguments)
      : length_(length), arguments_(std::move(arguments)) {}

  std::size_t length() const { return length_; }
  /// The arguments of a kernel that has POINT_ARRAYS between these others.
  std::vector<Arg> between(std::initializer_list<Arg> before, std::initializer_list<Arg> after) const;

 private:
  std::size_t length_;
  std::vector<Arg> arguments_;
};

/// Gives the arrays of a Points view, where they are, to kernels that include point_arrays.cl.
class PointArrays {
 public:
  /// With `unread`, a point's colour is its index, and the paint's array stays where it is.
  enum class Colors { read, unread };
  static constexpr std::size_t longest_run = std::size_t{1} << 30;

  /// The view's arrays must have been checked.
  explicit PointArrays(Points view) : view_(std::move(view)) {}

  const Points& view() const { return view_; }
  /// What each of the view's radii is multiplied by, or 0 for the default size.
  float radius() const { return view_.radius == 0.0f && view_.radii ? 1.0f : view_.radius; }

  /// Queues the check of the count, and finds the colours' range. It must precede any run that reads colours.
  void prepare(const ViewContext& context);
  /// Joins any group of colours, and adds any bar. Both refer to this object.
  void add_bar(const ViewContext& context, Items& items) const;

  Kernel kernel(const ViewContext& context, std::string_view file, std::string_view name) const;
  /// All the points, divided at the same places for both kinds of `colors`.
  std::vector<PointRun> runs(const ViewContext& context, Colors colors,
                             std::size_t longest = longest_run) const;

 private:
  Points view_;
  ColorBar bar_;
};

}  // namespace tandem::engine
