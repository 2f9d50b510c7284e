#include "program/program_state.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <map>
#include <set>
#include <thread>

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

std::string size_expression(const KernelParameter& parameter) {
  return fmt::format("sizeof({})", parameter.type_name);
}

/// OpenCL C whose value is the ScalarKind of a type. Clang puts integers in class 1, and floats in class 8.
std::string kind_expression(const KernelParameter& parameter) {
  return fmt::format(
      "__builtin_classify_type(*({0}*)0) == 8 ? {1} : __builtin_classify_type(*({0}*)0) != 1 ? {2} : "
      "__builtin_types_compatible_p({0}, uchar) || __builtin_types_compatible_p({0}, ushort) || "
      "__builtin_types_compatible_p({0}, uint) || __builtin_types_compatible_p({0}, ulong) ? {3} : {4}",
      parameter.type_name, fmt::underlying(ScalarKind::floating), fmt::underlying(ScalarKind::structure),
      fmt::underlying(ScalarKind::unsigned_integer), fmt::underlying(ScalarKind::signed_integer));
}

}  // namespace

ProgramState::ProgramState(Driver& driver, ProgramOrigin origin, ProgramOptions options,
                           const BuildObserver* observer)
    : driver_(driver),
      observer_(observer),
      name_(name_of(origin)),
      origin_(std::move(origin)),
      options_(std::move(options)) {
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
  std::deque<KernelState> built = load_kernels(program.get());
  require_compatible(built, text);
  set_build_aside();
  launch_failure_.clear();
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
  ++version_;
}

void ProgramState::set_build_aside() {
  std::erase_if(earlier_builds_, [&](const EarlierBuild& earlier) {
    for (std::size_t slot = 0; slot < earlier.kernels.size(); ++slot) {
      if (earlier.kernels[slot].has_launched && !kernels_[slot].has_launched) return false;
    }
    return true;
  });
  EarlierBuild replaced{.text = text_};
  for (KernelState& state : kernels_)
    replaced.kernels.push_back(std::exchange(state, {.name = state.name, .is_in_use = state.is_in_use}));
  if (std::ranges::any_of(replaced.kernels, &KernelState::has_launched))
    earlier_builds_.push_back(std::move(replaced));
}

bool ProgramState::launch_earlier_build(std::size_t slot, const Error& refusal,
                                        const std::function<void(const KernelState&)>& run) {
  // Only a refusal of the kernel itself shows that it has not run, and that another build might.
  const auto refuses_kernel = [&](const Error& error) {
    constexpr std::array codes{ErrorCode::invalid_argument, ErrorCode::argument_mismatch,
                               ErrorCode::out_of_memory, ErrorCode::driver};
    return error.resource() == kernels_[slot].name && std::ranges::count(codes, error.code()) != 0;
  };
  if (!refuses_kernel(refusal)) return false;
  for (std::size_t index = earlier_builds_.size(); index-- > 0;) {
    EarlierBuild& earlier = earlier_builds_[index];
    if (slot >= earlier.kernels.size() || !earlier.kernels[slot].kernel) continue;
    if (earlier.kernels[slot].has_unmeasured_types) measure_types(earlier.kernels, earlier.text);
    try {
      run(earlier.kernels[slot]);
    } catch (const Error& error) {
      if (refuses_kernel(error)) continue;
      throw;
    }
    // A kernel that the earlier build lacks keeps its latest code, since a handle may refer to it by now.
    for (std::size_t i = 0; i < earlier.kernels.size(); ++i) {
      if (!earlier.kernels[i].kernel) continue;
      earlier.kernels[i].is_in_use = kernels_[i].is_in_use;
      kernels_[i] = std::move(earlier.kernels[i]);
    }
    text_ = std::move(earlier.text);
    ++version_;
    earlier_builds_.resize(index);
    launch_failure_ = fmt::format("'{}' builds, but cannot be launched: {}", name_, refusal.what());
    driver_.log().warning(fmt::format("kept the last good build. {}", launch_failure_));
    return true;
  }
  return false;
}

// A CPU device's driver may compile much of a kernel only when it is first launched. That would otherwise
// show as a long wait in some later call, where nobody knows its cause.
void ProgramState::await_first_launch(Timeline& timeline) const {
  if (!is_observed() || driver_.info().kind != DeviceKind::cpu) return;
  const Journal::Span span(driver_.journal(), Activity::wait);
  wait_observed([&, ticket = timeline.last_issued()](std::chrono::milliseconds patience) {
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (!timeline.has_passed(ticket)) {
      if (std::chrono::steady_clock::now() >= deadline) return false;
      std::this_thread::sleep_for(std::chrono::microseconds(500));
    }
    return true;
  });
}

void ProgramState::wait_observed(const std::function<bool(std::chrono::milliseconds)>& has_ended) const {
  if (has_ended(std::chrono::milliseconds(200))) return;
  do {
    (*observer_)(name_);
  } while (!has_ended(std::chrono::milliseconds(30)));
}

