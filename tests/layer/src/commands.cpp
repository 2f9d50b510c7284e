// Wraps every enqueue call, to track the memory that it touches and the bytes that it moves, and to make its
// event fail.

#include <tuple>

#include "driver.hpp"

namespace tandem::test::layer {
namespace {

cl_int first_failure(std::span<const cl_event> events) {
  for (const cl_event event : events) {
    const Object* const object = find(event);
    if (object != nullptr && object->failure != CL_SUCCESS) return object->failure;
  }
  return CL_SUCCESS;
}

cl_int prepare(cl_mem memory) {
  const Object* const object = find(memory);
  if (object == nullptr) {
    breach("a command used a memory object that had been released");
    return CL_INVALID_MEM_OBJECT;
  }
  if ((object->import && object->import->side != Import::Side::cl) || object->is_acquired == false) {
    breach("OpenCL used a shared object outside acquire and release");
  }
  return object->allocation ? commit(*object->allocation) : CL_SUCCESS;
}

// Submits a call whose last three parameters are the usual count, wait list and event.
template <auto Entry, class... Parameters>
cl_int forward(std::span<const cl_mem> touches, bool blocks, cl_command_queue queue,
               Parameters... arguments) {
  std::tuple all(queue, arguments...);
  constexpr std::size_t last = sizeof...(Parameters);
  const Ordering ordering{std::get<last - 2>(all), std::get<last - 1>(all), std::get<last>(all)};
  return submit(queue, touches, ordering, blocks, [&](cl_event* event) {
    std::get<last>(all) = event;
    return std::apply(real().*Entry, all);
  });
}

// A command that touches whichever of its arguments are memory objects.
template <auto Entry, class... Parameters>
cl_int command(cl_command_queue queue, Parameters... arguments) {
  const std::scoped_lock lock(driver().mutex);
  std::vector<cl_mem> touches;
  const auto note = [&]<class Type>([[maybe_unused]] Type argument) {
    if constexpr (std::is_same_v<Type, cl_mem>) touches.push_back(argument);
  };
  (note(arguments), ...);
  return forward<Entry>(touches, false, queue, arguments...);
}

Bytes bytes_moved(cl_mem /*buffer*/, std::size_t size) { return size; }

Bytes bytes_moved(cl_mem image, const std::size_t* region) {
  std::size_t texel = 0;
  real().clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof(texel), &texel, nullptr);
  return texel * region[0] * region[1] * region[2];
}

template <auto Entry, Bytes Counters::* Total, class Start, class Amount, class... Rest>
cl_int transfer(cl_command_queue queue, cl_mem memory, cl_bool blocks, Start start, Amount amount,
                Rest... rest) {
  const cl_int status =
      forward<Entry>({&memory, 1}, blocks == CL_TRUE, queue, memory, blocks, start, amount, rest...);
  const Object* const object = find(memory);
  const bool is_on_host = object != nullptr && object->allocation && object->allocation->pinned;
  if (status == CL_SUCCESS && !is_on_host) {
    ++counters().transfers;
    counters().*Total += bytes_moved(memory, amount);
  }
  return status;
}

template <class... Rest>
cl_int launch(cl_command_queue queue, cl_kernel kernel, Rest... rest) {
  std::vector<cl_mem> touches;
  if (const Object* const object = find(kernel)) {
    for (const auto& [index, memory] : object->arguments) touches.push_back(memory);
  }
  const cl_int status =
      forward<&cl_icd_dispatch::clEnqueueNDRangeKernel>(touches, false, queue, kernel, rest...);
  if (status == CL_SUCCESS) ++counters().launches;
  return status;
}

template <class... Rest>
cl_int migrate(cl_command_queue queue, cl_uint count, const cl_mem* objects, Rest... rest) {
  const std::span touches(objects, behaviour().memory.migration_commits ? count : 0);
  return forward<&cl_icd_dispatch::clEnqueueMigrateMemObjects>(touches, false, queue, count, objects,
                                                               rest...);
}

void* map_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, cl_map_flags flags,
                 std::size_t offset, std::size_t size, cl_uint count, const cl_event* waits, cl_event* event,
                 cl_int* status) {
  void* address = nullptr;
  const cl_int result = submit(queue, {&buffer, 1}, {count, waits, event}, true, [&](cl_event* own) {
    cl_int code = CL_SUCCESS;
    address = real().clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, count, waits, own, &code);
    return code;
  });
  if (status != nullptr) *status = result;
  return address;
}

cl_int set_argument(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
  if (Object* const object = find(kernel)) {
    cl_mem memory = nullptr;
    if (size == sizeof(void*) && value != nullptr) std::memcpy(&memory, value, size);
    const Object* const argument = find(memory);
    object->arguments.erase(index);
    if (argument != nullptr &&
        (argument->allocation || argument->import || argument->is_acquired.has_value()))
      object->arguments[index] = memory;
  }
  return real().clSetKernelArg(kernel, index, size, value);
}

