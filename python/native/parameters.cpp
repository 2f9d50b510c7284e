// Sliders and the other parameters.

#include "fields.hpp"

namespace tandem::python {
namespace {

struct AnyParameter {
  std::variant<Parameter<float>, Parameter<int>, Parameter<bool>, Parameter<Color>> typed;
};

nb::object get_parameter(const AnyParameter& parameter) {
  return std::visit(
      []<class T>(const Parameter<T>& typed) {
        if constexpr (std::same_as<T, Color>) {
          return nb::cast(tuple_of(typed.value()));
        } else {
          return nb::cast(typed.value());
        }
      },
      parameter.typed);
}

void set_parameter(const AnyParameter& parameter, nb::handle value) {
  std::visit(
      [&]<class T>(const Parameter<T>& typed) { typed.set(Fields::convert<T>("the parameter", value)); },
      parameter.typed);
}

}  // namespace

void bind_parameters(nb::module_& module, AppClass& app) {
  nb::class_<AnyParameter>(module, "Parameter")
      .def("get", get_parameter)
      .def("set", set_parameter)
      .def("changed", [](const AnyParameter& parameter) {
        return std::visit([](const auto& typed) { return typed.changed(); }, parameter.typed);
      });
  nb::class_<ParameterOptions>(module, "ParameterOptions").def(nb::init<std::string, bool>());

  using Self = const HostedApp&;
  using Name = const std::string&;
  using Options = const ParameterOptions&;
  app.def("float_slider",
          [](Self self, Name name, float value, float min, float max, Options options) {
            return AnyParameter{self->slider(name, value, min, max, options)};
          })
      .def("int_slider",
           [](Self self, Name name, std::int64_t value, std::int64_t min, std::int64_t max, Options options) {
             return AnyParameter{self->slider(name, value, min, max, options)};
           })
      .def("checkbox", [](Self self, Name name, bool value,
                          Options options) { return AnyParameter{self->checkbox(name, value, options)}; })
      .def("choice",
           [](Self self, Name name, std::vector<std::string> choices, int value, Options options) {
             return AnyParameter{self->choice(name, std::move(choices), value, options)};
           })
      .def("color",
           [](Self self, Name name, nb::handle value, Options options) {
             return AnyParameter{self->color(name, Fields::convert<Color>(name.c_str(), value), options)};
           })
      .def("button",
           [](Self self, Name name, Options options) { return AnyParameter{self->button(name, options)}; })
      .def("count", [](Self self, Name name, std::size_t value, Options options) {
        return self->count(name, value, options);
      });
}

}  // namespace tandem::python
