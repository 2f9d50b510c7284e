// The pages of one TIFF file, or of each in a folder, as the slices of a volume.

#include <algorithm>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/scalars.hpp>
#include <tandem/io/detail/text.hpp>
#include "readers.hpp"
#include "volumes/file_series.hpp"
#include "volumes/ome_tiff.hpp"
#include "volumes/tiff_dialects.hpp"
#include "volumes/tiff_planes.hpp"

namespace tandem::io {
namespace {

// A description that does not account for exactly these planes may be of a larger set. Its channels still
// alternate if they are its fastest axis.
Stack fitted_stack(const Stack& described, std::uint64_t count, VolumeInfo& info) {
  if (described.count() == count) return described;
  if (described.count() == 1 || count == 1) return {{{Stack::Kind::z, count}}};
  const Stack::Axis fastest = described.axes.front();
  const std::uint64_t channels =
      fastest.kind == Stack::Kind::channel && count % fastest.length == 0 ? fastest.length : 1;
  info.notes.push_back(fmt::format("The file describes {} planes, but has {}. They are taken as slices.",
                                   described.count(), count));
  return {{{Stack::Kind::channel, channels}, {Stack::Kind::z, count / channels}}};
}

// The pages of a file, without the thumbnails that only its dialect tells of.
std::vector<TiffPage> full_pages(TiffFile& file, const std::optional<TiffDescription>& dialect) {
  std::vector<TiffPage> pages = file.pages();
  if (dialect && dialect->may_have_thumbnails &&
      pages.size() == saturating_product(dialect->planes.count(), 2))
    std::erase_if(pages, [](const TiffPage& page) { return page.index % 2 == 1; });
  return pages;
}

// tifffile describes each array that is written to a file on that array's first page. Returns the pages of
// each, or else all the pages as one, as when the arrays are single slices.
std::vector<std::span<const TiffPage>> arrays_in(std::span<const TiffPage> pages) {
  std::vector<std::span<const TiffPage>> arrays;
  for (std::span<const TiffPage> rest = pages; !rest.empty(); rest = rest.subspan(arrays.back().size())) {
    const std::uint64_t count = describe_stack(rest.front()).planes.count() / rest.front().depth;
    if (!rest.front().description.starts_with('{') || count == 0 || count > rest.size()) return {pages};
    arrays.push_back(rest.first(count));
  }
  return arrays.size() == pages.size() && pages.front().depth == 1 ? std::vector{pages} : arrays;
}

// Opens what the XML of OME-TIFF describes. If that fails to fit, it leaves the image's placement in
// `unfitted`.
SharedVolume try_ome(const std::filesystem::path& name, const std::filesystem::path& member,
                     const std::vector<TiffPage>& pages, std::string_view part, TiffDescription& unfitted) {
  const std::optional<OmeDocument> document = parse_ome_xml(member, pages.front().description);
  if (!document) return nullptr;
  const auto names_other_files = [](const OmeImage& image) {
    return std::ranges::any_of(image.runs, [](const OmeRun& run) { return !run.file.empty(); });
  };
  // The files of a folder that each describe only themselves are sorted by their names.
  if (name == member || !document->metadata_file.empty() ||
      std::ranges::any_of(document->images, names_other_files)) {
    if (SharedVolume volume = open_ome_tiff(name, member, pages, *document, part)) return volume;
  }
  if (document->images.empty()) {
    unfitted.info.notes.push_back(
        fmt::format("The file's axes are described in '{}', which is missing. Its pages are taken as slices.",
                    short_excerpt(document->metadata_file)));
  } else {
    unfitted = {.planes = without_samples(document->images.front().planes, pages.front().channels),
                .info = document->images.front().info};
  }
  return nullptr;
}

SharedVolume open_tiff_file(const std::filesystem::path& path, std::string_view part) {
  TiffFile file(path);
  const std::optional<TiffDescription> dialect = describe_dialect(file);
  const std::vector<TiffPage> all = full_pages(file, dialect);
  const std::vector<std::span<const TiffPage>> arrays = arrays_in(all);
  std::optional<PartChoice> choice;
  if (arrays.size() > 1)
    choice = choose_part(path, distinct_names(std::vector<std::string>(arrays.size())), part);
  const std::span<const TiffPage> pages = arrays[choice ? choice->index : 0];
  TiffDescription description = dialect ? *dialect : describe_stack(pages.front());
  if (SharedVolume volume = try_ome(path, path, all, part, description)) return volume;

  if (description.has_channels_as_columns) {
    throw format_error(path,
                       "stores its channels as the columns of its pages. Save it with them before y and x, "
                       "or with tifffile's planarconfig='contig'.");
  }
  VolumeInfo& info = description.info;
  info.name = path.string();
  if (choice) choice->record_in(info);
  TiffPlanes planes;
  planes.add_file(path);
  for (const TiffPage& page : pages) planes.append(0, page);
  if (planes.planes.size() == 1 && description.run_length > 1)
    return open_run_of_slices(pages.front(), fitted_stack(description.planes, description.run_length, info),
                              info);
  bool samples_are_slices = false;
  if (planes.planes.size() == 1 && description.may_have_slices_as_samples && !choice) {
    PartChoice reading = choose_part(path, {"slices", "colours"}, part);
    if (part.empty()) {
      reading.note =
          "The file's planes may be slices or colours. They are taken as slices, and --part colours "
          "reads them as channels.";
    }
    reading.record_in(info);
    samples_are_slices = reading.index == 0;
  }
  const Stack stack = fitted_stack(description.planes, planes.planes.size(), info);
  return std::move(planes).open(stack, std::move(info), samples_are_slices);
}

// Whether the slices that a lone page describes follow its pixels. They may also be in other files.
bool hides_slices(const File& file, std::span<const TiffPage> pages) {
  const TiffPage& page = pages.front();
  const std::uint64_t count = describe_stack(page).run_length;
  const Bytes slice_size =
      saturating_product(Bytes{page.width} * page.height, size_of(page.type) * page.channels);
  return pages.size() == 1 && count > 1 && !page.is_compressed &&
         saturating_sum(page.data_offset, saturating_product(slice_size, count)) <= file.size();
}

SharedVolume open_tiff_folder(const std::filesystem::path& folder, std::string_view part) {
  std::vector<std::filesystem::path> files = files_in(folder);
  std::erase_if(files, [](const auto& file) { return !is_one_of(lower_extension(file), ".tif|.tiff"); });
  if (files.empty()) {
    throw format_error(folder,
                       "is a folder without TIFF slices. Name a volume file, or a folder of .tif files.");
  }
  const std::filesystem::path member =
      std::ranges::min(files, natural_less, [](const auto& path) { return path.string(); });
  TiffFile member_file(member);
  const std::optional<TiffDescription> dialect = describe_dialect(member_file);
  const std::vector<TiffPage> member_pages = full_pages(member_file, dialect);
  TiffDescription description = dialect ? *dialect : describe_stack(member_pages.front());
  if (SharedVolume volume = try_ome(folder, member, member_pages, part, description)) {
    // Files beyond the set that the XML lists would be passed over in silence.
    if (volume->identity().files.size() >= files.size() || volume->info().parts.size() > 1) return volume;
    description = {.info = {.spacing = volume->info().spacing, .length_unit = volume->info().length_unit}};
    if (volume->identity().files.size() > 1 || member_pages.size() > 1) {
      throw format_error(folder,
                         "holds more than one set of OME-TIFF files. Name a file of the set that you want.");
    }
  }

  const FileSeries series = sort_series(folder, std::move(files), part);
  VolumeInfo& info = description.info;
  info.name = folder.string();
  if (series.position) series.position->record_in(info);
  if (!series.channel_names.empty()) info.channel_names = series.channel_names;
  info.notes.insert(info.notes.end(), series.notes.begin(), series.notes.end());
  TiffPlanes planes;
  std::size_t in_first_file = 0;
  bool is_even = true;
  for (const std::filesystem::path& path : series.files) {
    const std::uint32_t file = planes.add_file(path);
    TiffFile slices(path);
    const std::uint64_t run_length = describe_dialect(slices).value_or(TiffDescription()).run_length;
    const std::vector<TiffPage> pages = full_pages(slices, dialect);
    if (run_length > 1 || hides_slices(slices.file(), pages))
      throw format_error(folder,
                         "has files that each hold a stack behind a single page. Name one of them instead.");
    for (const TiffPage& page : pages) planes.append(file, page);
    if (file == 0) in_first_file = planes.planes.size();
    is_even = is_even && planes.planes.size() == planes.files.size() * in_first_file;
  }
  const std::uint64_t count = planes.planes.size();
  const bool names_are_slices = series.axes.count() == series.axes.length(Stack::Kind::z);
  if (!is_even && !names_are_slices)
    throw format_error(folder, "has files of different numbers of pages. Name one of them instead.");
  // A description may be of the whole folder, or of each file.
  Stack stack;
  if (!is_even || (names_are_slices && description.planes.count() == count)) {
    stack = fitted_stack(description.planes, count, info);
  } else {
    stack = fitted_stack(description.planes, in_first_file, info);
    if (stack.length(Stack::Kind::z) > 1 && series.axes.length(Stack::Kind::z) > 1)
      info.notes.emplace_back(
          "Each file holds a stack, and the stacks are joined along z. Name one file to see it alone.");
    stack.axes.insert(stack.axes.end(), series.axes.axes.begin(), series.axes.axes.end());
  }
  return std::move(planes).open(stack, std::move(info));
}

}  // namespace

bool is_tiff_start(std::string_view bytes) {
  using namespace std::string_view_literals;
  return is_one_of(bytes.substr(0, 4), "II*\0|MM\0*|II+\0|MM\0+"sv);
}

SharedVolume open_tiff_stack(const std::filesystem::path& file_or_folder, const VolumeFileOptions& options) {
  return (std::filesystem::is_directory(file_or_folder) ? open_tiff_folder : open_tiff_file)(file_or_folder,
                                                                                             options.part);
}

}  // namespace tandem::io
