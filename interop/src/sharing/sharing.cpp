#include "sharing/sharing.hpp"

#include <tandem/compute/detail/device_calls.hpp>
#include <tandem/core/detail/make_error.hpp>

namespace tandem::detail {
namespace {

void check_not_lost(const SharedEntry& entry) {
  if (!entry.is_lost) return;
  throw make_error(ErrorCode::contents_lost, entry.object.label,
                   "the driver lost the contents of '{}' when sharing failed. Create it anew.",
                   entry.object.label);
}

}  // namespace

Sharing::Parts::Parts(Device& device, const ClSide& cl, std::unique_ptr<Transport> transport,
                      const SharingSettings& settings, TransportStatus& status)
    : verifier(device),
      objects(device, cl, std::move(transport), settings, status),
      hand_over(device, objects, status),
      failover(device, objects, hand_over, verifier, settings, status) {}

Sharing::Sharing(Device& device, const ClSide& cl, std::unique_ptr<Transport> transport,
                 SharingSettings settings)
    : device_(&device),
      settings_(std::move(settings)),
      gl_context_(*gl::current_context()),
      status_{.active = settings_.verdict.transport, .reason = settings_.reason},
      parts_(std::make_unique<Parts>(device, cl, std::move(transport), settings_, status_)) {}

bool Sharing::close() noexcept {
  const bool has_gl = gl_context_.is_current();
  if (!is_hung(*device_) && (has_gl || !settings_.workarounds.has(WorkaroundId::leak_without_gl))) {
    const auto watched = watch_for_hang(*device_, "release the shared objects");
    try {
      parts_->hand_over.hand_to_gl();
    } catch (const std::exception& failure) {
      device_->log().debug(failure.what());
    }
    stop_watching_acquire(*device_, false);
    while (parts_->objects.size() != 0) retire(parts_->objects.begin());
    parts_.reset();
  } else {
    // Freeing would delete GL names in another context, or in none, and releasing an import may crash. So the
    // objects are leaked, along with a reference to their OpenCL context.
    [[maybe_unused]] const Parts* const leaked = parts_.release();
    if (!is_hung(*device_)) ClContext::retain(device_->context()).detach();
  }
  device_ = nullptr;
  return has_gl;
}

void Sharing::check_usable(const std::string& resource) const {
  if (std::this_thread::get_id() != owner_ && !HangWatch::stands_in_for_owner()) {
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
  if (!is_hung(*device_)) return;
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

Sharing::Slot Sharing::add(GlObject object) {
  check_usable(object.label);
  check_not_hung(object.label);
  check_gl_is_current(object.label);
  SharedObjects& objects = parts_->objects;
  objects.check_fits_device(object);
  collect();
  const Slot slot = objects.add(std::move(object));
  parts_->hand_over.note_unlinked_object();
  try {
    const auto watched = watch_for_hang(*device_, "share", slot->object.label);
    try {
      objects.create_halves(*slot);
    } catch (const TransportFailure& failure) {
      parts_->failover.downgrade(failure);
      objects.create_halves(*slot);
    }
  } catch (...) {
    objects.erase(slot);
    throw;
  }
  parts_->hand_over.note_possible_gl_write();
  return slot;
}

void Sharing::drop(Slot slot) noexcept {
  if (std::this_thread::get_id() == owner_) {
    if (device_ == nullptr || is_hung(*device_)) return;
    if (gl_context_.is_current()) return retire(slot);
  }
  const std::scoped_lock lock(dropped_mutex_);
  dropped_.push_back(slot);
}

void Sharing::collect() {
  if (!gl_context_.is_current() || is_hung(*device_)) return;
  std::vector<Slot> slots;
  {
    const std::scoped_lock lock(dropped_mutex_);
    slots.swap(dropped_);
  }
  for (const Slot slot : slots) retire(slot);
}

void Sharing::retire(Slot slot) {
  SharedEntry& entry = *slot;
  const std::string label = entry.object.label;
  const auto watched = watch_for_hang(*device_, "free the shared object", label);
  try {
    // An imported object outlives its handles, so it must get what kernels last wrote.
    if (!entry.object.is_users()) {
      entry.newer_in_cl.clear();
    } else {
      parts_->verifier.verify_before_use(entry, Side::gl, Access::read, entry.object.whole());
    }
    try {
      if (entry.is_acquired) {
        parts_->hand_over.confirm_acquire();
        parts_->objects.sharing_transport()->release(std::array{entry.link->memory()});
      }
      if (!entry.is_acquired && !entry.newer_in_cl.empty())
        parts_->hand_over.refresh_gl(entry, entry.object.whole());
    } catch (const TransportFailure& failure) {
      parts_->failover.downgrade(failure);
    }
  } catch (const std::exception& error) {
    // This runs in destructors, so it must not throw. An object that lost its contents throws when it is next
    // used.
    device_->log().warning(error.what());
  }
  clFinish(device_->queue());
  parts_->objects.erase(slot);
}

void Sharing::hand_to_cl() {
  if (parts_->hand_over.is_all_with_cl()) return;
  collect();
  parts_->hand_over.hand_to_cl();
}

void Sharing::prepare_for_cl(SharedEntry& entry, Access access, ByteRange range) {
  check_not_lost(entry);
  if (scopes_in_use_ != 0) {
    throw make_error(ErrorCode::invalid_argument, entry.object.label,
                     "OpenCL cannot use '{}' while a GL scope is in use. End the scope first.",
                     entry.object.label);
  }
  parts_->hand_over.note_needed_by_cl(entry);
  if (parts_->hand_over.is_all_with_cl() && entry.newer_in_gl.empty() && !entry.unverified) return;
  check_gl_is_current(entry.object.label);
  const std::string label = entry.object.label;
  const auto watched = watch_for_hang(*device_, "make the hand-over to OpenCL of", label);
  parts_->verifier.verify_before_use(entry, Side::cl, access, range);
  try {
    hand_to_cl();
    if (access != Access::overwrite) parts_->hand_over.refresh_cl(entry, range);
  } catch (const TransportFailure& failure) {
    parts_->failover.downgrade(failure);
    // The launch will not prepare its earlier arguments again, and their memory has just been replaced.
    hand_to_cl();
    for (SharedEntry& each : parts_->objects) parts_->hand_over.refresh_cl(each, each.object.whole());
  }
}

void Sharing::prepare_for_host(SharedEntry& entry, ByteRange range) {
  prepare_for_cl(entry, Access::read, range);
  const auto watched = watch_for_hang(*device_, "make the hand-over to OpenCL of", entry.object.label);
  try {
    parts_->hand_over.confirm_acquire();
  } catch (const TransportFailure& failure) {
    parts_->failover.downgrade(failure);
  }
}

void Sharing::prepare_all_for_cl() {
  SharedObjects& objects = parts_->objects;
  if (objects.sharing_transport() == nullptr) return;
  for (SharedEntry& entry : objects) {
    if (objects.uses_sharing_transport(entry)) prepare_for_cl(entry, Access::read, entry.object.whole());
    // A downgrade frees the entries that have been dropped, and this may be one of them.
    if (objects.sharing_transport() == nullptr) return;
  }
}

void Sharing::use_in_gl(SharedEntry& entry, Access access, ByteRange range) {
  check_not_lost(entry);
  check_gl_is_current(entry.object.label);
  const auto watched = watch_for_hang(*device_, "make the hand-over to OpenGL of", entry.object.label);
  const auto make_current = [&] {
    parts_->hand_over.hand_to_gl();
    parts_->verifier.verify_before_use(entry, Side::gl, access, range);
    if (access != Access::overwrite) parts_->hand_over.refresh_gl(entry, range);
  };
  try {
    make_current();
  } catch (const TransportFailure& failure) {
    parts_->failover.downgrade(failure);
    make_current();
  }
  // The kernels that wrote these contents have ended by now, and what a failed one left must not be drawn.
  check_commands(*device_);
  parts_->hand_over.note_gl_use(entry, access, range);
}

void Sharing::begin_unverified_read(SharedEntry& entry, Side side, ByteRange range) {
  if (side == Side::gl) parts_->hand_over.note_possible_gl_write();
  parts_->verifier.begin_unverified_read(entry, side, range);
}

std::optional<std::uint64_t> Sharing::revision(const SharedEntry& entry) const {
  if (entry.object.is_users() || scopes_in_use_ != 0 || entry.lent_at == status_.hand_overs || entry.is_lost)
    return std::nullopt;
  return entry.version + entry.untrusted_reads;
}

void Sharing::force_host_copy(bool forced) {
  if (parts_->objects.sharing_transport() == nullptr || forced == status_.is_forced) return;
  check_not_hung("Bridge");
  check_gl_is_current("Bridge");
  const auto watched = watch_for_hang(*device_, "change the transport");
  parts_->failover.force_host_copy(forced);
}

}  // namespace tandem::detail
