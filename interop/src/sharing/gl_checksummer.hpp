#pragma once

#include <tandem/compute/detail/checksum.hpp>
#include <tandem/interop/detail/gl/objects.hpp>
#include <tandem/interop/detail/gl/program.hpp>

#include "transports/gl_object.hpp"

namespace tandem::detail {

/// Computes checksums of GL objects with a compute shader, in order with the program's own GL commands. It
/// leaves every binding as it found it.
class GlChecksummer {
 public:
  GlChecksummer();

  /// Queues the checksum of a texture, or of the first `bytes` of a buffer, and does not wait. The result is
  /// the buffer that will hold it, and is empty if GL's state allows no dispatch just now.
  gl::Buffer start(const GlObject& object, Bytes bytes);
  /// Computes the checksum again, waits for GL, and compares it with `earlier`.
  Comparison compare(const gl::Buffer& earlier, const GlObject& object, Bytes bytes);

 private:
  void add_stretch(gl::Name buffer, ByteRange words);
  /// Copies a piece into a scratch buffer and adds that. It serves what a shader cannot read as whole words:
  /// texels, and the last bytes of a buffer.
  void add_through_scratch(const GlObject& object, const Part& piece);

  gl::Program program_;
  gl::Buffer scratch_ = gl::create_buffer();
  Bytes scratch_bytes_ = 0;
  unsigned stretches_ = 0;
};

}  // namespace tandem::detail
