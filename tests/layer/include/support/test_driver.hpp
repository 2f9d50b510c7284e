#pragma once

#include <string>
#include <string_view>

#include <support/driver_script.hpp>

namespace tandem::test {

/// Puts the test driver between OpenCL programs and the real driver: this process, and those that it starts.
/// Link `tandem_test_driver_control`, and make one before any OpenCL object:
///
///     TestDriver driver({.discrete = true, .memory = {.capacity = 8 * mib}});
///
/// Its end fails the test if any process broke a rule of the specification or leaked an object.
class TestDriver {
 public:
  /// Zeroes the counters. Throws if the OpenCL loader has not loaded the layer.
  explicit TestDriver(const Behaviour& behaviour = {});
  ~TestDriver();
  TestDriver(const TestDriver&) = delete;
  TestDriver& operator=(const TestDriver&) = delete;

  /// The driver's behaviour, which may be changed at any time.
  Behaviour& behaviour() { return script_.behaviour; }
  /// Replaces the fault, and counts its calls from now.
  void inject(const Fault& fault);

  /// This process's counters. A test may reset a peak.
  Counters& counters() { return script_.processes[0].counters; }
  /// What the child called `program`, such as "tandem-probe", did.
  const ProcessRecord& child(std::string_view program) { return script_.child(program); }
  /// Returns the first violation so far, which then no longer fails the test. It is empty if there was none.
  std::string take_breach();

 private:
  DriverScript& script_;
};

}  // namespace tandem::test
