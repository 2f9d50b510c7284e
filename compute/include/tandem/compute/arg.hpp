#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include <tandem/compute/access.hpp>
#include <tandem/compute/value_type.hpp>

namespace tandem {

namespace detail {
class HandleState;
struct ArgContent;
class ExternalMemory;
}  // namespace detail

/// For a `local` pointer parameter: this much memory for each work-group.
struct LocalMemory {
  /// The size for one work-group.
  Bytes bytes = 0;
};

/// Local memory for `count` elements.
template <class T>
LocalMemory local_memory(std::size_t count) {
  return {count * sizeof(T)};
}

/// For a `sampler_t` parameter.
struct Sampler {
  /// How a value between texels is found.
  enum class Filter {
    nearest,  ///< The nearest texel.
    linear,   ///< A linear blend of the texels around the point.
  };
  /// What a read outside the image gives. `repeat` and `mirror` need normalized coordinates.
  enum class Edge {
    clamp,   ///< The nearest texel on the edge.
    zero,    ///< Zeros.
    repeat,  ///< The image again, as tiles.
    mirror,  ///< The image again, mirrored at each edge.
  };

  /// How a value between texels is found.
  Filter filter = Filter::linear;
  /// What a read outside the image gives.
  Edge edge = Edge::clamp;
  /// Whether coordinates run over [0, 1] rather than counting texels.
  bool normalized = false;

  /// Compares every field.
  bool operator==(const Sampler&) const = default;
};

/// One kernel argument. Buffers, images, numbers, vectors, structs, `LocalMemory`, `Sampler` and `nullptr`
/// convert to it, and so does any type with a member `Arg as_arg() const`.
class Arg {
 public:
  /// A null pointer, for a `global` or `constant` parameter.
  Arg(std::nullptr_t) {}
  /// Local memory, for a `local` parameter.
  Arg(LocalMemory local) : content_(local) {}
  /// A sampler, for a `sampler_t` parameter.
  Arg(Sampler sampler) : content_(sampler) {}
  /// The result of `object.as_arg()` if it has that member, and otherwise a copy of its value.
  template <class T>
    requires(!std::same_as<T, Arg>)
  Arg(const T& object) : Arg(convert(object)) {}
  /// A copy of a value whose type is chosen at run time. Throws `invalid_argument` unless `value` has that
  /// type's size.
  static Arg of_bytes(ValueType type, std::span<const std::byte> value);

 private:
  friend struct detail::ArgContent;
  friend Arg overwrite(Arg buffer);
  friend Arg read_write(Arg buffer);
  friend Arg consume(Arg buffer);

  /// A copy of a value. An integer may go to any integer parameter that can hold it.
  class Value {
   public:
    Value(ValueType type, const void* data);
    ValueType type() const { return type_; }
    /// Empty if a large value has been moved from.
    std::span<const std::byte> bytes() const {
      return type_.bytes > small_.size() ? std::span(large_) : std::span(small_.data(), type_.bytes);
    }

   private:
    ValueType type_;
    std::array<std::byte, 64> small_;
    std::vector<std::byte> large_;
  };
  struct Managed {
    std::shared_ptr<detail::HandleState> buffer;
    ValueType element;
  };
  struct External {
    std::shared_ptr<detail::ExternalMemory> memory;
    ValueType element;
    ByteRange range;  ///< The part that the kernel may touch.
  };
  using Content = std::variant<std::nullptr_t, Value, Managed, External, LocalMemory, Sampler>;

  Arg(Content content, std::optional<Access> access) : content_(std::move(content)), access_(access) {}

  template <class T>
  static Arg convert(const T& object) {
    if constexpr (requires { object.as_arg(); }) {
      return object.as_arg();
    } else {
      return {Value(value_type_of<T>(), &object), std::nullopt};
    }
  }

  Content content_;
  std::optional<Access> access_;
  bool is_consumed_ = false;
};

/// Promises that the kernel writes every byte of `buffer` and reads none, which saves restoring it.
inline Arg overwrite(Arg buffer) { return {std::move(buffer.content_), Access::overwrite}; }

/// Says that the kernel writes `buffer` although its signature says otherwise. The write would be kept
/// anyway, but with a warning.
inline Arg read_write(Arg buffer) { return {std::move(buffer.content_), Access::read_write}; }

/// Says that this launch is the last to need the contents of a managed buffer or image. The kernel reads
/// them, and the buffer is then discarded, as by ManagedMemory::discard.
inline Arg consume(Arg buffer) {
  Arg consumed = read_write(std::move(buffer));
  consumed.is_consumed_ = true;
  return consumed;
}

}  // namespace tandem
