#pragma once

#include <memory>
#include <span>
#include <string>

#include <tandem/compute/device.hpp>
#include <tandem/interop/gl_info.hpp>
#include <tandem/interop/gl_scope.hpp>
#include <tandem/interop/options.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_texture.hpp>
#include <tandem/interop/transport.hpp>

namespace tandem {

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
  Bridge(Bridge&&) noexcept;
  Bridge& operator=(Bridge&&) noexcept;
  ~Bridge();

  Device& device();
  const Device& device() const;

  // Shared objects. They are charged as shared, twice where one card holds two copies, and never evicted.

  UntypedSharedBuffer untyped_shared_buffer(std::string name, Bytes bytes);
  SharedTexture shared_texture(std::string name, const ImageLayout& layout);

  template <class T>
  SharedBuffer<T> shared_buffer(std::string name, std::size_t count) {
    return SharedBuffer<T>(untyped_shared_buffer(std::move(name), detail::bytes_of(count, sizeof(T))));
  }

  /// A shared array of `count` elements of a type that is chosen at run time. Throws `invalid_argument` if
  /// `element` describes no possible type.
  DynamicSharedBuffer shared_buffer(std::string name, ValueType element, std::size_t count);

  // The caller's own GL objects, with their contents. They stay the caller's, who must keep them, with the
  // same storage, until the last handle has gone, and until then use them only inside a scope. They are
  // charged here.

  UntypedSharedBuffer import_untyped_buffer(std::string name, gl::Name buffer);
  /// Level 0 of a 2D or 3D texture. Throws `unsupported` unless its format is one of TexelFormat's.
  SharedTexture import_texture(std::string name, gl::Name texture);

  template <class T>
  SharedBuffer<T> import_buffer(std::string name, gl::Name buffer) {
    return SharedBuffer<T>(import_untyped_buffer(std::move(name), buffer));
  }

  // The frame.

  /// Opens a scope, which must end before the next kernel on a shared object.
  [[nodiscard]] GlScope gl();
  /// Charges GL memory that the caller is about to allocate, evicting first to make room. Where GL runs on
  /// another card it is only listed. Throws `over_budget`.
  [[nodiscard]] Reservation reserve(std::string name, Bytes bytes);
  /// Ends the Device's frame, and frees the shared objects that other threads have dropped.
  void end_frame();

  // Explaining.

  const TransportStatus& status() const;
  /// One for each of `all_transports`.
  std::span<const Verdict> verdicts() const;
  const gl::ContextInfo& gl_info() const;
  /// Whether GL and the Device draw on the same memory.
  bool is_one_card() const;
  /// Moves every shared object to host-copy, or back, with its contents. Does nothing where host-copy is the
  /// only choice. On `over_budget` the transport stays as it was.
  void force_host_copy(bool forced);

 private:
  struct State;
  State& state() const;

  std::unique_ptr<State> state_;
};

}  // namespace tandem
