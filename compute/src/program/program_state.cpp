#include "program/program_state.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include <set>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/text.hpp>

#include "driver/query.hpp"

namespace tandem::detail {
namespace {

std::string name_of(const ProgramOrigin& origin) {
  const auto* source = std::get_if<SourceText>(&origin);
  return source != nullptr ? source->name : std::get<std::filesystem::path>(origin).string();
}

bool is_unmeasured(const KernelParameter& parameter) { return parameter.type.bytes == 0; }

}  // namespace

ProgramState::ProgramState(Driver& driver, ProgramOrigin origin, ProgramOptions options)
    : driver_(driver), name_(name_of(origin)), origin_(std::move(origin)), options_(std::move(options)) {
  build();
}

void ProgramState::build() {
  const Journal::Span span(driver_.journal(), Activity::wait, fmt::format("built '{}'", name_));
  KernelSource expander(options_);
  std::string text;
  try {
    text = expander.expand(origin_);
  } catch (const Error&) {
    files_ = expander.files();
    throw;
  }
  files_ = expander.files();

  // Each kernel keeps its program alive.
  const ClProgram program = compile(text);
  warn_of_diagnostics(program.get(), text);
  std::vector<KernelState> built = load_kernels(program.get());
  require_compatible(built, text);
  for (KernelState& old : kernels_) old.kernel.reset();
  for (KernelState& fresh : built) {
    const auto old = std::ranges::find(kernels_, fresh.name, &KernelState::name);
    if (old == kernels_.end()) {
      kernels_.push_back(std::move(fresh));
    } else {
      fresh.is_in_use = old->is_in_use;
      *old = std::move(fresh);
    }
  }
  text_ = std::move(text);
}

void ProgramState::require_compatible(std::vector<KernelState>& built, const std::string& text) {
  const auto fits_same = [](const KernelParameter& old, const KernelParameter& fresh) {
    return old.kind == fresh.kind && (old.type == fresh.type || is_unmeasured(old) || is_unmeasured(fresh));
  };
  for (const KernelState& old : kernels_) {
    if (!old.is_in_use) continue;
    const auto fresh = std::ranges::find(built, old.name, &KernelState::name);
    if (fresh == built.end()) {
      throw make_error(ErrorCode::build_failed, name_,
                       "'{}' no longer has the kernel '{}', which the program uses.", name_, old.name);
    }
    if (fresh->has_unmeasured_types) measure_types(built, text);
    if (!std::ranges::equal(old.parameters, fresh->parameters, fits_same)) {
      throw make_error(ErrorCode::build_failed, name_,
                       "the parameters of the kernel '{}' in '{}' have changed, and the running program "
                       "still passes the old ones. Undo that, or change the program and start it again.",
                       old.name, name_);
    }
  }
}

ClProgram ProgramState::compile(const std::string& text) const {
  driver_.require_alive();
  const char* start = text.c_str();
  cl_int status = CL_SUCCESS;
  ClProgram program(clCreateProgramWithSource(driver_.context(), 1, &start, nullptr, &status));
  check_cl(status, "clCreateProgramWithSource", name_);
  const std::string flags = "-cl-kernel-arg-info " + options_.compiler_options;
  status = clBuildProgram(program.get(), 1, &driver_.info().id, flags.c_str(), nullptr, nullptr);
  if (status == CL_SUCCESS) return program;
  const std::string log = build_log(program.get(), text);
  const bool blames_source =
      status != CL_BUILD_PROGRAM_FAILURE || to_lower(log).find("error") != std::string::npos;
  throw make_error(ErrorCode::build_failed, name_, "'{}' did not build for '{}' ({}):\n{}{}", name_,
                   driver_.info().name, cl_status_name(status), excerpt(log),
                   blames_source ? ""
                                 : "\nThe compiler names no error. Check that the disk with the "
                                   "driver's cache has room (for PoCL, ~/.cache or POCL_CACHE_DIR).");
}

std::string ProgramState::build_log(cl_program program, const std::string& text) const {
  return with_real_lines(query_text(clGetProgramBuildInfo, program, driver_.info().id, CL_PROGRAM_BUILD_LOG),
                         text);
}

// Some drivers log their progress, or remarks that name no line, for every program.
void ProgramState::warn_of_diagnostics(cl_program program, const std::string& text) const {
  const std::string log = build_log(program, text);
  if (log.find("warning:") == std::string::npos) return;
  driver_.log().warning(fmt::format("'{}' was built with warnings:\n{}", name_, trim(log)));
}

std::vector<KernelState> ProgramState::load_kernels(cl_program program) const {
  cl_uint count = 0;
  check_cl(clCreateKernelsInProgram(program, 0, nullptr, &count), "clCreateKernelsInProgram", name_);
  std::vector<cl_kernel> created(count);
  if (count != 0)
    check_cl(clCreateKernelsInProgram(program, count, created.data(), nullptr), "clCreateKernelsInProgram",
             name_);
  std::vector<KernelState> kernels(count);
  for (cl_uint i = 0; i < count; ++i) kernels[i].kernel = ClKernel(created[i]);

  for (KernelState& state : kernels) {
    const auto ask = [&](cl_kernel_work_group_info key, auto& value) {
      check_cl(
          clGetKernelWorkGroupInfo(state.kernel.get(), driver_.info().id, key, sizeof value, &value, nullptr),
          "clGetKernelWorkGroupInfo", name_);
    };
    state.name = query_text(clGetKernelInfo, state.kernel.get(), CL_KERNEL_FUNCTION_NAME);
    state.parameters = read_signature(state.kernel.get());
    state.has_unmeasured_types = std::ranges::any_of(state.parameters, is_unmeasured);
    ask(CL_KERNEL_COMPILE_WORK_GROUP_SIZE, state.required_group);
    ask(CL_KERNEL_WORK_GROUP_SIZE, state.max_group_size);
    ask(CL_KERNEL_LOCAL_MEM_SIZE, state.own_local_memory);
  }
  return kernels;
}

// OpenCL cannot be asked for a type's size, but it can for a kernel's required group size, and that may be a
// sizeof. So one more kernel is compiled for each type. It has a parameter because NVIDIA's compiler fails on
// an empty kernel with none.
template <class Kernels>
void ProgramState::measure_types(Kernels& kernels, const std::string& text) const {
  std::map<std::string, std::string> probe_of;
  std::string probes = "\n";
  for (KernelState& state : kernels) {
    state.has_unmeasured_types = false;
    for (const KernelParameter& parameter : state.parameters) {
      const std::string probe = fmt::format("tandem_size_{}", probe_of.size());
      if (!state.kernel || !is_unmeasured(parameter) || !probe_of.emplace(parameter.type_name, probe).second)
        continue;
      probes += fmt::format(
          "kernel __attribute__((reqd_work_group_size(sizeof({}), 1, 1))) void {}(int unused) {{}}\n",
          parameter.type_name, probe);
    }
  }
  try {
    const std::vector<KernelState> measured = load_kernels(compile(text + probes).get());
    for (KernelState& state : kernels) {
      for (KernelParameter& parameter : state.parameters) {
        if (!state.kernel || !is_unmeasured(parameter)) continue;
        const auto probe = std::ranges::find(measured, probe_of[parameter.type_name], &KernelState::name);
        if (probe != measured.end())
          parameter.type.bytes = static_cast<std::uint32_t>(probe->required_group[0]);
      }
    }
  } catch (const Error& error) {
    driver_.log().debug(fmt::format("the sizes of structures in '{}' go unchecked: {}", name_, error.what()));
  }
}

KernelState& ProgramState::kernel_to_launch(std::size_t slot) {
  if (kernels_[slot].has_unmeasured_types) measure_types(kernels_, text_);
  return kernels_[slot];
}

std::size_t ProgramState::slot_of(std::string_view kernel) {
  const auto found = std::ranges::find(kernels_, kernel, &KernelState::name);
  if (found != kernels_.end() && found->kernel) {
    found->is_in_use = true;
    return static_cast<std::size_t>(found - kernels_.begin());
  }
  std::set<std::string_view> names;
  for (const KernelState& state : kernels_) {
    if (state.kernel) names.insert(state.name);
  }
  // PoCL renames each built-in function with a macro, which renames a kernel of the same name too.
  if (names.contains(fmt::format("_cl_{}", kernel))) {
    throw make_error(
        ErrorCode::invalid_argument, kernel,
        "'{0}' has no kernel '{1}', because '{1}' is the name of a built-in function of OpenCL C, and "
        "this driver renames it. Give the kernel another name.",
        name_, kernel);
  }
  if (names.empty()) names = {"none"};
  throw make_error(ErrorCode::invalid_argument, kernel, "'{}' has no kernel '{}'. It has: {}.", name_, kernel,
                   fmt::join(names, ", "));
}

}  // namespace tandem::detail
