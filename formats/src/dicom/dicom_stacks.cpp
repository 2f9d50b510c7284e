#include "dicom/dicom_stacks.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <map>
#include <set>

namespace tandem::formats {
namespace {

using Slices = std::vector<DicomSlice>;

auto order_of(const DicomSlice& slice) {
  const DicomFrame& frame = *slice.frame;
  return std::tuple(frame.echo, frame.temporal_position, frame.acquisition, frame.instance, frame.index);
}

// A series may also hold a localizer, several orientations, or phase beside magnitude.
bool can_stack(const DicomSlice& a, const DicomSlice& b) {
  const auto form = [](const DicomSlice& slice) {
    const DicomPixels& pixels = slice.file->pixels;
    return std::tuple(pixels.columns, pixels.rows, pixels.samples, size_of(pixels.type),
                      slice.frame->component, slice.frame->position.has_value());
  };
  return form(a) == form(b) && glm::distance(a.frame->across, b.frame->across) < 1e-3 &&
         glm::distance(a.frame->down, b.frame->down) < 1e-3 &&
         glm::distance(a.frame->spacing, b.frame->spacing) < 1e-3 * a.frame->spacing.x;
}

std::vector<Slices> group_slices(const std::vector<DicomFile>& files) {
  std::map<std::pair<std::int64_t, std::string_view>, std::vector<Slices>> series;
  std::set<std::tuple<std::string_view, std::string_view, double, double, double, double>> seen;
  for (const DicomFile& file : files) {
    if (file.frames.empty()) continue;
    // A file that was copied twice counts once. Careless writers give all their slices one UID.
    const glm::dvec3 at = file.frames[0].position.value_or(glm::dvec3(0));
    if (!file.instance_uid.empty() &&
        !seen.emplace(file.series_uid, file.instance_uid, file.frames[0].instance, at.x, at.y, at.z).second)
      continue;
    std::vector<Slices>& groups = series[{file.series_number.value_or(0), file.series_uid}];
    for (const DicomFrame& frame : file.frames) {
      const DicomSlice slice{&file, &frame};
      const auto found =
          std::ranges::find_if(groups, [&](const Slices& group) { return can_stack(group[0], slice); });
      (found == groups.end() ? groups.emplace_back() : *found).push_back(slice);
    }
  }
  std::vector<Slices> all;
  for (auto& [key, groups] : series) std::ranges::move(groups, std::back_inserter(all));
  return all;
}

glm::dvec3 normal_of(const DicomFrame& frame) { return glm::normalize(glm::cross(frame.across, frame.down)); }

// Positions that are nearer than this along the normal are the same one, rounded.
double rounding_of(const DicomFrame& frame) {
  return std::min(frame.spacing.x, frame.thickness != 0 ? std::abs(frame.thickness) : frame.spacing.x) / 20;
}

std::vector<DicomPlace> places_of(Slices slices) {
  const DicomFrame& first = *slices[0].frame;
  const glm::dvec3 normal = normal_of(first);
  std::ranges::stable_sort(slices, {},
                           [&](const DicomSlice& slice) { return glm::dot(*slice.frame->position, normal); });
  std::vector<DicomPlace> places;
  for (const DicomSlice& slice : slices) {
    if (places.empty() ||
        glm::dot(*slice.frame->position - places.back().position, normal) > rounding_of(first))
      places.push_back({*slice.frame->position});
    places.back().slices.push_back(slice);
  }
  for (DicomPlace& place : places) std::ranges::stable_sort(place.slices, {}, order_of);
  return places;
}

DicomStack stack_in_order(Slices slices) {
  std::ranges::stable_sort(slices, {}, [](const DicomSlice& slice) {
    return std::pair(slice.frame->instance, slice.frame->index);
  });
  const DicomFrame& first = *slices[0].frame;
  const glm::dvec3 step =
      normal_of(first) * (first.thickness != 0 ? std::abs(first.thickness) : first.spacing.x);
  DicomStack stack{.is_placed = false};
  for (const DicomSlice& slice : slices)
    stack.places.push_back({step * static_cast<double>(stack.places.size()), {slice}});
  return stack;
}

// Echoes are channels if every place has each of them equally often.
std::size_t count_echoes(const std::vector<DicomPlace>& places) {
  const auto echo_of = [](const DicomSlice& slice) { return slice.frame->echo; };
  const Slices& first = places[0].slices;
  std::map<double, std::size_t> counts;
  for (const DicomSlice& slice : first) ++counts[echo_of(slice)];
  const bool is_regular =
      std::ranges::all_of(counts,
                          [&](const auto& count) { return count.second * counts.size() == first.size(); }) &&
      std::ranges::all_of(places, [&](const DicomPlace& place) {
        return std::ranges::equal(place.slices, first, {}, echo_of, echo_of);
      });
  return is_regular ? counts.size() : 1;
}

// Some places have more slices than others, as when two scans overlap or the last time step is unfinished.
// This divides them into passes that visit each place at most once: by their numbers if those tell, or else
// by turn.
std::vector<Slices> passes_over(const std::vector<DicomPlace>& places) {
  std::map<std::tuple<double, double, double, std::size_t>, Slices> passes;
  const auto numbers_of = [](const DicomSlice& slice) {
    return std::tuple(slice.frame->echo, slice.frame->temporal_position, slice.frame->acquisition);
  };
  const bool is_numbered = std::ranges::all_of(places, [&](const DicomPlace& place) {
    return std::ranges::adjacent_find(place.slices, {}, numbers_of) == place.slices.end();
  });
  for (const DicomPlace& place : places) {
    for (std::size_t turn = 0; turn < place.slices.size(); ++turn) {
      const DicomSlice& slice = place.slices[turn];
      passes[is_numbered ? std::tuple_cat(numbers_of(slice), std::tuple(std::size_t{0}))
                         : std::tuple(0.0, 0.0, 0.0, turn)]
          .push_back(slice);
    }
  }
  std::vector<Slices> all;
  all.reserve(passes.size());
  for (auto& [key, slices] : passes) all.push_back(std::move(slices));
  return all;
}

void add_stacks(const Slices& slices, std::vector<DicomStack>& stacks) {
  if (!slices[0].frame->position) return stacks.push_back(stack_in_order(slices));
  std::vector<DicomPlace> places = places_of(slices);
  const auto has_as_many = [&](const DicomPlace& place) {
    return place.slices.size() == places[0].slices.size();
  };
  if (std::ranges::all_of(places, has_as_many)) return stacks.push_back({std::move(places)});

  // Passes over the same places are the time steps of one stack.
  const std::size_t first_new = stacks.size();
  const auto is_same_place = [&](const DicomPlace& a, const DicomPlace& b) {
    return glm::distance(a.position, b.position) <= 2 * rounding_of(*slices[0].frame);
  };
  for (const Slices& pass : passes_over(places)) {
    std::vector<DicomPlace> visited;
    for (const DicomSlice& slice : pass) visited.push_back({*slice.frame->position, {slice}});
    const std::span added = std::span(stacks).subspan(first_new);
    const auto same = std::ranges::find_if(added, [&](const DicomStack& stack) {
      return std::ranges::equal(stack.places, visited, is_same_place);
    });
    if (same == added.end()) {
      stacks.push_back({std::move(visited)});
      continue;
    }
    for (std::size_t i = 0; i < pass.size(); ++i) same->places[i].slices.push_back(pass[i]);
  }
}

}  // namespace

std::vector<DicomStack> stack_dicom_slices(const std::vector<DicomFile>& files) {
  std::vector<DicomStack> stacks;
  for (const Slices& slices : group_slices(files)) add_stacks(slices, stacks);
  for (DicomStack& stack : stacks) stack.echoes = count_echoes(stack.places);
  return stacks;
}

}  // namespace tandem::formats
