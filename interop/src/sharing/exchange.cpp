// The lives of shared objects. Their hand-overs are in hand_over.cpp, the search for undeclared writes in
// undeclared_writes.cpp, and changes of transport in downgrade.cpp.

#include "sharing/exchange.hpp"

#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {

Sharing::Sharing(Device& device, const ClSide& cl, std::unique_ptr<Transport> sharing,
                 SharingSettings settings)
    : device_(&device),
      settings_(std::move(settings)),
      gl_context_(*gl::current_context()),
      status_{.active = settings_.verdict.transport, .reason = settings_.reason},
      transport_(std::move(sharing)),
      host_copy_(make_host_copy(cl, settings_.host_copy)) {}

bool Sharing::close() noexcept {
  const bool has_gl = gl_context_.is_current();
  if (!detail::is_hung(*device_) && (has_gl || !settings_.workarounds.has(WorkaroundId::leak_without_gl))) {
    try {
      hand_to_gl();
    } catch (const std::exception& failure) {
      device_->log().debug(failure.what());
    }
    stop_watching_acquire(*device_, false);
    while (!entries_.empty()) retire(entries_.begin());
    transport_.reset();
    host_copy_.reset();
    gl_checksummer_.reset();
  } else {
    // GL names would be deleted in someone else's context, or in none, and releasing an import may crash.
    struct Abandoned {
      std::list<SharedEntry> entries;
      std::unique_ptr<Transport> sharing;
      std::unique_ptr<Transport> host_copy;
      std::unique_ptr<GlChecksummer> gl_checksummer;
      ClContext context;
    };
    [[maybe_unused]] const auto* const never_freed = new (std::nothrow) Abandoned{
        std::move(entries_), std::move(transport_), std::move(host_copy_), std::move(gl_checksummer_),
        detail::is_hung(*device_) ? ClContext() : ClContext::retain(device_->context())};
  }
  device_ = nullptr;
  return has_gl;
}

void Sharing::check_usable(const std::string& resource) const {
  if (std::this_thread::get_id() != owner_) {
    throw make_error(
        ErrorCode::wrong_thread, resource,
        "'{}' was used from another thread than the one that made its Bridge. Use it only there.", resource);
  }
  if (device_ == nullptr) {
    throw make_error(ErrorCode::closed, resource,
                     "'{}' was used after its Bridge had closed. Keep the Bridge for as long as its objects.",
                     resource);
  }
}

void Sharing::check_not_hung(const std::string& resource) const {
  if (!detail::is_hung(*device_)) return;
  throw make_error(ErrorCode::device_lost, resource,
                   "'{}' cannot be used: '{}' no longer answers. Restart the program.", resource,
                   device_->info().name);
}

void Sharing::check_gl_is_current(const std::string& resource) const {
  if (gl_context_.is_current()) return;
  throw make_error(ErrorCode::graphics, resource,
                   "'{}' was used while its Bridge's OpenGL context was not current. Make it current first.",
                   resource);
}

