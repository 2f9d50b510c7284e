// Frames, viewports, plots and measurements.

#include "fields.hpp"

namespace tandem::python {

void describe(const Fields& f, LegendEntry& entry) {
  f("text", entry.text)("color", entry.color)("is_struck", entry.is_struck);
}

void describe(const Fields& f, BarLayout& bar) {
  f("label", bar.label)("edge", bar.edge)("area", bar.area)("length", bar.length);
  f("thickness", bar.thickness)("ticks", bar.ticks)("hidden", bar.hidden);
}

void describe(const Fields& f, PlotAxis& axis) {
  f("title", axis.title)("scale", axis.scale)("range", axis.range)("ticks", axis.ticks);
}

void describe(const Fields& f, SeriesStyle& style) {
  f("name", style.name)("color", style.color)("stroke", style.stroke)("width", style.width);
}

void describe(const Fields& f, Plot& plot) {
  f("name", plot.name)("title", plot.title)("x", plot.x)("y", plot.y)("series", plot.series)("edge",
                                                                                             plot.edge);
  f("size", plot.size)("area", plot.area)("grid", plot.grid)("history", plot.history);
}

void describe(const Fields& f, CellArray& cells) { f.cells("values", cells.values, cells.size, "2d"); }

void describe(const Fields& f, Curve& curve) {
  f("y", curve.y)("x", curve.x)("x_start", curve.x_start)("x_step", curve.x_step);
}

void describe(const Fields& f, ValueCounts& counts) {
  describe(f("region", counts.region)("bins", counts.bins)("range", counts.range), counts.cells);
}

void describe(const Fields& f, Profile& profile) {
  describe(f("start", profile.from)("end", profile.to), profile.cells);
}

namespace {

using HeldViewport = OnAppThread<Viewport>;
using HeldFrame = OnAppThread<Frame>;
using Doubles = nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu>;
using Points2d = std::pair<std::vector<double>, std::vector<double>>;

template <class T>
std::optional<T> unless_none(const char* what, nb::handle value) {
  return value.is_none() ? std::nullopt : std::optional(Fields::convert<T>(what, value));
}

template <class Measurement>
Points2d plot_measured(HeldFrame& frame, std::string_view name, std::string_view series, nb::handle what,
                       nb::handle arrays) {
  const auto measurement = Fields::convert<Measurement>("what is plotted", what, arrays);
  const GilRelease released;
  Samples samples = frame->plot(name, series, measurement);
  return {std::move(samples.x), std::move(samples.y)};
}

std::optional<Statistics> frame_statistics(HeldFrame& frame, std::string_view name, nb::handle counts,
                                           nb::handle arrays) {
  const auto measured = Fields::convert<ValueCounts>("what is measured", counts, arrays);
  const GilRelease released;
  return frame->statistics(name, measured.cells, measured.region);
}

Picture frame_picture(HeldFrame& frame, std::optional<glm::ivec2> size, std::optional<float> scale,
                      nb::handle background) {
  const PictureOptions options{size, scale, unless_none<Color>("the background", background)};
  const GilRelease released;
  return frame->picture(options);
}

void bind_viewport(nb::module_& module) {
  using Self = HeldViewport&;
  nb::class_<HeldViewport>(module, "Viewport")
      .def("draw",
           [](Self self, std::string_view kind, nb::handle view, nb::handle arrays, std::string name,
              bool is_pickable) { draw_view(*self, kind, view, arrays, {std::move(name), is_pickable}); })
      .def("text", [](Self self, std::string line) { self->text(std::move(line)); })
      .def("title", [](Self self, std::string text) { self->title(std::move(text)); })
      .def("legend",
           [](Self self, nb::handle entries) {
             self->legend(Fields::convert<std::vector<LegendEntry>>("a legend", entries));
           })
      .def("legend_at", [](Self self, glm::vec2 pixel) { return self->legend_at(pixel); })
      .def("color_bar",
           [](Self self, nb::handle bar) { self->color_bar(Fields::convert<BarLayout>("a bar", bar)); })
      .def("size", [](Self self) { return self->size(); })
      .def("pointer", [](Self self) { return self->pointer(); })
      .def("position_at", [](Self self, glm::vec2 pixel) { return self->position_at(pixel); })
      .def("claim_drag", [](Self self) { return self->claim_drag(); })
      .def("claim_wheel", [](Self self) { self->claim_wheel(); })
      .def(
          "pick",
          [](Self self, std::optional<glm::vec2> pixel) { return pixel ? self->pick(*pixel) : self->pick(); },
          "pixel"_a.none(), WithoutGil())
      .def(
          "readout",
          [](Self self, std::optional<glm::vec2> pixel) {
            return pixel ? self->readout(*pixel) : self->readout();
          },
          "pixel"_a.none(), WithoutGil());
}

}  // namespace

void bind_frames(nb::module_& module, AppClass& app) {
  bind_viewport(module);
  using Self = HeldFrame&;
  using Name = std::string_view;
  nb::class_<HeldFrame>(module, "Frame")
      .def("whole", [](Self self) { return HeldViewport{*self}; })
      .def("viewport",
           [](Self self, const std::string& name, nb::handle area, const std::string& camera) {
             const ViewportOptions options{name, Fields::convert<Area>("a viewport's area", area), camera};
             const GilRelease released;
             return HeldViewport{self->viewport(options)};
           })
      .def("index", [](Self self) { return self->index(); })
      .def("advancing", [](Self self) { return self->advancing(); })
      .def("dt", [](Self self) { return self->dt(); })
      .def("time", [](Self self) { return self->time(); })
      .def("was_refined", [](Self self) { return self->was_refined(); })
      .def("key",
           [](Self self, Name name) {
             return name.size() == 1 ? self->key(name[0]) : self->key(enumerator<Key>(name));
           })
      .def("dropped_files", [](Self self) { return self->dropped_files(); })
      .def("describe_plot",
           [](Self self, nb::handle plot) { self->describe_plot(Fields::convert<Plot>("a plot", plot)); })
      .def(
          "plot_sample",
          [](Self self, Name name, Name series, std::optional<double> x, double y) {
            x ? self->plot(name, series, *x, y) : self->plot(name, series, y);
          },
          "name"_a, "series"_a, "x"_a.none(), "y"_a)
      .def("plot_points",
           [](Self self, Name name, Name series, const Doubles& x, const Doubles& y) {
             self->plot(name, series, std::span(x.data(), x.size()), std::span(y.data(), y.size()));
           })
      .def("plot_curve", plot_measured<Curve>)
      .def("plot_counts", plot_measured<ValueCounts>)
      .def("plot_profile", plot_measured<Profile>)
      .def("statistics", frame_statistics)
      .def("picture", frame_picture, "size"_a.none(), "scale"_a.none(), "background"_a.none());

  // A view's callback is given these. It passes a shared buffer or texture, whose `_arg` is an Arg.
  const auto use = [](gl::Name (GlScope::*how)(const Arg&)) {
    return [how](const Lent<GlScope>& gl, nb::handle shared) {
      const Arg object = *nb::cast<const Owned<Arg>&>(nb::getattr(shared, "_arg"));
      const GilRelease released;
      return (gl.operator->()->*how)(object);
    };
  };
  nb::class_<Lent<GlScope>>(module, "GlScope",
                            "Gives the `draw` of a GlCalls the GL names of shared objects.")
      .def("read", use(&GlScope::read), "shared"_a,
           "Returns the GL name of an object that GL will only read.")
      .def("write", use(&GlScope::write), "shared"_a, "Returns the GL name of an object that GL may change.")
      .def("overwrite", use(&GlScope::overwrite), "shared"_a,
           "Returns the GL name of an object of which GL will write every byte before it reads any.");

  app.def(
         "next_frame",
         [](const HostedApp& self) -> std::optional<HeldFrame> {
           const Frame* const frame = self.outside_callbacks().next_frame();
           return frame != nullptr ? std::optional(HeldFrame{*frame}) : std::nullopt;
         },
         WithoutGil())
      .def("draw_frame", [](const HostedApp& self) { self.outside_callbacks().draw_frame(); }, WithoutGil());
}

}  // namespace tandem::python
