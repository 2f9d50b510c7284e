#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include <tandem/compute/device.hpp>

namespace tandem::engine {

enum class BufferColumn { name, place, size, restores, pin };

/// The indices of the rows whose name or place holds `filter` in any letter case, in the order of a column.
std::vector<std::uint32_t> arrange_rows(const std::vector<BufferInfo>& rows, std::string_view filter,
                                        BufferColumn column, bool descending);

/// A window that lists every buffer. It draws only the rows in sight, from a snapshot that it renews as often
/// as it can afford.
class BufferTable {
 public:
  void draw(Device& device, float left);

  bool open = false;

 private:
  void draw_rows(Device& device);

  std::vector<BufferInfo> rows_;
  std::vector<std::uint32_t> order_;
  std::array<char, 128> filter_{};
  Milliseconds renew_at_{};
};

}  // namespace tandem::engine
