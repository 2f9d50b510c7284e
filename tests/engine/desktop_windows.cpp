// On Windows a Desktop is the real one, and it carries out xdotool's commands itself.

#include "desktop.hpp"

#include <tandem/core/detail/windows_api.hpp>

#include <gtest/gtest.h>

#include <map>
#include <stdexcept>

#include <tandem/core/detail/text.hpp>

namespace tandem::test {
namespace {

HWND window_called(const std::string& title) {
  const HWND window = FindWindowW(nullptr, windows::widen(title).c_str());
  if (window == nullptr) throw std::runtime_error("there is no window called " + title);
  return window;
}

void send(INPUT input) { EXPECT_EQ(SendInput(1, &input, sizeof input), 1U); }

void send_key(int key, bool is_down) {
  // GLFW goes by scan codes, in which the arrows differ from the keypad only by a flag.
  const DWORD extended = key >= VK_PRIOR && key <= VK_DELETE ? KEYEVENTF_EXTENDEDKEY : 0;
  send({.type = INPUT_KEYBOARD,
        .ki = {.wVk = static_cast<WORD>(key),
               .wScan = static_cast<WORD>(MapVirtualKeyW(key, MAPVK_VK_TO_VSC)),
               .dwFlags = extended | (is_down ? 0 : KEYEVENTF_KEYUP)}});
}

/// The keys that give a character, with Shift first if it is needed.
std::vector<int> keys_of(char character) {
  const SHORT found = VkKeyScanA(character);
  return (found & 0x100) != 0 ? std::vector{VK_LSHIFT, found & 0xFF} : std::vector{found & 0xFF};
}

/// The keys of a chord such as "ctrl+s".
std::vector<int> keys_of(std::string_view chord) {
  static const std::map<std::string_view, int> named{
      {"ctrl", VK_LCONTROL},     {"shift", VK_LSHIFT},    {"alt", VK_LMENU},
      {"Return", VK_RETURN},     {"Escape", VK_ESCAPE},   {"BackSpace", VK_BACK},
      {"Delete", VK_DELETE},     {"Tab", VK_TAB},         {"space", VK_SPACE},
      {"period", VK_OEM_PERIOD}, {"comma", VK_OEM_COMMA}, {"Left", VK_LEFT},
      {"Right", VK_RIGHT},       {"Up", VK_UP},           {"Down", VK_DOWN},
      {"Prior", VK_PRIOR},       {"Next", VK_NEXT},       {"Page_Up", VK_PRIOR},
      {"Page_Down", VK_NEXT}};
  std::vector<int> keys;
  for (const std::string_view name : split(chord, "+")) {
    if (name.size() > 1 && !named.contains(name))
      throw std::runtime_error("there is no key called " + std::string(name));
    for (const int key : name.size() == 1 ? keys_of(name[0]) : std::vector{named.at(name)})
      keys.push_back(key);
  }
  return keys;
}

void send_keys(const std::vector<int>& keys, bool goes_down, bool comes_up) {
  for (auto key = keys.begin(); goes_down && key != keys.end(); ++key) send_key(*key, true);
  for (auto key = keys.rbegin(); comes_up && key != keys.rend(); ++key) send_key(*key, false);
}

/// In X, buttons 4 and 5 are the wheel.
void send_button(int button, bool goes_down, bool comes_up) {
  if (button >= 4)
    return send({.type = INPUT_MOUSE,
                 .mi = {.mouseData = static_cast<DWORD>(button == 4 ? WHEEL_DELTA : -WHEEL_DELTA),
                        .dwFlags = MOUSEEVENTF_WHEEL}});
  const DWORD down = button == 1   ? MOUSEEVENTF_LEFTDOWN
                     : button == 2 ? MOUSEEVENTF_MIDDLEDOWN
                                   : MOUSEEVENTF_RIGHTDOWN;
  if (goes_down) send({.type = INPUT_MOUSE, .mi = {.dwFlags = down}});
  if (comes_up) send({.type = INPUT_MOUSE, .mi = {.dwFlags = down << 1}});
}

void move_pointer(int x, int y) {
  const auto share = [](int pixel, int metric) { return (pixel * 65536 + 32768) / GetSystemMetrics(metric); };
  send({.type = INPUT_MOUSE,
        .mi = {.dx = share(x, SM_CXSCREEN),
               .dy = share(y, SM_CYSCREEN),
               .dwFlags = MOUSEEVENTF_MOVE | MOUSEEVENTF_ABSOLUTE}});
}

/// Where the window's frame lies if its picture has this size, and the screen's top left corner.
RECT frame_around(HWND window, glm::ivec2 pixels) {
  RECT frame{0, 0, pixels.x, pixels.y};
  AdjustWindowRect(&frame, static_cast<DWORD>(GetWindowLongW(window, GWL_STYLE)), FALSE);
  return frame;
}

}  // namespace

// Tests take turns, because they share the pointer and the keyboard's focus. The turn ends with the process.
Desktop::Desktop(glm::ivec2 pixels) : pixels_(pixels) {
  WaitForSingleObject(CreateMutexW(nullptr, FALSE, L"tandem-test-desktop"), INFINITE);
  xdotool(std::string("keyup ctrl keyup shift keyup alt mouseup 1 mouseup 2 mouseup 3 ") + park_pointer);
}

bool Desktop::is_available() { return true; }

void Desktop::xdotool(const std::string& command) const {
  const std::vector<std::string_view> words = split_words(command);
  std::string_view verb;
  int repeats = 1;
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string_view word = words[at];
    const auto number = [&](std::size_t index) { return parse_number<int>(words.at(index)).value(); };
    const bool goes_down = !verb.ends_with("up");
    const bool comes_up = !verb.ends_with("down");
    if (verb == "type") {
      for (const char character : word == "--" ? "" : word) send_keys(keys_of(character), true, true);
    } else if (word.starts_with("key") || word.starts_with("mouse") || word == "click" || word == "type") {
      verb = word;
    } else if (word == "--repeat") {
      repeats = number(++at);
    } else if (word == "--delay") {
      ++at;
    } else if (verb == "mousemove") {
      move_pointer(number(at), number(at + 1));
      ++at;
    } else if (verb.starts_with("key")) {
      for (int left = std::exchange(repeats, 1); left > 0; --left)
        send_keys(keys_of(word), goes_down, comes_up);
    } else if (verb == "click" || verb == "mousedown" || verb == "mouseup") {
      for (int left = std::exchange(repeats, 1); left > 0; --left)
        send_button(number(at), goes_down, comes_up);
    } else {
      throw std::runtime_error("the Desktop for Windows cannot do: " + command);
    }
  }
}

