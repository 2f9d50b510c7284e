#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <tandem/core/log.hpp>
#include <tandem/engine/shader.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "gpu/glsl_source.hpp"

namespace tandem::engine {

/// A GL program from files. Each stage gets a #version line if it has none, and a macro such as VERTEX_STAGE.
/// `#include` takes each file once, and finds the engine's as <tandem/view.glsl>.
class ShaderProgram {
 public:
  /// `vertex` and `fragment` may be one file. `vertex` is also the geometry stage if it mentions
  /// GEOMETRY_STAGE, and the only stage if it mentions COMPUTE_STAGE. `preamble` comes before each stage's
  /// own text, and the compiler's warnings go to `log`. Throws `build_failed` with the driver's log.
  ShaderProgram(GlslFile vertex, GlslFile fragment, std::string preamble = {}, Logger log = {});

  /// Reads the files again and builds them. If that throws, the last good build stays in use.
  void rebuild();
  /// The files on disk that the last build read, whether or not it succeeded.
  const std::vector<std::filesystem::path>& files() const { return read_; }

  /// The same files built with these macros, which is done when they are first asked for and again by
  /// `rebuild`.
  ShaderProgram& variant(const std::string& macros);

  void use() const;
  /// Returns false, and does nothing, if the program has no such uniform or its compiler has removed it.
  bool set(const char* name, const Uniform& value) const;
  /// Warns that `set` found no uniform of this name, unless it has done so since the last build.
  void warn_of_unused_uniform(const std::string& name);
  /// Whether a storage block at `binding` is in use and not declared `readonly`.
  bool may_write_block(unsigned binding) const { return writable_bindings_.contains(binding); }

 private:
  GlslFile vertex_;
  GlslFile fragment_;
  std::string preamble_;
  Logger log_;
  std::vector<std::filesystem::path> read_;
  std::set<std::string> warned_uniforms_;
  std::set<unsigned> writable_bindings_;
  /// The locations of the uniforms that `set` has looked up since the last build.
  mutable std::map<std::string, int, std::less<>> locations_;
  gl::Program program_;
  std::map<std::string, std::unique_ptr<ShaderProgram>> variants_;
};

}  // namespace tandem::engine
