#include <tuple>

#include <tandem/compute/access.hpp>
#include <tandem/compute/arg.hpp>
#include <tandem/compute/buffer.hpp>
#include <tandem/compute/chunked_buffer.hpp>
#include <tandem/compute/cl_handle.hpp>
#include <tandem/compute/cl_types.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/compute/device_info.hpp>
#include <tandem/compute/image.hpp>
#include <tandem/compute/image_layout.hpp>
#include <tandem/compute/journal.hpp>
#include <tandem/compute/managed_memory.hpp>
#include <tandem/compute/memory.hpp>
#include <tandem/compute/program.hpp>
#include <tandem/compute/readback.hpp>
#include <tandem/compute/replay.hpp>
#include <tandem/compute/value_type.hpp>

#include "usage.hpp"

namespace tandem::usage {

void devices(cl_context context, cl_device_id id, cl_command_queue queue) {
  const DeviceInfo info = choose_device(list_devices(), "name");
  are<DeviceInfo>(choose_device(list_devices()), describe_device(id));
  are<DeviceKind>(info.kind, DeviceKind::gpu, DeviceKind::accelerator, DeviceKind::cpu);
  are<std::string>(info.name, info.vendor, info.platform, info.version, info.driver, info.extensions.front());
  are<Bytes>(info.memory, info.max_allocation, info.local_memory);
  are<std::size_t>(info.index, info.max_group_size);
  are<unsigned>(info.compute_units, info.clock_mhz);
  are<bool>(info.shares_host_memory, info.has_images, info.has_extension("cl_khr_fp64"));
  gives<cl_platform_id>(info.platform_id);
  gives<cl_device_id>(info.id);
  gives<std::optional<DeviceUuid>>(info.uuid);

  const DeviceOptions options{
      .device = "0",
      .memory = {.budget = gib, .host_budget = gib, .spill_directory = "folder", .policy = Policy::lru},
      .check = true,
      .profile = true,
      .log = Logger()};
  Device device;
  device = Device(options);
  device = Device(AdoptedContext{.context = context, .device = id, .queue = queue}, options);
  gives<DeviceInfo>(device.info());
  gives<Logger>(device.log());
  gives<cl_context>(device.context());
  gives<cl_command_queue>(device.queue());
  device.end_frame();
  device.finish();
}

void programs(Device& device, const Buffer<float>& buffer) {
  const ProgramOptions options{.defines = {{"NAME", "1"}},
                               .include_paths = {"folder"},
                               .embedded = std::span<const EmbeddedFile>(),
                               .compiler_options = "-w"};
  const Program program = device.program("a.cl", options);
  are<Program>(Program(), device.program("a.cl"),
               device.program_from_text(SourceText{.name = "a.cl", .text = ""}, options));
  are<std::string>(program.name(), program.kernel_names().front(), Kernel().name());
  gives<std::vector<std::filesystem::path>>(program.files());
  if (program) program.rebuild();

  const Range range = Range(1, 2, 3).in_groups_of(1, 2, 3).padded_to_groups_of(1, 2, 3).offset_by(1, 2, 3);
  are<Range::Sizes>(range.size(), range.group(), range.offset());
  gives<unsigned>(range.dimensions());
  const Kernel kernel = program["step"];
  gives<std::size_t>(kernel.max_group_size());
  kernel.run(1, 1, 1.0f, std::array<float, 4>{}, nullptr, local_memory<float>(64), LocalMemory{.bytes = 4});
  kernel.run({1, 2}, buffer, buffer.untyped(), overwrite(buffer), read_write(buffer));
  kernel.launch(range, std::vector<Arg>{buffer.as_arg(), Sampler{.filter = Sampler::Filter::nearest,
                                                                 .edge = Sampler::Edge::zero,
                                                                 .normalized = true}});
  are<Sampler::Edge>(Sampler::Edge::clamp, Sampler::Edge::repeat, Sampler::Edge::mirror);
  gives<Sampler::Filter>(Sampler::Filter::linear);

  constexpr ValueType type = value_type_of<float>();
  static_assert(type == ValueType{.kind = ScalarKind::floating, .scalar_bytes = 4, .bytes = 4});
  are<ScalarKind>(ScalarKind::unchecked, ScalarKind::structure, ScalarKind::signed_integer,
                  ScalarKind::unsigned_integer);
}

void managed_memory(const ManagedMemory& memory) {
  gives<std::string>(memory.name());
  are<std::uint64_t>(memory.bytes());
  gives<BufferId>(memory.id());
  are<Place>(memory.place(), Place::zeros, Place::device, Place::host, Place::disk, Place::source);
  are<bool>(memory.prefetch(), static_cast<bool>(memory), memory == Buffer<int>());
  memory.pin();
  memory.unpin();
  memory.evict();
  for (const Priority priority : {Priority::low, Priority::normal, Priority::high})
    memory.set_priority(priority);
  for (const Access access : {Access::read, Access::read_write, Access::overwrite}) {
    const Lease lease = memory.lease(access);
    gives<cl_mem>(lease.memory());
  }
  gives<cl_command_queue>(memory.lease().queue());
}

void buffers(Device& device, std::span<float> values, cl_mem own) {
  const Buffer<float> buffer = device.buffer<float>("name", 8, Source<float>([](std::span<float>) {}));
  static_assert(std::is_same_v<Buffer<float>::Element, float>);
  are<Buffer<float>>(device.buffer<float>("name", 8), device.borrow<float>("name", own),
                     Buffer<float>(buffer.untyped()));
  const ElementRange range{.first = 0, .count = buffer.size()};
  buffer.write(values);
  buffer.write(values, 1);
  buffer.read(values, 1);
  gives<std::vector<float>>(buffer.read());
  buffer.fill(1.0f);
  buffer.fill(1.0f, range);
  buffer.copy_from(buffer);
  buffer.copy_from(buffer, range, 1);
  const Readback<float> readback = buffer.read_async(range);
  if (readback && readback.ready()) gives<std::span<const float>>(buffer.read_async().get());

  const auto chunks =
      device.chunked_buffer<float>("name", 8, 2, ChunkSource<float>([](std::size_t, std::span<float>) {}));
  are<ChunkedBuffer<float>>(ChunkedBuffer<float>(), device.chunked_buffer<float>("name", 8));
  are<std::size_t>(chunks.size(), chunks.chunk_size(), chunks.chunk_count());
  if (chunks) gives<std::string>(chunks.name());
  for (const Buffer<float>& chunk : chunks) chunk.copy_from(chunks.chunk(0));
  chunks.write(values, 1);
  chunks.read(values, 1);
  gives<std::vector<float>>(chunks.read());
  chunks.fill(1.0f);
  chunks.fill(1.0f, range);
}

void untyped_buffers(Device& device, std::span<std::byte> bytes, cl_mem own) {
  const UntypedBuffer buffer = device.untyped_buffer("name", 8, Source<std::byte>());
  const ByteRange range{.offset = 0, .size = 8};
  buffer.write(bytes, range.end());
  buffer.read(bytes, 1);
  buffer.fill(bytes, range);
  buffer.copy_from(device.borrow_untyped("name", own), range, 1);
  const UntypedReadback readback = buffer.read_async(range);
  gives<std::span<const std::byte>>(readback.get());
  are<Arg>(buffer.as_arg(), buffer.typed_arg(value_type_of<float>()));
}

void images(Device& device, std::span<float> texels, std::span<std::byte> bytes) {
  using enum TexelFormat;
  are<TexelFormat>(r8, r16, r32f, r32ui, rgba8, rgba16f, rgba32f, texel_format_of<float>());
  const ImageLayout layout{.extent = {.width = 1, .height = 2, .depth = 3}, .format = r32f};
  are<std::size_t>(texel_bytes(r8), layout.extent.count(), layout.bytes(), to_string(r8).size());

  const Image<float> image = device.image<float>("name", layout.extent, Source<float>());
  const TexelBox box{.x = 0, .y = 0, .z = 0, .extent = image.extent()};
  image.write(texels);
  image.write(texels, box);
  image.read(texels, box);
  gives<std::vector<float>>(image.read());
  are<Readback<float>>(image.read_async(), image.read_async(box));
  image.fill(1.0f);
  image.fill(1.0f, box);
  image.copy_from(image);
  image.copy_from(image, box, box);

  const UntypedImage untyped = device.untyped_image("name", image.untyped().layout(), Source<std::byte>());
  untyped.write(bytes, box);
  untyped.read(bytes, box);
  untyped.fill(bytes, box);
  untyped.copy_from(untyped, box, box);
  gives<UntypedReadback>(untyped.read_async(box));
  are<Arg>(untyped.as_arg(), Image<float>(untyped).as_arg());
}

void budget(Device& device) {
  for (const Charge charge : {Charge::render, Charge::shared, Charge::other_card}) {
    Reservation reservation = device.reserve("name", 1, charge);
    reservation.resize(device.reserve("name", 1).bytes());
  }
  device.set_budget(gib);
  device.set_host_budget(Budget());
  device.set_policy(parse_policy(to_string(Policy::forecast)));
  device.set_free_memory_reader(FreeMemoryReader([] { return std::optional<Bytes>(); }));
  gives<MemoryOptions>(device.memory_options());

  const MemoryStats stats = device.stats();
  are<Bytes>(stats.budget, stats.floor, stats.capacity, stats.needed, stats.peak, stats.render, stats.shared,
             stats.compute, stats.pool, stats.other_card, stats.host, stats.host_budget, stats.host_capacity,
             stats.disk, stats.uploaded, stats.downloaded, stats.used());
  are<std::uint64_t>(stats.evictions, stats.restores, stats.prefetches, stats.spills, stats.allocations,
                     stats.allocation_failures, stats.launches);
  using enum BudgetCause;
  are<BudgetCause>(requested, device_share, free_reading, driver_refusal, floor);
  are<std::string_view>(to_string(stats.budget_cause), to_string(stats.policy));

  const BufferInfo row = device.buffers().front();
  device.set_pinned(device.buffers(row.id, 1).front().id, row.pinned);
  are<std::uint64_t>(row.bytes, row.restores, row.evictions, row.name.size(), to_string(row.place).size());
  gives<std::optional<Charge>>(row.charge);
  gives<Priority>(row.priority);

  device.record_uses([](std::string_view) {});
  const ReplayTotals totals = replay("trace", "name", Policy::lru);
  are<std::uint64_t>(totals.uploaded, totals.downloaded, totals.evictions);
}

void journals(Device& device) {
  using enum Activity;
  are<Activity>(kernel, restore, eviction, hand_over, wait, draw);
  device.set_profiling(true);
  Journal& journal = device.journal();
  const Journal::Span span(journal, draw, "text", 1);
  journal.note(wait, "text", 1);
  journal.add({.activity = kernel,
               .text = "text",
               .bytes = 1,
               .frame = journal.frame(),
               .start = journal.now(),
               .duration = Milliseconds(1),
               .on_device = true});
  journal.set_listener(Journal::Listener([](const JournalEntry&) {}));
  gives<std::string_view>(to_string(journal.entries().back().activity));
  const FrameTimes times = journal.frames().back();
  are<Milliseconds>(times.start, times.total, times.host[0], times.device[0]);
  are<std::size_t>(times.frame, activity_count, Journal::max_entries, Journal::max_frames);
}

void opencl_objects(cl_event raw) {
  ClEvent event = ClEvent::retain(raw);
  if (event) check_cl(wait_for_status(event.get()), "call", "resource");
  event.reset(ClEvent(raw).detach());
  gives<cl_event*>(event.put());
  gives<std::string>(cl_status_name(-6));
  gives<cl_image_format>(to_cl(TexelFormat::r8));
  gives<std::tuple<ClContext, ClQueue, ClMemory, ClProgram, ClKernel, ClSampler>>({});
}

}  // namespace tandem::usage
