// The viewer, inside an App of Python's.

#include <command_line.hpp>
#include <viewer.hpp>

#include "sources.hpp"

namespace tandem::python {

AppInfo viewer_info() { return viewer::program_info(std::nullopt); }

void bind_viewer(nb::module_& /*module*/, AppClass& app) {
  app.def("open_viewer",
          [](const HostedApp& self, const std::vector<nb::handle>& sources) {
            std::vector<viewer::HeldData> held;
            held.reserve(sources.size());
            for (const nb::handle source : sources) {
              held.push_back(nb::isinstance<HeldVolume>(source)
                                 ? viewer::HeldData{.volume = *nb::cast<const HeldVolume&>(source)}
                                 : viewer::HeldData{.points = *nb::cast<const HeldPoints&>(source)});
            }
            const GilRelease released;
            self.viewer() = [opened = std::make_shared<viewer::Viewer>(*self, std::nullopt, held)](
                                Frame& frame) { opened->run_frame(frame); };
          })
      .def(
          "run_viewer", [](const HostedApp& self, OnAppThread<Frame>& frame) { self.viewer()(*frame); },
          WithoutGil());
}

}  // namespace tandem::python
