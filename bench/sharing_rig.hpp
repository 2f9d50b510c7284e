#pragma once

#include <glad/gl.h>

#include <array>

#include <tandem/compute/detail/journal.hpp>
#include <tandem/interop/bridge.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

#include "plain_opencl.hpp"
#include "probe_context.hpp"

namespace tandem::bench {

/// Opens a GL context for the benchmark's device. If there is a display, it belongs to a hidden window.
probe::ProbeContext open_gl(const Settings& settings);

/// Holds a Bridge and the frame that the sharing benchmarks time, both through the Bridge and through plain
/// calls. In that frame a kernel writes a buffer, and GL then reads the end of it, as a draw call would.
class SharingRig {
 public:
  using Element = std::array<std::uint32_t, 4>;

  /// Throws `transport` if that transport does not work on this machine.
  SharingRig(const Settings& settings, TransportKind transport);

  Bridge& bridge() { return bridge_; }
  const PlainOpenCl& plain() const { return plain_; }
  const cl::CommandQueue& queue() const { return queue_; }

  void stamp(const SharedBuffer<Element>& buffer);
  void stamp_raw(const cl::Buffer& buffer, std::size_t count);
  void consume(gl::Name buffer, std::size_t count);
  /// Throws unless the last value that GL read is the last one that a kernel wrote.
  void verify();

  /// Times a frame through the Bridge, until GL has finished it.
  Milliseconds time_frame(Repeats repeats, Bytes bytes);
  /// Times the same frame with a blocking read into host memory followed by glBufferSubData.
  Milliseconds time_read_and_upload(Repeats repeats, Bytes bytes);

 private:
  Bridge bridge_;
  Kernel kernel_ = bridge_.device().program("stamp.cl", {.embedded = kernel_files()})["stamp"];
  PlainOpenCl plain_{bridge_.device(), "stamp.cl"};
  cl::CommandQueue queue_{bridge_.device().queue(), true};
  cl::Kernel raw_kernel_{plain_.program, "stamp"};
  gl::Buffer sink_ = gl::create_buffer();
  std::uint32_t frame_ = 0;
  std::uint32_t expected_ = 0;
};

/// The name of the baseline that `time_read_and_upload` measures.
inline constexpr const char* read_and_upload = "read plus glBufferSubData";

}  // namespace tandem::bench
