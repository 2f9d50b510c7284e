#pragma once

#include <cstdint>
#include <list>
#include <vector>

#include <tandem/engine/paint.hpp>
#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::engine {

/// The colour maps used most recently, as tables on the device.
class ColormapTables {
 public:
  explicit ColormapTables(Bridge& bridge) : bridge_(bridge) {}

  /// A table has 256 colours of the map or, for categories, one for each number of their `category_range`.
  static std::size_t size_for(const ColorBy& mapped);

  /// Packed sRGB colours, for kernels.
  Buffer<std::uint32_t> buffer(const ColorBy& mapped);
  /// The same table as one row of an sRGB texture. Asking for another map may free it, so draw with it first.
  gl::Name texture(const ColorBy& mapped);

 private:
  struct Tables {
    Colormap map;
    std::vector<Category> categories;
    Buffer<std::uint32_t> buffer;
    Reservation texture_charge;
    gl::Texture texture;
  };

  Tables& find(const ColorBy& mapped);

  Bridge& bridge_;
  std::list<Tables> latest_first_;
};

}  // namespace tandem::engine
