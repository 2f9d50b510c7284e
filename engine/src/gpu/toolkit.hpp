#pragma once

#include <list>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "gpu/colormap_tables.hpp"
#include "gpu/extremes.hpp"
#include "gpu/shader_program.hpp"
#include "gpu/vertex_inputs.hpp"

namespace tandem::engine {

/// The files in shaders/, by their paths there.
std::span<const EmbeddedFile> shader_files();

/// The engine's own kernels and shaders, each built when first needed, and the work that views share.
class Toolkit {
 public:
  using Defines = std::vector<std::pair<std::string, std::string>>;
  using Switches = std::vector<std::pair<std::string_view, int>>;

  explicit Toolkit(Bridge& bridge)
      : device_(bridge.device()),
        workaround_defines_(detail::workaround_defines(bridge)),
        colormaps_(bridge) {}

  Device& device() { return device_; }

  /// A kernel of a file in shaders/, which may include the others.
  Kernel kernel(std::string_view file, std::string_view name, const Defines& defines = {});
  /// A file in shaders/ that holds all its stages. Choices that hold for a whole draw call go in `switches`,
  /// as macros rather than uniforms, because a software renderer runs both sides of every branch.
  ShaderProgram& shader(std::string_view file, const Switches& switches = {});

  /// The extremes of the elements that are counted. It waits for the device.
  Extremes extremes(const Array& array, const Count& count, ExtremesSearch::Of subject);
  /// The extent of the finite positions among those counted. It waits for the device.
  std::optional<Bounds> bounds_of(const Array& positions, const Count& count);

  /// Whether the device interpolates 3D images of this format correctly. The first call for each format waits
  /// for the device.
  bool filters_images(TexelFormat format);

  ColormapTables& colormaps() { return colormaps_; }
  /// A vertex array for draw calls that read no attributes.
  gl::Name empty_vertex_array();
  /// The vertex array for those that do. The renderer releases it after each run of GL passes.
  VertexInputs& vertex_inputs() { return vertex_inputs_; }

 private:
  /// One build of a file of GLSL.
  struct Variant {
    std::vector<std::pair<std::string, int>> switches;
    ShaderProgram program;
  };

  Device& device_;
  Defines workaround_defines_;
  std::map<std::pair<std::string, Defines>, Program> programs_;
  std::map<std::string, std::list<Variant>, std::less<>> shaders_;
  std::map<TexelFormat, bool> filters_images_;
  ColormapTables colormaps_;
  ExtremesSearch search_;
  gl::VertexArray empty_vertex_array_;
  VertexInputs vertex_inputs_;
};

/// The lines of GLSL that define these switches.
std::string macros_of(const Toolkit::Switches& switches);

}  // namespace tandem::engine
