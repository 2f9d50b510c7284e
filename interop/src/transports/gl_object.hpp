#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <tandem/compute/detail/cl_memory.hpp>
#include <tandem/compute/image_layout.hpp>
#include <tandem/interop/detail/gl/objects.hpp>

namespace tandem::detail {

class ExportedMemory;

/// The GL half of a shared object. It stays the same whatever the transport.
struct GlObject {
  std::string label;
  Bytes bytes = 0;
  /// Set for a texture.
  std::optional<ImageLayout> layout;
  gl::Name name = 0;
  /// Whether sampling it involves levels beyond the first.
  bool has_mipmaps = false;

  /// The Vulkan memory behind a buffer that external-memory allocated.
  std::shared_ptr<ExportedMemory> exported;
  gl::Memory memory;
  /// One of these two owns the GL object, unless the user does.
  gl::Buffer buffer;
  gl::Texture texture;

  bool is_users() const { return !buffer && !texture; }
  bool is_3d() const { return layout && layout->extent.depth > 1; }
  ByteRange whole() const { return {0, bytes}; }
};

// These two describe an object that has no storage yet. Such an object is called planned.
GlObject plan_buffer(std::string label, Bytes bytes);
GlObject plan_texture(std::string label, const ImageLayout& layout);
/// Gives a planned object ordinary storage, filled with zeros. Throws `too_large` or `out_of_memory`.
void allocate_plainly(GlObject& object);
/// Fills a new buffer with zeros, having checked that GL granted it.
void clear_new_buffer(const GlObject& object);
/// Sets every texel to zeros.
void clear_texture(const GlObject& object);

// These two describe an object of the user's. They throw `invalid_argument` or `unsupported`.
GlObject inspect_buffer(std::string label, gl::Name buffer);
GlObject inspect_texture(std::string label, gl::Name texture);
/// Throws `invalid_argument` if the object was deleted, or no longer has its size and format.
void check_storage_unchanged(const GlObject& object);

// A piece is a contiguous part of an object's packed bytes; of a texture, whole rows or whole slices.
inline Part whole_piece(const GlObject& object) { return Part::whole({object.bytes, object.layout}); }
/// Cuts `range` into pieces of at most `limit` bytes, or of one row if that is larger. For a texture, any
/// range but an empty one means all of it.
std::vector<Part> cut_into_pieces(const GlObject& object, ByteRange range, Bytes limit);

// Copies that GL queues between a piece of an object and the start of another buffer.
void copy_to_gl_buffer(const GlObject& from, const Part& piece, gl::Name to);
void copy_from_gl_buffer(gl::Name from, const GlObject& to, const Part& piece);

// The same with host memory, which is simple and slow. They go through a second buffer, so that they see the
// memory that draws see, and not a driver's cached copy.
void read_gl(const GlObject& from, const Part& piece, std::span<std::byte> to);
void write_gl(std::span<const std::byte> from, const GlObject& to, const Part& piece);

}  // namespace tandem::detail
