// What the sanitizers need on PoCL and Mesa. It is linked into every program of a sanitizer build, so that
// the children of a test get it too, whatever their environment.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the runtimes choose these names.
extern "C" {

// The leak check crashes on the thread-local storage of drivers, unless it leaves that alone.
const char* __asan_default_options() { return "exitcode=99:intercept_tls_get_addr=0"; }
const char* __ubsan_default_options() { return "exitcode=99:print_stacktrace=1"; }
const char* __tsan_default_options() { return "exitcode=99:halt_on_error=1"; }
const char* __lsan_default_options() { return "print_suppressions=0"; }

// These hide leaked OpenCL objects too, so the test driver counts those.
const char* __lsan_default_suppressions() {
  return "leak:libpocl\nleak:libLLVM\nleak:libclang-cpp\nleak:_dri.so\nleak:libEGL_mesa\n"
         // LASzip 3.4 loses 72 bytes for each reader of point formats 6 to 10.
         "leak:LASreadItemCompressed_POINT14_v3::init\n"
         // A plan of clFFT cannot be destroyed under ASan.
         "leak:libclFFT\n"
         // SDL's connection to the desktop, and the C library's copy of LOCPATH.
         "leak:libdbus\nleak:argz_add_sep\n";
}

const char* __tsan_default_suppressions() {
  // Mesa frees its fences, and libstdc++ its exceptions, by atomic counts. TSan cannot see those in a library
  // that was built without it.
  return "race:_dri.so\nrace:exception_ptr::_M_release\n"
         // clFFT takes two locks of its own in either order.
         "deadlock:libclFFT\n";
}

// A driver stays loaded, as what it holds would otherwise look leaked, and by no library that has a name.
int dlclose(void* /*library*/) { return 0; }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
