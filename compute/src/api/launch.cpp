
#include <fmt/ranges.h>

#include <tandem/compute/detail/arg_content.hpp>
#include <tandem/compute/detail/external_memory.hpp>
#include <tandem/core/detail/make_error.hpp>

#include "program/check_mode.hpp"
#include "program/program_state.hpp"
#include "residency/working_set.hpp"
#include "runtime/runtime.hpp"

namespace tandem::detail {
namespace {

std::string format_sizes(const Range::Sizes& sizes, unsigned dimensions) {
  return fmt::to_string(fmt::join(std::span(sizes).first(dimensions), "x"));
}

std::string_view wanted_for(ParameterKind kind) {
  switch (kind) {
    case ParameterKind::buffer: return "it is a pointer, so pass a buffer";
    case ParameterKind::local: return "it is a local pointer, so pass local_memory<T>(count)";
    case ParameterKind::image: return "it is an image, so pass an Image or a shared texture";
    case ParameterKind::sampler: return "it is a sampler, so pass a Sampler";
    default: return "it is passed by value, so pass a number, a vector or a structure";
  }
}

class Launch {
 public:
  Launch(Runtime& runtime, const KernelState& kernel, const Range& range, std::span<const Arg> args)
      : runtime_(runtime), kernel_(kernel), range_(range), args_(args), group_(range.group()) {}

  void run(bool are_reads_trusted) {
    check_arguments();
    check_range();
    if (std::ranges::count(range_.size(), 0) != 0) return discard_consumed();

    if (!are_reads_trusted) {
      for (const Use& use : uses_) use.entry->copies.read_untrusted();
      for (const ExternalUse& use : externals_) use.memory->note_untrusted_read();
    }
    runtime_.record_uses(uses_);
    runtime_.check_mode ? run_checked() : run_plainly();
  }

 private:
  struct ExternalUse {
    ExternalMemory* memory;
    Access access;
    ByteRange range;
  };

  void run_plainly() {
    {
      WorkingSet working_set(runtime_.residency, uses_, kernel_.name);
      prepare();
      commit(working_set, enqueue());
    }
    discard_consumed();
    runtime_.prefetcher.run();
  }

  void discard_consumed() const {
    for (Entry* entry : consumed_) runtime_.discard(*entry);
  }

  // Check mode also restores the buffers that the kernel promises to overwrite, so that a broken promise
  // loses nothing.
  void run_checked() {
    const std::vector<Use> declared = uses_;
    const std::vector<ExternalUse> declared_externals = externals_;
    const auto keep_old_contents = [](auto& use) {
      if (use.access == Access::overwrite) use.access = Access::read_write;
    };
    std::ranges::for_each(uses_, keep_old_contents);
    std::ranges::for_each(externals_, keep_old_contents);
    {
      WorkingSet working_set(runtime_.residency, uses_, kernel_.name);
      prepare();
      AccessCheck check(runtime_.driver, kernel_.name);
      for (const Use& use : declared)
        check.watch(use.entry->name, use.entry->memory(), Part::whole(use.entry->shape), use.access);
      for (const auto [memory, access, range] : declared_externals) {
        const std::optional<ImageLayout>& layout = memory->layout();
        check.watch(memory->name(), memory->handle(),
                    layout ? Part::whole(Shape::of(*layout)) : Part{.range = range}, access);
      }
      check.try_overwrites([&] { runtime_.timeline.wait(enqueue()); });
      commit(working_set, enqueue());
      check.verify();
    }
    discard_consumed();
    evict_all();
  }

  // The compiler rejects a write to a read_only image, so only buffers can be changed by a declared read.
  void prepare() {
    for (const ExternalUse& use : externals_) runtime_.change_watch.before_use(*use.memory, use.access);
    for (const ExternalUse& use : externals_) use.memory->prepare(use.access, use.range);
    ReadVerifier& verifier = runtime_.residency.verifier();
    for (auto& [entry, access, is_write_verified] : uses_) {
      runtime_.change_watch.before_use(*entry, access);
      if (access == Access::read && !entry->shape.image) verifier.begin_unverified_read(*entry);
      is_write_verified = access == Access::read_write && std::ranges::count(consumed_, entry) == 0 &&
                          verifier.begin_possible_write(*entry);
    }
  }

  void commit(WorkingSet& working_set, Ticket ticket) {
    working_set.commit(ticket);
    for (const ExternalUse& use : externals_) use.memory->launched(use.access, use.range);
    ++runtime_.residency.ledger().counters().launches;
  }

  [[noreturn]] void reject(std::size_t index, std::string_view why) const {
    const std::string& name = kernel_.parameters[index].name;
    throw make_error(ErrorCode::argument_mismatch, kernel_.name, "argument {}{} of the kernel '{}': {}.",
                     index + 1, name.empty() ? "" : fmt::format(" ('{}')", name), kernel_.name, why);
  }

