#pragma once

#include <cstddef>
#include <string>

#include "gpu/elements.hpp"
#include "gpu/toolkit.hpp"
#include "scene/view.hpp"

namespace tandem::engine {

/// An array in one shared buffer, in a form that GL reads.
struct StagedArray {
  Arg data = nullptr;
  ElementLayout layout{.components = 1};
  /// How many elements it holds. It may be fewer than the program's array has.
  std::size_t size = 0;
  /// What a shader or kernel must still apply to x, y and z. A value uses that of x.
  Placement rescale = no_placement;

  explicit operator bool() const { return size != 0; }
  /// Whether each element is four bytes of colour rather than floats.
  bool is_packed_color() const { return layout.format != FORMAT_F32; }
};

enum class StageAs {
  floats,
  positions,  ///< Floats, which `rescale` takes to the scene's space.
  values,     ///< Floats. `rescale` takes a number, or a vector's length, to a position in a colour map.
  colors,     ///< Floats, or four bytes.
  indices,    ///< 32-bit integers with nothing between them.
};

struct StageRequest {
  /// If it was not given, the result is empty.
  Array array;
  StageAs form = StageAs::floats;
  /// The ends of the colour map and the spacing between them, for values.
  ValueRange range;
  Scale scale;
};

/// Makes the first `needed` elements of an array readable by GL. That is the array itself if possible, and
/// otherwise a copy, which the view keeps under the name `role`. Positions and values that floats cannot hold
/// are rescaled before they are rounded. A copy is made again only if the array may have changed.
StagedArray stage(const ViewContext& context, const StageRequest& request, const std::string& role,
                  std::size_t needed);
/// Whether `stage` needs no copy, and so no `role`.
bool is_read_in_place(const StageRequest& request);
/// Copies all the bytes of a managed or chunked buffer, whatever its elements are, to a shared one.
Arg stage_bytes(const ViewContext& context, const Array& array, const std::string& role);

/// Reads one element exactly, with zeros for the components that it lacks. It waits for the device.
glm::dvec4 fetch_element(const ViewContext& context, const Array& array, std::size_t index);
/// Reads the value that a colour map shows for one element. It waits for the device.
double fetch_value(const ViewContext& context, const Array& array, std::size_t index);

}  // namespace tandem::engine