void ProgramState::require_compatible(std::deque<KernelState>& built, const std::string& text) {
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
    // Some drivers end the process at such a launch.
    if (fresh->own_local_memory > std::max(driver_.info().local_memory, old.own_local_memory)) {
      throw make_error(ErrorCode::build_failed, name_,
                       "the kernel '{}' in '{}' now takes {} of local memory, and the device has {}.",
                       old.name, name_, format_bytes(fresh->own_local_memory),
                       format_bytes(driver_.info().local_memory));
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
  std::future<cl_int> building = std::async(is_observed() ? std::launch::async : std::launch::deferred, [&] {
    return clBuildProgram(program.get(), 1, &driver_.info().id, flags.c_str(), nullptr, nullptr);
  });
  if (is_observed()) {
    wait_observed([&](std::chrono::milliseconds patience) {
      return building.wait_for(patience) == std::future_status::ready;
    });
  }
  status = building.get();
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
  const auto warns_of_a_line = [](std::string_view line) {
    const auto ends_number = [](char digit, char colon) {
      return digit >= '0' && digit <= '9' && colon == ':';
    };
    return line.find("warning:") != std::string_view::npos &&
           std::ranges::adjacent_find(line, ends_number) != line.end();
  };
  if (std::ranges::none_of(split(log, "\n"), warns_of_a_line)) return;
  driver_.log().warning(fmt::format("'{}' was built with warnings:\n{}", name_, trim(log)));
}

std::deque<KernelState> ProgramState::load_kernels(cl_program program) const {
  cl_uint count = 0;
  check_cl(clCreateKernelsInProgram(program, 0, nullptr, &count), "clCreateKernelsInProgram", name_);
  std::vector<cl_kernel> created(count);
  if (count != 0)
    check_cl(clCreateKernelsInProgram(program, count, created.data(), nullptr), "clCreateKernelsInProgram",
             name_);
  std::deque<KernelState> kernels(count);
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
// A kernel's required group size is the one number of a build that the host can read without a launch.
std::map<std::string, std::size_t> ProgramState::evaluate(const std::set<std::string>& expressions,
                                                          const std::string& text) const {
  std::map<std::string, std::string> expression_of;
  // PoCL prints the number of a build's warnings, and the program has had its own already.
  std::string probes = "\n#pragma clang diagnostic ignored \"-Weverything\"\n";
  for (const std::string& expression : expressions) {
    const std::string probe = fmt::format("tandem_size_{}", expression_of.size());
    expression_of[probe] = expression;
    probes += fmt::format("kernel __attribute__((reqd_work_group_size({}, 1, 1))) void {}(int unused) {{}}\n",
                          expression, probe);
  }
  std::map<std::string, std::size_t> values;
  if (expressions.empty()) return values;
  try {
    for (const KernelState& probe : load_kernels(compile(text + probes).get())) {
      if (expression_of.contains(probe.name)) values[expression_of[probe.name]] = probe.required_group[0];
    }
  } catch (const Error& error) {
    driver_.log().debug(fmt::format("the types that '{}' defines go unchecked: {}", name_, error.what()));
  }
  return values;
}

void ProgramState::measure_types(std::deque<KernelState>& kernels, const std::string& text) const {
  std::vector<KernelParameter*> unmeasured;
  std::set<std::string> expressions;
  for (KernelState& state : kernels) {
    state.has_unmeasured_types = false;
    for (KernelParameter& parameter : state.parameters) {
      if (!state.kernel || !is_unmeasured(parameter)) continue;
      unmeasured.push_back(&parameter);
      expressions.insert(size_expression(parameter));
    }
  }
  std::map<std::string, std::size_t> sizes = evaluate(expressions, text);
  for (KernelParameter* parameter : unmeasured)
    parameter->type.bytes = static_cast<std::uint32_t>(sizes[size_expression(*parameter)]);
}

std::vector<ParameterInfo> ProgramState::describe_parameters(std::size_t slot) const {
  const std::vector<KernelParameter>& parameters = kernels_[slot].parameters;
  const auto is_own_type = [](const KernelParameter& parameter) {
    return parameter.kind == ParameterKind::value && parameter.type.kind == ScalarKind::structure;
  };
  std::set<std::string> expressions;
  for (const KernelParameter& parameter : parameters) {
    if (is_own_type(parameter)) expressions.insert({size_expression(parameter), kind_expression(parameter)});
  }
  std::map<std::string, std::size_t> values = evaluate(expressions, text_);
  std::vector<ParameterInfo> described;
  for (const KernelParameter& parameter : parameters) {
    ValueType type = parameter.kind == ParameterKind::value ? parameter.type : ValueType{};
    if (is_own_type(parameter)) {
      const auto kind = static_cast<ScalarKind>(values[kind_expression(parameter)]);
      const auto bytes = static_cast<std::uint8_t>(values[size_expression(parameter)]);
      type = kind > ScalarKind::structure ? ValueType{kind, bytes, bytes} : ValueType{};
    }
    described.push_back({parameter.name, type});
  }
  return described;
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
