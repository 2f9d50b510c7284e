#pragma once

#include <deque>
#include <functional>
#include <map>
#include <set>

#include "driver/timeline.hpp"
#include "program/kernel_source.hpp"
#include "program/signature.hpp"

namespace tandem::detail {

struct KernelState {
  std::string name;
  ClKernel kernel;  ///< Empty if the latest build no longer has it.
  std::vector<KernelParameter> parameters;
  Range::Sizes required_group{};  ///< Zeros unless the kernel has `reqd_work_group_size`.
  std::size_t max_group_size = 0;
  Bytes own_local_memory = 0;
  bool has_unmeasured_types = false;
  bool is_in_use = false;  ///< A Kernel handle has been made for it.
  bool has_launched = false;
};

/// Called again and again, with the program's name, while a build keeps the Device's thread waiting.
using BuildObserver = std::function<void(const std::string& program)>;

/// The state behind a Program and its Kernels. A kernel keeps its slot through rebuilds.
class ProgramState {
 public:
  /// `observer`, which may be null or empty, must outlive it.
  ProgramState(Driver& driver, ProgramOrigin origin, ProgramOptions options,
               const BuildObserver* observer = nullptr);

  /// Changes nothing but `files` if it throws.
  void build();
  const std::vector<std::filesystem::path>& files() const { return files_; }
  std::uint64_t version() const { return version_; }

  /// Whether its kernels are known to keep to the reads that they declare, and to agree with the host on the
  /// sizes of their types.
  bool is_trusted() const { return is_trusted_; }
  void trust() { is_trusted_ = true; }

  std::size_t slot_of(std::string_view kernel);
  KernelState& kernel(std::size_t slot) { return kernels_[slot]; }
  std::vector<ParameterInfo> describe_parameters(std::size_t slot) const;

  /// Calls `run`, which queues the kernel or throws without having done so. If the latest build cannot be
  /// launched and an earlier one can, the whole program goes back to that one.
  template <class Run>
  void launch(std::size_t slot, Timeline& timeline, const Run& run) {
    if (kernels_[slot].has_unmeasured_types && !is_trusted_) measure_types(kernels_, text_);
    try {
      run(kernels_[slot]);
    } catch (const Error& error) {
      if (!launch_earlier_build(slot, error, run)) throw;
    }
    if (!std::exchange(kernels_[slot].has_launched, true)) await_first_launch(timeline);
  }
  /// Why the latest build was given up at a launch. It is empty if it was not.
  const std::string& launch_failure() const { return launch_failure_; }

 private:
  /// A build that has been replaced, with its kernels by slot.
  struct EarlierBuild {
    std::deque<KernelState> kernels;
    std::string text;
  };

  /// Empties every slot, and keeps that build for as long as it has launched a kernel that no later one has.
  void set_build_aside();
  bool launch_earlier_build(std::size_t slot, const Error& refusal,
                            const std::function<void(const KernelState&)>& run);
  void await_first_launch(Timeline& timeline) const;
  bool is_observed() const { return observer_ != nullptr && *observer_; }
  /// Calls the observer until `has_ended`, which may wait for as long as it is told, returns true.
  void wait_observed(const std::function<bool(std::chrono::milliseconds)>& has_ended) const;
  /// Has the compiler work out each of `expressions`, which are positive constants, at the end of `text`.
  /// That costs a build. If it fails, the result is empty.
  std::map<std::string, std::size_t> evaluate(const std::set<std::string>& expressions,
                                              const std::string& text) const;
  /// Finds the size on the device of each parameter type that is not built in. It costs one more build.
  void measure_types(std::deque<KernelState>& kernels, const std::string& text) const;
  void require_compatible(std::deque<KernelState>& built, const std::string& text);
  ClProgram compile(const std::string& text) const;
  std::string build_log(cl_program program, const std::string& text) const;
  void warn_of_diagnostics(cl_program program, const std::string& text) const;
  std::deque<KernelState> load_kernels(cl_program program) const;

  Driver& driver_;
  const BuildObserver* observer_;
  std::string name_;
  ProgramOrigin origin_;
  ProgramOptions options_;
  std::vector<std::filesystem::path> files_;
  std::string text_;
  std::deque<KernelState> kernels_;
  /// Oldest first.
  std::deque<EarlierBuild> earlier_builds_;
  std::string launch_failure_;
  std::uint64_t version_ = 0;
  bool is_trusted_ = false;
};

}  // namespace tandem::detail
