// The tests that cannot run on Windows, or under Wine, each with its reason.

#include <gtest/gtest.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace tandem::test {
namespace {

struct Skip {
  std::string_view reason;
  /// Each is a part of "Suite.Test".
  std::vector<std::string_view> names;
};

std::vector<Skip> skips() {
  return {
      {"it tests the scripts that install Linux's packages", {"Systems.", "TheRunScriptAddsPocl"}},
      {"it runs Linux's own programs, or a shell script in place of one. The suite windows has its "
       "counterpart",
       {"ChildProcess.", "AFailingEncoderIsQuoted"}},
      {"it runs Linux's own programs",
       {"ALocaleWithDecimalCommas", "WithoutTheProbeProgramMeanHostCopy", "AreProbedUnderEveryLayer",
        "ADescriptionThatCannotBeWritten", "AFullDiskIsNamed"}},
      {"it answers the dialog with a script in place of zenity. The suite windows works the real dialog",
       {"FilesOpenInTheirPlacesByKey", "AMeasuredSceneIsSavedAs", "SlicesWindowLabelsAndCrop"}},
      {"it runs CMake and a compiler, which a cross-build does not have on Windows",
       {"Package.", "DocumentedCode."}},
      {"it finds open files through /proc",
       {"GoesStraightToAFileWithNoName", "ACorruptSpillIsNamed", "GivesBackTheDisk",
        "InTheBackgroundFailsAsClearly", "ObjectsComeAndGoWhileKernelsHoldOthers", "AHangUpThatWasIgnored",
        "ASignalFinishesEveryOutput", "AKilledRunLeavesTheOldFiles", "ItsEncoderOutlivesASignal"}},
      {"under Wine, /proc counts the messages to Wine's server as a thread's reads and writes",
       {"NeverTouchesItOnThisThread", "IsSpilledAheadOfNeed"}},
      {"it is about Linux's cgroups, or names Linux's packages",
       {"RespectTheTightestCgroup", "SaysWhyADeviceBelowOpenCl12"}},
      {"it needs ffmpeg, or a shell script in its place",
       {"Video.AfterAFailure", "Video.WithoutItsEncoder", "Video.OnceFinished",
        "Video.RefusesAWrongPicture"}},
      {"it replaces a file that libtiff holds open, which Windows forbids", {"AllThePlanesOfAnStk"}},
      {"it needs a device under /dev",
       {"RefusedEvenIfItNeverEnds", "StandardOutputIsWrittenTo", "ErrorsNameTheFileAndTheCause",
        "AFilePastALimitIsRefused"}},
      {"MinGW cannot make symbolic links",
       {"WritingThroughALink", "ALinkToAFileThatDoesNotExistYet", "Files.AReadOnlyFileIsNeverReplaced",
        "AnOutputReplacesOnlyItsOwnKind", "NoOutputReplacesAnInput", "TwoOutputsNeverShareAFile",
        "EmbedReplacesOnlyAWritablePng", "WhatFailsOrIsStoppedChangesNoFile"}},
      {"Windows has access lists in place of modes",
       {"TheModeThatTheUmaskAsksFor", "SavingKeepsTheFilesMode", "KeepsAFullSizeCopyOnlyWhenAsked"}},
      {"it is about GLX, EGL or Mesa's OpenCL driver",
       {"SharesOnlyUnderOneWindowSystem", "ADriverOverMesaThat.", "OfAGlxProgram", "EnablesRusticl"}},
      {"Wine does not pass a Windows program's variables on to PoCL",
       {"CrashesInTheContextQuery", "PairTheDeviceThatTheSharingQueryNames"}},
      {"under Wine, PoCL refuses a sharing context before anything is imported",
       {"IsPoclAndEndsTheProcessOnImport"}},
      {"Windows does not tell an exit handler the status. The suite windows has its counterpart",
       {"ARunThatNeverDrawsReplacesNoPicture"}},
  };
}

class Skipper : public testing::EmptyTestEventListener {
  void OnTestStart(const testing::TestInfo& test) override {
    const std::string name = std::string(test.test_suite_name()) + '.' + test.name();
    for (const Skip& skip : skips()) {
      if (std::ranges::any_of(skip.names,
                              [&](std::string_view part) { return name.find(part) != std::string::npos; }))
        GTEST_SKIP() << skip.reason;
    }
  }
};

const bool is_listening = (testing::UnitTest::GetInstance()->listeners().Append(new Skipper), true);

}  // namespace
}  // namespace tandem::test
