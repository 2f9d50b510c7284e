#include "gpu/colormap_tables.hpp"

#include <glad/gl.h>

#include <algorithm>

#include "gpu/value_colors.hpp"
#include "util/categories.hpp"

namespace tandem::engine {
namespace {

std::vector<std::uint32_t> color_table(const ColorBy& mapped) {
  std::vector<std::uint32_t> table(ColormapTables::size_for(mapped));
  if (!mapped.categories.empty()) {
    std::ranges::transform(category_table(mapped.categories, mapped.map.nan().value_or(default_nan_color)),
                           table.begin(), &Color::packed);
    return table;
  }
  for (std::size_t i = 0; i < table.size(); ++i)
    table[i] = sample(mapped.map, static_cast<float>(i) / static_cast<float>(table.size() - 1)).packed();
  return table;
}

}  // namespace

std::size_t ColormapTables::size_for(const ColorBy& mapped) {
  if (mapped.categories.empty()) return 256;
  const ValueRange range = category_range(mapped.categories);
  return static_cast<std::size_t>(range.max - range.min) + 1;
}

ColormapTables::Tables& ColormapTables::find(const ColorBy& mapped) {
  constexpr std::size_t most_maps = 64;
  const auto found = std::ranges::find_if(latest_first_, [&](const Tables& tables) {
    return tables.map == mapped.map && tables.categories == mapped.categories;
  });
  if (found != latest_first_.end()) {
    latest_first_.splice(latest_first_.begin(), latest_first_, found);
  } else {
    if (latest_first_.size() == most_maps) latest_first_.pop_back();
    latest_first_.push_front({.map = mapped.map, .categories = mapped.categories});
  }
  return latest_first_.front();
}

Buffer<std::uint32_t> ColormapTables::buffer(const ColorBy& mapped) {
  Tables& tables = find(mapped);
  if (!tables.buffer) {
    tables.buffer = bridge_.device().buffer<std::uint32_t>(
        "colour map", size_for(mapped), [colors = color_table(mapped)](std::span<std::uint32_t> table) {
          std::ranges::copy(colors, table.begin());
        });
  }
  return tables.buffer;
}

gl::Name ColormapTables::texture(const ColorBy& mapped) {
  Tables& tables = find(mapped);
  if (!tables.texture) {
    const std::vector<std::uint32_t> table = color_table(mapped);
    const auto width = static_cast<GLsizei>(table.size());
    tables.texture_charge = bridge_.reserve("colour map", std::span(table).size_bytes());
    tables.texture = gl::create_texture(GL_TEXTURE_2D);
    tables.texture.set_label("colour map");
    const gl::Name name = tables.texture.get();
    glTextureStorage2D(name, 1, GL_SRGB8_ALPHA8, width, 1);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureSubImage2D(name, 0, 0, 0, width, 1, GL_RGBA, GL_UNSIGNED_BYTE, table.data());
  }
  return tables.texture.get();
}

}  // namespace tandem::engine
