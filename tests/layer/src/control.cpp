#include <support/test_driver.hpp>

#include <CL/cl.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <stdexcept>
#include <utility>

#include <tandem/core/detail/paths.hpp>

#include "process.hpp"

namespace tandem::test {
namespace {

std::string layer_path() { return (executable_directory() / TANDEM_LAYER_FILE).string(); }

DriverScript* share_script() {
  void* const memory = layer::create_shared_script();
  setenv("OPENCL_LAYERS", layer_path().c_str(), 1);
  auto* const script = new (memory) DriverScript;
  script->processes[0].id = layer::process_id();
  return script;
}

// The loader reads its variable once, at the first OpenCL call of any test, so this comes before main.
// Until a test chooses a behaviour the layer only counts.
DriverScript* const shared_script = share_script();

}  // namespace

TestDriver::TestDriver(const Behaviour& behaviour) : script_(*shared_script) {
  cl_uint platforms = 0;
  clGetPlatformIDs(0, nullptr, &platforms);
  // The loader silently ignores a layer that it cannot open.
  if (script_.processes[0].starts == 0) {
    throw std::runtime_error("the OpenCL loader did not load the test driver, " + layer_path());
  }
  const Counters before = counters();
  counters() = {.device_bytes = before.device_bytes,
                .pinned_bytes = before.pinned_bytes,
                .live_objects = before.live_objects};
  std::fill(script_.processes.begin() + 1, script_.processes.end(), ProcessRecord{});
  script_.breach = {};
  script_.behaviour = behaviour;
}

TestDriver::~TestDriver() {
  EXPECT_EQ(take_breach(), "") << "a rule of the OpenCL specification was broken";
  EXPECT_EQ(counters().live_objects, 0U) << "OpenCL objects were leaked";
  script_.behaviour = {};
  counters().lost = false;
}

void TestDriver::inject(const Fault& fault) {
  counters().matching_calls = 0;
  counters().faults = 0;
  script_.behaviour.fault = fault;
}

std::string TestDriver::take_breach() { return std::string(std::exchange(script_.breach, {}).view()); }

}  // namespace tandem::test