void Desktop::place_window(const std::string& title) const {
  const HWND window = window_called(title);
  const RECT frame = frame_around(window, {});
  SetWindowPos(window, HWND_TOP, frame.left, frame.top, 0, 0, SWP_NOSIZE);
  SetForegroundWindow(window);
}

void Desktop::resize_window(const std::string& title, glm::ivec2 pixels) const {
  const HWND window = window_called(title);
  const RECT frame = frame_around(window, pixels);
  SetWindowPos(window, HWND_TOP, 0, 0, frame.right - frame.left, frame.bottom - frame.top, SWP_NOMOVE);
}

Picture Desktop::screen() const {
  const BITMAPINFO format{.bmiHeader = {.biSize = sizeof(BITMAPINFOHEADER),
                                        .biWidth = pixels_.x,
                                        .biHeight = -pixels_.y,
                                        .biPlanes = 1,
                                        .biBitCount = 32}};
  const HDC shown = GetDC(nullptr);
  const HDC copy = CreateCompatibleDC(shown);
  void* bits = nullptr;
  const HBITMAP bitmap = CreateDIBSection(shown, &format, DIB_RGB_COLORS, &bits, nullptr, 0);
  SelectObject(copy, bitmap);
  EXPECT_NE(BitBlt(copy, 0, 0, pixels_.x, pixels_.y, shown, 0, 0, SRCCOPY), 0);
  GdiFlush();
  Picture picture{pixels_.x, pixels_.y, {}};
  for (const RGBQUAD& pixel : std::span(static_cast<const RGBQUAD*>(bits), pixels_.x * pixels_.y))
    picture.pixels.push_back({pixel.rgbRed, pixel.rgbGreen, pixel.rgbBlue});
  DeleteDC(copy);
  DeleteObject(bitmap);
  ReleaseDC(nullptr, shown);
  return picture;
}

}  // namespace tandem::test
