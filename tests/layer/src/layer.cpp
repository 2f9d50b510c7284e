// The layer's entry points, and the check for a scripted fault that every call passes first.

#include <csignal>
#include <cstdlib>
#include <tuple>

#include "driver.hpp"
#include "process.hpp"

namespace tandem::test::layer {
namespace {

template <auto Entry>
struct Gate;

template <class Result, class... Parameters, Result (*cl_icd_dispatch::*Entry)(Parameters...)>
struct Gate<Entry> {
  static inline std::string_view name;
  static inline Result (*behind)(Parameters...) = nullptr;

  static void install(cl_icd_dispatch& table, std::string_view entry_name) {
    name = entry_name;
    behind = std::exchange(table.*Entry, call);
  }

  static Result call(Parameters... arguments) {
    const std::scoped_lock lock(driver().mutex);
    driver().doomed = CL_SUCCESS;
    if (counters().lost && behaviour().memory.when_full == WhenFull::hang_later) suffer(Mishap::hang, 0);
    const cl_int code = counters().lost ? CL_OUT_OF_RESOURCES : play_fault(name);
    if (code == CL_SUCCESS) {
      driver().is_in_call = true;
      const Result result = behind(arguments...);
      driver().is_in_call = false;
      return result;
    }
    if constexpr (std::is_pointer_v<Result>) {
      return refuse(code, std::get<sizeof...(Parameters) - 1>(std::tie(arguments...)));
    } else {
      return code;
    }
  }
};

void install_gates(cl_icd_dispatch& table) {
#define GATE(entry) Gate<&cl_icd_dispatch::entry>::install(table, #entry)
  GATE(clCreateContext), GATE(clCreateCommandQueue), GATE(clCreateSampler), GATE(clCreateKernel);
  GATE(clCreateProgramWithSource), GATE(clBuildProgram), GATE(clSetKernelArg);
  GATE(clCreateBuffer), GATE(clCreateSubBuffer), GATE(clCreateImage), GATE(clCreateBufferWithProperties);
  GATE(clEnqueueReadBuffer), GATE(clEnqueueWriteBuffer), GATE(clEnqueueCopyBuffer), GATE(clEnqueueFillBuffer);
  GATE(clEnqueueReadImage), GATE(clEnqueueWriteImage), GATE(clEnqueueCopyImage), GATE(clEnqueueFillImage);
  GATE(clEnqueueCopyImageToBuffer), GATE(clEnqueueCopyBufferToImage), GATE(clEnqueueMigrateMemObjects);
  GATE(clEnqueueMapBuffer), GATE(clEnqueueUnmapMemObject), GATE(clEnqueueNDRangeKernel);
  GATE(clEnqueueMarkerWithWaitList), GATE(clEnqueueBarrierWithWaitList);
  GATE(clFlush), GATE(clFinish), GATE(clWaitForEvents);
  GATE(clCreateFromGLBuffer), GATE(clCreateFromGLTexture);
  GATE(clEnqueueAcquireGLObjects), GATE(clEnqueueReleaseGLObjects);
  GATE(clCreateKernelsInProgram), GATE(clGetSupportedImageFormats);
  GATE(clGetPlatformIDs), GATE(clGetPlatformInfo), GATE(clGetDeviceIDs), GATE(clGetDeviceInfo);
  GATE(clGetContextInfo), GATE(clGetCommandQueueInfo), GATE(clGetMemObjectInfo), GATE(clGetImageInfo);
  GATE(clGetProgramBuildInfo), GATE(clGetKernelInfo), GATE(clGetKernelArgInfo),
      GATE(clGetKernelWorkGroupInfo);
  GATE(clGetEventInfo), GATE(clGetEventProfilingInfo);
#undef GATE
}

ProcessRecord& claim_record(DriverScript& script) {
  const bool is_the_test = script.processes[0].id == process_id();
  ProcessRecord& record = is_the_test ? script.processes[0] : script.child(program_name());
  record = {.program = std::string_view(program_name()), .id = process_id(), .starts = record.starts + 1};
  return record;
}

[[gnu::destructor]] void check_for_leaks_at_exit() {
  // If the real driver ends the process, the program under test is not to blame.
  if (!driver().objects.empty() && !driver().is_in_call) breach("a program ended with objects unreleased");
}

}  // namespace

Driver& driver() {
  // Never destroyed: the program may still release objects while it exits.
  static Driver& instance = *new Driver;
  return instance;
}

void breach(std::string_view rule) {
  if (driver().script->breach.view().empty()) driver().script->breach = rule;
}

cl_int suffer(Mishap mishap, cl_int code) {
  switch (mishap) {
    case Mishap::none: break;
    case Mishap::refuse: return code;
    case Mishap::fail_event:
    case Mishap::fail_event_late: driver().doomed = code; break;
    case Mishap::crash: crash(); break;
    case Mishap::abort:
      std::signal(SIGABRT, SIG_DFL);
      std::raise(SIGABRT);
      break;
    case Mishap::exit: std::_Exit(2);
    case Mishap::hang: hang();
  }
  return CL_SUCCESS;
}

cl_int play_fault(std::string_view call) {
  const Fault& fault = behaviour().fault;
  const std::string_view wanted = fault.call.view();
  const bool is_transfer = call.starts_with("clEnqueueRead") || call.starts_with("clEnqueueWrite");
  if (wanted.empty() || !(wanted == "transfer" ? is_transfer : call.starts_with(wanted))) return CL_SUCCESS;
  if (!fault.in_probe && driver().process->program.view() == "tandem-probe") return CL_SUCCESS;
  const std::uint64_t number = ++counters().matching_calls;
  if (number < fault.nth || number - fault.nth >= fault.times) return CL_SUCCESS;
  ++counters().faults;
  // A device that refuses every call from now on is dead, and so no longer writes to the host's memory
  // either.
  if (wanted == "cl" && fault.times == always && number == fault.nth) {
    for (const std::shared_ptr<Allocation>& allocation : driver().allocations) {
      for (const auto& [queue, event] : allocation->last_uses) real().clWaitForEvents(1, &event);
    }
  }
  return suffer(fault.mishap, fault.code);
}

}  // namespace tandem::test::layer

extern "C" {

[[gnu::visibility("default")]] cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size,
                                                     void* param_value, size_t* param_value_size_ret) {
  if (param_name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
  return tandem::test::layer::answer_with(cl_layer_api_version{CL_LAYER_API_VERSION_100}, param_value_size,
                                          param_value, param_value_size_ret);
}

[[gnu::visibility("default")]] cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch* target_dispatch,
                                                  cl_uint* num_entries_ret,
                                                  const cl_icd_dispatch** layer_dispatch_ret) {
  using namespace tandem::test::layer;
  static cl_icd_dispatch table;
  constexpr cl_uint entries = sizeof(table) / sizeof(void*);
  if (num_entries < entries) return CL_INVALID_VALUE;
  driver().script = map_script();
  if (driver().script == nullptr) return CL_INVALID_OPERATION;
  driver().process = &claim_record(*driver().script);
  driver().real = target_dispatch;

  table = *target_dispatch;
  install_objects(table);
  install_memory(table);
  install_commands(table);
  install_device(table);
  install_sharing(table);
  install_external_memory(table);
  install_gates(table);
  *layer_dispatch_ret = &table;
  *num_entries_ret = entries;
  return CL_SUCCESS;
}
}
