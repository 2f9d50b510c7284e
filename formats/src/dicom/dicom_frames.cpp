// Where the frames of a file lie, and how they are numbered and scaled.

#include <algorithm>
#include <glm/geometric.hpp>

#include <tandem/io/detail/format_errors.hpp>
#include <tandem/io/detail/text.hpp>

#include "dicom/dcmtk.hpp"

namespace tandem::formats {
namespace {

// An enhanced file keeps a frame's attributes in functional groups, either the frame's own or the shared
// ones. A classic file keeps them at its top.
struct FrameAttributes {
  const std::filesystem::path& path;
  DcmItem& top;
  DcmItem* shared;
  DcmItem* own;

  DcmItem* group(const DcmTagKey& sequence) const {
    DcmItem* found = first_item_of(own, sequence);
    if (found == nullptr) found = first_item_of(shared, sequence);
    return found != nullptr ? found : &top;
  }

  // Returns none if the attribute is absent. Any `count` of them will do if that is 0.
  std::vector<double> numbers(DcmItem* item, const DcmTagKey& tag, std::size_t count) const {
    std::string text = text_of(item, tag);
    // Some writers follow their locale. A comma has no other use here.
    std::ranges::replace(text, ',', '.');
    const std::optional<std::vector<double>> values = io::parse_reals(text, "\\ ");
    if (!values || (count != 0 && !values->empty() && values->size() != count) ||
        !std::ranges::all_of(*values, [](double value) { return std::abs(value) < 1e30; }))
      throw io::damaged_file(path, "its {} is not as DICOM has it", DcmTag(tag).getTagName());
    return *values;
  }
};

void read_plane(const FrameAttributes& attributes, DicomFrame& frame) {
  // Nuclear medicine keeps the position and the orientation with the detector.
  const auto placing = [&](const DcmTagKey& sequence, const DcmTagKey& tag, std::size_t count) {
    std::vector<double> values = attributes.numbers(attributes.group(sequence), tag, count);
    return values.empty() ? attributes.numbers(
                                first_item_of(&attributes.top, DCM_DetectorInformationSequence), tag, count)
                          : values;
  };
  if (const auto axes = placing(DCM_PlaneOrientationSequence, DCM_ImageOrientationPatient, 6);
      !axes.empty()) {
    const glm::dvec3 across(axes[0], axes[1], axes[2]);
    const glm::dvec3 down(axes[3], axes[4], axes[5]);
    if (glm::length(glm::cross(across, down)) < 0.5)
      throw io::damaged_file(attributes.path, "its rows and columns span no plane");
    frame.is_oriented = true;
    frame.across = glm::normalize(across);
    frame.down = glm::normalize(down);
  }
  if (const auto at = placing(DCM_PlanePositionSequence, DCM_ImagePositionPatient, 3); !at.empty()) {
    frame.position = {at[0], at[1], at[2]};
  } else if (const std::optional<double> location = number_of(&attributes.top, DCM_SliceLocation);
             location && std::abs(*location) < 1e30) {
    frame.position = glm::cross(frame.across, frame.down) * *location;
  }
  DcmItem* const measures = attributes.group(DCM_PixelMeasuresSequence);
  for (const DcmTagKey& tag :
       {DCM_PixelSpacing, DCM_ImagerPixelSpacing, DCM_NominalScannedPixelSpacing, DCM_PixelAspectRatio}) {
    // The distance between rows comes first.
    const std::vector<double> steps = attributes.numbers(measures, tag, 0);
    if (steps.empty() || steps.front() <= 1e-30 || steps.back() <= 1e-30) continue;
    frame.is_calibrated = tag != DCM_PixelAspectRatio;
    frame.spacing = glm::dvec2(steps.back(), steps.front()) / (frame.is_calibrated ? 1 : steps.back());
    break;
  }
  frame.thickness = number_of(measures, DCM_SpacingBetweenSlices).value_or(0);
  if (frame.thickness == 0) frame.thickness = number_of(measures, DCM_SliceThickness).value_or(0);
  if (std::abs(frame.thickness) > 1e30) frame.thickness = 0;
}

void read_numbering(const FrameAttributes& attributes, DicomFrame& frame) {
  DcmItem* const top = &attributes.top;
  frame.echo = attributes.own != nullptr
                   ? number_of(attributes.group(DCM_MREchoSequence), DCM_EffectiveEchoTime).value_or(0)
                   : number_of(top, DCM_EchoNumbers).value_or(0);
  frame.temporal_position = number_of(attributes.group(DCM_FrameContentSequence), DCM_TemporalPositionIndex)
                                .value_or(number_of(top, DCM_TemporalPositionIdentifier).value_or(0));
  frame.acquisition = number_of(top, DCM_AcquisitionNumber).value_or(0);
  frame.instance = number_of(top, DCM_InstanceNumber).value_or(0);
  const std::string kinds =
      text_of(attributes.group(DCM_MRImageFrameTypeSequence), DCM_ComplexImageComponent) + '\\' +
      text_of(top, DCM_ImageType);
  for (const std::string_view kind : split(kinds, "\\")) {
    if (!io::is_one_of(kind, "M|MAGNITUDE|P|PHASE|R|REAL|I|IMAGINARY")) continue;
    frame.component = kind[0];
    break;
  }
}

DicomFrame read_frame(const FrameAttributes& attributes) {
  DicomFrame frame;
  read_plane(attributes, frame);
  read_numbering(attributes, frame);
  DcmItem* const rescale = attributes.group(DCM_PixelValueTransformationSequence);
  for (const DcmTagKey& tag : {DCM_DoseGridScaling, DCM_RescaleSlope}) {
    for (const double slope : attributes.numbers(rescale, tag, 1))
      frame.slope = std::isnormal(slope) ? slope : 1;
  }
  for (const double intercept : attributes.numbers(rescale, DCM_RescaleIntercept, 1))
    frame.intercept = intercept;
  return frame;
}

// The frames of a classic file have one position between them. Returns how far each lies from it. Frames that
// stay in place are time steps.
std::vector<double> frame_offsets(const FrameAttributes& attributes, const DicomFrame& first,
                                  std::size_t count, DicomFile& file) {
  DcmItem* const top = &attributes.top;
  std::vector<double> offsets = attributes.numbers(top, DCM_GridFrameOffsetVector, count);
  double step = 1;
  if (offsets.empty()) {
    offsets = attributes.numbers(top, DCM_SliceVector, count);
    step = first.thickness != 0 ? first.thickness : first.spacing.x;
  }
  if (offsets.empty()) {
    const bool is_film = top->tagExists(DCM_FrameTime) || top->tagExists(DCM_FrameTimeVector) ||
                         text_of(top, DCM_Modality) == "NM";
    for (std::size_t i = 0; i < count; ++i) offsets.push_back(is_film ? 0 : static_cast<double>(i));
    if (!is_film)
      file.remarks.emplace_back("gives its frames no positions, so they are stacked in their order");
  }
  const double start = offsets[0];
  for (double& offset : offsets) offset = (offset - start) * step;
  return offsets;
}

}  // namespace

std::vector<DicomFrame> read_dicom_frames(DcmItem& data, std::size_t count, DicomFile& file) {
  FrameAttributes attributes{file.path, data, first_item_of(&data, DCM_SharedFunctionalGroupsSequence),
                             nullptr};
  DcmSequenceOfItems* groups = nullptr;
  data.findAndGetSequence(DCM_PerFrameFunctionalGroupsSequence, groups);
  std::vector<DicomFrame> frames;
  if (groups != nullptr && groups->card() > 0) {
    if (groups->card() != count)
      throw io::damaged_file(file.path, "it has {} frames, and describes {}", count, groups->card());
    while (frames.size() < count) {
      attributes.own = static_cast<DcmItem*>(groups->nextInContainer(attributes.own));
      frames.push_back(read_frame(attributes));
    }
  } else {
    frames.assign(count, read_frame(attributes));
    const DicomFrame first = frames[0];
    const std::vector<double> offsets =
        count > 1 ? frame_offsets(attributes, first, count, file) : std::vector<double>();
    for (std::size_t i = 0; i < offsets.size(); ++i)
      frames[i].position =
          first.position.value_or(glm::dvec3(0)) + glm::cross(first.across, first.down) * offsets[i];
  }
  for (std::size_t i = 0; i < count; ++i) frames[i].index = i;
  return frames;
}

}  // namespace tandem::formats
