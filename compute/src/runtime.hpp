#pragma once

#include <chrono>
#include <map>
#include <tandem/compute/detail/device_calls.hpp>

#include "change_watch.hpp"
#include "memory/contents.hpp"
#include "memory/prefetcher.hpp"
#include "memory/premise.hpp"
#include "memory/use_recorder.hpp"

namespace tandem::detail {

/// Everything behind a Device. Members are in the order in which they depend on each other, so destruction
/// frees driver objects in the order that drivers need.
class Runtime {
 public:
  Runtime(const AdoptedContext& context, const DeviceOptions& options);
  ~Runtime();

  /// Begins a call on the Device itself.
  Runtime& enter();
  /// Begins any call: rejects one from inside a source, and retires what has been dropped.
  void begin_call(const std::string& user);

  /// Takes ownership, and returns the handle whose last copy retires `resource`.
  std::shared_ptr<HandleState> add(std::unique_ptr<Resource> resource, std::string name);
  bool has_link(const RuntimeLink& link) const { return &link == link_.get(); }
  /// Throws `closed` for a null pointer, and `invalid_argument` if the memory belongs to another Device.
  ExternalMemory& own_memory(const std::shared_ptr<ExternalMemory>& memory) const;
  Resource* find(BufferId id) const;
  std::vector<BufferInfo> table(BufferId after, std::size_t most) const;

  /// Tells the planner and the trace of an operation that is about to use these. Call it before placing them.
  void record_uses(std::span<const Use> uses);
  /// A copy on the device. Like a launch, it counts as a use and is followed by prefetch.
  void copy(Entry& from, const Part& from_part, Entry& to, const Part& to_part);
  void forget(Entry& entry);
  void set_pinned(Entry& entry, bool pinned);
  cl_sampler sampler(Sampler description);

  /// Warns that `name` was changed under `declaration`. In check mode it keeps an error for `throw_violation`
  /// instead, since this may be called while a handle is being dropped.
  void report_undeclared_write(const std::string& name, std::string_view declaration);
  void throw_violation();

  void set_free_memory_reader(FreeMemoryReader reader);
  /// Evicts and spills down to the budgets. A full or missing disk only postpones that: a slider must not end
  /// the program.
  void enforce_budgets(const std::string& cause);
  void end_frame();

  MemoryOptions memory_options;
  const bool check_mode;
  Driver driver;
  Timeline timeline;
  Residency residency;
  Prefetcher prefetcher;
  ChangeWatch change_watch;
  std::optional<UseRecorder> recorder;
  std::optional<UnconfirmedAcquire> premise;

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
