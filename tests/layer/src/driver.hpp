#pragma once

#include <CL/cl_layer.h>

#include <cstring>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <support/driver_script.hpp>

/// The test driver: a layer of the OpenCL loader. Entry points get no context from the loader, so its state
/// is the process's.
namespace tandem::test::layer {

/// The memory behind a buffer or image. Sub-buffers and, on some drivers, events share it.
struct Allocation {
  Bytes size = 0;
  bool pinned = false;
  bool committed = false;
  /// The last command that used it on each queue, retained.
  std::map<cl_command_queue, cl_event> last_uses;
};

/// A GL object behind an imported memory object.
struct Import {
  cl_GLuint name = 0;
  bool is_texture = false;
  /// Bytes for a buffer, texels for a texture; as imported.
  std::array<std::size_t, 3> extent{};
  /// The format and type of GL pixel transfers that match the image.
  cl_GLenum layout = 0;
  cl_GLenum type = 0;
  Bytes size = 0;
  bool reads_as_zeros = false;
  enum class Side { gl, cl, leaving_cl } side = Side::gl;
  std::uint64_t hand_overs = 0;
  /// What GL held at the acquire.
  std::vector<std::byte> gl_contents;
};

/// An object that the program holds.
struct Object {
  cl_uint references = 1;
  std::shared_ptr<Allocation> allocation;            // memory objects
  std::unique_ptr<Import> import;                    // imported memory objects
  std::map<cl_uint, cl_mem> arguments;               // kernels
  std::vector<std::shared_ptr<Allocation>> holding;  // events
  bool hides_failure_once = false;                   // events
  cl_int failure = CL_SUCCESS;                       // events
  cl_context_properties gl_context = 0;              // contexts that share
  std::optional<bool> is_acquired;                   // external memory
};

struct Driver {
  const cl_icd_dispatch* real = nullptr;
  DriverScript* script = nullptr;
  ProcessRecord* process = nullptr;
  std::recursive_mutex mutex;
  std::map<void*, Object> objects;
  /// Every allocation that still takes memory, whether or not the program holds it.
  std::vector<std::shared_ptr<Allocation>> allocations;
  Bytes cached = 0;
  /// Set by a fault for the command that is being enqueued.
  cl_int doomed = CL_SUCCESS;
  std::uint64_t gl_finishes_seen = 0;
  bool is_in_call = false;
};

Driver& driver();
inline const cl_icd_dispatch& real() { return *driver().real; }
inline const Behaviour& behaviour() { return driver().script->behaviour; }
inline Counters& counters() { return driver().process->counters; }

void breach(std::string_view rule);
/// Makes `mishap` happen. Returns the code that the call is to return, if it returns at all.
cl_int suffer(Mishap mishap, cl_int code);
/// Makes the scripted fault happen if `call` is the one that it names.
cl_int play_fault(std::string_view call);

/// Starts counting references to `handle`, unless it is null.
Object* track(void* handle);
Object* find(void* handle);

/// The last three arguments of every enqueue call.
struct Ordering {
  cl_uint count;
  const cl_event* waits;
  cl_event* event;
};
/// Checks and commits what a command `touches`, then calls `enqueue`, which must give an event.
cl_int submit(cl_command_queue queue, std::span<const cl_mem> touches, const Ordering& ordering, bool blocks,
              const std::function<cl_int(cl_event*)>& enqueue);

/// Commits device memory for `allocation`, or returns the error code that refuses it.
cl_int commit(Allocation& allocation);
/// Frees what neither the program nor a running command holds.
void collect_memory();
Bytes free_reading();

bool has_gl_context();
/// Checks the order of tear-down as the program drops its last reference to `object`.
void check_last_release(const Object& object);
/// Gives GL what was released, now that the program has waited for it.
void finish_releases();

// The extension function of this name, if it is emulated.
void* sharing_function(std::string_view name);
/// clCreateBufferNV, or null. The real driver's would go around this layer.
void* host_buffer_function();
/// What to hand out in place of `real_function`, which may be null.
void* external_memory_function(std::string_view name, void* real_function);

// Each puts its entry points into the table.
void install_objects(cl_icd_dispatch& table);
void install_memory(cl_icd_dispatch& table);
void install_commands(cl_icd_dispatch& table);
void install_device(cl_icd_dispatch& table);
void install_sharing(cl_icd_dispatch& table);
void install_external_memory(cl_icd_dispatch& table);

inline bool emulates_external_memory() {
  return behaviour().external_memory_uuid != std::array<std::uint8_t, 16>{};
}

/// Answers a clGet...Info call.
inline cl_int answer(std::span<const std::byte> bytes, std::size_t room, void* value, std::size_t* size) {
  if (value != nullptr && room < bytes.size()) return CL_INVALID_VALUE;
  if (value != nullptr && !bytes.empty()) std::memcpy(value, bytes.data(), bytes.size());
  if (size != nullptr) *size = bytes.size();
  return CL_SUCCESS;
}

template <class Value>
cl_int answer_with(const Value& result, std::size_t room, void* value, std::size_t* size) {
  return answer(std::as_bytes(std::span(&result, 1)), room, value, size);
}

/// Ends a clCreate... call that fails.
inline std::nullptr_t refuse(cl_int code, cl_int* status) {
  if (status != nullptr) *status = code;
  return nullptr;
}

}  // namespace tandem::test::layer
