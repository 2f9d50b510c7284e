#include "board.hpp"

#include <cmath>

namespace pressure {
namespace {

using tandem::Color;
using tandem::format_bytes;
using tandem::Place;

constexpr glm::ivec2 canvas_size{840, 660};
constexpr float grid_bottom = 100;
constexpr float bar_bottom = 26;
constexpr float bar_top = 62;

// The colours of the overlay's ledger.
constexpr Color rendering_color = Color::hex(0xC585C0);
constexpr Color device_color = Color::hex(0x4A9FE3);
constexpr Color host_color = Color::hex(0xE8A33D);
constexpr Color disk_color = Color::hex(0xDB5F45);
constexpr Color backdrop = Color::hex(0x0B0D12);

Color color_of(Place place) {
  if (place == Place::device || place == Place::packed) return device_color;
  return place == Place::disk ? disk_color : host_color;
}

}  // namespace

Board::Board(tandem::App& app, const Tiles& tiles)
    : tiles_(tiles),
      program_(app.program("board.cl", {.defines = {{"SIDE", std::to_string(Tiles::thumbnail_side)}}})),
      tile_colors_(app.buffer<Color>("tile colours", tiles.buffers().size())),
      canvas_(app.shared_buffer<std::uint32_t>("board", std::size_t{canvas_size.x} * canvas_size.y)) {
  // These buffers are pinned, so that drawing the picture does not add evictions of its own.
  tile_colors_.pin();
  tiles.thumbnails().pin();
}

void Board::draw(tandem::Frame& frame, const tandem::MemoryStats& memory) {
  const std::size_t count = tiles_.buffers().size();
  std::vector<Color> colors;
  for (const auto& tile : tiles_.buffers()) colors.push_back(color_of(tile.place()));
  tile_colors_.write(colors);

  const auto columns = static_cast<int>(std::ceil(std::sqrt(1.5 * static_cast<double>(count))));
  const glm::ivec2 grid(columns, (static_cast<int>(count) + columns - 1) / columns);
  const tandem::Bytes rendering = memory.render + memory.shared;
  const auto share = [&](tandem::Bytes bytes) {
    return static_cast<float>(bytes) / static_cast<float>(memory.budget);
  };
  const glm::vec4 bar(share(rendering), share(memory.used()), bar_bottom, bar_top);
  program_["paint"].run(tandem::Range(canvas_size.x, canvas_size.y), tiles_.thumbnails(), tile_colors_, count,
                        grid, grid_bottom, bar, rendering_color, device_color, backdrop,
                        tandem::overwrite(canvas_));
  frame.draw(tandem::Field{.colors = canvas_, .size = canvas_size});

  constexpr float width = canvas_size.x;
  frame.draw(
      tandem::Label{"One budget of " + format_bytes(memory.budget) + ": as rendering grows, tiles make way",
                    {width / 2, bar_top + 2, 0}});
  const auto name_part = [&](const char* name, float from, float to) {
    const bool has_room = to - from > 0.1f;
    if (has_room) frame.draw(tandem::Label{name, {width * (from + to) / 2, bar_bottom + 4, 0}});
  };
  name_part("rendering", 0, bar.x);
  name_part("tiles", bar.x, bar.y);

  const auto entry = [&](const char* where, const Color& color) {
    return tandem::LegendEntry{std::to_string(std::ranges::count(colors, color)) + " on the " + where, color};
  };
  frame.text(std::to_string(count) + " tiles of " + format_bytes(tiles_.buffers().front().bytes()));
  frame.legend({entry("device", device_color),
                entry("host", host_color),
                entry("disk", disk_color),
                {"rendering " + format_bytes(rendering), rendering_color}});
}

}  // namespace pressure
