// Cameras, which Python changes in place.

#include "fields.hpp"

namespace tandem::python {
namespace {

using Rows = std::array<glm::vec4, 4>;

template <auto Matrix>
Rows rows_of(const Projection& projection) {
  const glm::mat4 rows = glm::transpose(projection.*Matrix);
  return {rows[0], rows[1], rows[2], rows[3]};
}

template <class Enum>
void def_named(nb::class_<Camera>& camera, const char* name, Enum Camera::* field, const char* help) {
  camera.def_prop_rw(
      name, [field](const Camera& self) { return name_of(self.*field); },
      [field](Camera& self, std::string_view value) { self.*field = enumerator<Enum>(value); }, help);
}

}  // namespace

void bind_camera(nb::module_& module) {
  nb::class_<Camera> camera(
      module, "Camera",
      "Says from where a viewport is seen. Set any property at any time; the mouse does too.");
  def_named(camera, "mode", &Camera::mode, "'orbit', 'flat', or 'automatic' until the first data decides.");
  def_named(camera, "up", &Camera::up, "The axis that points up: 'y' or 'z'.");
  camera.def_rw("target", &Camera::target, "The point around which it turns.")
      .def_rw("distance", &Camera::distance,
              "From the target to the eye. At zero, the next frame aims at the data.")
      .def_rw("yaw", &Camera::yaw, "The angle around the up axis, in degrees.")
      .def_rw("pitch", &Camera::pitch, "The angle above the horizon, in degrees.")
      .def_rw("field_of_view", &Camera::field_of_view, "The angle from the bottom of the picture to the top.")
      .def_rw("fill", &Camera::fill, "A zoom factor for when it aims itself.")
      .def_rw("parallel", &Camera::parallel, "Takes the perspective out of an orbit camera.")
      .def_rw("shift", &Camera::shift, "Where the target appears, in heights of the picture from its middle.")
      .def_rw("y_down", &Camera::y_down,
              "Makes y run down the picture of a flat camera, as an image's rows do.")
      .def(
          "look_from",
          [](Camera& self, std::string_view side) { self.look_from(enumerator<StandardView>(side)); },
          "side"_a, "Looks from the 'front', 'back', 'left', 'right', 'top' or 'bottom', or 'isometric'.")
      .def(
          "fit",
          [](Camera& self, nb::handle bounds, float aspect) {
            self.fit(Fields::convert<Bounds>("bounds", bounds), aspect);
          },
          "bounds"_a, "aspect"_a,
          "Aims at the box between two corners, in a picture of this width over height.")
      .def("set_pixel_size", &Camera::set_pixel_size, "units"_a, "viewport_size"_a,
           "Makes it a flat camera under which a pixel is `units` wide.");

  nb::class_<Projection>(module, "Projection",
                         "A camera's matrices for one viewport, each as a list of rows.")
      .def_ro("size", &Projection::size, "The viewport's size in pixels.")
      .def_ro("eye", &Projection::eye, "The camera's position.")
      .def_prop_ro("view", rows_of<&Projection::view>, "From the world to eye space.")
      .def_prop_ro("projection", rows_of<&Projection::projection>, "From eye space to clip space.")
      .def_prop_ro("view_projection", rows_of<&Projection::view_projection>, "From the world to clip space.");
}

}  // namespace tandem::python
