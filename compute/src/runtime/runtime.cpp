#include "runtime/runtime.hpp"

#include <CL/cl_ext.h>

#include <tandem/core/detail/make_error.hpp>

#include "budget/host_share.hpp"
#include "residency/working_set.hpp"

namespace tandem::detail {
namespace {

constexpr std::chrono::milliseconds reading_interval{100};

Governor make_governor(const DeviceInfo& info, const MemoryOptions& options) {
  const Budget budget = options.budget;
  // On a card, the headroom is for the driver's own allocations. In host memory it is for the rest of this
  // process too.
  if (!info.shares_host_memory) return {info.memory, std::clamp(info.memory / 16, mib, 512 * mib), budget};
  const HostLimits host = read_host_limits();
  const Bytes capacity = std::min(info.memory, host.total);
  // An integrated GPU may claim nearly all of the host's memory, and what it takes cannot be paged out.
  const Bytes sharers = std::max(options.host_sharers, 1U);
  return {
      capacity, host_headroom(capacity), budget,
      is_integrated_gpu(info) || sharers > 1 ? std::optional(automatic_share(host) / sharers) : std::nullopt};
}

std::optional<Bytes> read_amd_free_memory(cl_device_id device) {
  std::array<std::size_t, 4> free_kib{};
  if (clGetDeviceInfo(device, CL_DEVICE_GLOBAL_FREE_MEMORY_AMD, sizeof free_kib, free_kib.data(), nullptr) !=
      CL_SUCCESS) {
    return std::nullopt;
  }
  return free_kib[0] * kib;
}

// A device that shares host memory follows the host's free memory, so that it and the host tier draw on one
// allowance. An AMD APU also has a pool of its own, which may run out first.
FreeMemoryReader own_free_memory_reader(const DeviceInfo& info) {
  const bool is_amd = info.has_extension("cl_amd_device_attribute_query");
  if (!is_amd && !info.shares_host_memory) return {};
  return [is_amd, id = info.id, on_host = info.shares_host_memory]() -> std::optional<Bytes> {
    const std::optional<Bytes> in_pool = is_amd ? read_amd_free_memory(id) : std::nullopt;
    if (!on_host) return in_pool;
    const Bytes available = read_host_limits().available;
    return std::min(in_pool.value_or(available), available);
  };
}

}  // namespace

void ManagedResource::retire(Runtime& runtime) { runtime.forget(*this); }

Runtime::Runtime(const AdoptedContext& context, const DeviceOptions& options)
    : memory_options(options.memory),
      check_mode(options.check),
      driver(context, options),
      timeline(driver),
      residency(driver, timeline, options.memory, make_governor(driver.info(), options.memory)),
      prefetcher(residency),
      change_watch(residency),
      link_(std::make_shared<RuntimeLink>(*this)),
      own_reader_(own_free_memory_reader(driver.info())) {
  if (options.memory.budget_may_rise) residency.ledger().governor().lift_hard_limit();
  take_reading();
}

void RuntimeCloser::operator()(Runtime* runtime) const {
  runtime->link_->close();
  if (!runtime->driver.is_hung()) {
    delete runtime;
    return;
  }
  for (StreamSlots* stream : runtime->streams) stream->abandon();
}

Runtime::~Runtime() {
  if (violation_) driver.log().warning(violation_->what());
  residency.wait_for_background();
  driver.drain();
  timeline.clear();
}

Runtime& Runtime::enter() {
  link_->runtime(driver.info().name).begin_call(driver.info().name);
  return *this;
}

void Runtime::begin_call(const std::string& user) {
  if (const Entry* producing = residency.backing().producing()) {
    throw make_error(ErrorCode::invalid_argument, producing->name,
                     "the source of '{}' used '{}'. A source must not call its Device.", producing->name,
                     user);
  }
  if (!link_->has_dropped() || driver.is_hung() || HangWatch::stands_in_for_owner()) return;
  // Retiring one resource may drop the last handle to another.
  while (link_->has_dropped()) {
    for (const BufferId id : link_->take_dropped()) resources_.extract(id).mapped()->retire(*this);
  }
  residency.heap().trim_pool();
}

std::shared_ptr<HandleState> Runtime::add(std::unique_ptr<Resource> resource, std::string name) {
  Resource& added = *resource;
  const BufferId id{++last_id_};
  resources_.emplace_hint(resources_.end(), id, std::move(resource));
  return std::make_shared<HandleState>(link_, added, id, std::move(name));
}

std::shared_ptr<HandleState> Runtime::add_entry(std::string name, const Shape& shape,
                                                Source<std::byte> source) {
  auto entry = std::make_unique<ManagedResource>(next_id(), name, shape, std::move(source));
  residency.add(*entry);
  auto state = add(std::move(entry), std::move(name));
  state->bytes = shape.bytes;
  if (shape.image) state->layout = *shape.image;
  return state;
}

ExternalMemory& Runtime::own_memory(const std::shared_ptr<ExternalMemory>& memory) const {
  if (!memory) throw_empty_handle();
  if (&runtime_of(memory->device()) != this) throw_foreign(memory->name());
  return *memory;
}

Resource* Runtime::find(BufferId id) const {
  const auto found = resources_.find(id);
  return found == resources_.end() ? nullptr : found->second.get();
}

std::vector<BufferInfo> Runtime::table(BufferId after, std::size_t most) const {
  std::vector<BufferInfo> rows;
  rows.reserve(std::min(resources_.size(), most));
  for (auto next = resources_.upper_bound(after); next != resources_.end() && rows.size() < most; ++next) {
    if (std::optional<BufferInfo> row = next->second->describe()) rows.push_back(std::move(*row));
  }
  return rows;
}

void Runtime::record_uses(std::span<const Use> uses) {
  slot_uses_.clear();
  Bytes evictable = 0;
  for (const Use& use : uses) {
    slot_uses_.push_back({use.entry->slot(), use.access == Access::overwrite});
    use.entry->was_last_updated = use.access == Access::read_write;
    prefetcher.forget(*use.entry);
    if (!use.entry->is_fixed()) evictable += use.entry->bytes();
  }
  residency.planner().record_launch(slot_uses_);
  if (recorder) recorder->use(uses, std::max(room_for_buffers(), evictable));
  if (use_logger) use_logger->use(uses);
}

void Runtime::copy(Entry& from, const Part& from_part, Entry& to, const Part& to_part) {
  std::vector<Use> uses;
  add_use(uses, from, Access::read);
  add_use(uses, to, to_part.bytes() == to.bytes() ? Access::overwrite : Access::read_write);
  record_uses(uses);
  {
    WorkingSet working_set(residency, uses, to.name);
    working_set.commit(residency.retry().submit({"copy into", to.name, uses}, [&](const Enqueue& order) {
      return enqueue_copy(order, from.memory(), from_part, to.memory(), to_part);
    }));
  }
  prefetcher.run();
}

void Runtime::write(Entry& entry, const Part& part, const std::byte* from) {
  write_contents(residency, entry, part, from);
  if (part.bytes() == entry.bytes() && !entry.is_fixed()) record_host_write(entry);
}

void Runtime::record_host_write(const Entry& entry) {
  residency.planner().record_host_write(entry.slot());
  if (recorder) recorder->write(entry, room_for_buffers());
  if (use_logger) use_logger->write(entry);
}

Bytes Runtime::room_for_buffers() {
  const Ledger& ledger = residency.ledger();
  return ledger.budget() - std::min(ledger.budget(), ledger.fixed());
}

void Runtime::forget(Entry& entry) {
  if (recorder) recorder->drop(entry);
  if (use_logger) use_logger->drop(entry);
  residency.remove(entry);
}

void Runtime::discard(Entry& entry) {
  if (recorder) recorder->discard(entry);
  if (use_logger) use_logger->discard(entry);
  prefetcher.forget(entry);
  discard_contents(residency, entry);
}

void Runtime::set_pinned(Entry& entry, bool pinned) {
  std::vector<Use> uses;
  if (pinned) add_use(uses, entry, Access::read);
  const WorkingSet working_set(residency, uses, entry.name, WorkingSet::Purpose::pin);
  residency.set_pinned(entry, pinned);
}

cl_sampler Runtime::sampler(Sampler description) {
  for (const auto& [known, handle] : samplers_) {
    if (known == description) return handle.get();
  }
  constexpr std::array<cl_addressing_mode, 4> edges = {CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                       CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
  if (description.edge >= Sampler::Edge::repeat && !description.normalized) {
    throw Error(ErrorCode::invalid_argument, "sampler",
                "a sampler that repeats or mirrors needs normalized coordinates.");
  }
  cl_int status = CL_SUCCESS;
  ClSampler created(clCreateSampler(
      driver.context(), description.normalized ? CL_TRUE : CL_FALSE,
      edges[static_cast<std::size_t>(description.edge)],
      description.filter == Sampler::Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST, &status));
  check_cl(status, "clCreateSampler", driver.info().name);
  return samplers_.emplace_back(description, std::move(created)).second.get();
}

void Runtime::report_undeclared_write(const std::string& name, std::string_view declaration) {
  if (!check_mode) return residency.verifier().warn_of_undeclared_write(name);
  if (violation_) return;
  violation_.emplace(
      ErrorCode::access_violation, name,
      fmt::format("'{}' was changed under {}, which declares that it is only read. Declare the "
                  "write.",
                  name, declaration));
}

void Runtime::throw_violation() {
  if (violation_) throw Error(*std::exchange(violation_, std::nullopt));
}

void Runtime::set_free_memory_reader(FreeMemoryReader reader) {
  given_reader_ = std::move(reader);
  take_reading();
}

void Runtime::take_reading() {
  const FreeMemoryReader& reader = own_reader_ ? own_reader_ : given_reader_;
  last_reading_ = std::chrono::steady_clock::now();
  if (const std::optional<Bytes> free = reader ? reader() : std::nullopt) {
    residency.ledger().governor().observe(*free, residency.ledger().used());
  }
  residency.backing().observe_host(residency.ledger().used());
  residency.backing().leave_to_device(residency.ledger().budget());
}

void Runtime::enforce_budgets(const std::string& cause) {
  residency.backing().leave_to_device(residency.ledger().budget());
  try {
    if (residency.ledger().used() > residency.ledger().budget()) residency.make_room(0, cause);
    residency.backing().fit();
    warned_of_disk_ = false;
  } catch (const Error& error) {
    if (error.code() != ErrorCode::disk_full && error.code() != ErrorCode::file_access) throw;
    if (!std::exchange(warned_of_disk_, true)) driver.log().warning(error.what());
  }
}

void Runtime::end_frame() {
  driver.require_alive();
  throw_violation();
  for (StreamSlots* stream : streams) stream->mark_shown();
  // This makes sure of an event at the end of each frame, so that waiting for an older kernel later does not
  // wait for newer ones.
  timeline.has_passed(timeline.last_issued());
  residency.poll_write_backs();
  residency.packed().end_frame();
  residency.ledger().end_frame();
  residency.planner().end_frame();
  if (std::chrono::steady_clock::now() - last_reading_ >= reading_interval) take_reading();
  const bool is_from_outside = residency.ledger().governor().target().cause == BudgetCause::free_reading;
  enforce_budgets(is_from_outside ? "as other programs took memory" : "to fit the budget");
  residency.heap().trim_pool();
  if (recorder) recorder->end_frame(room_for_buffers());
  if (use_logger) use_logger->end_frame();
  driver.journal().end_frame();
  residency.backing().end_frame();
}

}  // namespace tandem::detail
