#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

#include <tandem/core/bytes.hpp>

/// What a test and the test driver tell each other. It all lies in one block of memory that the test shares
/// with its child processes, so nothing here holds a pointer.
namespace tandem::test {

/// The variable that holds the path of the shared block.
inline constexpr const char* driver_variable = "TANDEM_TEST_DRIVER";

class ShortText {
 public:
  ShortText() = default;
  ShortText(std::string_view text) { text.copy(characters_.data(), characters_.size() - 1); }
  ShortText(const char* text) : ShortText(std::string_view(text)) {}

  std::string_view view() const { return characters_.data(); }

 private:
  std::array<char, 128> characters_{};
};

/// How a call goes wrong.
enum class Mishap {
  none,
  refuse,      ///< It returns the error code and does nothing.
  fail_event,  ///< An enqueue succeeds and does nothing; its event, and those that wait for it, end with the
               ///< code.
  fail_event_late,  ///< The same, but the event is still queued when it is first asked.
  crash,
  abort,
  exit,
  hang,
};

struct Fault {
  /// How the entry point's name starts: "clEnqueueNDRangeKernel", "clCreateFromGL", or "cl" for any.
  /// "transfer" is any read or write, and "shared context" is clCreateContext with GL properties.
  /// "clEnqueueAcquire" and "clEnqueueRelease" cover both kinds of sharing.
  /// Empty for no fault. Retains and releases never fail.
  ShortText call;
  /// The first matching call that goes wrong, counted from 1 in each process, and how many in a row do.
  std::uint64_t nth = 1;
  std::uint64_t times = 1;
  int code = -5;  // CL_OUT_OF_RESOURCES
  Mishap mishap = Mishap::refuse;
  /// Whether the fault happens in tandem-probe too.
  bool in_probe = false;
};

inline constexpr std::uint64_t always = std::uint64_t{1} << 62;

/// What happens when memory is needed beyond the capacity.
enum class WhenFull {
  refuse_use,       ///< Creation always succeeds; the first command that touches the buffer is refused.
  refuse_creation,  ///< Memory is taken, or refused, at creation.
  fail_event,       ///< That first command is accepted, and its event fails.
  grant,            ///< It is granted anyway, and the free reading never moves.
  lose_device,      ///< It is refused, and so is every later call.
  hang_later,       ///< It is refused, and no later call returns.
  abort,            ///< The process is aborted.
};

struct MemoryBehaviour {
  /// What really fits; 0 for no limit.
  Bytes capacity = 0;
  /// CL_DEVICE_GLOBAL_MEM_SIZE; by default the capacity, if there is one.
  Bytes stated_size = 0;
  /// CL_DEVICE_MAX_MEM_ALLOC_SIZE, above which creation gives CL_INVALID_BUFFER_SIZE.
  Bytes largest_allocation = 0;
  /// The part of the capacity that other programs hold.
  Bytes taken_by_others = 0;
  WhenFull when_full = WhenFull::refuse_use;
  int full_code = -4;  // CL_MEM_OBJECT_ALLOCATION_FAILURE
  /// Whether clEnqueueMigrateMemObjects takes the memory, as on NVIDIA, or nothing, as on PoCL.
  bool migration_commits = true;
  /// Offers cl_amd_device_attribute_query and its CL_DEVICE_GLOBAL_FREE_MEMORY_AMD.
  bool reports_free_memory = false;
  /// Released objects below this size are kept for reuse, and never come back to the free reading.
  Bytes caches_below = 0;
  /// A released object's memory stays taken while the program holds an event of a command that used it.
  bool events_hold_memory = false;
  /// Each object costs its size in host address space, of which there is this much; 0 for no limit.
  Bytes address_space = 0;
  /// As on NVIDIA, CL_MEM_ALLOC_HOST_PTR takes device memory too, and clCreateBufferNV is there to avoid
  /// that.
  bool mirrors_host_buffers = false;
};

struct SharingBehaviour {
  /// Provides cl_khr_gl_sharing, with copies. Otherwise the real driver answers.
  bool emulated = false;
  bool listed = true;
  /// Sharing contexts under this window system are refused with CL_INVALID_OPERATION.
  bool refuses_egl = false;
  bool refuses_glx = false;
  /// GL runs on another card: the query names no device, and context creation gives -1000.
  bool other_card = false;
  /// Every call succeeds, but only so many hand-overs of an object move data, in each direction.
  std::uint64_t copies_to_cl = always;
  std::uint64_t copies_to_gl = always;
  /// Importing a texture of this GL format, or of any but GL_RGBA8 if it is 0, goes wrong in this way.
  unsigned int odd_format = 0;
  Mishap odd_format_mishap = Mishap::none;
  bool takes_size_of_bound_texture = false;
  bool mipmaps_read_as_zeros = false;
  bool rgba8_is_bgra = false;
  bool lists_gl_event = false;
  /// Acquires stale data unless `Counters::gl_finishes` has grown.
  bool needs_gl_finish = false;
  /// Releasing a sharing context crashes once its GL context is gone.
  bool crashes_without_gl = false;
  /// How the sharing query and context creation go wrong unless the functions of GL and its window system are
  /// in the global symbol scope. rusticl and ROCm refuse with -1000, and Intel's driver crashes.
  Mishap without_global_gl = Mishap::none;
  /// Under GLX it needs the functions of Mesa's own GLX library there too, as ROCm up to 6.2 does.
  bool looks_for_mesa_glx = false;
  /// As ROCm does under EGL, it leaves an imported buffer bound to GL_ARRAY_BUFFER.
  bool binds_imported_buffers = false;
  /// An imported buffer's size wraps round at this, as it does at 4 GiB in ROCm and rusticl; 0 for never.
  Bytes buffer_size_wraps_at = 0;
  /// An imported buffer's size is rounded up to a multiple of this, as in Intel's driver.
  Bytes buffer_size_step = 1;
  bool refuses_3d_textures = false;
  /// OpenCL does not see that GL has cleared a texture to zeros, as when a fast clear is left unresolved.
  bool misses_clears = false;
};

struct Behaviour {
  /// Calls itself a GPU with memory of its own.
  bool discrete = false;
  /// Calls itself a GPU that shares the host's memory.
  bool integrated = false;
  /// Calls itself rusticl, and offers its device only if RUSTICL_ENABLE names radeonsi.
  bool is_rusticl = false;
  /// Replaces CL_DEVICE_VERSION.
  ShortText opencl_version;
  /// Extensions to leave out of the lists, separated by spaces.
  ShortText hidden_extensions;
  /// Finds no device if a GL context is current when it is first asked.
  bool blind_after_gl = false;
  /// A linear sampler in a kernel's source gives the nearest texel.
  bool never_interpolates = false;
  /// Replaces CL_DRIVER_VERSION.
  ShortText driver_version;
  /// Unless it is all zeros, the device claims this UUID and imports the memory that Mesa's lavapipe exports.
  std::array<std::uint8_t, 16> external_memory_uuid{};
  MemoryBehaviour memory;
  SharingBehaviour sharing;
  Fault fault;
};

/// What the driver has seen of one process.
struct Counters {
  /// Committed device memory. A released object counts until the commands that use it have finished.
  Bytes device_bytes = 0;
  Bytes peak_device_bytes = 0;
  /// CL_MEM_ALLOC_HOST_PTR buffers, which are not device memory.
  Bytes pinned_bytes = 0;
  Bytes peak_pinned_bytes = 0;
  /// Device buffers and images created, and pinned buffers created.
  std::uint64_t allocations = 0;
  std::uint64_t pinned_allocations = 0;
  /// The images among those allocations.
  std::uint64_t images = 0;
  /// How often the device was found full.
  std::uint64_t refusals = 0;
  /// Reads and writes of device memory, and the bytes that they moved.
  std::uint64_t transfers = 0;
  Bytes uploaded = 0;
  Bytes downloaded = 0;
  std::uint64_t launches = 0;
  std::uint64_t imports = 0;
  std::uint64_t acquires = 0;
  std::uint64_t releases = 0;
  /// How many calls matched the fault, and how many of those were made to go wrong.
  std::uint64_t matching_calls = 0;
  std::uint64_t faults = 0;
  /// Contexts, queues, memory objects, samplers, programs, kernels and events that the program still holds.
  std::uint64_t live_objects = 0;
  /// Counted by the test, since a layer of OpenCL cannot see GL calls.
  std::uint64_t gl_finishes = 0;
  bool enumerated = false;
  bool lost = false;
};

struct ProcessRecord {
  ShortText program;
  int id = 0;
  /// How many processes of this program have started; the counters are the latest one's.
  std::uint64_t starts = 0;
  Counters counters;
};

struct DriverScript {
  Behaviour behaviour;
  /// The first violation of the specification's rules, by any process.
  ShortText breach;
  /// The test's own process comes first.
  std::array<ProcessRecord, 8> processes;

  /// The record of the child called `program`, or a free one.
  ProcessRecord& child(std::string_view program) {
    return *std::find_if(processes.begin() + 1, processes.end() - 1, [&](const ProcessRecord& record) {
      return record.program.view() == program || record.program.view().empty();
    });
  }
};

}  // namespace tandem::test
