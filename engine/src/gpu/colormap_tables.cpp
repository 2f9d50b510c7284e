#include "gpu/colormap_tables.hpp"

#include <glad/gl.h>

#include <algorithm>

namespace tandem::engine {
namespace {

void fill_color_table(const Colormap& map, std::span<std::uint32_t> table) {
  for (std::size_t i = 0; i < table.size(); ++i)
    table[i] = sample(map, static_cast<float>(i) / static_cast<float>(table.size() - 1)).packed();
}

}  // namespace

ColormapTables::Tables& ColormapTables::find(const Colormap& map) {
  constexpr std::size_t most_maps = 64;
  const auto found = std::ranges::find(latest_first_, map, &Tables::map);
  if (found != latest_first_.end()) {
    latest_first_.splice(latest_first_.begin(), latest_first_, found);
  } else {
    if (latest_first_.size() == most_maps) latest_first_.pop_back();
    latest_first_.push_front({.map = map});
  }
  return latest_first_.front();
}

Buffer<std::uint32_t> ColormapTables::buffer(const Colormap& map) {
  Tables& tables = find(map);
  if (!tables.buffer) {
    tables.buffer = bridge_.device().buffer<std::uint32_t>(
        "colour map", table_size, [map](std::span<std::uint32_t> table) { fill_color_table(map, table); });
  }
  return tables.buffer;
}

gl::Name ColormapTables::texture(const Colormap& map) {
  Tables& tables = find(map);
  if (!tables.texture) {
    std::array<std::uint32_t, table_size> table{};
    fill_color_table(map, table);
    tables.texture_charge = bridge_.reserve("colour map", sizeof(table));
    tables.texture = gl::create_texture(GL_TEXTURE_2D);
    tables.texture.set_label("colour map");
    const gl::Name name = tables.texture.get();
    glTextureStorage2D(name, 1, GL_SRGB8_ALPHA8, table_size, 1);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureSubImage2D(name, 0, 0, 0, table_size, 1, GL_RGBA, GL_UNSIGNED_BYTE, table.data());
  }
  return tables.texture.get();
}

}  // namespace tandem::engine
