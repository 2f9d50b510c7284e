#pragma once

#include <memory>
#include <optional>
#include <span>

#include <tandem/interop/detail/gl/context.hpp>
#include <tandem/interop/detail/workarounds.hpp>
#include <tandem/interop/options.hpp>
#include <vector>

#include "transports/cl_side.hpp"
#include "transports/gl_object.hpp"

namespace tandem::detail {

/// The OpenCL half of a shared object: either the GL object's own memory, which is called sharing in place,
/// or a copy of it. It must be destroyed before its GlObject and its Transport.
class Link {
 public:
  explicit Link(ClMemory memory) : memory_(std::move(memory)) {}
  virtual ~Link() = default;

  cl_mem memory() const { return memory_.get(); }
  /// Whether it shares in place, and so must be acquired and released. Any other link needs the two copy
  /// calls instead.
  virtual bool is_in_place() const { return true; }
  /// Makes `range` of one half equal to the other's, for commands issued from now on. A texture goes whole.
  virtual void copy_to_cl(ByteRange /*range*/) {}
  virtual void copy_to_gl(ByteRange /*range*/) {}
  /// Called after the release of a link that shares in place, if OpenCL has written to it.
  virtual void tell_gl_of_change() {}

 private:
  ClMemory memory_;
};

/// One way to share objects between OpenCL and GL. It does not know which side has the newer contents;
/// HandOver does. A failed sharing call throws TransportFailure.
class Transport {
 public:
  virtual ~Transport() = default;

  /// Gives a planned object its GL storage, filled with zeros.
  virtual void allocate(GlObject& object) { allocate_plainly(object); }
  /// The device memory that linking `object` takes beyond the object's own.
  virtual Bytes link_bytes(const GlObject& object) const = 0;
  virtual std::unique_ptr<Link> link(const GlObject& object) = 0;

  /// Waits for GL's commands on the objects. It must precede `acquire`.
  virtual void wait_for_gl();
  /// Gives objects that are shared in place to OpenCL, in one call. It does not wait, so a failure may show
  /// only later.
  virtual void acquire(std::span<const cl_mem> /*objects*/) {}
  /// The event of the last acquire, until that is confirmed.
  virtual cl_event unconfirmed_acquire() const { return nullptr; }
  /// Waits for the last acquire, and throws if it failed.
  virtual void confirm_acquire() {}
  /// Queues the release of the objects, behind the commands that are queued. GL may use them after
  /// `await_release`.
  virtual void start_release(std::span<const cl_mem> /*objects*/) {}
  virtual void await_release() {}

  void release(std::span<const cl_mem> objects) {
    start_release(objects);
    await_release();
  }
  /// Releases while cleaning up after a failure, and returns whether that worked. NVIDIA's driver hangs if an
  /// object that it holds as acquired is freed.
  bool try_to_release(std::span<const cl_mem> objects) noexcept;
};

/// Why `kind` is not worth a probe here, if that can be told without any call that might crash.
std::optional<std::string> why_unavailable(TransportKind kind, const DeviceInfo& device,
                                           const gl::ContextInfo& gl, const WorkaroundSet& workarounds);

/// A context that suits `kind` and the current GL context. Throws TransportFailure.
ClContext create_context(TransportKind kind, const DeviceInfo& device);

/// Finishes making a transport. Throws TransportFailure.
using TransportMaker = std::function<std::unique_ptr<Transport>(const ClSide&)>;

/// Starts the part of a transport that needs no OpenCL context, so that it runs while the context is being
/// created.
TransportMaker start_transport(TransportKind kind, const DeviceInfo& device,
                               const WorkaroundSet& workarounds);

/// Must come before any sharing context or query in this process.
void prepare_gl_sharing(const WorkaroundSet& workarounds);

/// The properties of a context that shares with the current GL context, ending in 0.
std::vector<cl_context_properties> sharing_properties(cl_platform_id platform);

/// Whether `context` was created to share with the current GL context.
bool shares_with_current_gl(cl_context context);

/// The device of `platform` that its driver says runs the current GL context, or null. Some drivers crash.
cl_device_id device_running_gl(cl_platform_id platform);

std::unique_ptr<Transport> make_gl_sharing(const ClSide& cl, const WorkaroundSet& workarounds);

/// What this build, the device or the GL context lacks for external-memory, if anything.
std::optional<std::string> why_no_external_memory(const DeviceInfo& device, const gl::ContextInfo& gl);

TransportMaker start_external_memory(const DeviceInfo& device, const WorkaroundSet& workarounds);

/// The links of host-copy throw Error and not TransportFailure, since there is no other transport to fall
/// back on.
std::unique_ptr<Transport> make_host_copy(const ClSide& cl, const HostCopyOptions& options);

}  // namespace tandem::detail
