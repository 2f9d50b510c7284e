#include "process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdlib>

namespace tandem::test::layer {

void* create_shared_script() {
  const int file = memfd_create("test-driver", MFD_CLOEXEC);
  if (file < 0 || ftruncate(file, sizeof(DriverScript)) != 0) std::abort();
  void* const memory = mmap(nullptr, sizeof(DriverScript), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) std::abort();
  setenv(driver_variable, ("/proc/" + std::to_string(getpid()) + "/fd/" + std::to_string(file)).c_str(), 1);
  return memory;
}

DriverScript* map_script() {
  const char* const path = std::getenv(driver_variable);
  const int file = path != nullptr ? open(path, O_RDWR | O_CLOEXEC) : -1;
  if (file < 0) return nullptr;
  void* const memory = mmap(nullptr, sizeof(DriverScript), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return memory != MAP_FAILED ? static_cast<DriverScript*>(memory) : nullptr;
}

int process_id() { return getpid(); }

std::string program_name() { return program_invocation_short_name; }

void crash() {
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
}

void hang() {
  while (true) pause();
}

bool finds_gl_symbols(bool is_egl, bool looks_for_mesa_glx) {
  // RTLD_DEFAULT would also search the libraries that this layer links.
  void* const global_scope = dlopen(nullptr, RTLD_LAZY);
  const auto has = [&](const char* symbol) { return dlsym(global_scope, symbol) != nullptr; };
  const bool is_found = has(is_egl ? "eglGetProcAddress" : "glXGetProcAddress") && has("glGetString") &&
                        (is_egl || !looks_for_mesa_glx || has("MesaGLInteropGLXExportObject"));
  dlclose(global_scope);
  return is_found;
}

bool is_current_in_wgl(std::intptr_t /*context*/, std::intptr_t /*device_context*/) { return false; }

}  // namespace tandem::test::layer
