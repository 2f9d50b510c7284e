#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tandem/compute/arg.hpp>
#include <tandem/compute/image_layout.hpp>

namespace tandem {

/// Device data as a view takes it. A shared, managed or chunked buffer converts to it, and so does an image
/// or shared texture. Elements are numbers, or vectors of up to four: floats, doubles, or integers of up to
/// 32 bits.
///
/// GL draws straight from a shared buffer of floats. What it cannot read in place is first copied, on the
/// device, to one. Views that kernels draw, such as dots and volumes, need no copy.
class Array {
 public:
  Array() = default;

  template <class Memory>
    requires(!std::same_as<Memory, Array> && requires(const Memory& memory) { memory.name(); })
  Array(const Memory& memory) : name_(memory.name()) {
    if constexpr (requires { memory.untyped().layout(); }) {
      set_image(memory.as_arg(), memory.untyped().layout());
    } else if constexpr (requires { memory.layout(); }) {
      set_image(memory.as_arg(), memory.layout());
    } else {
      element_ = value_type_of<typename Memory::Element>();
      stride_ = element_.bytes;
      if constexpr (requires { memory.chunk_count(); }) {
        for (const auto& chunk : memory) add_part(chunk.as_arg(), chunk.size());
      } else {
        add_part(memory.as_arg(), memory.size());
      }
    }
  }

  const std::string& name() const { return name_; }
  /// In elements.
  std::size_t size() const { return size_; }
  /// Whether it was given at all, even if with no elements.
  explicit operator bool() const { return stride_ != 0; }

  // Internal: how the engine reads it.

  /// One buffer or chunk.
  struct Part {
    Arg data;  ///< Fits a pointer parameter of any type.
    std::size_t first = 0;
    std::size_t size = 0;
  };

  const std::vector<Part>& parts() const { return parts_; }
  ValueType element() const { return element_; }
  /// The bytes from one element to the next, and before the first.
  std::size_t stride() const { return stride_; }
  std::size_t offset() const { return offset_; }
  const std::optional<ImageLayout>& image() const { return image_; }
  bool is_shared() const;
  /// What lies `offset` bytes into each element. Throws `invalid_argument` if that passes the element's end.
  Array narrowed(std::size_t offset, ValueType element) const;

 private:
  void add_part(const Arg& data, std::size_t size);
  void set_image(const Arg& image, const ImageLayout& layout);

  std::string name_;
  std::vector<Part> parts_;
  std::size_t size_ = 0;
  ValueType element_;
  std::size_t stride_ = 0;
  std::size_t offset_ = 0;
  std::optional<ImageLayout> image_;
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
  Count() = default;
  template <std::integral Integer>
  Count(Integer count) : on_host_(static_cast<std::size_t>(count)) {}
  template <class Memory>
    requires std::integral<typename Memory::Element> && (sizeof(typename Memory::Element) == 4)
  Count(const Memory& counter) : on_device_(counter) {}

  // Internal.

  const std::optional<std::size_t>& on_host() const { return on_host_; }
  const Array& on_device() const { return on_device_; }

 private:
  std::optional<std::size_t> on_host_;
  Array on_device_;
};

}  // namespace tandem
