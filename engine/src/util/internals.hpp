#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tandem/engine/views.hpp>

namespace tandem {

class App;
class Frame;
class PointCloud;
class Scan;
class Shader;
class Viewport;

namespace engine {

class CloudStore;
struct FrameContext;
class ScanStore;
class Session;
class ShaderProgram;
class ViewportState;

/// One buffer or chunk of an Array.
struct ArrayPart {
  Arg data;  ///< Fits a pointer parameter of any type.
  std::size_t first = 0;
  std::size_t size = 0;
};

/// Where the elements of an Array lie.
struct ArrayStorage {
  std::string name;
  /// Those of a grid change as it advances, and `storage_of` brings them up to date.
  mutable std::vector<ArrayPart> parts;
  std::size_t size = 0;
  ValueType element;
  std::size_t stride = 0;  ///< The bytes from one element to the next.
  std::size_t offset = 0;  ///< The bytes before the first.
  std::optional<ImageLayout> image;
  bool is_shared = false;
  std::shared_ptr<const DynamicGridArray> grid;
  mutable std::optional<std::uint64_t> grid_arrangement;
};

/// Gives the engine the private members of its public classes.
struct Internals {
  static const ArrayStorage& storage(const Array& array);
  /// The same member of each element, of other memory with the same elements.
  static Array in_place_of(const Array& array, const Arg& memory, std::size_t size);
  static const std::optional<std::size_t>& host_count(const Count& count) { return count.on_host_; }
  static const Array& device_count(const Count& count) { return count.on_device_; }
  static const auto& content(const Paint& paint) { return paint.content_; }
  static Frame frame(std::weak_ptr<FrameContext> context, ViewportState& state);
  static FrameContext& context(const Viewport& viewport);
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

inline const ArrayStorage& storage_of(const Array& array) { return Internals::storage(array); }

/// Null unless the paint is a ColorBy.
inline const ColorBy* mapping_of(const Paint& paint) {
  const auto* mapped = std::get_if<std::shared_ptr<const ColorBy>>(&Internals::content(paint));
  return mapped != nullptr ? mapped->get() : nullptr;
}

/// The paint's values or colours. It is empty if the paint is one Color.
inline Array array_of(const Paint& paint) {
  if (const ColorBy* mapped = mapping_of(paint)) return mapped->values;
  const auto* colors = std::get_if<Array>(&Internals::content(paint));
  return colors != nullptr ? *colors : Array();
}

}  // namespace engine
}  // namespace tandem
