#include <dcmtk/config/osconfig.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcrleerg.h>
#include <dcmtk/dcmdata/dctk.h>
#include <dcmtk/dcmjpeg/djencode.h>
#include <dcmtk/dcmjpls/djencode.h>
#include <openjpeg.h>

#include <fmt/ranges.h>

#include <tandem/io/detail/volume_pyramid.hpp>

#include "checks.hpp"

namespace tandem::test {
namespace {

struct Slice {
  double z = 0;
  /// Each pixel is its ramp plus this.
  int added = 0;
  std::vector<std::pair<DcmTagKey, std::string>> attributes;
  E_TransferSyntax syntax = EXS_LittleEndianExplicit;
};

class Dicom : public testing::Test {
 protected:
  static constexpr int columns = 9;
  static constexpr int rows = 6;

  Dicom() {
    DcmRLEEncoderRegistration::registerCodecs();
    DJEncoderRegistration::registerCodecs();
    DJLSEncoderRegistration::registerCodecs();
  }

  /// Names the files against the order in which they are written.
  std::filesystem::path write(const std::string& folder, const Slice& slice,
                              const std::function<void(DcmDataset&)>& change = {}) {
    DcmFileFormat file;
    DcmDataset& data = *file.getDataset();
    std::vector<std::pair<DcmTagKey, std::string>> attributes = {
        {DCM_SOPClassUID, UID_CTImageStorage},
        {DCM_SOPInstanceUID, fmt::format("1.2.{}", ++written_)},
        {DCM_PatientName, "Secret^Name"},
        {DCM_SeriesDescription, "Secret scan"},
        {DCM_SeriesInstanceUID, "1.3"},
        {DCM_SeriesNumber, "3"},
        {DCM_ImagePositionPatient, fmt::format("1\\2\\{}", slice.z)},
        {DCM_ImageOrientationPatient, R"(1\0\0\0\1\0)"},
        {DCM_PixelSpacing, R"(0.5\0.25)"},
        {DCM_PhotometricInterpretation, "MONOCHROME2"},
        {DCM_SamplesPerPixel, "1"},
        {DCM_Rows, std::to_string(rows)},
        {DCM_Columns, std::to_string(columns)},
        {DCM_BitsAllocated, "16"},
        {DCM_BitsStored, "16"},
        {DCM_HighBit, "15"},
        {DCM_PixelRepresentation, "1"}};
    attributes.insert(attributes.end(), slice.attributes.begin(), slice.attributes.end());
    for (const auto& [tag, value] : attributes) data.putAndInsertString(tag, value.c_str());
    put_pixels(data, ramp_values({columns, rows, 1}, slice.added));
    if (change) change(data);
    EXPECT_TRUE(data.chooseRepresentation(slice.syntax, nullptr).good());
    const std::filesystem::path path = scratch.write(fmt::format("{}/{}", folder, 1000 - written_), "");
    EXPECT_TRUE(file.saveFile(path.c_str(), slice.syntax).good());
    return path;
  }

  static void put_pixels(DcmDataset& data, const std::vector<int>& values) {
    const std::vector<Uint16> words(values.begin(), values.end());
    data.putAndInsertUint16Array(DCM_PixelData, words.data(), words.size());
  }

  void put_jpeg_2000(DcmDataset& data, int added) const {
    opj_image_cmptparm_t plane{.dx = 1, .dy = 1, .w = columns, .h = rows, .prec = 16, .sgnd = 1};
    opj_image_t* const image = opj_image_create(1, &plane, OPJ_CLRSPC_GRAY);
    image->x1 = columns;
    image->y1 = rows;
    std::ranges::copy(ramp_values({columns, rows, 1}, added), image->comps[0].data);
    opj_cparameters_t parameters;
    opj_set_default_encoder_parameters(&parameters);
    parameters.numresolution = 2;
    opj_codec_t* const codec = opj_create_compress(OPJ_CODEC_J2K);
    opj_stream_t* const stream = opj_stream_create_default_file_stream((scratch / "j2k").c_str(), OPJ_FALSE);
    EXPECT_TRUE(opj_setup_encoder(codec, &parameters, image) && opj_start_compress(codec, image, stream) &&
                opj_encode(codec, stream) && opj_end_compress(codec, stream));
    opj_stream_destroy(stream);
    opj_destroy_codec(codec);
    opj_image_destroy(image);

    std::string bytes = read_file(scratch / "j2k");
    bytes.resize((bytes.size() + 1) / 2 * 2);
    auto* const element = new DcmPixelData(DCM_PixelData);
    data.insert(element, OFTrue);
    auto* const items = new DcmPixelSequence(DCM_PixelSequenceTag);
    element->putOriginalRepresentation(EXS_JPEG2000LosslessOnly, nullptr, items);
    // The table of offsets is empty, and the frame is in two fragments.
    for (const std::string& part : {std::string(), bytes.substr(0, 40), bytes.substr(40)}) {
      auto* const item = new DcmPixelItem(DCM_PixelItemTag);
      items->insert(item);
      item->putUint8Array(reinterpret_cast<const Uint8*>(part.data()), part.size());
    }
  }

