// The screen of a notebook.

#include "bindings.hpp"

namespace tandem::python {

void bind_screen(nb::module_& module) {
  using Self = RemoteScreen&;
  nb::class_<RemoteScreen>(module, "RemoteScreen")
      .def(nb::init())
      .def("resize", &RemoteScreen::resize)
      .def("move_pointer", &RemoteScreen::move_pointer)
      .def("leave", &RemoteScreen::leave)
      .def("set_button", [](Self self, std::string_view name,
                            bool is_down) { self.set_button(enumerator<MouseButton>(name), is_down); })
      .def("scroll", &RemoteScreen::scroll)
      .def("set_key",
           [](Self self, std::string_view name, bool is_down) {
             name.size() == 1 ? self.set_key(name[0], is_down) : self.set_key(enumerator<Key>(name), is_down);
           })
      .def("type", &RemoteScreen::type)
      .def("picture", [](Self self) { return self.picture(); })
      .def("is_at_rest", &RemoteScreen::is_at_rest)
      .def("is_refined", &RemoteScreen::is_refined);
}

}  // namespace tandem::python
