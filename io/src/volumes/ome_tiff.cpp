// Finds the planes of an OME image in its files. Each image of a set is a part.

#include "volumes/ome_tiff.hpp"

#include <map>
#include <set>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/storage.hpp>
#include <tandem/io/detail/text.hpp>
#include "readers.hpp"
#include "volumes/tiff_planes.hpp"

namespace tandem::io {
namespace {

// The z, the channel and the time step of a plane, in the order of Stack::Kind.
using PlanePlace = std::array<std::uint64_t, 3>;

PlanePlace place_of(const Stack& stack, std::uint64_t index) {
  PlanePlace place{};
  for (const auto& [kind, length] : stack.axes) {
    place[static_cast<std::size_t>(kind)] = index % length;
    index /= length;
  }
  return place;
}

// Reads the XML of a companion file, or of a TIFF's first page.
std::optional<OmeDocument> ome_document_in(const std::filesystem::path& path) {
  const File file(path);
  if (is_tiff_start(file.read_some(0, 4)))
    return parse_ome_xml(path, TiffFile(path).pages().front().description);
  constexpr Bytes longest_companion = 256 * mib;
  if (file.size() > longest_companion)
    throw over_limit(path, "more than {} of OME-XML", format_bytes(longest_companion));
  return parse_ome_xml(path, decode_text(file.read_some(0, longest_companion)));
}

// Gives images that do not say where their planes are the pages in order. Returns whether those add up.
bool share_pages(std::vector<OmeImage>& images, const std::vector<TiffPage>& pages) {
  std::uint64_t next = 0;
  for (OmeImage& image : images) {
    if (next >= pages.size()) return false;
    const std::uint64_t count = without_samples(image.planes, pages[next].channels).count();
    image.runs = {{.first_page = pages[next].index, .count = count}};
    next = saturating_sum(next, count);
  }
  return next == pages.size();
}

// The planes of one image that its files hold.
class OmePlanes {
 public:
  OmePlanes(const std::filesystem::path& xml_file, const std::filesystem::path& member,
            const std::vector<TiffPage>& member_pages)
      : xml_file_(xml_file), member_(member), member_pages_(member_pages), neighbours_(xml_file) {}

  bool is_in_member(const OmeRun& run) const {
    const std::string name = run.file.empty() ? xml_file_.filename().string() : run.file;
    return to_lower(name) == to_lower(member_.filename().string());
  }

  void add(const OmeImage& image, const OmeRun& run) {
    const Listed& listed = list(run);
    if (listed.pages.empty() || run.count == 0) return;
    const std::filesystem::path& path = tiff.files[listed.file];
    const std::span<const TiffPage> pages(
        std::ranges::lower_bound(listed.pages, run.first_page, {}, &TiffPage::index), listed.pages.end());
    if (pages.size() < run.count.value_or(1))
      throw cut_file(path, "it lacks some of the pages that its OME-XML lists");
    const Stack stack = without_samples(image.planes, pages.front().channels);
    if (stack.count() > most_tiff_planes) throw over_limit(path, "more than {} planes", most_tiff_planes);
    const auto [z, channel, time] = run.first_plane;
    const std::uint64_t first = stack.index_of({channel, time}, z);
    if (place_of(stack, first) != run.first_plane || run.count.value_or(1) > stack.count() - first)
      throw damaged_file(xml_file_, "its OME-XML lists planes beyond the size of their image");
    const std::uint64_t count =
        run.count.value_or(std::min<std::uint64_t>(pages.size(), stack.count() - first));
    for (std::uint64_t i = 0; i < count; ++i) {
      if (!found.emplace(unfolded(image, place_of(stack, first + i)), tiff.take(listed.file, pages[i]))
               .second &&
          count > 1)
        throw damaged_file(xml_file_, "its OME-XML lists a plane twice");
    }
    listed_count = stack.count();
  }

  TiffPlanes tiff;
  std::map<PlanePlace, TiffPlane> found;
  std::uint64_t listed_count = 0;
  std::vector<std::string> absent_files;

 private:
  struct Listed {
    std::uint32_t file = 0;
    std::vector<TiffPage> pages;
  };

  // An axis that is stored within z or time becomes the fastest channels.
  static PlanePlace unfolded(const OmeImage& image, PlanePlace place) {
    const auto [z, channel, time] = place;
    return {z / image.within_z,
            (channel * image.within_time + time % image.within_time) * image.within_z + z % image.within_z,
            time / image.within_time};
  }

  const Listed& list(const OmeRun& run) {
    const auto [entry, is_new] = files_.try_emplace(run.file);
    if (!is_new) return entry->second;
    const std::optional<std::filesystem::path> path = is_in_member(run)  ? member_
                                                      : run.file.empty() ? xml_file_
                                                                         : neighbours_.look_for(run.file);
    if (path) {
      const bool is_known = path == member_ && !member_pages_.empty();
      entry->second = {tiff.add_file(*path), is_known ? member_pages_ : TiffFile(*path).pages()};
      for (TiffPage& page : entry->second.pages) page.description = std::string();
    } else {
      absent_files.push_back(run.file);
    }
    return entry->second;
  }

