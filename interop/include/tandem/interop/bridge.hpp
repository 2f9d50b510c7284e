#pragma once

#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <tandem/compute/device.hpp>
#include <tandem/interop/gl_info.hpp>
#include <tandem/interop/gl_scope.hpp>
#include <tandem/interop/options.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_texture.hpp>
#include <tandem/interop/transport.hpp>

namespace tandem {

class Bridge;

namespace detail {
/// The macros with which the engine's own kernels work around the faults of the device's compiler.
std::vector<std::pair<std::string, std::string>> workaround_defines(const Bridge& bridge);
}  // namespace detail

/// Pairs the current GL context with an OpenCL device, and owns that Device and the objects that they share.
///
/// It belongs to the thread that made it. Its GL context must be current whenever it or a shared object is
/// used, and when it is destroyed. It leaves GL's bindings and settings as it found them.
///
/// Call `list_devices()` once before creating the GL context: some drivers find no device if first asked
/// later.
class Bridge {
 public:
  /// Probes, or takes cached verdicts, then checks the chosen transport with real data. Throws `transport`
  /// if one that was asked for by name does not work.
  explicit Bridge(const BridgeOptions& options = {});
  /// Takes over another Bridge and its objects. Any later use of the other throws `closed`.
  Bridge(Bridge&&) noexcept;
  /// Closes this Bridge, and takes over another.
  Bridge& operator=(Bridge&&) noexcept;
  /// Frees the shared objects and closes the Device. The GL context must be current.
  ~Bridge();

  /// The Device whose kernels can use the shared objects. It stays the Bridge's: moving from it, or assigning
  /// to it, throws `invalid_argument`.
  Device& device();
  /// The same Device, for reading.
  const Device& device() const;

  // Shared objects. They are charged as shared, and twice where one card holds two copies. They are never
  // evicted.

  /// A shared array of bytes, which reads as zeros.
  UntypedSharedBuffer untyped_shared_buffer(std::string name, Bytes bytes);
  /// A shared 2D or 3D texture, which reads as zeros.
  SharedTexture shared_texture(std::string name, const ImageLayout& layout);

  /// A shared array of `count` elements, which reads as zeros.
  template <class T>
  SharedBuffer<T> shared_buffer(std::string name, std::size_t count) {
    return SharedBuffer<T>(untyped_shared_buffer(std::move(name), detail::bytes_of(count, sizeof(T))));
  }

  /// A shared array of `count` elements of a type that is chosen at run time. Throws `invalid_argument` if
  /// `element` describes no possible type.
  DynamicSharedBuffer shared_buffer(std::string name, ValueType element, std::size_t count);

  // Importing shares the caller's own GL objects, with their contents, and charges them to the budget. The
  // caller still owns them. Until the last handle has gone, the caller must keep them, with the same storage,
  // and use them only inside a scope.

  /// Shares a GL buffer that has storage. Throws `invalid_argument` for any other name.
  UntypedSharedBuffer import_untyped_buffer(std::string name, gl::Name buffer);
  /// Shares level 0 of a 2D or 3D texture. Throws `unsupported` unless its format is one of TexelFormat's.
  SharedTexture import_texture(std::string name, gl::Name texture);

  /// Shares a GL buffer as an array of T.
  template <class T>
  SharedBuffer<T> import_buffer(std::string name, gl::Name buffer) {
    return SharedBuffer<T>(import_untyped_buffer(std::move(name), buffer));
  }

  // The frame.

  /// Opens a scope, which must end before the next kernel on a shared object.
  [[nodiscard]] GlScope gl();
  /// Charges GL memory that the caller is about to allocate, and first evicts to make room. If GL runs on
  /// another card, the memory is listed but not charged. Throws `over_budget`.
  [[nodiscard]] Reservation reserve(std::string name, Bytes bytes);
  /// Ends the Device's frame, and frees the shared objects that other threads have dropped.
  void end_frame();

  // Status.

  /// The transport in use, and what it has done.
  const TransportStatus& status() const;
  /// What trying each of `all_transports` showed, in that order.
  std::span<const Verdict> verdicts() const;
  /// What the GL context runs on.
  const gl::ContextInfo& gl_info() const;
  /// Whether GL and the Device use the same card's memory.
  bool is_one_card() const;
  /// Moves every shared object to host-copy, or back, with its contents. Does nothing where host-copy is the
  /// only choice. On `over_budget` the transport stays as it was.
  void force_host_copy(bool forced);

 private:
  friend std::vector<std::pair<std::string, std::string>> detail::workaround_defines(const Bridge& bridge);
  struct State;
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace tandem
