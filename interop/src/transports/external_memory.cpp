// Vulkan allocates a buffer's memory, and GL and OpenCL each import it from a file descriptor. Textures and
// the user's own objects cannot be imported so, and are copied through such a buffer, on the GPU.

#include <CL/cl_ext.h>
#include <glad/gl.h>

#include <array>
#include <future>

#include <tandem/interop/detail/gl/context.hpp>

#include "system/system.hpp"
#include "transports/acquiring_transport.hpp"
#include "transports/exporter.hpp"
#include "transports/transport.hpp"

namespace tandem::detail {
namespace {

AcquiringTransport::HandOverCall external_hand_over(const DeviceInfo& device, const char* name) {
  void* const address = clGetExtensionFunctionAddressForPlatform(device.platform_id, name);
  if (address == nullptr) throw TransportFailure(name, "is missing from the driver");
  return reinterpret_cast<AcquiringTransport::HandOverCall>(address);
}

// A link that shares in place, for a GL driver that caches on the host what was last read back, and drops
// that cache only when GL itself writes. After OpenCL has written, GL copies one byte onto itself from a
// second buffer over the same memory.
class CacheDroppingLink final : public Link {
 public:
  CacheDroppingLink(ClMemory memory, const GlObject& object) : Link(std::move(memory)), name_(object.name) {
    glNamedBufferStorageMemEXT(alias_.get(), static_cast<GLsizeiptr>(object.bytes), object.memory.get(), 0);
  }

  void tell_gl_of_change() override { glCopyNamedBufferSubData(alias_.get(), name_, 0, 0, 1); }

 private:
  gl::Name name_;
  gl::Buffer alias_ = gl::create_buffer();
};

// The link for an object whose own memory cannot be imported. OpenCL has its own copy, and contents cross
// through a staging buffer that both APIs import.
class DeviceCopyLink final : public Link {
 public:
  DeviceCopyLink(AcquiringTransport& transport, const GlObject& object)
      : Link(transport.cl().allocate(object)),
        transport_(transport),
        object_(object),
        staging_(plan_buffer(object.label, object.bytes)) {
    transport.allocate(staging_);
    staging_link_ = transport.link(staging_);
  }

  bool is_in_place() const override { return false; }

  void copy_to_cl(ByteRange range) override {
    copy_to_gl_buffer(object_, piece_of(range), staging_.name);
    copy_in_opencl(range, true);
  }

  void copy_to_gl(ByteRange range) override {
    copy_in_opencl(range, false);
    copy_from_gl_buffer(staging_.name, object_, piece_of(range));
  }

 private:
  Part piece_of(ByteRange range) const { return object_.layout ? whole_piece(object_) : Part{range, {}}; }

  void copy_in_opencl(ByteRange range, bool inwards) {
    const std::array staging{staging_link_->memory()};
    transport_.wait_for_gl();
    transport_.acquire(staging);
    transport_.confirm_acquire();
    ClEvent done;
    const cl_int status = enqueue_copy(range, inwards, done);
    try {
      transport_.release(staging);
    } catch (const TransportFailure&) {
      transport_.try_to_release(staging);
      throw;
    }
    check_stage("the copy on the device", status != CL_SUCCESS ? status : wait_for_status(done.get()));
  }

  cl_int enqueue_copy(ByteRange range, bool inwards, ClEvent& done) const {
    const cl_command_queue queue = transport_.cl().queue;
    const cl_mem staging = staging_link_->memory();
    if (!object_.layout) {
      return inwards ? clEnqueueCopyBuffer(queue, staging, memory(), 0, range.offset, range.size, 0, nullptr,
                                           done.put())
                     : clEnqueueCopyBuffer(queue, memory(), staging, range.offset, 0, range.size, 0, nullptr,
                                           done.put());
    }
    const Extent& extent = object_.layout->extent;
    const std::array<std::size_t, 3> origin{};
    const std::array region{extent.width, extent.height, extent.depth};
    return inwards ? clEnqueueCopyBufferToImage(queue, staging, memory(), 0, origin.data(), region.data(), 0,
                                                nullptr, done.put())
                   : clEnqueueCopyImageToBuffer(queue, memory(), staging, origin.data(), region.data(), 0, 0,
                                                nullptr, done.put());
  }

