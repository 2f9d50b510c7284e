// Programs, launches and shaders.

#include <bit>
#include <cmath>

#include "bindings.hpp"

namespace tandem::python {
namespace {

/// A kernel with its signature, from which Python's numbers get their types.
struct TypedKernel {
  Kernel kernel;
  std::vector<ParameterInfo> parameters;
};

/// One number, or a tuple of up to three. Returns how many there were.
std::size_t read_sizes(nb::handle given, Range::Sizes& sizes) {
  if (nb::try_cast(given, sizes[0])) return 1;
  std::vector<std::size_t> listed;
  if (!nb::try_cast(given, listed) || listed.empty() || listed.size() > sizes.size()) {
    throw Error(
        ErrorCode::invalid_argument, "range",
        fmt::format("a launch's first argument, its group and its offset are each a count of work items, "
                    "or up to three counts, but one is {}.",
                    nb::repr(given).c_str()));
  }
  std::ranges::copy(listed, sizes.begin());
  return listed.size();
}

Range range_of(nb::handle items, nb::handle group, nb::handle offset, bool pads) {
  Range::Sizes n{1, 1, 1};
  const std::size_t dimensions = read_sizes(items, n);
  Range range = dimensions == 1 ? Range(n[0]) : dimensions == 2 ? Range(n[0], n[1]) : Range(n[0], n[1], n[2]);
  if (Range::Sizes g{1, 1, 1}; !group.is_none()) {
    read_sizes(group, g);
    range = pads ? range.padded_to_groups_of(g[0], g[1], g[2]) : range.in_groups_of(g[0], g[1], g[2]);
  }
  if (Range::Sizes o{}; !offset.is_none()) {
    read_sizes(offset, o);
    range = range.offset_by(o[0], o[1], o[2]);
  }
  return range;
}

bool holds_integer(ValueType type, std::int64_t number) {
  const bool is_signed = type.kind == ScalarKind::signed_integer;
  if (type.bytes != type.scalar_bytes ||
      (!is_signed && (type.kind != ScalarKind::unsigned_integer || number < 0)))
    return false;
  const auto magnitude = static_cast<std::uint64_t>(number < 0 ? ~number : number);
  return std::bit_width(magnitude) + (is_signed ? 1U : 0U) <= 8U * type.bytes;
}

/// The commonest arguments are converted here, because a launch takes only microseconds.
std::optional<Arg> plain_argument(nb::handle given, ValueType wanted) {
  if (double number = 0; PyFloat_CheckExact(given.ptr()) && nb::try_cast(given, number)) {
    if (wanted == value_type_of<double>()) return Arg(number);
    if (wanted == value_type_of<float>() && std::abs(number) <= std::numeric_limits<float>::max())
      return Arg(static_cast<float>(number));
    return std::nullopt;
  }
  if (std::int64_t number = 0; PyLong_CheckExact(given.ptr())) {
    if (!nb::try_cast(given, number) || !holds_integer(wanted, number)) return std::nullopt;
    static_assert(std::endian::native == std::endian::little);
    return Arg::of_bytes(wanted, std::as_bytes(std::span(&number, 1)).first(wanted.bytes));
  }
  static const nb::handle name = PyUnicode_InternFromString("_arg");
  const nb::object held = nb::getattr(given, name, nb::none());
  if (nb::isinstance<Owned<Arg>>(held)) return **nb::inst_ptr<Owned<Arg>>(held);
  return std::nullopt;
}

/// `convert(index, argument)` makes an Arg of any other.
void launch_kernel(const TypedKernel& typed, nb::handle items, const nb::tuple& arguments, nb::handle group,
                   nb::handle offset, bool pads, nb::handle convert) {
  const Range range = range_of(items, group, offset, pads);
  // The launch refuses a wrong number of arguments, whatever they are.
  std::vector<Arg> args(arguments.size(), nullptr);
  for (std::size_t i = 0; i < args.size() && args.size() == typed.parameters.size(); ++i) {
    const nb::handle given = arguments[i];
    const std::optional<Arg> plain = plain_argument(given, typed.parameters[i].type);
    args[i] = plain ? *plain : *nb::cast<const Owned<Arg>&>(convert(i, given));
  }
  const GilRelease released;
  typed.kernel.launch(range, std::exchange(args, {}));
}

}  // namespace

void bind_programs(nb::module_& module, AppClass& app) {
  nb::class_<TypedKernel>(module, "Kernel")
      .def("launch", launch_kernel, "items"_a.none(), "arguments"_a, "group"_a.none(), "offset"_a.none(),
           "pads"_a, "convert"_a)
      .def("parameter",
           [](const TypedKernel& typed, std::size_t index) {
             return std::pair(typed.parameters.at(index).name, typed.parameters[index].type);
           })
      .def(
          "max_group_size", [](const TypedKernel& typed) { return typed.kernel.max_group_size(); },
          WithoutGil());

  nb::class_<Program>(module, "Program")
      .def(
          "kernel",
          [](const Program& program, std::string_view name) {
            const Kernel kernel = program[name];
            return TypedKernel{kernel, kernel.parameters()};
          },
          WithoutGil())
      .def("rebuild", &Program::rebuild, WithoutGil())
      .def("version", &Program::version, WithoutGil());

  [[maybe_unused]] const nb::class_<Shader> shader(module, "Shader", "Built GLSL, from `App.shader`.");

  using Path = const std::filesystem::path&;
  app.def(
         "program",
         [](const HostedApp& self, Path file, const std::optional<std::string>& text,
            std::vector<std::pair<std::string, std::string>> defines,
            std::vector<std::filesystem::path> include_paths, std::string compiler_options) {
           ProgramOptions options{
               std::move(defines), std::move(include_paths), {}, std::move(compiler_options)};
           return text ? self->device().program_from_text({file.string(), *text}, std::move(options))
                       : self->program(file, std::move(options));
         },
         "file"_a, "text"_a.none(), "defines"_a, "include_paths"_a, "compiler_options"_a, WithoutGil())
      .def(
          "shader",
          [](const HostedApp& self, Path vertex, Path fragment) { return self->shader(vertex, fragment); },
          WithoutGil());
}

}  // namespace tandem::python