cl_int event_info(cl_event event, cl_event_info name, std::size_t room, void* value, std::size_t* size) {
  const std::scoped_lock lock(driver().mutex);
  const cl_int status = real().clGetEventInfo(event, name, room, value, size);
  if (status == CL_SUCCESS && name == CL_EVENT_COMMAND_EXECUTION_STATUS && value != nullptr) {
    cl_int& progress = *static_cast<cl_int*>(value);
    if (Object* const object = find(event); object != nullptr && object->failure != CL_SUCCESS) {
      real().clWaitForEvents(1, &event);
      progress = std::exchange(object->hides_failure_once, false) ? CL_QUEUED : object->failure;
    }
  }
  return status;
}

cl_int after_waiting(cl_int status) {
  finish_releases();
  collect_memory();
  return status;
}

}  // namespace

cl_int submit(cl_command_queue queue, std::span<const cl_mem> touches, const Ordering& ordering, bool blocks,
              const std::function<cl_int(cl_event*)>& enqueue) {
  cl_int failure = std::exchange(driver().doomed, CL_SUCCESS);
  if (failure == CL_SUCCESS) failure = first_failure({ordering.waits, ordering.count});
  for (const cl_mem memory : touches) {
    if (failure == CL_SUCCESS) {
      failure = prepare(memory);
      if (failure != CL_SUCCESS && behaviour().memory.when_full != WhenFull::fail_event) return failure;
    }
  }
  if (failure != CL_SUCCESS && blocks) return CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

  // A marker stands in for a command that is to fail.
  cl_event event = nullptr;
  const cl_int status = failure == CL_SUCCESS ? enqueue(&event)
                                              : real().clEnqueueMarkerWithWaitList(queue, ordering.count,
                                                                                   ordering.waits, &event);
  if (status != CL_SUCCESS) return status;

  Object* const held = ordering.event != nullptr ? track(event) : nullptr;
  for (const cl_mem memory : touches) {
    const Object* const object = find(memory);
    if (object == nullptr || !object->allocation) continue;
    real().clRetainEvent(event);
    if (const cl_event earlier = std::exchange(object->allocation->last_uses[queue], event)) {
      real().clReleaseEvent(earlier);
    }
    if (held != nullptr && behaviour().memory.events_hold_memory) held->holding.push_back(object->allocation);
  }
  if (held == nullptr) return real().clReleaseEvent(event);
  held->failure = failure;
  held->hides_failure_once = failure != CL_SUCCESS && behaviour().fault.mishap == Mishap::fail_event_late;
  *ordering.event = event;
  return CL_SUCCESS;
}

void install_commands(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
#define COMMAND(entry) (table.entry = command<&Table::entry>)
  COMMAND(clEnqueueCopyBuffer), COMMAND(clEnqueueFillBuffer), COMMAND(clEnqueueCopyBufferRect);
  COMMAND(clEnqueueReadBufferRect), COMMAND(clEnqueueWriteBufferRect), COMMAND(clEnqueueUnmapMemObject);
  COMMAND(clEnqueueCopyImage), COMMAND(clEnqueueFillImage);
  COMMAND(clEnqueueCopyImageToBuffer), COMMAND(clEnqueueCopyBufferToImage);
  COMMAND(clEnqueueMarkerWithWaitList), COMMAND(clEnqueueBarrierWithWaitList);
#undef COMMAND
  table.clEnqueueReadBuffer = transfer<&Table::clEnqueueReadBuffer, &Counters::downloaded>;
  table.clEnqueueWriteBuffer = transfer<&Table::clEnqueueWriteBuffer, &Counters::uploaded>;
  table.clEnqueueReadImage = transfer<&Table::clEnqueueReadImage, &Counters::downloaded>;
  table.clEnqueueWriteImage = transfer<&Table::clEnqueueWriteImage, &Counters::uploaded>;
  table.clEnqueueNDRangeKernel = launch;
  table.clEnqueueMigrateMemObjects = migrate;
  table.clEnqueueMapBuffer = map_buffer;
  table.clSetKernelArg = set_argument;
  table.clGetEventInfo = event_info;
  table.clFinish = [](cl_command_queue queue) { return after_waiting(real().clFinish(queue)); };
  table.clWaitForEvents = [](cl_uint count, const cl_event* events) {
    const cl_int status = after_waiting(real().clWaitForEvents(count, events));
    return first_failure({events, count}) != CL_SUCCESS ? CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST
                                                        : status;
  };
}

}  // namespace tandem::test::layer
