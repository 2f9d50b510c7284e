#pragma once

#include <cstddef>
#include <string>

#include <tandem/interop/detail/gl/objects.hpp>

#include "views/drawing.hpp"
#include "views/elements.hpp"
#include "views/toolkit.hpp"

namespace tandem::engine {

/// An array in one shared buffer, in a form that GL reads.
struct StagedArray {
  Arg data = nullptr;
  ElementLayout layout;
  std::size_t size = 0;
  /// What its reader still has to do to x, y and z, or to a value.
  Placement rescale;

  explicit operator bool() const { return size != 0; }
  /// Whether each element is four bytes of colour rather than floats.
  bool is_packed_color() const { return layout.format != ScalarFormat::f32; }
};

enum class StageAs {
  floats,
  positions,  ///< Floats that their `rescale` takes to the scene's space.
  values,     ///< Floats that it takes, or whose length it takes, to a position in a colour map.
  colors,     ///< Floats, or four bytes.
  indices,    ///< With nothing between the elements.
};

struct StageRequest {
  /// If it was not given, the result is empty.
  Array array;
  StageAs form = StageAs::floats;
  /// The ends of the colour map, for values.
  ValueRange range;
};

/// The array itself where GL can read it, and otherwise a copy of its first `needed` elements, which the view
/// keeps under the name `role`. Positions and values of a wide format are rescaled before they become floats.
StagedArray stage(const ViewContext& context, const StageRequest& request, const std::string& role,
                  std::size_t needed);

/// An element exactly, with zeros for the components that it lacks. It waits for the device.
glm::dvec4 fetch_element(const ViewContext& context, const Array& array, std::size_t index);
/// The same for what a colour map shows of it.
double fetch_value(const ViewContext& context, const Array& array, std::size_t index);

/// Puts a shader that includes paint.glsl to use, set up for `paint`, whose array is `staged`.
const ShaderProgram& use_painted_shader(const ViewContext& context, std::string_view file, const Paint& paint,
                                        const StagedArray& staged, Toolkit::Switches switches = {});

/// Lets shaders fetch from a shared buffer through the texture unit `unit`, for as long as the result lives.
[[nodiscard]] gl::Texture bind_texels(GlScope& gl, const Arg& buffer, gl::Enum format, unsigned unit);

}  // namespace tandem::engine