  void require_kind(std::size_t index, ParameterKind given) const {
    const ParameterKind kind = kernel_.parameters[index].kind;
    if (kind != given && kind != ParameterKind::unknown) reject(index, wanted_for(kind));
  }

  // Checks a buffer or an image, and returns what the kernel does to it.
  Access check_memory(std::size_t index, const std::string& name, bool is_image, ValueType element) const {
    const KernelParameter& parameter = kernel_.parameters[index];
    require_kind(index, is_image ? ParameterKind::image : ParameterKind::buffer);
    if (element != parameter.type) {
      if (const auto why = element_mismatch(parameter, element))
        reject(index, fmt::format("for '{}', {}", name, *why));
    }
    const Access access = ArgContent::access(args_[index]).value_or(parameter.access);
    if (access == Access::overwrite && parameter.access == Access::read) {
      reject(index, fmt::format("the kernel only reads it, so it cannot overwrite '{}'", name));
    }
    return access;
  }

  void check_arguments() {
    if (args_.size() != kernel_.parameters.size()) {
      throw make_error(ErrorCode::argument_mismatch, kernel_.name,
                       "the kernel '{}' takes {} arguments and was given {}.", kernel_.name,
                       kernel_.parameters.size(), args_.size());
    }
    uses_.reserve(args_.size());
    Bytes local = kernel_.own_local_memory;
    for (std::size_t index = 0; index < args_.size(); ++index) {
      const ArgContent::Content& content = ArgContent::of(args_[index]);
      if (const auto* managed = std::get_if<ArgContent::Managed>(&content)) {
        auto& entry = HandleState::of(managed->buffer).resource<ManagedResource>(runtime_);
        add_use(uses_, entry,
                check_memory(index, entry.name, entry.shape.image.has_value(), managed->element));
        if (ArgContent::is_consumed(args_[index])) consumed_.push_back(&entry);
      } else if (ArgContent::is_consumed(args_[index])) {
        reject(index, "only a managed buffer or image can be consumed");
      } else if (const auto* external = std::get_if<ArgContent::External>(&content)) {
        ExternalMemory& memory = runtime_.own_memory(external->memory);
        add_external({&memory,
                      check_memory(index, memory.name(), memory.layout().has_value(), external->element),
                      external->range});
      } else if (const auto* value = std::get_if<ArgContent::Value>(&content)) {
        require_kind(index, ParameterKind::value);
        set_value(index, *value);
      } else if (const auto* scratch = std::get_if<LocalMemory>(&content)) {
        require_kind(index, ParameterKind::local);
        local += scratch->bytes;
        if (scratch->bytes == 0 || local > runtime_.driver.info().local_memory) {
          reject(index, fmt::format("local memory must be more than 0 and, with the kernel's own, at most {}",
                                    format_bytes(runtime_.driver.info().local_memory)));
        }
        set(index, scratch->bytes, nullptr);
      } else if (const auto* sampler = std::get_if<Sampler>(&content)) {
        require_kind(index, ParameterKind::sampler);
        cl_sampler handle = runtime_.sampler(*sampler);
        set(index, sizeof(cl_sampler), &handle);
      } else {
        require_kind(index, ParameterKind::buffer);
      }
    }
  }

  void add_external(ExternalUse use) {
    const auto earlier = std::ranges::find(externals_, use.memory, &ExternalUse::memory);
    if (earlier == externals_.end()) {
      externals_.push_back(use);
    } else if (earlier->access != use.access || earlier->range != use.range) {
      const bool only_reads = earlier->access == Access::read && use.access == Access::read;
      const Bytes offset = std::min(earlier->range.offset, use.range.offset);
      earlier->range = {offset, std::max(earlier->range.end(), use.range.end()) - offset};
      earlier->access = only_reads ? Access::read : Access::read_write;
    }
  }

  void set_value(std::size_t index, const ArgContent::Value& value) const {
    const KernelParameter& parameter = kernel_.parameters[index];
    if (value.bytes().empty()) reject(index, "the Arg has been moved from");
    if (value.type() != parameter.type && is_integer_conversion(parameter, value.type())) {
      const std::optional<std::uint64_t> bits = convert_integer(parameter, value);
      if (!bits) reject(index, fmt::format("its value is outside the range of {}", parameter.type_name));
      set(index, parameter.type.bytes, &*bits);
      return;
    }
    if (const auto why = value_mismatch(parameter, value.type())) reject(index, *why);
    set(index, value.bytes().size(), value.bytes().data());
  }

