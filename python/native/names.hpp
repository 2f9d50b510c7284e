#pragma once

// Python spells an enumerator as a string, such as style="glow".

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <vector>

#include <tandem/tandem.hpp>

namespace tandem::python {

template <class Enum>
using Names = std::vector<std::pair<std::string_view, Enum>>;

#define TANDEM_NAMES(Enum, ...)                      \
  inline const Names<Enum>& names_of(Enum /*any*/) { \
    using enum Enum;                                 \
    static const Names<Enum> names{__VA_ARGS__};     \
    return names;                                    \
  }
#define N(name) {#name, name}
TANDEM_NAMES(Access, N(read), N(read_write), N(overwrite))
TANDEM_NAMES(CameraMode, N(automatic), N(orbit), N(flat))
TANDEM_NAMES(Charge, N(render), N(shared), N(other_card))
TANDEM_NAMES(CloudColor, N(automatic), N(rgb), N(height), N(intensity), N(classification))
TANDEM_NAMES(Corner, N(top_left), N(top_right), N(bottom_left), N(bottom_right))
TANDEM_NAMES(Cull, N(none), N(back), N(front))
TANDEM_NAMES(DeviceKind, N(gpu), N(accelerator), N(cpu))
TANDEM_NAMES(Edge, N(left), N(right), N(top), N(bottom))
TANDEM_NAMES(FlowDirection, N(both), N(forward), N(backward))
TANDEM_NAMES(GridEdges, N(fixed), N(periodic))
TANDEM_NAMES(Key, N(left), N(right), N(up), N(down), N(enter), N(escape), N(backspace), N(page_up),
             N(page_down), N(shift), N(control), N(alt))
TANDEM_NAMES(Minify, N(average), N(maximum))
TANDEM_NAMES(MouseButton, N(left), N(right), N(middle))
TANDEM_NAMES(PointStyle, N(automatic), N(spheres), N(glow), N(dots))
TANDEM_NAMES(Primitive, N(points), N(lines), N(line_strip), N(triangles), N(triangle_strip))
TANDEM_NAMES(Priority, N(low), N(normal), N(high))
TANDEM_NAMES(Sampler::Edge, N(clamp), N(zero), N(repeat), N(mirror))
TANDEM_NAMES(Sampler::Filter, N(nearest), N(linear))
TANDEM_NAMES(ScalarKind, N(unchecked), N(structure), N(signed_integer), N(unsigned_integer), N(floating))
TANDEM_NAMES(ScalarType, N(int8), N(uint8), N(int16), N(uint16), N(int32), N(uint32), N(int64), N(uint64),
             N(float16), N(float32), N(float64))
TANDEM_NAMES(StandardView, N(front), N(back), N(left), N(right), N(top), N(bottom), N(isometric))
TANDEM_NAMES(Stroke, N(solid), N(dashed), N(dotted), N(markers), N(bars))
TANDEM_NAMES(TexelFormat, N(r8), N(r16), N(r16ui), N(r16i), N(r32f), N(r32ui), N(rgba8), N(rgba16f),
             N(rgba32f))
TANDEM_NAMES(ToneMap, N(filmic), N(reinhard), N(clip))
TANDEM_NAMES(TransferPreset, N(automatic), N(tissue), N(bone), N(x_ray), N(fire), N(diverging))
TANDEM_NAMES(UpAxis, N(y), N(z))
TANDEM_NAMES(VolumeMode, N(blend), N(maximum), N(surface))
TANDEM_NAMES(WhenFull, N(drop_oldest), N(wait))
#undef N
#undef TANDEM_NAMES

/// Throws `invalid_argument`, listing the names, for any other.
template <class Value>
Value find_named(const Names<Value>& names, std::string_view name) {
  std::string listed;
  for (const auto& [spelling, value] : names) {
    if (spelling == name) return value;
    listed += fmt::format("{}'{}'", listed.empty() ? "" : ", ", spelling);
  }
  throw Error(ErrorCode::invalid_argument, std::string(name),
              fmt::format("'{}' is none of {}.", name, listed));
}

template <class Enum>
Enum enumerator(std::string_view name) {
  return find_named(names_of(Enum{}), name);
}

template <class Enum>
std::string_view name_of(Enum value) {
  const Names<Enum>& names = names_of(value);
  const auto found = std::ranges::find(names, value, &Names<Enum>::value_type::second);
  return found != names.end() ? found->first : "unknown";
}

}  // namespace tandem::python
