#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tandem/engine/views.hpp>

namespace tandem {

class App;
class PointCloud;
class Scan;
class Shader;
class Viewport;

namespace engine {

class CloudStore;
class Drawing;
class ScanStore;
class Session;
class ShaderProgram;

/// One buffer or chunk of an Array.
struct ArrayPart {
  Arg data;  ///< Fits a pointer parameter of any type.
  std::size_t first = 0;
  std::size_t size = 0;
};

/// Where the elements of an Array lie.
struct ArrayStorage {
  std::string name;
  std::vector<ArrayPart> parts;
  std::size_t size = 0;
  ValueType element;
  /// The bytes from one element to the next, and before the first.
  std::size_t stride = 0;
  std::size_t offset = 0;
  std::optional<ImageLayout> image;
  bool is_shared = false;
};

/// The engine's way to what its public classes keep from programs.
struct Internals {
  static const ArrayStorage& storage(const Array& array);
  static const std::optional<std::size_t>& host_count(const Count& count) { return count.on_host_; }
  static const Array& device_count(const Count& count) { return count.on_device_; }
  static const std::variant<Color, Array, ColorBy>& content(const Paint& paint) { return paint.content_; }
  /// Adds a Drawing that no public view stands for.
  static void add(Viewport& viewport, std::shared_ptr<Drawing> drawing);
  static Session& session(const App& app);
  static CloudStore& store(const PointCloud& points);
  static ScanStore& store(const Scan& scan);
  /// Throws `closed` if the Shader is empty or its App has closed.
  static ShaderProgram& program(const Shader& shader);
  template <class T>
  static Parameter<T> parameter(std::shared_ptr<ParameterValue<T>> value) {
    return Parameter<T>(std::move(value));
  }
};

}  // namespace engine
}  // namespace tandem
