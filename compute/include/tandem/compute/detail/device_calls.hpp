#pragma once

// What the modules above `compute` need of a Device beyond its public interface.

#include <functional>
#include <string>
#include <string_view>

#include <optional>
#include <tandem/compute/detail/checksum.hpp>
#include <tandem/compute/detail/journal.hpp>
#include <tandem/compute/device.hpp>
#include <tandem/core/bytes.hpp>

namespace tandem::detail {

Journal& journal_of(const Device& device);
/// Pauses or resumes the timing that `DeviceOptions::profile` allows.
void set_profiling(Device& device, bool on);
/// Sends each line of a trace of buffer uses, with its line end, to `write`; `replay` reads such a trace.
/// An empty function ends the recording.
void record_uses(Device& device, std::function<void(std::string_view line)> write);
/// Pins or unpins a row of `Device::buffers`. It does nothing for a reservation or a buffer that is gone.
void set_pinned(Device& device, BufferId id, bool pinned);
/// Asks the driver how much of the card's memory is free; nothing if it cannot say.
using FreeMemoryReader = std::function<std::optional<Bytes>()>;

/// Lets the budget follow the card's free memory. It is read at once, and then by `end_frame` at most ten
/// times a second. An empty function ends that. A reading of the OpenCL device itself comes first.
void set_free_memory_reader(Device& device, FreeMemoryReader reader);

/// Whether the driver has stopped returning from calls. Make none then, not even to free something; the
/// Device itself leaves its objects to the end of the process.
bool is_hung(const Device& device);

/// Runs `call`, which queues work on `Device::queue()` and returns the driver's status, again and again while
/// the driver says that it is full, evicting in between. It must be harmless to repeat. A command whose event
/// it puts in `done` is watched as the Device's own are. An error says "refused to `action` '`subject`'".
void submit(Device& device, std::string_view action, const std::string& subject,
            const std::function<int(cl_event* done)>& call);

/// Throws `invalid_argument` if `buffer` belongs to another Device, and `closed` if its own has closed.
void check_owns(const Device& device, const UntypedBuffer& buffer);

/// Throws if the device is lost, or a watched command has ended in failure. It does not wait.
void check_commands(Device& device);

/// Says that the kernels queued from now on need `event`'s command, which `action` names, to succeed. If it
/// fails, the managed buffers that they write never reach the host: the device is lost, and the error names
/// them.
void watch_acquire(Device& device, cl_event event, std::string action);
/// Ends that, if it has begun, once the caller has waited for the command itself. If it `has_failed`, returns
/// the names of those buffers, for an error to pass to `lose`.
std::vector<std::string> stop_watching_acquire(Device& device, bool has_failed);
/// Throws `error`, now and from every later use of the device.
[[noreturn]] void lose(Device& device, const Error& error);

/// Queues the checksum of the first `bytes` of a buffer, and does not wait.
Checksum start_checksum(Device& device, cl_mem buffer, Bytes bytes);
/// Takes it again, and waits for the kernels.
Comparison compare_checksum(Device& device, const Checksum& earlier, cl_mem buffer, Bytes bytes);
/// Tells the user that `name` was changed under `declaration`, such as "gl.read", and that the change is
/// kept. In check mode the next launch, read or wait throws `access_violation`.
void report_undeclared_write(Device& device, const std::string& name, std::string_view declaration);

/// Starts to watch buffers, images and shared objects. Returns the name of one that was watched already and
/// has changed since. That waits for the kernels only if one of them has had it in between.
std::optional<std::string> watch_for_changes(Device& device, std::span<const Arg> memories);
void stop_watching_for_changes(Device& device);

/// Allocates zeroed memory that the driver has really committed, evicting and retrying if it refuses.
/// The caller has reserved the bytes already, and owns the result.
[[nodiscard]] cl_mem allocate_reserved(Device& device, const std::string& name, Bytes bytes);
[[nodiscard]] cl_mem allocate_reserved(Device& device, const std::string& name, const ImageLayout& layout);

}  // namespace tandem::detail
