#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

#include <tandem/compute/image_layout.hpp>
#include <tandem/compute/memory.hpp>

namespace tandem::detail {

class Runtime;

/// The state behind a handle. The Runtime owns it, so closing the Device frees it whatever handles remain.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  /// Called on the owner's thread after the last handle has gone, but not when the Device closes.
  virtual void retire(Runtime& /*runtime*/) {}
  /// Its row in the buffer table, if it has one.
  virtual std::optional<BufferInfo> describe() const { return std::nullopt; }

  BufferId id{};
};

/// The thread between a Runtime and its handles, which outlives both ends. Dropping a handle only leaves word
/// here, so it is safe on any thread and in the middle of anything; the Runtime acts on it at its next call.
class RuntimeLink {
 public:
  explicit RuntimeLink(Runtime& runtime) : runtime_(&runtime) {}

  /// Throws `wrong_thread` or `closed`, naming `user`.
  Runtime& runtime(const std::string& user) const;
  void cut() { runtime_ = nullptr; }

  void drop(BufferId id) noexcept;
  bool has_dropped() const { return has_dropped_.load(std::memory_order_acquire); }
  std::vector<BufferId> take_dropped();

 private:
  const std::thread::id owner_ = std::this_thread::get_id();
  Runtime* runtime_;
  std::mutex mutex_;
  std::vector<BufferId> dropped_;
  std::atomic<bool> has_dropped_ = false;
};

/// What the copies of one handle share: the way to its resource, and the facts that outlive the Device.
class HandleState {
 public:
  HandleState(std::shared_ptr<RuntimeLink> link, Resource& resource, std::string name);
  ~HandleState() { link_->drop(id_); }
  HandleState(const HandleState&) = delete;
  HandleState& operator=(const HandleState&) = delete;

  /// Throws `closed` for a handle that was never given anything or has been moved from.
  static HandleState& of(const std::shared_ptr<HandleState>& handle);

  /// Begins a call: checks the thread, that the Device is open, and collects what has been dropped.
  Runtime& enter() const;
  /// The resource, for a call that has entered `runtime`. Throws if it belongs to another Device.
  template <class T>
  T& resource(const Runtime& runtime) const {
    require_owner(runtime);
    return static_cast<T&>(*resource_);
  }

  BufferId id() const { return id_; }
  const std::string& name() const { return name_; }

  Bytes bytes = 0;
  ImageLayout layout;

 private:
  void require_owner(const Runtime& runtime) const;

  std::shared_ptr<RuntimeLink> link_;
  Resource* resource_;
  BufferId id_;
  std::string name_;
};

/// Throws `closed`, for a handle that is default-constructed or moved from.
[[noreturn]] void throw_empty_handle();
/// Throws `invalid_argument`, for memory that was given to a Device other than its own.
[[noreturn]] void throw_foreign(const std::string& name);

/// A call through a handle, once entered.
template <class T>
struct HandleCall {
  explicit HandleCall(const std::shared_ptr<HandleState>& handle)
      : runtime(HandleState::of(handle).enter()), resource(handle->resource<T>(runtime)) {}

  Runtime& runtime;
  T& resource;
};

}  // namespace tandem::detail
