#pragma once

#include "program/program_state.hpp"
#include "residency/entry.hpp"

namespace tandem::detail {

class Runtime;

/// What a public handle refers to. The Runtime owns it, so closing the Device frees it whatever handles
/// remain.
class Resource {
 public:
  Resource() = default;
  Resource(const Resource&) = delete;
  Resource& operator=(const Resource&) = delete;
  virtual ~Resource() = default;

  /// Called on the Device's thread after the last handle has gone, just before the resource is destroyed. It
  /// is not called when the Device closes.
  virtual void retire(Runtime& /*runtime*/) {}
  /// Its row in the buffer table, if it has one.
  virtual std::optional<BufferInfo> describe() const { return std::nullopt; }
};

/// The resource of a Buffer or an Image.
struct ManagedResource final : Resource, Entry {
  using Entry::Entry;

  void retire(Runtime& runtime) override;
  std::optional<BufferInfo> describe() const override { return info(); }
};

/// The resource of a Program and its Kernels.
struct ProgramResource final : Resource, ProgramState {
  using ProgramState::ProgramState;
};

}  // namespace tandem::detail
