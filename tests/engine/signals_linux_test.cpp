#include <array>
#include <csignal>
#include <stdexcept>

#include "runs.hpp"

namespace tandem::test {

class SignalHandlers : public Runs {
 protected:
  static constexpr std::array numbers{SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
  static inline volatile std::sig_atomic_t calls = 0;

  ~SignalHandlers() override {
    for (const int number : numbers) std::signal(number, SIG_DFL);
  }

  static void install_own() {
    struct sigaction action{};
    action.sa_sigaction = [](int number, siginfo_t* details, void*) {
      if (details->si_signo == number) calls = calls + 1;
    };
    action.sa_flags = SA_SIGINFO;
    for (const int number : numbers) sigaction(number, &action, nullptr);
  }

  static void expect_own() {
    calls = 0;
    for (const int number : numbers) {
      struct sigaction action{};
      sigaction(number, nullptr, &action);
      ASSERT_NE(action.sa_flags & SA_SIGINFO, 0) << "signal " << number;
      std::raise(number);
    }
    EXPECT_EQ(calls, std::ssize(numbers));
  }
};

TEST_F(SignalHandlers, AreTheProgramsOwnAgainAfterARunThatSucceedsOrThrows) {
  install_own();
  EXPECT_EQ(run_with({}, painting(red)).status, 0);
  expect_own();
  EXPECT_EQ(run_with({}, [](App&) { throw std::runtime_error("failed"); }).status, 1);
  expect_own();
}

TEST_F(SignalHandlers, ThatTheProgramInstallsDuringARunAreKeptAfterIt) {
  const Outcome outcome = run_with({}, [](App& app) {
    install_own();
    painting(red)(app);
  });
  EXPECT_EQ(outcome.status, 0);
  expect_own();
}

}  // namespace tandem::test