  void set(std::size_t index, std::size_t size, const void* data) const {
    runtime_.residency.retry().with_eviction({"set the arguments of", kernel_.name, uses_}, [&] {
      const cl_int status = clSetKernelArg(kernel_.kernel.get(), static_cast<cl_uint>(index), size, data);
      if (status == CL_INVALID_ARG_SIZE || status == CL_INVALID_ARG_VALUE ||
          status == CL_INVALID_MEM_OBJECT) {
        reject(index, fmt::format("the driver finds that it does not fit ({})", cl_status_name(status)));
      }
      return status;
    });
  }

  void check_range() {
    const bool has_required = kernel_.required_group[0] != 0;
    if (group_[0] == 0) group_ = kernel_.required_group;
    if (group_[0] == 0) return;
    std::string why;
    for (std::size_t axis = 0; axis < group_.size(); ++axis) {
      if (range_.size()[axis] % group_[axis] != 0)
        why = "they do not divide it. Use padded_to_groups_of, and check bounds in the kernel";
    }
    if (has_required && group_ != kernel_.required_group) {
      why =
          fmt::format("it requires groups of {}", format_sizes(kernel_.required_group, range_.dimensions()));
    } else if (group_[0] * group_[1] * group_[2] > runtime_.driver.info().max_group_size) {
      why = fmt::format("a group can have at most {} work items", runtime_.driver.info().max_group_size);
    }
    if (!why.empty()) reject_range(why);
  }

  [[noreturn]] void reject_range(std::string_view why) const {
    throw make_error(ErrorCode::invalid_argument, kernel_.name,
                     "the kernel '{}' cannot run over {} in groups of {}: {}.", kernel_.name,
                     format_sizes(range_.size(), range_.dimensions()),
                     format_sizes(group_, range_.dimensions()), why);
  }

  Ticket enqueue() {
    for (std::size_t index = 0; index < args_.size(); ++index) {
      const ArgContent::Content& content = ArgContent::of(args_[index]);
      cl_mem memory = nullptr;
      if (const auto* managed = std::get_if<ArgContent::Managed>(&content)) {
        memory = managed->buffer->resource<ManagedResource>(runtime_).memory();
      } else if (const auto* external = std::get_if<ArgContent::External>(&content)) {
        memory = external->memory->handle();
      } else if (!std::holds_alternative<std::nullptr_t>(content)) {
        continue;
      }
      set(index, sizeof(cl_mem), &memory);
    }

    Command command = runtime_.driver.begin_command(Activity::kernel, kernel_.name);
    std::optional<Journal::Span> span;
    if (command.timing) span.emplace(runtime_.driver.journal(), Activity::kernel);
    runtime_.residency.retry().with_eviction({"launch", kernel_.name, uses_}, [&] {
      const cl_int status = clEnqueueNDRangeKernel(
          runtime_.driver.kernel_queue(), kernel_.kernel.get(), range_.dimensions(), range_.offset().data(),
          range_.size().data(), group_[0] != 0 ? group_.data() : nullptr, 0, nullptr, command.event.put());
      // Some drivers report a lower limit for a kernel than they enforce, so the launch is tried even above
      // it.
      const bool is_over_limit = group_[0] * group_[1] * group_[2] > kernel_.max_group_size;
      if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
          (status == CL_OUT_OF_RESOURCES && is_over_limit)) {
        reject_range(
            fmt::format("the driver refuses that shape; a group of this kernel can have {} work items",
                        kernel_.max_group_size));
      }
      return status;
    });
    // The timeline keeps the event, because on some drivers nothing else tells that a kernel has failed.
    return runtime_.timeline.issue(std::move(command), {}, kernel_.name);
  }

  void evict_all() const {
    while (Entry* victim = runtime_.residency.victim())
      runtime_.residency.evict(*victim, "as check mode does after every launch");
    runtime_.residency.finish_write_backs();
  }

  Runtime& runtime_;
  const KernelState& kernel_;
  const Range& range_;
  std::span<const Arg> args_;
  Range::Sizes group_;
  std::vector<Use> uses_;
  std::vector<Entry*> consumed_;
  std::vector<ExternalUse> externals_;
};

}  // namespace

}  // namespace tandem::detail

void tandem::Kernel::launch(const Range& range, std::span<const Arg> args) const {
  const detail::HandleCall<detail::ProgramResource> call(program_);
  detail::Runtime& runtime = call.runtime;
  // Polling releases the events of ended commands, which would pile up in a program that never ends a frame.
  runtime.timeline.poll_in_batches();
  runtime.throw_violation();
  call.resource.launch(slot_, runtime.timeline, [&](const detail::KernelState& kernel) {
    detail::Launch(runtime, kernel, range, args).run(call.resource.is_trusted());
  });
}
