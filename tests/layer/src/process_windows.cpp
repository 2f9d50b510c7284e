#include "process.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>

#include <tandem/core/detail/windows_api.hpp>

namespace tandem::test::layer {

void* create_shared_script() {
  const std::string name = "tandem-test-driver-" + std::to_string(process_id());
  if (CreateFileMappingA(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, sizeof(DriverScript),
                         name.c_str()) == nullptr)
    std::abort();
  _putenv_s(driver_variable, name.c_str());
  return map_script();
}

DriverScript* map_script() {
  std::array<char, 64> name{};
  if (GetEnvironmentVariableA(driver_variable, name.data(), name.size()) == 0) return nullptr;
  const windows::Handle memory(OpenFileMappingA(FILE_MAP_WRITE, FALSE, name.data()));
  return memory ? static_cast<DriverScript*>(MapViewOfFile(memory.get(), FILE_MAP_WRITE, 0, 0, 0)) : nullptr;
}

int process_id() { return static_cast<int>(GetCurrentProcessId()); }

std::string program_name() {
  std::array<wchar_t, 4096> file{};
  GetModuleFileNameW(nullptr, file.data(), file.size());
  return std::filesystem::path(file.data()).stem().string();
}

void crash() { RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, nullptr); }

void hang() { Sleep(INFINITE); }

// Drivers for Windows load opengl32.dll by name.
bool finds_gl_symbols(bool /*is_egl*/, bool /*looks_for_mesa_glx*/) { return true; }

bool is_current_in_wgl(std::intptr_t context, std::intptr_t device_context) {
  return context != 0 && reinterpret_cast<HGLRC>(context) == wglGetCurrentContext() &&
         reinterpret_cast<HDC>(device_context) == wglGetCurrentDC();
}

}  // namespace tandem::test::layer
