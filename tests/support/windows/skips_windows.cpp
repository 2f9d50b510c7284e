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
      {"it runs Linux's own programs. The suite windows has its counterpart", {"ChildProcess."}},
      {"it runs Linux's own programs",
       {"ALocaleWithDecimalCommas", "OfAProbeThatExitsAtOnce", "AreProbedUnderEveryLayer",
        "AFullDiskIsNamedAndCosts"}},
      {"it has a name that Windows forbids, and drops files as X does. ViewerWindow has its counterpart",
       {"FilesOpenInTheirPlacesByKey"}},
      {"it runs CMake and a compiler, which a cross-build does not have on Windows",
       {"Package.", "DocumentedCode."}},
      {"Windows has no signals. The suite windows sends Ctrl-C between frames, and closes the console",
       {"AHangUpThatWasIgnored", "ASignalFinishesEveryOutput", "ItsEncoderOutlivesASignal",
        "ASignalDoesNotWait"}},
      {"it finds another process's files through /proc. The suite windows has its counterpart",
       {"AKilledRunLeavesTheOldFiles"}},
      {"under Wine, a removed file keeps its name until it is closed. The suite windows shows that a kill "
       "frees it",
       {"AFileWithNoName", "KeepsAFullSizeCopyOnlyWhenAsked"}},
      {"Wine cannot make holes in a file", {"GivesBackTheDisk"}},
      {"under Wine, /proc counts the messages to Wine's server as a thread's reads and writes",
       {"NeverTouchesItOnThisThread", "IsSpilledAheadOfNeed"}},
      {"Assimp reads in a copy of the process, which Windows cannot make",
       {"OneOfVersionOneOpensWhole", "AMeshInMetresJoins", "AModelInLpsCoordinates", "AMeshOnAMap"}},
      {"on Windows, a name or an argument is always Unicode",
       {"ANameInAnyEncodingComesBack", "ANameThatIsNotUtf8"}},
      {"Windows has no cgroups", {"RespectTheTightestCgroup"}},
      {"Windows has no /dev",
       {"ADeviceThatNeverEnds", "StandardOutputIsWrittenTo", "ADeviceThatIsFull",
        "ADescriptionThatCannotBeWritten"}},
      {"neither MinGW's library nor Wine can make symbolic links",
       {"WritingThroughALink", "ALinkToAFileThatDoesNotExistYet", "Files.AReadOnlyFileIsNeverReplaced",
        "ASymbolicLink", "EmbedReplacesOnlyAWritablePng"}},
      {"Windows has access lists in place of modes",
       {"TheModeThatTheUmaskAsksFor", "SavingKeepsTheFilesMode", "ItsCacheHasModes"}},
      {"Windows has no X server, Wayland, EGL or rusticl",
       {"SharesOnlyUnderOneWindowSystem", "ADriverOverMesaThat.LooksFor", "MustBeEnabledIsEnabled",
        "OfAGlxProgram", "EnablesRusticl", "TheEndOfTheXServer", "NoDisplaySuggestsHeadless",
        "AWaylandSessionThatCannotBeReached"}},
      {"Wine does not pass a Windows program's variables on to the OpenCL of Linux",
       {"AMissingDriverSaysWhatToInstall", "CrashesInTheContextQuery",
        "PairTheDeviceThatTheSharingQueryNames"}},
      {"under Wine, PoCL refuses a sharing context before anything is imported",
       {"IsPoclAndEndsTheProcessOnImport"}},
      {"Windows does not tell an exit handler the status. The suite windows has its counterpart",
       {"ItsStatusTellsWhetherTheRunFailed"}},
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
