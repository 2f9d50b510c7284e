#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tandem/compute/arg.hpp>
#include <tandem/compute/image_layout.hpp>

namespace tandem {

class DynamicGridArray;

namespace engine {
struct ArrayStorage;
struct Internals;
}  // namespace engine

/// Device data as a view takes it. A shared, managed or chunked buffer converts to it, and so does an image,
/// a shared texture, or an array of a SlabGrid. Elements are numbers, or vectors of up to four: floats,
/// doubles, or integers of up to 32 bits.
///
/// GL draws straight from a shared buffer of floats. What it cannot read in place is first copied, on the
/// device, to one. Views that kernels draw, such as dots and volumes, need no copy.
class Array {
 public:
  /// An array that was not given.
  Array() = default;

  /// Refers to a buffer or an image, and keeps it alive. Its element type may be given at run time, as that
  /// of a DynamicBuffer is.
  template <class Memory>
    requires(!std::same_as<Memory, Array> && requires(const Memory& memory) { memory.name(); })
  Array(const Memory& memory) {
    if constexpr (std::derived_from<Memory, DynamicGridArray>) {
      set_grid(memory);
    } else if constexpr (requires { memory.untyped().layout(); }) {
      set_image(memory.name(), memory.as_arg(), memory.untyped().layout());
    } else if constexpr (requires { memory.layout(); }) {
      set_image(memory.name(), memory.as_arg(), memory.layout());
    } else {
      std::vector<Chunk> chunks;
      if constexpr (requires { memory.chunk_count(); }) {
        for (const auto& chunk : memory) chunks.push_back({chunk.as_arg(), chunk.size()});
      } else {
        chunks.push_back({memory.as_arg(), memory.size()});
      }
      if constexpr (requires { memory.element(); }) {
        set_chunks(memory.name(), memory.element(), chunks);
      } else {
        set_chunks(memory.name(), value_type_of<typename Memory::Element>(), chunks);
      }
    }
  }

  /// The name of the buffer or image.
  const std::string& name() const;
  /// The number of elements.
  std::size_t size() const;
  /// Whether it was given at all, even if with no elements.
  explicit operator bool() const { return storage_ != nullptr; }
  /// What lies `offset` bytes into each element. Throws `invalid_argument` if that passes the element's end.
  Array narrowed(std::size_t offset, ValueType element) const;

 private:
  friend struct engine::Internals;
  struct Chunk {
    Arg data;
    std::size_t size = 0;
  };

  void set_chunks(const std::string& name, ValueType element, const std::vector<Chunk>& chunks);
  void set_grid(const DynamicGridArray& array);
  void set_image(const std::string& name, const Arg& image, const ImageLayout& layout);

  std::shared_ptr<const engine::ArrayStorage> storage_;
};

/// One component of each vector: `component(bodies, 3)` is every w.
Array component(const Array& vectors, std::size_t index);

/// One member of each struct: `member(particles, &Particle::position)`.
template <class Memory, class Member>
Array member(const Memory& structs, Member Memory::Element::* which) {
  const typename Memory::Element example{};
  const auto offset =
      reinterpret_cast<const char*>(&(example.*which)) - reinterpret_cast<const char*>(&example);
  return Array(structs).narrowed(static_cast<std::size_t>(offset), value_type_of<Member>());
}

/// How many elements a view draws: all, a number, or the first `std::uint32_t` of a buffer, which the host
/// never waits for. A count over what the arrays hold is an error. One on the device may be reported a frame
/// or two late, but always before a picture is saved or the run ends.
class Count {
 public:
  /// All the elements.
  Count() = default;
  /// The first `count` elements.
  template <std::integral Integer>
  Count(Integer count) : on_host_(static_cast<std::size_t>(count)) {}
  /// As many as the first element of `counter` says when the frame is drawn.
  template <class Memory>
    requires std::integral<typename Memory::Element> && (sizeof(typename Memory::Element) == 4)
  Count(const Memory& counter) : on_device_(counter) {}

 private:
  friend struct engine::Internals;
  std::optional<std::size_t> on_host_;
  Array on_device_;
};

}  // namespace tandem
