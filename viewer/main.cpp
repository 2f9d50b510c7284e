// The build compiles this once for each of tandem-view, tandem-volume and tandem-points.

#include "program.hpp"

int main(int argc, char** argv) {
  return tandem::viewer::run_program(tandem::viewer::Entry::TANDEM_VIEWER_ENTRY, argc, argv);
}
