#pragma once

// What the modules above `compute` need of a Device beyond its public interface.

#include <functional>
#include <string>
#include <string_view>

#include <optional>
#include <tandem/compute/detail/checksum.hpp>
#include <tandem/compute/detail/hang_watch.hpp>
#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/core/bytes.hpp>

namespace tandem::detail {

Journal& journal_of(const Device& device);
/// Has the calls of OpenCL and OpenGL watched for a hang, until the result is destroyed.
[[nodiscard]] HangWatch::Call watch_for_hang(const Device& device, std::string_view action,
                                             std::string_view subject = {});
/// Makes moving from the Device, or assigning to it, an error. An owner that lends out a reference to its
/// Device calls this, since the owner's own objects would otherwise outlive the context and the queue.
void forbid_moving(Device& device);

/// Pauses or resumes the timing that `DeviceOptions::profile` allows.
void set_profiling(Device& device, bool on);
/// Sends each line of a trace of buffer uses, with its line end, to `write`; `replay` reads such a trace.
/// An empty function ends the recording.
void record_uses(Device& device, std::function<void(std::string_view line)> write);
/// Pins or unpins a row of `Device::buffers`. It does nothing for a reservation or a buffer that is gone.
void set_pinned(Device& device, BufferId id, bool pinned);
/// Asks the driver how much of the card's memory is free; nothing if it cannot say.
using FreeMemoryReader = std::function<std::optional<Bytes>()>;

/// Lets the budget follow the card's free memory. `reader` is called at once, and then by `end_frame` at most
/// ten times a second. An empty function ends that. It is ignored if the OpenCL device has a reading of its
/// own.
void set_free_memory_reader(Device& device, FreeMemoryReader reader);

/// Whether the driver has stopped returning from calls. The caller must then make no call, not even to free
/// something. The Device itself leaks its objects.
bool is_hung(const Device& device);

/// Runs `call`, which queues work on `Device::queue()` and returns the driver's status. While the driver says
/// that it is full, this evicts buffers and runs `call` again, so it must be harmless to repeat. If `call`
/// stores an event in `done`, a failure of that command is reported as a kernel's would be. An error reads
/// "refused to `action` '`subject`'".
void submit(Device& device, std::string_view action, const std::string& subject,
            const std::function<int(cl_event* done)>& call);

/// Whether the kernels that have been queued have ended. It does not wait.
bool is_idle(Device& device);

/// If kernels are still running, queues a write of a copy of `data` behind them, and returns true. It does
/// not wait. It does nothing, and returns false, if the device is idle or too many bytes are waiting already.
bool write_behind_kernels(Device& device, const std::string& name, cl_mem buffer, Bytes offset,
                          std::span<const std::byte> data);

/// Throws `invalid_argument` if `buffer` belongs to another Device, and `closed` if its own has closed.
void check_owns(const Device& device, const UntypedBuffer& buffer);

/// Keeps the planner from prefetching a buffer because of its uses so far. It is for an owner that decides
/// the order of its launches anew each time, and prefetches for itself.
void forget_uses(Device& device, const UntypedBuffer& buffer);

/// Throws if the device is lost, or a watched command has ended in failure. It does not wait.
void check_commands(Device& device);

/// Says that the kernels queued from now on depend on the command of `event`, which nobody has waited for.
/// `action` names it in errors. If it fails, those kernels ran without their input, so the device is declared
/// lost, with an error that names the managed buffers that they wrote.
void watch_acquire(Device& device, cl_event event, std::string action);
/// Ends that watch, if there is one. The caller has waited for the command itself. If it `has_failed`, the
/// result names the managed buffers written since, for the error that the caller passes to `lose`.
std::vector<std::string> stop_watching_acquire(Device& device, bool has_failed);
/// Throws `error`, now and from every later use of the device.
[[noreturn]] void lose(Device& device, const Error& error);

/// Queues the checksum of the first `bytes` of a buffer, and does not wait.
Checksum start_checksum(Device& device, cl_mem buffer, Bytes bytes);
/// Computes the checksum again, waits for it and the kernels before it, and compares it with `earlier`.
Comparison compare_checksum(Device& device, const Checksum& earlier, cl_mem buffer, Bytes bytes);
/// Tells the user that `name` was changed under `declaration`, such as "gl.read", and that the change is
/// kept. In check mode the next launch, read or wait throws `access_violation`.
void report_undeclared_write(Device& device, const std::string& name, std::string_view declaration);

/// Starts to watch buffers, images and shared objects for changes. If one of them was watched already and has
/// changed since, it returns that one's name. It waits for the kernels only if one of them has used that
/// memory in between.
std::optional<std::string> watch_for_changes(Device& device, std::span<const Arg> memories);
void stop_watching_for_changes(Device& device);

/// Allocates zeroed memory that the driver has really committed, evicting and retrying if it refuses.
/// The caller has reserved the bytes already, and owns the result.
[[nodiscard]] cl_mem allocate_reserved(Device& device, const std::string& name, Bytes bytes);
[[nodiscard]] cl_mem allocate_reserved(Device& device, const std::string& name, const ImageLayout& layout);

}  // namespace tandem::detail