// An import would refuse these too, but that would be taken for a failure of the transport.
void Sharing::check_fits_device(const GlObject& object) const {
  const DeviceInfo& info = device_->info();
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

// Two copies of one object would each miss what was written to the other.
void Sharing::check_not_imported(const GlObject& object) const {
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

Transport& Sharing::carrier_for(const GlObject& object) const {
  const auto is_its_kind = [&](const CopiedTexture& kind) {
    return object.layout && kind.format == object.layout->format && kind.is_3d == object.is_3d();
  };
  const bool is_copied = status_.active == TransportKind::host_copy ||
                         std::ranges::any_of(settings_.verdict.copied_textures, is_its_kind) ||
                         (object.has_mipmaps && status_.active == TransportKind::gl_sharing &&
                          settings_.workarounds.has(WorkaroundId::copy_mipmapped_textures));
  return is_copied ? *host_copy_ : *transport_;
}

void Sharing::charge_for(SharedEntry& entry, Bytes link_bytes) {
  entry.charge.resize((settings_.is_one_card ? entry.object.bytes : 0) + link_bytes);
}

Sharing::Slot Sharing::add(GlObject object) {
  check_usable(object.label);
  check_not_hung(object.label);
  check_gl_is_current(object.label);
  check_fits_device(object);
  collect();
  check_not_imported(object);
  const Bytes own_bytes = settings_.is_one_card ? object.bytes : 0;
  const Slot slot = entries_.insert(
      entries_.end(),
      {.charge =
           device_->reserve(object.label, own_bytes + carrier_for(object).link_bytes(object), Charge::shared),
       .listing = settings_.is_one_card ? Reservation()
                                        : device_->reserve(object.label, object.bytes, Charge::other_card),
       .object = std::move(object)});
  is_all_with_cl_ = false;
  try {
    try {
      establish(*slot);
    } catch (const TransportFailure& failure) {
      downgrade(failure);
      establish(*slot);
    }
  } catch (...) {
    entries_.erase(slot);
    throw;
  }
  return slot;
}

void Sharing::establish(SharedEntry& entry) {
  const bool is_new = entry.object.name == 0;
  if (is_new) {
    // Even while host-copy is forced, the storage is of the kind that sharing can return to.
    GlObject object{.label = entry.object.label, .bytes = entry.object.bytes, .layout = entry.object.layout};
    (transport_ ? transport_ : host_copy_)->allocate(object);
    entry.object = std::move(object);
  }
  link(entry);
  // Both halves hold zeros.
  if (is_new) entry.newer_in_gl.clear();
  gl_has_written_ = true;
}

void Sharing::link(SharedEntry& entry) {
  Transport& carrier = carrier_for(entry.object);
  charge_for(entry, carrier.link_bytes(entry.object));
  entry.link = carrier.link(entry.object);
  entry.carrier = &carrier;
  has_new_links_ = true;
  if (!entry.link->is_in_place()) entry.newer_in_gl.add(entry.object.whole());
}

void Sharing::unlink(SharedEntry& entry) {
  // The memory is free, and may be promised to others, only once the kernels that use it have ended.
  clFinish(device_->queue());
  entry.link.reset();
  entry.carrier = nullptr;
  entry.is_acquired = false;
  entry.newer_in_cl.clear();
  entry.newer_in_gl.clear();
  entry.unverified.reset();
  is_all_with_cl_ = false;
  charge_for(entry, 0);
}

void Sharing::drop(Slot slot) noexcept {
  if (std::this_thread::get_id() == owner_) {
    if (device_ == nullptr || detail::is_hung(*device_)) return;
    if (gl_context_.is_current()) return retire(slot);
  }
  const std::scoped_lock lock(dropped_mutex_);
  dropped_.push_back(slot);
}

void Sharing::collect() {
  if (!gl_context_.is_current() || detail::is_hung(*device_)) return;
  std::vector<Slot> slots;
  {
    const std::scoped_lock lock(dropped_mutex_);
    slots.swap(dropped_);
  }
  for (const Slot slot : slots) retire(slot);
}

void Sharing::retire(Slot slot) {
  SharedEntry& entry = *slot;
  try {
    // The user's own object lives on, so it gets what kernels last wrote.
    if (!entry.object.is_users()) {
      entry.newer_in_cl.clear();
    } else {
      verify_before_use(entry, Side::gl, Access::read, entry.object.whole());
    }
    try {
      if (entry.is_acquired) {
        confirm_acquire();
        transport_->release(std::array{entry.link->memory()});
      }
      if (!entry.is_acquired && !entry.newer_in_cl.empty()) refresh_gl(entry, entry.object.whole());
    } catch (const TransportFailure& failure) {
      downgrade(failure);
    }
  } catch (const std::exception& error) {
    // This runs in destructors. Any object that lost its contents says so again when it is next used.
    device_->log().warning(error.what());
  }
  clFinish(device_->queue());
  entries_.erase(slot);
}

}  // namespace tandem::detail
