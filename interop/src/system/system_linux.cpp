#include "system/system.hpp"

#include <dlfcn.h>
#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <cstdlib>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/paths.hpp>

// The CMake function tandem_locate_probe defines this in programs that are built against Tandem.
extern "C" [[gnu::weak]] const char tandem_probe_path[];

namespace tandem::detail {
namespace {

std::optional<std::string> layers_variable() {
  const char* const value = std::getenv("OPENCL_LAYERS");
  return value != nullptr ? std::optional<std::string>(value) : std::nullopt;
}

const std::optional<std::string> layers_at_start = layers_variable();

}  // namespace

void* find_loaded_function(const char* name) { return dlsym(RTLD_DEFAULT, name); }

void* find_vulkan_entry() {
  void* const loader = dlopen("libvulkan.so.1", RTLD_NOW | RTLD_LOCAL);
  return loader != nullptr ? dlsym(loader, "vkGetInstanceProcAddr") : nullptr;
}

std::optional<std::string> opencl_layers(bool as_started) {
  const std::optional<std::string> now = layers_variable();
  const bool was_cut = now && layers_at_start && layers_at_start->starts_with(*now + ':');
  return as_started && was_cut ? layers_at_start : now;
}

void forbid_core_dumps() {
  // A limit of 1, unlike 0, also stops a dump that would be piped to a program.
  rlimit limit{};
  getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = std::min<rlim_t>(1, limit.rlim_max);
  setrlimit(RLIMIT_CORE, &limit);
}

std::optional<std::filesystem::path> find_probe_program() {
  const std::array<std::filesystem::path, 3> places{executable_directory() / "tandem-probe",
                                                    tandem_probe_path != nullptr ? tandem_probe_path : "",
                                                    TANDEM_INSTALLED_PROBE};
  for (const std::filesystem::path& place : places) {
    std::error_code absent;
    if (place.is_absolute() && std::filesystem::is_regular_file(place, absent)) return place;
  }
  return find_program("tandem-probe");
}

}  // namespace tandem::detail
