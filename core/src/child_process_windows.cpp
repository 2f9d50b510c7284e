#include <tandem/core/detail/child_process.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <map>

#include <tandem/core/detail/files.hpp>
#include <tandem/core/detail/make_error.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/text.hpp>
#include <tandem/core/detail/windows_api.hpp>

// Boost.Process is not used here, because it starts a child before the child is in its job, lets it inherit
// every handle, and does not quote every argument.
namespace tandem {
namespace {

using windows::Handle;

/// The exit code of a child that `kill` has ended. It is the one that Ctrl-C gives.
constexpr DWORD killed = 0xC000013A;
/// MinGW's headers lack PROC_THREAD_ATTRIBUTE_JOB_LIST.
constexpr DWORD_PTR job_list_attribute = 0x0002000D;

/// Windows keeps its exceptions in this range, so that they differ from what programs return, -1 included.
bool is_exception(DWORD exit_code) {
  return exit_code >> 28 == 0xC || exit_code >> 16 == 0x8000 || exit_code >> 28 == 0xE;
}

/// The exceptions that have a signal's number, which is then what an ExitStatus holds.
struct KnownEnd {
  DWORD exception;
  int signal;
  std::string_view words;
};
constexpr std::array<KnownEnd, 3> known_ends{
    {{0xC0000005, SIGSEGV, "was ended by exception 0xC0000005 (access violation)"},
     {0xC0000409, SIGABRT, "was aborted"},
     {killed, 9, "was ended from outside"}}};

/// Quotes an argument so that the child's C library gives it back unchanged. Backslashes count only before a
/// quote.
std::wstring quote(std::wstring_view argument) {
  std::wstring text = L"\"";
  std::size_t backslashes = 0;
  for (const wchar_t character : argument) {
    if (character == L'"') text.append(backslashes + 1, L'\\');
    backslashes = character == L'\\' ? backslashes + 1 : 0;
    text += character;
  }
  return text.append(backslashes, L'\\') + L'"';
}

/// Windows wants the variables in order, and their names have no letter case.
std::wstring environment_block(const ChildOptions& options) {
  const auto is_before = [](const std::wstring& a, const std::wstring& b) {
    return CompareStringOrdinal(a.c_str(), -1, b.c_str(), -1, TRUE) == CSTR_LESS_THAN;
  };
  std::map<std::wstring, std::wstring, decltype(is_before)> variables;
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> own(GetEnvironmentStringsW(),
                                                                         FreeEnvironmentStringsW);
  for (std::wstring_view entry = own.get(); !entry.empty(); entry = entry.data() + entry.size() + 1) {
    // The variables that hold each drive's working directory start with '='.
    const std::size_t equals = entry.find(L'=', 1);
    if (equals != std::wstring_view::npos)
      variables.emplace(entry.substr(0, equals), entry.substr(equals + 1));
  }
  for (const auto& [name, value] : options.environment) {
    variables.erase(windows::widen(name));
    if (value) variables.emplace(windows::widen(name), windows::widen(*value));
  }
  std::wstring block;
  for (const auto& [name, value] : variables) block += name + L'=' + value + L'\0';
  return block + L'\0';
}

/// A file rather than a pipe, so that a child which prints a lot never waits for a reader. Each side has its
/// own handle, and so its own position. The file goes when both are closed.
struct Capture {
  Capture() {
    const std::filesystem::path path =
        std::filesystem::temp_directory_path() / windows::random_name(".tandem-tmp-");
    windows::OwnerOnly privately;
    reader = windows::to_descriptor(
        windows::open(path, {.access = GENERIC_READ | DELETE,
                             .disposition = CREATE_NEW,
                             .flags = FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE,
                             .security = privately.get()}));
    if (reader) writer = windows::open(path, {.access = GENERIC_WRITE});
    if (!writer) throw file_error("keep a program's output in", path, errno);
  }

  /// Line endings become "\n", as they were before the child's C library wrote them.
  std::string text() const {
    std::string bytes;
    std::array<char, 16384> piece{};
    for (std::int64_t count = 0;
         (count = read_at(reader, bytes.size(), std::as_writable_bytes(std::span(piece)))) > 0;)
      bytes.append(piece.data(), static_cast<std::size_t>(count));
    std::string text;
    for (const char character : bytes) {
      if (character == '\n' && text.ends_with('\r')) text.pop_back();
      text += character;
    }
    return text;
  }

  Descriptor reader;
  Handle writer;
};

/// Closing the job's last handle kills all that is in it, and only this process has one. A crash in it shows
/// no dialog.
Handle create_job() {
  Handle job(CreateJobObjectW(nullptr, nullptr));
  JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
  limits.BasicLimitInformation.LimitFlags =
      JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
  if (job &&
      SetInformationJobObject(job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits) == 0)
    job.reset();
  return job;
}

/// Starts the program inside `job`, with no other handle than its three `streams`. Returns null on failure.
Handle start_process(const std::filesystem::path& program, const ChildOptions& options, HANDLE job,
                     std::array<HANDLE, 3> streams, DWORD& failure) {
  std::wstring command = quote(program.native());
  for (const std::string& argument : options.arguments) command += L' ' + quote(windows::widen(argument));
  std::wstring environment = environment_block(options);
  const std::wstring name = windows::system_path(program);
  for (const HANDLE stream : streams) SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);

