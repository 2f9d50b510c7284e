#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace tandem {

namespace detail {
class HandleState;
}

/// Bytes on their way to the host. They are the contents at the time of the request, whatever runs later.
class UntypedReadback {
 public:
  /// An empty handle, whose use throws `closed`.
  UntypedReadback() = default;

  /// Whether `get` would return at once.
  bool ready() const;
  /// The bytes, once they have arrived; it waits if they have not. They live as long as this handle and its
  /// Device.
  std::span<const std::byte> get() const;

  /// Whether the handle refers to a read.
  explicit operator bool() const { return state_ != nullptr; }

 private:
  friend class UntypedBuffer;
  friend class UntypedImage;
  explicit UntypedReadback(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

/// Elements on their way to the host, as UntypedReadback describes.
template <class T>
class Readback : public UntypedReadback {
 public:
  /// An empty handle, whose use throws `closed`.
  Readback() = default;
  /// Treats the bytes as an array of T.
  explicit Readback(UntypedReadback bytes) : UntypedReadback(std::move(bytes)) {}

  /// The elements, once they have arrived; it waits if they have not.
  std::span<const T> get() const {
    const std::span<const std::byte> bytes = UntypedReadback::get();
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

}  // namespace tandem
