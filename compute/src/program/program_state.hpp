#pragma once

#include <deque>

#include "driver/driver.hpp"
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
};

/// The state behind a Program and its Kernels. A kernel keeps its slot through rebuilds.
class ProgramState {
 public:
  ProgramState(Driver& driver, ProgramOrigin origin, ProgramOptions options);

  /// Changes nothing but `files` if it throws.
  void build();
  const std::vector<std::filesystem::path>& files() const { return files_; }

  /// Whether its kernels are known to keep to the reads that they declare.
  bool are_reads_trusted() const { return are_reads_trusted_; }
  void trust_reads() { are_reads_trusted_ = true; }

  std::size_t slot_of(std::string_view kernel);
  KernelState& kernel(std::size_t slot) { return kernels_[slot]; }
  KernelState& kernel_to_launch(std::size_t slot);

 private:
  /// Finds the size on the device of each parameter type that is not built in. It costs one more build.
  template <class Kernels>
  void measure_types(Kernels& kernels, const std::string& text) const;
  void require_compatible(std::vector<KernelState>& built, const std::string& text);
  ClProgram compile(const std::string& text) const;
  std::string build_log(cl_program program, const std::string& text) const;
  void warn_of_diagnostics(cl_program program, const std::string& text) const;
  std::vector<KernelState> load_kernels(cl_program program) const;

  Driver& driver_;
  std::string name_;
  ProgramOrigin origin_;
  ProgramOptions options_;
  std::vector<std::filesystem::path> files_;
  std::string text_;
  std::deque<KernelState> kernels_;
  bool are_reads_trusted_ = false;
};

}  // namespace tandem::detail
