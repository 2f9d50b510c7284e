// DICOM: a folder, or one file and the others of its series beside it.

#include <algorithm>
#include <map>

#include <tandem/core/detail/parallel.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/parts.hpp>
#include <tandem/io/detail/text.hpp>

#include "dicom/dicom_stacks.hpp"
#include "readers.hpp"
#include "signatures.hpp"

namespace tandem::formats {
namespace {

// The index of a disc stands for its folder.
bool stands_for_folder(const std::filesystem::path& path) {
  return is_directory(path) || to_lower(path.filename().string()) == "dicomdir";
}

// A file that was named comes first. If it has several frames, it is a volume by itself.
std::vector<DicomFile> read_dicom_files(const std::filesystem::path& path) {
  std::vector<DicomFile> files;
  std::vector<std::filesystem::path> paths;
  const std::filesystem::path folder = is_directory(path)       ? path
                                       : path.has_parent_path() ? path.parent_path()
                                                                : ".";
  if (stands_for_folder(path)) {
    visit_files(folder, [&](const std::filesystem::path& file) {
      paths.push_back(file);
      return true;
    });
  } else if (files.emplace_back(read_dicom_file(path)).frames.size() == 1) {
    paths = io::files_in(folder);
    std::erase_if(paths,
                  [&](const std::filesystem::path& other) { return other.filename() == path.filename(); });
  }
  std::ranges::sort(paths);
  const std::size_t first = files.size();
  files.resize(first + paths.size());
  run_in_parallel(paths.size(), [&](std::size_t i) {
    const bool is_dicom = is_dicom_file(paths[i], io::File(paths[i]).read_some(0, kib));
    files[first + i] = is_dicom ? read_dicom_file(paths[i]) : DicomFile{paths[i]};
  });
  return files;
}

// Parts go by the numbers of their series, such as "3", and then "3.2". A description or a UID could lead to
// the patient.
std::vector<std::string> names_of_stacks(const std::vector<DicomStack>& stacks) {
  std::map<std::int64_t, int> counts;
  std::vector<std::string> names;
  for (const DicomStack& stack : stacks) {
    const std::int64_t number = stack.first().file->series_number.value_or(0);
    const int count = ++counts[number];
    names.push_back(count == 1 ? std::to_string(number) : fmt::format("{}.{}", number, count));
  }
  return names;
}

// The stack with the file that was named, or else the one with the most slices.
std::size_t preferred_stack(const std::vector<DicomStack>& stacks, const DicomFile* named) {
  const auto merit = [&](const DicomStack& stack) {
    const bool is_named = std::ranges::any_of(stack.places, [&](const DicomPlace& place) {
      return std::ranges::count(place.slices, named, &DicomSlice::file) > 0;
    });
    return std::tuple(is_named, stack.places.size(), stack.places[0].slices.size());
  };
  return std::ranges::max_element(stacks, {}, merit) - stacks.begin();
}

// The name with one mark for each of its numbers, as "IM#" for "IM0012".
std::string name_pattern(const std::filesystem::path& path) {
  std::string pattern;
  for (const char letter : path.filename().string()) {
    if (!io::is_digit(letter) || !pattern.ends_with('#')) pattern += io::is_digit(letter) ? '#' : letter;
  }
  return pattern;
}

// Throws the fault of any file that may belong to the series of `slice`, and tells of the others.
void account_for_unread(const std::vector<DicomFile>& files, const DicomFile& slice, VolumeInfo& info) {
  std::size_t faulty = 0;
  std::size_t alike = 0;
  for (const DicomFile& file : files) {
    if (file.fault && (file.series_uid.empty() || file.series_uid == slice.series_uid))
      throw Error(*file.fault);
    faulty += file.fault ? 1 : 0;
    if (file.source || file.path.parent_path() != slice.path.parent_path()) continue;
    // A slice that is cut before its signature, or has lost it, looks like this.
    if (name_pattern(file.path) == name_pattern(slice.path)) {
      throw io::format_error(file.path,
                             "is named like the slices beside it, but is cut short or is not DICOM. Copy it "
                             "again, or move it to another folder.");
    }
    alike += file.path.extension() == slice.path.extension() ? 1 : 0;
  }
  if (faulty > 0)
    info.notes.push_back(
        fmt::format("{} of the files of other series cannot be read. Open one to see why.", faulty));
  if (alike > 0)
    info.notes.push_back(
        fmt::format("{} of the files among the slices are not DICOM, and are left out.", alike));
}

}  // namespace

io::SharedVolume open_dicom(const std::filesystem::path& path, const VolumeFileOptions& options) {
  const auto files = std::make_shared<const std::vector<DicomFile>>(read_dicom_files(path));
  const DicomFile* const named = stands_for_folder(path) ? nullptr : &files->front();
  std::vector<DicomStack> stacks = stack_dicom_slices(*files);
  const auto has_fault = [](const DicomFile& file) { return file.fault.has_value(); };
  const auto faulty = std::ranges::find_if(*files, has_fault);
  if (stacks.empty() && faulty != files->end()) throw Error(*faulty->fault);
  if (stacks.empty())
    throw io::format_error(path, "holds no DICOM image. Open the folder that has the slices.");

  const std::vector<std::string> names = names_of_stacks(stacks);
  const auto by_uid = std::ranges::find(
      stacks, options.part, [](const DicomStack& stack) { return stack.first().file->series_uid; });
  const std::string wanted =
      options.part.empty() || by_uid == stacks.end() ? options.part : names[by_uid - stacks.begin()];
  const io::PartChoice choice = io::choose_part(path, names, wanted, preferred_stack(stacks, named));
  VolumeInfo info{.name = path.string()};
  choice.record_in(info);
  account_for_unread(*files, *stacks[choice.index].first().file, info);
  return open_dicom_stack(files, std::move(stacks[choice.index]), std::move(info));
}

}  // namespace tandem::formats