  SIZE_T size = 0;
  InitializeProcThreadAttributeList(nullptr, 2, 0, &size);
  std::vector<std::byte> attributes(size);
  STARTUPINFOEXW start{.StartupInfo = {.cb = sizeof start,
                                       .dwFlags = STARTF_USESTDHANDLES | STARTF_FORCEOFFFEEDBACK,
                                       .hStdInput = streams[0],
                                       .hStdOutput = streams[1],
                                       .hStdError = streams[2]},
                       .lpAttributeList = reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(attributes.data())};
  InitializeProcThreadAttributeList(start.lpAttributeList, 2, 0, &size);
  PROCESS_INFORMATION started{};
  // With a console of its own, the child gets neither Ctrl-C nor the closing of this one.
  const bool has_started =
      UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(),
                                sizeof streams, nullptr, nullptr) != 0 &&
      UpdateProcThreadAttribute(start.lpAttributeList, 0, job_list_attribute, &job, sizeof job, nullptr,
                                nullptr) != 0 &&
      CreateProcessW(name.c_str(), command.data(), nullptr, nullptr, TRUE,
                     CREATE_NO_WINDOW | CREATE_UNICODE_ENVIRONMENT | EXTENDED_STARTUPINFO_PRESENT,
                     environment.data(), options.directory.empty() ? nullptr : options.directory.c_str(),
                     &start.StartupInfo, &started) != 0;
  failure = GetLastError();
  DeleteProcThreadAttributeList(start.lpAttributeList);
  if (!has_started) return nullptr;
  CloseHandle(started.hThread);
  return Handle(started.hProcess);
}

/// Only .exe files are run. A batch file would go through a shell, which would read its arguments as
/// commands.
std::filesystem::path as_executable(std::filesystem::path program) {
  return to_lower(program.extension().string()) == ".exe" ? program : program += ".exe";
}

}  // namespace

// Windows's own search would try the working directory first, where a folder of data could hide a program.
std::optional<std::filesystem::path> find_program(std::string_view name) {
  const wchar_t* const variable = _wgetenv(L"PATH");
  const std::string folders = windows::narrow(variable != nullptr ? variable : L"");
  for (const std::string_view folder : split(folders, ";\"")) {
    const std::filesystem::path program =
        as_executable(std::filesystem::path(windows::widen(folder)) / windows::widen(name));
    if (windows::is_absolute(program) && identify_file(program)) return program;
  }
  return std::nullopt;
}

std::string ExitStatus::describe() const {
  if (const auto known = std::ranges::find(known_ends, signal, &KnownEnd::signal); known != known_ends.end())
    return std::string(known->words);
  if (signal != 0) return fmt::format("was ended by exception 0x{:08X}", static_cast<DWORD>(signal));
  return fmt::format("exited with status {}", code);
}

struct ChildProcess::State {
  Handle job = create_job();
  Handle process;
  Handle input;
  Capture output;
  Capture errors;
};

ChildProcess::ChildProcess(const ChildOptions& options) : state_(std::make_unique<State>()) {
  const std::optional<std::filesystem::path> program =
      options.program.has_parent_path() ? as_executable(windows::system_path(options.program))
                                        : find_program(options.program.string());
  if (!program) {
    throw make_error(ErrorCode::file_missing, options.program.string(),
                     "cannot run '{}': it is not in PATH. Install it.", options.program.string());
  }
  HANDLE read_end = nullptr;
  HANDLE write_end = nullptr;
  if (CreatePipe(&read_end, &write_end, nullptr, static_cast<DWORD>(mib)) == 0)
    throw file_error("run", *program, windows::last_errno());
  const Handle child_input(read_end);
  state_->input.reset(write_end);
  if (!options.piped_input) state_->input.reset();
  DWORD failure = 0;
  state_->process =
      start_process(*program, options, state_->job.get(),
                    {read_end, state_->output.writer.get(), state_->errors.writer.get()}, failure);
  state_->output.writer.reset();
  state_->errors.writer.reset();
  SetLastError(failure);
  if (!state_->process) throw file_error("run", *program, windows::last_errno());
}

ChildProcess::~ChildProcess() { kill(); }

bool ChildProcess::write(std::span<const std::byte> bytes) {
  for (DWORD sent = 0; !bytes.empty(); bytes = bytes.subspan(sent)) {
    const auto size = static_cast<DWORD>(std::min<Bytes>(bytes.size(), mib));
    if (WriteFile(state_->input.get(), bytes.data(), size, &sent, nullptr) == 0) return false;
  }
  return true;
}

ExitStatus ChildProcess::wait() {
  state_->input.reset();
  WaitForSingleObject(state_->process.get(), INFINITE);
  return wait_for({}).value();
}

std::optional<ExitStatus> ChildProcess::wait_for(std::chrono::milliseconds timeout) {
  const auto limit = static_cast<DWORD>(std::clamp<std::int64_t>(timeout.count(), 0, INFINITE - 1));
  if (WaitForSingleObject(state_->process.get(), limit) != WAIT_OBJECT_0) return std::nullopt;
  DWORD code = 0;
  GetExitCodeProcess(state_->process.get(), &code);
  if (const auto known = std::ranges::find(known_ends, code, &KnownEnd::exception); known != known_ends.end())
    return ExitStatus{.signal = known->signal};
  return is_exception(code) ? ExitStatus{.signal = static_cast<int>(code)}
                            : ExitStatus{.code = static_cast<int>(code)};
}

void ChildProcess::kill() {
  if (wait_for({})) return;
  TerminateJobObject(state_->job.get(), killed);
  // A child that is stuck inside a driver may never end, so the wait has a limit.
  wait_for(std::chrono::seconds(2));
}

int ChildProcess::id() const { return static_cast<int>(GetProcessId(state_->process.get())); }

std::string ChildProcess::output() const { return state_->output.text(); }

std::string ChildProcess::errors() const { return state_->errors.text(); }

}  // namespace tandem
