// windows-child WHAT [ARG...]: the other process of the tests.

#include <fcntl.h>
#include <io.h>

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <thread>

#include <tandem/core/detail/child_process.hpp>
#include <tandem/core/detail/system_file.hpp>
#include <tandem/core/detail/temporary_file.hpp>
#include <tandem/tandem.hpp>

#include <tandem/core/detail/windows_api.hpp>

namespace {

void say_and_wait(const std::string& text) {
  std::cout << text << std::endl;
  std::this_thread::sleep_for(std::chrono::minutes(5));
}

/// Delivers an event as a console does: on a new thread, which runs the process's handlers.
void get_console_event(std::uintptr_t event) {
  const auto deliver = tandem::windows::as_function<DWORD WINAPI(void*)>(
      GetProcAddress(GetModuleHandleW(L"kernelbase.dll"), "CtrlRoutine"));
  CloseHandle(CreateThread(nullptr, 0, deliver, reinterpret_cast<void*>(event), 0, nullptr));
}

/// In its second frame, "draw-and-exit" calls `exit`, "draw-and-wait" stands still, and "draw-and-get-N" gets
/// the console's event N.
int draw(int argc, char** argv) {
  const std::string_view what = argv[0];
  return tandem::run({.name = "child"}, argc, argv, [&](tandem::App& app) {
    const auto cell = app.buffer<std::uint32_t>("cell", 1);
    for (tandem::Frame& frame : app.frames()) {
      frame.draw(tandem::Field{.colors = cell, .size = {1, 1}});
      if (frame.index() != 1) continue;
      if (what == "draw-and-exit") std::exit(7);
      if (what == "draw-and-wait") say_and_wait("drawing");
      get_console_event(what.back() - '0');
    }
  });
}

}  // namespace

int main(int argc, char** argv) {
  const std::string_view what = argv[1];
  if (what.starts_with("draw")) return draw(argc - 1, argv + 1);
  if (what == "arguments") {
    for (int i = 2; i < argc; ++i) std::cout << argv[i] << '|';
  } else if (what == "variables") {
    for (int i = 2; i < argc; ++i)
      std::cout << (std::getenv(argv[i]) != nullptr ? std::getenv(argv[i]) : "none") << '\n';
    std::cerr << "trouble\n";
    return 3;
  } else if (what == "copy" || what == "-nostdin") {
    // In place of ffmpeg, it copies into the file that its last argument names.
    if (what != "copy" && std::freopen(argv[argc - 1] + std::size("file:") - 1, "wb", stdout) == nullptr)
      return 1;
    _setmode(_fileno(stdin), _O_BINARY);
    std::array<char, 65536> piece{};
    while (const std::size_t count = std::fread(piece.data(), 1, piece.size(), stdin))
      std::fwrite(piece.data(), 1, count, stdout);
  } else if (what == "wait") {
    say_and_wait("waiting");
  } else if (what == "start-child") {
    const tandem::ChildProcess child({.program = argv[0], .arguments = {"wait"}});
    say_and_wait(std::to_string(child.id()));
  } else if (what == "hold-files") {
    std::error_code failure;
    const tandem::TemporaryFile named(argv[2], tandem::TemporaryFile::owner_only, failure);
    const tandem::Descriptor unnamed =
        tandem::TemporaryFile(argv[2], tandem::TemporaryFile::owner_only, failure).take_descriptor();
    say_and_wait(std::to_string(tandem::write_at(unnamed, 0, std::as_bytes(std::span(what)))));
  }
  return 0;
}
