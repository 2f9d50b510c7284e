// Counts the program's references, since leak checkers do not see inside a driver.

#include <string>

#include "driver.hpp"

namespace tandem::test::layer {
namespace {

template <auto Entry, class... Parameters>
auto tracked_create(Parameters... arguments) {
  const std::scoped_lock lock(driver().mutex);
  const auto handle = (real().*Entry)(arguments...);
  track(handle);
  return handle;
}

template <auto Entry, class Handle>
cl_int tracked_retain(Handle handle) {
  const std::scoped_lock lock(driver().mutex);
  // A query may hand out an object that only the driver still held.
  if (Object* const object = find(handle)) {
    ++object->references;
  } else {
    track(handle);
  }
  return (real().*Entry)(handle);
}

template <auto Entry, class Handle>
cl_int tracked_release(Handle handle) {
  const std::scoped_lock lock(driver().mutex);
  Object* const object = find(handle);
  if (object == nullptr) {
    breach("an object was released more often than it was retained");
    return CL_INVALID_VALUE;
  }
  if (--object->references == 0) {
    check_last_release(*object);
    const bool held_memory = object->allocation || !object->holding.empty();
    driver().objects.erase(handle);
    counters().live_objects = driver().objects.size();
    if (held_memory) collect_memory();
  }
  return (real().*Entry)(handle);
}

cl_program create_program(cl_context context, cl_uint count, const char** parts, const size_t* lengths,
                          cl_int* status) {
  constexpr auto create = &cl_icd_dispatch::clCreateProgramWithSource;
  if (!behaviour().never_interpolates) return tracked_create<create>(context, count, parts, lengths, status);
  std::string source = "#undef CLK_FILTER_LINEAR\n#define CLK_FILTER_LINEAR CLK_FILTER_NEAREST\n";
  for (cl_uint i = 0; i < count; ++i)
    source += lengths != nullptr && lengths[i] != 0 ? std::string_view(parts[i], lengths[i]) : parts[i];
  const char* whole = source.c_str();
  return tracked_create<create>(context, 1U, &whole, nullptr, status);
}

template <auto... Entries>
void track_creation(cl_icd_dispatch& table) {
  ((table.*Entries = tracked_create<Entries>), ...);
}

template <auto Retain, auto Release>
void track_references(cl_icd_dispatch& table) {
  table.*Retain = tracked_retain<Retain>;
  table.*Release = tracked_release<Release>;
}

}  // namespace

Object* track(void* handle) {
  if (handle == nullptr) return nullptr;
  Object& object = driver().objects[handle];
  counters().live_objects = driver().objects.size();
  return &object;
}

Object* find(void* handle) {
  const auto found = driver().objects.find(handle);
  return found != driver().objects.end() ? &found->second : nullptr;
}

void install_objects(cl_icd_dispatch& table) {
  using Table = cl_icd_dispatch;
  track_creation<&Table::clCreateContextFromType, &Table::clCreateCommandQueue,
                 &Table::clCreateCommandQueueWithProperties, &Table::clCreateSampler,
                 &Table::clCreateProgramWithBinary, &Table::clLinkProgram, &Table::clCreateKernel,
                 &Table::clCreateUserEvent>(table);
  table.clCreateProgramWithSource = create_program;
  table.clCreateKernelsInProgram = [](cl_program program, cl_uint room, cl_kernel* kernels, cl_uint* count) {
    const std::scoped_lock lock(driver().mutex);
    cl_uint made = 0;
    const cl_int status = real().clCreateKernelsInProgram(program, room, kernels, &made);
    for (cl_uint i = 0; status == CL_SUCCESS && kernels != nullptr && i < made; ++i) track(kernels[i]);
    if (count != nullptr) *count = made;
    return status;
  };
  track_references<&Table::clRetainContext, &Table::clReleaseContext>(table);
  track_references<&Table::clRetainCommandQueue, &Table::clReleaseCommandQueue>(table);
  track_references<&Table::clRetainMemObject, &Table::clReleaseMemObject>(table);
  track_references<&Table::clRetainSampler, &Table::clReleaseSampler>(table);
  track_references<&Table::clRetainProgram, &Table::clReleaseProgram>(table);
  track_references<&Table::clRetainKernel, &Table::clReleaseKernel>(table);
  track_references<&Table::clRetainEvent, &Table::clReleaseEvent>(table);
}

}  // namespace tandem::test::layer
