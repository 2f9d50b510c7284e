#include "sharing/shared_objects.hpp"

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

SharedObjects::SharedObjects(Device& device, const ClSide& cl, std::unique_ptr<Transport> transport,
                             const SharingSettings& settings, const TransportStatus& status)
    : device_(device),
      settings_(settings),
      status_(status),
      host_copy_(make_host_copy(cl, settings.host_copy)),
      sharing_transport_(std::move(transport)) {}

// Importing such an object would fail too, but that would be mistaken for a failure of the transport.
void SharedObjects::check_fits_device(const GlObject& object) const {
  const DeviceInfo& info = device_.info();
  if (object.bytes > info.max_allocation) {
    throw make_error(ErrorCode::too_large, object.label,
                     "'{}' takes {}, and '{}' allows {} in one allocation. Split it into several.",
                     object.label, format_bytes(object.bytes), info.name, format_bytes(info.max_allocation));
  }
  if (!object.layout) return;
  const auto exceeds = [&](std::size_t texels, cl_device_info key) {
    std::size_t limit = 0;
    check_cl(clGetDeviceInfo(info.id, key, sizeof limit, &limit, nullptr), "clGetDeviceInfo", object.label);
    return texels > limit;
  };
  const auto [width, height, depth] = object.layout->extent;
  if (object.is_3d()
          ? exceeds(width, CL_DEVICE_IMAGE3D_MAX_WIDTH) || exceeds(height, CL_DEVICE_IMAGE3D_MAX_HEIGHT) ||
                exceeds(depth, CL_DEVICE_IMAGE3D_MAX_DEPTH)
          : exceeds(width, CL_DEVICE_IMAGE2D_MAX_WIDTH) || exceeds(height, CL_DEVICE_IMAGE2D_MAX_HEIGHT)) {
    throw make_error(info.has_images ? ErrorCode::too_large : ErrorCode::unsupported, object.label,
                     "'{}' has no images of {}x{}x{} texels, as '{}' needs. Use a shared buffer instead.",
                     info.name, width, height, depth, object.label);
  }
}

// If one GL object were imported twice, each OpenCL half would miss what was written to the other.
void SharedObjects::check_not_imported(const GlObject& object) const {
  for (const SharedEntry& entry : entries_) {
    if (object.name == 0) return;
    if (entry.object.name != object.name || entry.object.layout.has_value() != object.layout.has_value())
      continue;
    throw make_error(
        ErrorCode::invalid_argument, object.label,
        "cannot import '{}': that GL object is already shared as '{}'. Copy that handle instead.",
        object.label, entry.object.label);
  }
}

Transport& SharedObjects::transport_for(const GlObject& object) const {
  const auto is_its_kind = [&](const CopiedTexture& kind) {
    return object.layout && kind.format == object.layout->format && kind.is_3d == object.is_3d();
  };
  const bool is_copied = status_.active == TransportKind::host_copy ||
                         std::ranges::any_of(settings_.verdict.copied_textures, is_its_kind) ||
                         (object.has_mipmaps && status_.active == TransportKind::gl_sharing &&
                          settings_.workarounds.has(WorkaroundId::copy_mipmapped_textures));
  return is_copied ? *host_copy_ : *sharing_transport_;
}

void SharedObjects::charge_for(SharedEntry& entry, Bytes link_bytes) {
  entry.charge.resize((settings_.is_one_card ? entry.object.bytes : 0) + link_bytes);
}

SharedObjects::Slot SharedObjects::add(GlObject object) {
  check_not_imported(object);
  const Bytes own_bytes = settings_.is_one_card ? object.bytes : 0;
  return entries_.insert(
      entries_.end(),
      {.charge = device_.reserve(object.label, own_bytes + transport_for(object).link_bytes(object),
                                 Charge::shared),
       .listing = settings_.is_one_card ? Reservation()
                                        : device_.reserve(object.label, object.bytes, Charge::other_card),
       .object = std::move(object)});
}

void SharedObjects::create_halves(SharedEntry& entry) {
  const bool is_new = entry.object.name == 0;
  if (is_new) {
    // The sharing transport allocates the storage even while host-copy is forced, so that sharing can resume
    // later.
    GlObject object{.label = entry.object.label, .bytes = entry.object.bytes, .layout = entry.object.layout};
    (sharing_transport_ ? sharing_transport_ : host_copy_)->allocate(object);
    entry.object = std::move(object);
  }
  link(entry);
  // Both halves of a new object hold zeros, so nothing needs copying.
  if (is_new) entry.newer_in_gl.clear();
}

void SharedObjects::link(SharedEntry& entry) {
  Transport& transport = transport_for(entry.object);
  charge_for(entry, transport.link_bytes(entry.object));
  entry.link = transport.link(entry.object);
  entry.transport = &transport;
  has_new_links_ = true;
  if (!entry.link->is_in_place()) entry.newer_in_gl.add(entry.object.whole());
}

void SharedObjects::unlink(SharedEntry& entry) {
  // The memory is free, and may be promised to others, only once the kernels that use it have ended.
  clFinish(device_.queue());
  entry.link.reset();
  entry.transport = nullptr;
  entry.is_acquired = false;
  entry.newer_in_cl.clear();
  entry.newer_in_gl.clear();
  entry.unverified.reset();
  charge_for(entry, 0);
}

}  // namespace tandem::detail
