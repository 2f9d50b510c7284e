#include "bindings.hpp"

NB_MODULE(_native, module) {
  using namespace tandem::python;
  module.doc() = "Tandem's C++ libraries, as the rest of this package uses them.";
  module.attr("version") = TANDEM_VERSION;
  // What daemon threads hold at exit is left to the system on purpose.
  nb::set_leak_warnings(false);
  translate_exceptions();

  bind_records(module);
  bind_camera(module);
  bind_sources(module);
  bind_screen(module);
  AppClass app = bind_app(module);
  bind_memory(module, app);
  bind_grids(module, app);
  bind_programs(module, app);
  bind_parameters(module, app);
  bind_frames(module, app);
  bind_viewer(module, app);
  module.def("watch_for_unwinding", watch_for_unwinding);
  module.def("note_fork", note_fork);
  module.def("is_forked", is_forked);
  module.def("begin_exit", [] {
    HostedApp::close_dropped();
    const GilRelease released;
    begin_exit();
  });
}
