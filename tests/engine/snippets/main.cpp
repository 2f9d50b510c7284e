// Runs the snippet whose number is the argument, among the variables that the docs take for granted.

#include <CL/cl.h>
#include <clFFT.h>
#include <glad/gl.h>
#include <imgui.h>

#include <boost/compute/algorithm/sort_by_key.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <numeric>
#include <thread>

#include <tandem/tandem.hpp>

struct Particle {
  glm::vec4 position;
  float heat;
};

struct Surroundings {
  Surroundings() {
    glCreateVertexArrays(1, &vertex_array);
    glCreateBuffers(1, &my_buffer);
    glNamedBufferStorage(my_buffer, 1024, nullptr, 0);
    glCreateTextures(GL_TEXTURE_2D, 1, &my_texture);
    glTextureStorage2D(my_texture, 1, GL_RGBA8, 8, 8);
    glCreateFramebuffers(1, &my_framebuffer);
    glNamedFramebufferTexture(my_framebuffer, GL_COLOR_ATTACHMENT0, my_texture, 0);
  }
  void swap_buffers() { running = false; }

  tandem::App app{{.headless = true, .frames = 2, .size = {{160, 120}}}};
  tandem::Bridge& bridge = app.bridge();
  int width = 16, height = 16, new_width = 32, new_height = 32;
  std::size_t count = 1200;
  bool running = true;
  tandem::Range grid{16, 16};
  tandem::Program program = app.program("snippets.cl");
  tandem::SharedBuffer<glm::vec4> positions = app.shared_buffer<glm::vec4>("positions", count);
  tandem::SharedBuffer<glm::vec4> normals = app.shared_buffer<glm::vec4>("normals", count);
  tandem::SharedBuffer<glm::vec4> vertices = app.shared_buffer<glm::vec4>("vertices", count);
  tandem::SharedBuffer<float> level = app.shared_buffer<float>("level", 256);
  tandem::Buffer<float> speed = app.buffer<float>("speed", 256);
  tandem::Buffer<float> temperature = app.buffer<float>("temperature", 256 * 128 * 128);
  tandem::Buffer<glm::vec4> velocities = app.buffer<glm::vec4>("velocities", count);
  tandem::Buffer<Particle> particles = app.buffer<Particle>("particles", count);
  GLuint vertex_array = 0, my_buffer = 0, my_texture = 0, my_framebuffer = 0;
  cl_context context = app.device().context();
  cl_device_id device = app.device().info().id;
  cl_command_queue queue = app.device().queue();
};

std::map<int, void (*)()> snippets;

// Each macro is followed by a snippet in braces.
#define ALONE(n)                                  \
  void snippet##n();                              \
  const auto added##n = snippets[n] = snippet##n; \
  void snippet##n()

#define AMONG_SURROUNDINGS(n, parameters, statement) \
  struct Snippet##n : Surroundings {                 \
    void body parameters;                            \
    void run() { statement; }                        \
  };                                                 \
  ALONE(n) {                                         \
    Snippet##n snippet;                              \
    snippet.run();                                   \
    snippet.app.close();                             \
  }                                                  \
  void Snippet##n::body parameters

#define IN_AN_APP(n) AMONG_SURROUNDINGS(n, (), body())
#define IN_A_FRAME(n) \
  AMONG_SURROUNDINGS(n, (tandem::Frame & frame), for (auto& frame : app.frames()) body(frame))
#define TOO_LARGE_TO_RUN(n) AMONG_SURROUNDINGS(n, (), )

#include "snippets.inc"

int main(int, char** argv) { snippets.at(std::stoi(argv[1]))(); }
