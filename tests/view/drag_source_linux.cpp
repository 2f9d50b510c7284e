#include "drag_source.hpp"

#include <algorithm>
#include <array>
#include <memory>

#include <support/eventually.hpp>

#include <X11/Xlib.h>

namespace tandem::test {

bool drop_on_window(const std::string& uri_list, const std::function<void()>& let_target_run) {
  const std::unique_ptr<Display, int (*)(Display*)> connection(XOpenDisplay(nullptr), XCloseDisplay);
  Display* const display = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  Window target = 0;
  int revert = 0;
  XGetInputFocus(display, &target, &revert);
  const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);

  const auto send = [&](const char* type, const std::array<unsigned long, 5>& words) {
    XEvent event{
        .xclient = {.type = ClientMessage, .window = target, .message_type = atom(type), .format = 32}};
    std::ranges::copy(words, event.xclient.data.l);
    XSendEvent(display, target, False, NoEventMask, &event);
  };
  constexpr unsigned long version = 5;
  send("XdndEnter", {source, version << 24, atom("text/uri-list")});
  send("XdndPosition", {source, 0, 500 << 16 | 200, CurrentTime, atom("XdndActionCopy")});
  send("XdndDrop", {source, 0, CurrentTime});

  return eventually([&] {
    XSync(display, False);
    let_target_run();
    XEvent event{};
    while (XPending(display) != 0) {
      XNextEvent(display, &event);
      if (event.type == ClientMessage && event.xclient.message_type == atom("XdndFinished")) return true;
      if (event.type != SelectionRequest) continue;
      const XSelectionRequestEvent& asked = event.xselectionrequest;
      XChangeProperty(display, asked.requestor, asked.property, asked.target, 8, PropModeReplace,
                      reinterpret_cast<const unsigned char*>(uri_list.data()),
                      static_cast<int>(uri_list.size()));
      XEvent answer{.xselection = {.type = SelectionNotify,
                                   .requestor = asked.requestor,
                                   .selection = asked.selection,
                                   .target = asked.target,
                                   .property = asked.property,
                                   .time = asked.time}};
      XSendEvent(display, asked.requestor, False, NoEventMask, &answer);
    }
    return false;
  });
}

}  // namespace tandem::test
