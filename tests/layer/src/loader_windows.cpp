// Wine's OpenCL loader has no layers. So on Windows the test driver is itself an OpenCL.dll, which lies
// beside the programs and passes each call to the system's.

#include <tandem/core/detail/windows_api.hpp>

#include <CL/cl_layer.h>

#include <array>
#include <mutex>

namespace {

cl_icd_dispatch system_calls;
/// The layer's calls, or the system's if no test has started this program.
cl_icd_dispatch calls;

void start() {
  std::array<wchar_t, MAX_PATH> folder{};
  GetSystemDirectoryW(folder.data(), folder.size());
  const HMODULE system = LoadLibraryW((std::wstring(folder.data()) + L"\\OpenCL.dll").c_str());
#define OPENCL_CALL(name) \
  system_calls.name = reinterpret_cast<decltype(system_calls.name)>(GetProcAddress(system, #name));
  OPENCL_CALL(clGetPlatformIDs)
#include "opencl_calls.inc"
#undef OPENCL_CALL
  const cl_icd_dispatch* chosen = &system_calls;
  cl_uint count = 0;
  clInitLayer(sizeof system_calls / sizeof(void*), &system_calls, &count, &chosen);
  calls = *chosen;
}

}  // namespace

// Every other call needs a handle that comes from this one.
extern "C" __declspec(dllexport) cl_int clGetPlatformIDs(cl_uint room, cl_platform_id* platforms,
                                                         cl_uint* count) {
  static std::once_flag started;
  std::call_once(started, start);
  return calls.clGetPlatformIDs(room, platforms, count);
}

// A jump leaves the arguments where they are, whatever their types.
#define OPENCL_CALL(name)                                            \
  extern "C" __declspec(dllexport) void forward_##name() asm(#name); \
  [[gnu::naked]] void forward_##name() { asm("jmp *%0" : : "m"(calls.name)); }
#include "opencl_calls.inc"