  AcquiringTransport& transport_;
  const GlObject& object_;
  GlObject staging_;
  std::unique_ptr<Link> staging_link_;
};

class ExternalMemoryTransport final : public AcquiringTransport {
 public:
  ExternalMemoryTransport(const ClSide& cl, const WorkaroundSet& workarounds,
                          std::shared_ptr<Exporter> exporter)
      : AcquiringTransport(cl, workarounds,
                           external_hand_over(cl.device, "clEnqueueAcquireExternalMemObjectsKHR"),
                           external_hand_over(cl.device, "clEnqueueReleaseExternalMemObjectsKHR")),
        // Linking to this call of OpenCL 3.0 would stop the program from starting on an older loader.
        create_buffer_(reinterpret_cast<CreateBuffer>(find_loaded_function("clCreateBufferWithProperties"))),
        exporter_(std::move(exporter)) {
    if (create_buffer_ == nullptr) throw TransportFailure("import", "needs a loader for OpenCL 3.0");
  }

  void allocate(GlObject& object) override {
    if (object.layout) return allocate_plainly(object);
    // GL cannot be asked how much memory a buffer needs, and Mesa needs a little more than its size.
    constexpr Bytes padding = 256;
    object.exported = exporter_->allocate(object.bytes + padding);
    gl::Name memory = 0;
    glCreateMemoryObjectsEXT(1, &memory);
    object.memory = gl::Memory(memory);
    // GL takes ownership of the file descriptor.
    glImportMemoryFdEXT(memory, object.exported->size(), GL_HANDLE_TYPE_OPAQUE_FD_EXT,
                        object.exported->open().release());
    object.buffer = gl::create_buffer();
    object.name = object.buffer.get();
    object.buffer.set_label(object.label);
    glNamedBufferStorageMemEXT(object.name, static_cast<GLsizeiptr>(object.bytes), memory, 0);
    try {
      clear_new_buffer(object);
    } catch (const Error&) {
      throw TransportFailure("import", "was refused by OpenGL");
    }
  }

  Bytes link_bytes(const GlObject& object) const override {
    return object.layout || (object.name != 0 && !object.exported) ? 2 * object.bytes : 0;
  }

  std::unique_ptr<Link> link(const GlObject& object) override {
    if (!object.exported) return std::make_unique<DeviceCopyLink>(*this, object);
    Descriptor file = object.exported->open();
    const std::array<cl_mem_properties, 3> properties{CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR,
                                                      static_cast<cl_mem_properties>(file.get()), 0};
    cl_int status = CL_SUCCESS;
    ClMemory memory(create_buffer_(cl().context, properties.data(), CL_MEM_READ_WRITE,
                                   object.exported->size(), nullptr, &status));
    check_stage("import", status);
    file.release();
    if (uses(WorkaroundId::touch_after_release))
      return std::make_unique<CacheDroppingLink>(std::move(memory), object);
    return std::make_unique<Link>(std::move(memory));
  }

 private:
  using CreateBuffer = decltype(&clCreateBufferWithProperties);

  CreateBuffer create_buffer_;
  std::shared_ptr<Exporter> exporter_;
};

}  // namespace

std::optional<std::string> why_no_external_memory(const DeviceInfo& device, const gl::ContextInfo& gl) {
  if (!device.has_extension("cl_khr_external_memory_opaque_fd")) {
    return "the OpenCL driver lacks cl_khr_external_memory_opaque_fd";
  }
  if (!gl::has_extension("GL_EXT_memory_object_fd")) return "the OpenGL driver lacks GL_EXT_memory_object_fd";
  if (!device.uuid || device.uuid != gl.uuid) return "OpenGL and OpenCL run on different cards";
  if (!can_export()) return "this build of Tandem has no Vulkan";
  return std::nullopt;
}

TransportMaker start_external_memory(const DeviceInfo& device, const WorkaroundSet& workarounds) {
  const bool on_own_thread = workarounds.has(WorkaroundId::vulkan_on_own_thread);
  const auto close = [on_own_thread](Exporter* exporter) {
    std::async(on_own_thread ? std::launch::async : std::launch::deferred, [exporter] {
      delete exporter;
    }).get();
  };
  DeviceUuid driver{};
  if (gl::has_extension("GL_EXT_memory_object")) glGetUnsignedBytevEXT(GL_DRIVER_UUID_EXT, driver.data());
  // Opening Vulkan takes about as long as creating the OpenCL context.
  const std::shared_future<std::shared_ptr<Exporter>> exporter =
      std::async(on_own_thread ? std::launch::async : std::launch::deferred,
                 [close, driver, card = device.uuid.value_or(DeviceUuid{})] {
                   return std::shared_ptr<Exporter>(open_exporter(card, driver).release(), close);
                 });
  return [exporter, workarounds](const ClSide& cl) {
    return std::make_unique<ExternalMemoryTransport>(cl, workarounds, exporter.get());
  };
}

}  // namespace tandem::detail
