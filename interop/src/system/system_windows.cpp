#include "system/system.hpp"

#include <csignal>
#include <cstdlib>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/paths.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/windows_api.hpp>

namespace tandem::detail {
namespace {

void* exported_by(HMODULE module, const char* name) {
  return module != nullptr ? reinterpret_cast<void*>(GetProcAddress(module, name)) : nullptr;
}

void end_at_once(DWORD code) { TerminateProcess(GetCurrentProcess(), code); }

}  // namespace

// Each library has its own names, and only the OpenCL loader's are asked for.
void* find_loaded_function(const char* name) { return exported_by(GetModuleHandleW(L"OpenCL.dll"), name); }

std::optional<std::string> opencl_layers(bool /*as_started*/) {
  const char* const value = std::getenv("OPENCL_LAYERS");
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

void forbid_core_dumps() {
  SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
  SetUnhandledExceptionFilter([](EXCEPTION_POINTERS* crash) -> LONG {
    end_at_once(crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
  });
  // The C library has dialogs of its own, for a failed assertion and for `abort`.
  _set_error_mode(_OUT_TO_STDERR);
  constexpr DWORD fatal_exit = 0xC0000409;
  std::signal(SIGABRT, [](int) { end_at_once(fatal_exit); });
}

std::optional<std::filesystem::path> find_probe_program() {
  // The CMake function tandem_locate_probe exports this from programs that are built against Tandem.
  const auto* const located =
      static_cast<const char*>(exported_by(GetModuleHandleW(nullptr), "tandem_probe_path"));
  for (const std::filesystem::path& place :
       {executable_directory() / "tandem-probe.exe",
        std::filesystem::path(windows::widen(located != nullptr ? located : ""))}) {
    if (windows::is_absolute(place) && identify_file(place)) return place;
  }
  return find_program("tandem-probe");
}

}  // namespace tandem::detail