  std::shared_ptr<const VolumeSource> open(const std::string& name, std::string part = {}) const {
    return formats::open_volume(scratch / name, {.part = std::move(part)});
  }

  Scratch scratch;

 private:
  int written_ = 0;
};

TEST_F(Dicom, EachTransferSyntaxGivesTheSameVolumeAndSurvivesDamage) {
  for (const E_TransferSyntax syntax :
       {EXS_LittleEndianImplicit, EXS_LittleEndianExplicit, EXS_BigEndianExplicit,
        EXS_DeflatedLittleEndianExplicit, EXS_RLELossless, EXS_JPEGProcess14SV1, EXS_JPEGLSLossless,
        EXS_JPEG2000LosslessOnly}) {
    const std::string folder = DcmXfer(syntax).getXferID();
    SCOPED_TRACE(folder);
    std::filesystem::path last;
    for (const int z : {1, 0, 2}) {
      const Slice slice{
          3 + 2.5 * z, 100 * z - 30, {{DCM_RescaleSlope, "2"}, {DCM_RescaleIntercept, "-1024"}}, syntax};
      last = write(folder, slice, [&](DcmDataset& data) {
        if (syntax == EXS_JPEG2000LosslessOnly) put_jpeg_2000(data, slice.added);
      });
    }
    for (const auto& volume : {open(folder), formats::open_volume(last)}) {
      EXPECT_TRUE(
          has_values(*volume, {columns, rows, 3}, [](glm::ivec3 at) { return 2 * (ramp(at) - 30) - 1024; }));
      EXPECT_EQ(volume->info().type, ScalarType::int16);
      EXPECT_THAT(volume->info().spacing, is_near(0.25, 0.5, 2.5));
      EXPECT_THAT(volume->info().origin, is_near(-1, -2, 3));
      EXPECT_THAT(volume->info().directions[0], is_near(-1, 0, 0));
      EXPECT_THAT(volume->info().notes, testing::IsEmpty());
    }
    // Without its signature, a file is known only by its extension.
    const std::filesystem::path named = last.string() + ".dcm";
    rename(last, named);
    expect_damage_is_survived(named, scratch / folder);
  }
}

TEST_F(Dicom, EachSliceHasItsOwnRescaleAndOnlyItsStoredBits) {
  for (int z = 0; z < 3; ++z) {
    write("pet", {1.0 * z,
                  0x7000 + (4096 - 60),
                  {{DCM_RescaleSlope, fmt::format("{}.5", z)}, {DCM_BitsStored, "12"}, {DCM_HighBit, "11"}}});
  }
  EXPECT_TRUE(has_values(*open("pet"), {columns, rows, 3},
                         [](glm::ivec3 at) { return (ramp({at.x, at.y, 0}) - 60) * (at.z + 0.5); }));
}

TEST_F(Dicom, TiltedUnevenAndMissingSlicesLieWhereTheyWereTaken) {
  for (int z = 0; z < 3; ++z)
    write("tilt", {2.0 * z, 100 * z, {{DCM_ImageOrientationPatient, R"(1\0\0\0\0.8\-0.6)"}}});
  const auto tilted = open("tilt");
  EXPECT_THAT(tilted->info().directions[1], is_near(0, -0.8, -0.6));
  EXPECT_THAT(tilted->info().directions[2] * tilted->info().spacing.z, is_near(0, 0, 2));

  // Each slice holds its own height, so a plane in the wrong place has the wrong value.
  for (const std::vector<double>& heights : {std::vector<double>{0, 1, 2, 4, 5}, {0, 1, 2.5, 5}}) {
    const std::string folder = fmt::format("{}", fmt::join(heights, "-"));
    for (const double z : heights) write(folder, {z, static_cast<int>(100 * z)});
    EXPECT_TRUE(has_values(*open(folder), {columns, rows, 6}, ramp)) << folder;
    EXPECT_THAT(open(folder)->info().notes, mentions("resampled to 6 planes, 1 mm apart"));
  }
  for (const double z : {0.0, 0.6, 1.3, 1.9, 2.5}) write("rounded", {z});
  EXPECT_EQ(open("rounded")->info().spacing.z, 0.625);
  for (const double z : {0.0, 1.0, 1e6}) write("absurd", {z});
  EXPECT_TRUE(is_refused(scratch / "absurd", "too unevenly spaced"));
  write("tilt",
        {1,
         0,
         {{DCM_ImagePositionPatient, R"(30\2\1)"}, {DCM_ImageOrientationPatient, R"(1\0\0\0\0.8\-0.6)"}}});
  EXPECT_TRUE(is_refused(scratch / "tilt", "not in line"));
}

TEST_F(Dicom, SeriesAndLocalizersArePartsThatNameNoPatient) {
  for (int z = 0; z < 4; ++z) write("disc/a", {1.0 * z, 100 * z});
  write("disc/a", {0, 0, {{DCM_ImageOrientationPatient, R"(0\1\0\0\0\-1)"}}});
  std::filesystem::path other;
  for (int z = 0; z < 2; ++z)
    other =
        write("disc/a", {1.0 * z, 100 * z + 7, {{DCM_SeriesInstanceUID, "1.4"}, {DCM_SeriesNumber, "1"}}});
  copy(scratch / "disc/a", scratch / "disc/copy");
  scratch.write("disc/README", "Open it with the viewer.");

  const auto largest = open("disc");
  EXPECT_TRUE(has_values(*largest, {columns, rows, 4}, ramp));
  EXPECT_THAT(largest->info().parts, testing::ElementsAre("1", "3", "3.2"));
  for (const auto& volume : {open("disc", "1"), open("disc", "1.4"), formats::open_volume(other)})
    EXPECT_TRUE(has_values(*volume, {columns, rows, 2}, [](glm::ivec3 at) { return ramp(at) + 7; }));
  scratch.write("disc/a/LOCKFILE", "");
  EXPECT_THAT(open("disc")->info().notes, mentions("1 of the files among the slices are not DICOM"));
  const VolumeIdentity& identity = largest->identity();
  EXPECT_EQ(identity.files.size(), 4U);
  EXPECT_THAT(
      fmt::format("{} {} {} {}", largest->info().notes, identity.name, identity.part, identity.version),
      testing::AllOf(testing::HasSubstr("3.2"), testing::Not(testing::HasSubstr("Secret"))));
}

TEST_F(Dicom, ASeriesIsPrivateEvenWithoutAnOrientationAndLeavesNothingInTheCache) {
  for (int z = 0; z < 2; ++z) write("Secret", {1.0 * z, 0, {{DCM_ImageOrientationPatient, ""}}});
  const auto series = open("Secret");
  EXPECT_FALSE(series->info().is_anatomical);
  EXPECT_TRUE(series->info().is_private);
  EXPECT_TRUE(VolumePyramid(series, {}, {.cache_directory = scratch / "cache", .least_cached = 0}).wait(60));
  EXPECT_TRUE(std::filesystem::is_empty(scratch / "cache"));
}

TEST_F(Dicom, ASliceThatIsCutAnywhereIsRefusedAndNoReportHasItsPath) {
  write("Secret/a", {0});
  const std::filesystem::path slice = write("Secret/a", {1});
  const std::string whole = read_file(slice);
  const auto opened = open("Secret");
  const auto expect_private = [&](const std::function<void()>& read) {
    EXPECT_THAT(read, testing::Throws<Error>(testing::AllOf(
                          testing::Property(&Error::what, testing::HasSubstr(slice.string())),
                          testing::Property(&Error::redacted, testing::Not(testing::HasSubstr("Secret"))))));
  };
  for (const std::size_t size : {std::size_t{0}, std::size_t{100}, whole.size() - 9}) {
    write_file(slice, whole.substr(0, size));
    expect_private([&] { open("Secret"); });
    expect_private([&] { summarize(*opened); });
  }
}

TEST_F(Dicom, PixelsOfNoKnownSizeHaveTheirShapeAndNoUnit) {
  write("a", {.attributes = {{DCM_PixelSpacing, ""}, {DCM_PixelAspectRatio, R"(4\2)"}}});
  const auto volume = open("a");
  EXPECT_THAT(volume->info().spacing, is_near(1, 2, 1));
  EXPECT_EQ(volume->info().length_unit, "");
  EXPECT_THAT(volume->info().notes, mentions("--spacing"));
}

TEST_F(Dicom, RepeatedPositionsAreEchoesAndTimeStepsAndAnUnfinishedStepStandsApart) {
  for (const int time : {2, 0, 1}) {
    for (int i = 0; i < 6; ++i) {
      const int z = i / 2;
      const Slice slice{
          1.0 * z,
          100 * z + 1000 * time + 5000 * (i % 2),
          {{DCM_AcquisitionNumber, std::to_string(time)}, {DCM_EchoNumbers, std::to_string(i % 2)}}};
      write("whole", slice);
      if (i % 2 == 0 && (time < 2 || z < 2)) write("unfinished", slice);
    }
  }
  EXPECT_TRUE(
      has_values(*open("whole"), {columns, rows, 3}, [](glm::ivec3 at) { return ramp(at) + 7000; }, {1, 2}));
  EXPECT_EQ(open("unfinished")->info().time_steps, 2U);
  EXPECT_TRUE(has_values(*open("unfinished", "3.2"), {columns, rows, 2},
                         [](glm::ivec3 at) { return ramp(at) + 2000; }));
}

TEST_F(Dicom, AnEnhancedFileIsOrderedByItsFunctionalGroups) {
  const auto path = write("enhanced", {.attributes = {{DCM_NumberOfFrames, "6"}}}, [](DcmDataset& data) {
    const auto put = [&](const DcmTagKey& groups, int frame, const DcmTagKey& group, const DcmTagKey& tag,
                         const std::string& value) {
      DcmItem* item = nullptr;
      data.findOrCreateSequenceItem(groups, item, frame);
      item->findOrCreateSequenceItem(group, item);
      item->putAndInsertString(tag, value.c_str());
    };
    put(DCM_SharedFunctionalGroupsSequence, 0, DCM_PixelMeasuresSequence, DCM_PixelSpacing, R"(3\4)");
    std::vector<int> values;
    for (int frame = 0; frame < 6; ++frame) {
      const int z = 2 - frame / 2;
      const int time = 1 - frame % 2;
      put(DCM_PerFrameFunctionalGroupsSequence, frame, DCM_PlanePositionSequence, DCM_ImagePositionPatient,
          fmt::format(R"(0\0\{})", 5 * z));
      put(DCM_PerFrameFunctionalGroupsSequence, frame, DCM_FrameContentSequence, DCM_TemporalPositionIndex,
          std::to_string(time + 1));
      std::ranges::copy(ramp_values({columns, rows, 1}, 100 * z + 1000 * time), std::back_inserter(values));
    }
    put_pixels(data, values);
  });
  const auto volume = formats::open_volume(path);
  EXPECT_TRUE(
      has_values(*volume, {columns, rows, 3}, [](glm::ivec3 at) { return ramp(at) + 1000; }, {.time = 1}));
  EXPECT_THAT(volume->info().spacing, is_near(4, 3, 5));
}

TEST_F(Dicom, WhatWouldBeMisreadIsRefused) {
  EXPECT_TRUE(
      is_refused(write("a", {.attributes = {{DCM_ImageType, R"(ORIGINAL\PRIMARY\M\MOSAIC)"}}}), "dcm2niix"));
  EXPECT_TRUE(is_refused(write("b", {.attributes = {{DCM_NumberOfFrames, "1000000"}}}), "bytes of pixels"));
  EXPECT_TRUE(is_refused(write("c", {.attributes = {{DCM_Rows, "65535"}, {DCM_Columns, "65535"}}}), "limit"));
  EXPECT_TRUE(is_refused(write("d", {.attributes = {{DCM_Columns, "8"}}}), "bytes of pixels"));
  EXPECT_TRUE(is_refused(write("e", {.attributes = {{DCM_RescaleSlope, "one"}}}), "RescaleSlope"));
  for (const E_TransferSyntax syntax : {EXS_RLELossless, EXS_JPEGProcess14SV1, EXS_JPEGLSLossless}) {
    const auto path = write(DcmXfer(syntax).getXferID(), {.syntax = syntax}, [&](DcmDataset& data) {
      EXPECT_TRUE(data.chooseRepresentation(syntax, nullptr).good());
      for (const DcmTagKey& tag : {DCM_Rows, DCM_Columns}) data.putAndInsertUint16(tag, 20'000);
    });
    EXPECT_TRUE(is_refused(path, "does not hold the 20000 by 20000 pixels"));
  }
}

}  // namespace
}  // namespace tandem::test
