#pragma once

#include <memory>
#include <string>

#include <tandem/compute/image_layout.hpp>

#include "runtime/resource.hpp"
#include "runtime/runtime_link.hpp"

namespace tandem::detail {

/// What all copies of one handle share: the way to its resource, and the name and size, which stay readable
/// after the Device has closed. Destroying it tells the Runtime to free the resource.
class HandleState {
 public:
  HandleState(std::shared_ptr<RuntimeLink> link, Resource& resource, BufferId id, std::string name);
  ~HandleState() {
    if (source_gate) source_gate->close();
    link_->drop(id_);
  }
  HandleState(const HandleState&) = delete;
  HandleState& operator=(const HandleState&) = delete;

  /// Dereferences a handle. Throws `closed` if it is default-constructed or moved from.
  static HandleState& of(const std::shared_ptr<HandleState>& handle);

  /// Begins a call through this handle. It checks the thread and that the Device is open, and frees what has
  /// been dropped.
  Runtime& enter() const;
  /// The resource, for a call that has begun on `runtime`. Throws if it belongs to another Device.
  template <class T>
  T& resource(const Runtime& runtime) const {
    require_owner(runtime);
    return static_cast<T&>(*resource_);
  }

  const std::string& name() const { return name_; }

  Bytes bytes = 0;
  ImageLayout layout;
  std::shared_ptr<SourceGate> source_gate;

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

/// Begins a call through a handle, and gives its Runtime and its resource.
template <class T>
struct HandleCall {
  explicit HandleCall(const std::shared_ptr<HandleState>& handle)
      : runtime(HandleState::of(handle).enter()), resource(handle->resource<T>(runtime)) {}

  Runtime& runtime;
  T& resource;
};

}  // namespace tandem::detail