  const std::filesystem::path& xml_file_;
  const std::filesystem::path& member_;
  const std::vector<TiffPage>& member_pages_;
  DataFiles neighbours_;
  std::map<std::string, Listed> files_;
};

// An acquisition may have been stopped, or only some of its files copied. Channels and time steps that have
// no plane are left out, and so are the slices beyond the first and the last that there are.
Stack arrange_planes(OmePlanes& planes, VolumeInfo& info) {
  std::array<std::set<std::uint64_t>, 3> used;
  for (const auto& entry : planes.found) {
    for (std::size_t axis = 0; axis < 3; ++axis) used[axis].insert(entry.first[axis]);
  }
  const std::vector<std::uint64_t> channels(used[1].begin(), used[1].end());
  const std::vector<std::uint64_t> times(used[2].begin(), used[2].end());
  const std::uint64_t first_z = *used[0].begin();
  const Stack stack{{{Stack::Kind::z, *used[0].rbegin() - first_z + 1},
                     {Stack::Kind::channel, channels.size()},
                     {Stack::Kind::time, times.size()}}};
  if (stack.count() / 1024 > planes.found.size())
    throw damaged_file(info.name, "nearly all its planes are missing");
  planes.tiff.planes.resize(stack.count());
  const auto rank = [](const std::vector<std::uint64_t>& all, std::uint64_t value) -> std::size_t {
    return std::ranges::lower_bound(all, value) - all.begin();
  };
  for (const auto& [place, plane] : planes.found)
    planes.tiff
        .planes[stack.index_of({rank(channels, place[1]), rank(times, place[2])}, place[0] - first_z)] =
        plane;
  if (planes.found.size() == planes.listed_count) return stack;

  info.origin.z += static_cast<double>(first_z) * info.spacing.z;
  std::vector<std::string> names;
  for (const std::uint64_t channel : channels) {
    if (channel < info.channel_names.size()) names.push_back(info.channel_names[channel]);
  }
  info.channel_names = names;
  info.notes.push_back(
      fmt::format("Only {} of the image's {} planes are there. Channels and time steps without any are left "
                  "out, and other gaps "
                  "read as 0.",
                  planes.found.size(), planes.listed_count));
  if (!planes.absent_files.empty())
    info.notes.push_back(
        fmt::format("Files that belong to it are missing: {}.", list_of_parts(planes.absent_files)));
  return stack;
}

}  // namespace

SharedVolume open_ome_tiff(const std::filesystem::path& name, const std::filesystem::path& member,
                           const std::vector<TiffPage>& pages, OmeDocument document, std::string_view part) {
  std::filesystem::path xml_file = member;
  if (document.images.empty() && !document.metadata_file.empty()) {
    xml_file = DataFiles(member).look_for(document.metadata_file).value_or(member);
    document = ome_document_in(xml_file).value_or(OmeDocument());
  }
  std::vector<OmeImage>& images = document.images;
  const auto is_unplaced = [](const OmeImage& image) { return image.runs.empty(); };
  if (images.empty() || (std::ranges::all_of(images, is_unplaced) && !share_pages(images, pages)))
    return nullptr;
  std::erase_if(images, is_unplaced);

  OmePlanes planes(xml_file, member, pages);
  std::vector<std::string> names(images.size());
  std::ranges::transform(images, names.begin(), &OmeImage::name);
  // Someone who names the file of one stage position wants that position.
  const std::size_t in_member =
      std::ranges::find_if(images,
                           [&](const OmeImage& image) {
                             return std::ranges::any_of(
                                 image.runs, [&](const OmeRun& run) { return planes.is_in_member(run); });
                           }) -
      images.begin();
  const PartChoice choice = choose_part(name, distinct_names(names), part, in_member % images.size());
  const OmeImage& image = images[choice.index];
  for (const OmeRun& run : image.runs) planes.add(image, run);
  if (planes.found.empty() && !planes.absent_files.empty())
    DataFiles(xml_file).find(planes.absent_files.front());
  if (planes.found.empty()) throw damaged_file(name, "its OME-XML lists no planes");
  if (xml_file != member || pages.empty()) planes.tiff.add_file(xml_file);

  VolumeInfo info = image.info;
  info.name = name.string();
  choice.record_in(info);
  if (image.within_z > 1 || image.within_time > 1)
    info.notes.emplace_back(
        "The image has a further axis, such as angle or lifetime, which is read as channels.");
  const Stack stack = arrange_planes(planes, info);
  return std::move(planes.tiff).open(stack, std::move(info));
}

SharedVolume open_ome_companion(const std::filesystem::path& path, const VolumeFileOptions& options) {
  if (SharedVolume volume =
          open_ome_tiff(path, path, {}, ome_document_in(path).value_or(OmeDocument()), options.part))
    return volume;
  throw format_error(
      path,
      "is OME-XML that names no TIFF files. Convert it with Bio-Formats: `bfconvert IN.ome OUT.ome.tif`.");
}

}  // namespace tandem::io
