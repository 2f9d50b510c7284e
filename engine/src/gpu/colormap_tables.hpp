#pragma once

#include <cstdint>
#include <list>

#include <tandem/engine/colormap.hpp>
#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::engine {

/// The colour maps used most recently, as tables on the device.
class ColormapTables {
 public:
  static constexpr std::size_t table_size = 256;

  explicit ColormapTables(Bridge& bridge) : bridge_(bridge) {}

  /// `table_size` packed sRGB colours, for kernels.
  Buffer<std::uint32_t> buffer(const Colormap& map);
  /// The same table as one row of an sRGB texture. Asking for another map may free it, so draw with it first.
  gl::Name texture(const Colormap& map);

 private:
  struct Tables {
    Colormap map;
    Buffer<std::uint32_t> buffer;
    Reservation texture_charge;
    gl::Texture texture;
  };

  Tables& find(const Colormap& map);

  Bridge& bridge_;
  std::list<Tables> latest_first_;
};

}  // namespace tandem::engine
