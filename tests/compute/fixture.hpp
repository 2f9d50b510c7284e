#pragma once

#include <numeric>
#include <vector>

#include <support/errors.hpp>
#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/compute/device.hpp>

namespace tandem {

inline void PrintTo(Place place, std::ostream* out) { *out << to_string(place); }

namespace test {

using Cell = std::uint32_t;
using Cells = std::vector<Cell>;

/// The files in kernels/.
std::span<const EmbeddedFile> compute_kernels();

inline Cells counting(std::size_t count, Cell first = 0) {
  Cells cells(count);
  std::iota(cells.begin(), cells.end(), first);
  return cells;
}

/// A device with kernels/basics.cl, and buffers of one size to put it under pressure.
struct Rig {
  static constexpr std::size_t cells = 16384;
  static constexpr Bytes unit = cells * sizeof(Cell);

  explicit Rig(const DeviceOptions& options = {})
      : device(options), program(device.program("basics.cl", {.embedded = compute_kernels()})) {}

  /// With room for `on_device` buffers there and `on_host` on the host.
  Rig(Bytes on_device, Bytes on_host, Policy policy = Policy::forecast)
      : Rig({.memory = {.budget = on_device * unit, .host_budget = on_host * unit, .policy = policy}}) {}

  /// Buffers "b0", "b1" and so on. A kernel makes each count from 1000 times its number.
  std::vector<Buffer<Cell>> make(std::size_t count) {
    std::vector<Buffer<Cell>> buffers;
    for (std::size_t i = 0; i < count; ++i) {
      buffers.push_back(device.buffer<Cell>("b" + std::to_string(i), cells));
      program["count_from"].run(cells, overwrite(buffers.back()), 1000 * i);
    }
    return buffers;
  }

  /// Frames that each add 1 to every buffer in turn, or only look at it.
  void loop(const std::vector<Buffer<Cell>>& buffers, int frames, Access access = Access::read_write) {
    for (int frame = 0; frame < frames; ++frame) {
      for (const Buffer<Cell>& buffer : buffers) {
        access == Access::read ? program["look"].run(1, buffer) : program["add"].run(cells, buffer, 1);
      }
      device.end_frame();
    }
  }

  /// Whether buffers from `make` hold what they should after `added` has been added to each.
  static testing::AssertionResult hold(const std::vector<Buffer<Cell>>& buffers, Cell added) {
    for (Cell i = 0; i < buffers.size(); ++i) {
      const Cells actual = buffers[i].read();
      if (actual != counting(cells, 1000 * i + added)) {
        return testing::AssertionFailure() << buffers[i].name() << " is wrong; it starts with " << actual[0];
      }
    }
    return testing::AssertionSuccess();
  }

  Device device;
  Program program;
};

}  // namespace test
}  // namespace tandem
