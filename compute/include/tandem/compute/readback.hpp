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
  UntypedReadback() = default;

  /// Whether `get` would return at once.
  bool ready() const;
  /// Waits if it must. The bytes live as long as this handle and its Device.
  std::span<const std::byte> get() const;

  explicit operator bool() const { return state_ != nullptr; }

 private:
  friend class UntypedBuffer;
  friend class UntypedImage;
  explicit UntypedReadback(std::shared_ptr<detail::HandleState> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::HandleState> state_;
};

/// The same, as elements.
template <class T>
class Readback : public UntypedReadback {
 public:
  Readback() = default;
  explicit Readback(UntypedReadback bytes) : UntypedReadback(std::move(bytes)) {}

  std::span<const T> get() const {
    const std::span<const std::byte> bytes = UntypedReadback::get();
    return {reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T)};
  }
};

}  // namespace tandem
