#pragma once

#include <chrono>
#include <map>
#include <tandem/compute/detail/device_calls.hpp>

#include "residency/contents.hpp"
#include "residency/prefetcher.hpp"
#include "runtime/change_watch.hpp"
#include "runtime/handle_state.hpp"
#include "runtime/stream_slots.hpp"
#include "runtime/unconfirmed_acquire.hpp"
#include "runtime/use_logger.hpp"
#include "runtime/use_recorder.hpp"

namespace tandem::detail {

/// The implementation of a Device. Each member may depend on those before it, so destruction frees driver
/// objects in the order that drivers need.
class Runtime {
 public:
  Runtime(const AdoptedContext& context, const DeviceOptions& options);
  ~Runtime();

  /// Begins a call on the Device itself.
  Runtime& enter();
  /// Begins any call. It rejects one from inside a source, and frees the resources whose last handle has been
  /// dropped.
  void begin_call(const std::string& user);

  /// Takes ownership of `resource`, and returns the state for its handle. The resource is freed after the
  /// handle's last copy.
  std::shared_ptr<HandleState> add(std::unique_ptr<Resource> resource, std::string name);
  /// Adds a managed buffer or image.
  std::shared_ptr<HandleState> add_entry(std::string name, const Shape& shape, Source<std::byte> source);
  /// The id that the next call of `add` gives to its resource.
  BufferId next_id() const { return BufferId{last_id_ + 1}; }
  bool has_link(const RuntimeLink& link) const { return &link == link_.get(); }
  /// Throws `closed` for a null pointer, and `invalid_argument` if the memory belongs to another Device.
  ExternalMemory& own_memory(const std::shared_ptr<ExternalMemory>& memory) const;
  Resource* find(BufferId id) const;
  std::vector<BufferInfo> table(BufferId after, std::size_t most) const;

  /// Tells the planner and the trace that an operation is about to use these buffers. It must precede their
  /// WorkingSet.
  void record_uses(std::span<const Use> uses);
  /// Copies between two buffers on the device. Like a launch, that counts as a use and is followed by a
  /// prefetch.
  void copy(Entry& from, const Part& from_part, Entry& to, const Part& to_part);
  /// Tells the planner and the trace that the host has replaced the whole contents.
  void record_host_write(const Entry& entry);
  /// Writes from the host, and records that if it is the whole.
  void write(Entry& entry, const Part& part, const std::byte* from);
  void discard(Entry& entry);
  void forget(Entry& entry);
  void set_pinned(Entry& entry, bool pinned);
  cl_sampler sampler(Sampler description);

  /// Warns that `name` was changed under `declaration`. In check mode it keeps an error for `throw_violation`
  /// instead, since this may be called while a handle is being dropped.
  void report_undeclared_write(const std::string& name, std::string_view declaration);
  void throw_violation();

  void set_free_memory_reader(FreeMemoryReader reader);
  /// Evicts and spills down to the budgets. A full or missing disk only postpones that, so that lowering a
  /// budget never ends the program.
  void enforce_budgets(const std::string& cause);
  void end_frame();

  MemoryOptions memory_options;
  const bool check_mode;
  /// The Device that owns this now.
  Device* device = nullptr;
  /// Whether the program may move the Device, or assign to it.
  bool is_movable = true;
  Driver driver;
  Timeline timeline;
  Residency residency;
  Prefetcher prefetcher;
  ChangeWatch change_watch;
  std::optional<UseRecorder> recorder;
  std::optional<UseLogger> use_logger;
  BuildObserver build_observer;
  /// The size of the writes that wait in the kernel queue.
  Bytes queued_write_bytes = 0;
  /// The streams, oldest first. Each adds and removes itself.
  std::vector<StreamSlots*> streams;
  std::optional<UnconfirmedAcquire> unconfirmed_acquire;

 private:
  friend struct RuntimeCloser;
  void take_reading();
  Bytes room_for_buffers();

  std::shared_ptr<RuntimeLink> link_;
  FreeMemoryReader own_reader_;
  FreeMemoryReader given_reader_;
  std::chrono::steady_clock::time_point last_reading_;
  std::optional<Error> violation_;
  bool warned_of_disk_ = false;
  std::vector<SlotUse> slot_uses_;
  std::vector<std::pair<Sampler, ClSampler>> samplers_;
  std::uint64_t last_id_ = 0;
  std::map<BufferId, std::unique_ptr<Resource>> resources_;
};

/// Starts reading `part` of `entry`, and returns the handle of an UntypedReadback.
std::shared_ptr<HandleState> start_readback(Runtime& runtime, Entry& entry, const Part& part);

}  // namespace tandem::detail
