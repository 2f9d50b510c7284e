#include <tandem/interop/bridge.hpp>
#include <tandem/interop/gl/context.hpp>
#include <tandem/interop/gl/headless_context.hpp>
#include <tandem/interop/gl/objects.hpp>
#include <tandem/interop/gl/program.hpp>
#include <tandem/interop/gl_scope.hpp>
#include <tandem/interop/options.hpp>
#include <tandem/interop/shared_buffer.hpp>
#include <tandem/interop/shared_memory.hpp>
#include <tandem/interop/shared_texture.hpp>
#include <tandem/interop/transport.hpp>
#include <tandem/interop/workarounds.hpp>

#include "usage.hpp"

namespace tandem::usage {

void bridges() {
  Bridge bridge;
  bridge = Bridge(BridgeOptions{.device = DeviceOptions{},
                                .context = AdoptedContext{},
                                .transport = parse_transport("auto"),
                                .probe = ProbeOptions{.program = "file",
                                                      .cache_directory = "folder",
                                                      .reprobe = true,
                                                      .deadline = std::chrono::seconds(1),
                                                      .patience = std::chrono::seconds(1)},
                                .host_copy = HostCopyOptions{.piece = mib, .threads = 1},
                                .disabled_workarounds = {"name"}});
  gives<Device>(bridge.device());
  gives<Reservation>(bridge.reserve("name", 1));
  gives<gl::ContextInfo>(bridge.gl_info());
  bridge.force_host_copy(bridge.is_one_card());
  bridge.end_frame();
}

void transports(const Bridge& bridge) {
  using enum TransportKind;
  are<TransportKind>(gl_sharing, external_memory, host_copy, all_transports.front());
  const TransportStatus& status = bridge.status();
  gives<std::string_view>(to_string(status.active));
  are<std::uint64_t>(status.downgrades, status.hand_overs, status.copied_to_gl, status.copied_to_cl);

  const Verdict& verdict = bridge.verdicts().front();
  const CopiedTexture& texture = verdict.copied_textures.front();
  are<std::string>(status.reason, verdict.stage, verdict.reason, verdict.advice, texture.reason);
  are<bool>(status.is_forced, verdict.works, verdict.is_provisional, verdict.is_cached, texture.is_3d);
  gives<TransportKind>(verdict.transport);
  gives<int>(verdict.code);
  gives<Milliseconds>(verdict.hand_over);
  gives<TexelFormat>(texture.format);

  const Workaround& workaround = workarounds().front();
  are<std::string_view>(workaround.name, workaround.driver, workaround.symptom);
}

void shared_buffers(Bridge& bridge, const Buffer<float>& managed, std::span<float> values,
                    std::span<std::byte> bytes) {
  const SharedBuffer<float> buffer = bridge.shared_buffer<float>("name", 8);
  static_assert(std::is_same_v<SharedBuffer<float>::Element, float>);
  are<SharedBuffer<float>>(SharedBuffer<float>(), buffer.first(buffer.size()),
                           bridge.import_buffer<float>("name", 1), SharedBuffer<float>(buffer.untyped()));
  buffer.write(values, 1);
  buffer.read(values, 1);
  gives<std::vector<float>>(buffer.read());
  buffer.fill(1.0f);
  buffer.fill(1.0f, {0, 1});
  buffer.copy_from(managed);
  buffer.copy_from(managed, {0, 1}, 1);
  buffer.copy_to(managed);
  buffer.copy_to(managed, {0, 1}, 1);

  const UntypedSharedBuffer untyped = bridge.untyped_shared_buffer("name", 8);
  are<UntypedSharedBuffer>(untyped.first(4), bridge.import_untyped_buffer("name", 1));
  untyped.write(bytes, 1);
  untyped.read(bytes, 1);
  untyped.fill(bytes, {0, 1});
  untyped.copy_from(managed.untyped(), {0, 1}, 1);
  untyped.copy_to(managed.untyped(), {0, 1}, 1);
  are<Arg>(buffer.as_arg(), untyped.as_arg(), untyped.typed_arg(value_type_of<float>()));
}

void shared_textures(Bridge& bridge, std::span<std::byte> texels) {
  const SharedTexture texture = bridge.import_texture("name", 1);
  are<SharedTexture>(SharedTexture(), bridge.shared_texture("name", texture.layout()));
  gives<Extent>(texture.extent());
  texture.write(texels);
  texture.read(texels);

  const SharedMemory& memory = texture;
  gives<std::string>(memory.name());
  gives<Bytes>(memory.bytes());
  if (memory && memory == texture) are<cl_mem>(memory.for_opencl(), memory.for_opencl(Access::read));
  GlScope scope = bridge.gl();
  are<gl::Name>(scope.read(texture), scope.write(texture), scope.overwrite(texture));
}

void gl_contexts() {
  const gl::HeadlessContext context(gl::context_info().uuid);
  gl::HeadlessContext().make_current();
  gl::load();
  gl::check_errors("action");
  const gl::ContextInfo info = gl::context_info();
  are<gl::WindowSystem>(gl::WindowSystem::glx, gl::WindowSystem::egl);
  gives<std::string_view>(to_string(info.window_system));
  are<std::string>(info.vendor, info.renderer, info.version);
  are<bool>(info.is_software, gl::has_extension("name"));
  gives<std::optional<Bytes>>(gl::free_memory());
}

void gl_objects(gl::Enum target) {
  gl::Buffer buffer = gl::create_buffer();
  if (buffer) gl::destroy(gl::Kind::buffer, gl::Buffer(buffer.get()).release());
  buffer.reset();
  gives<gl::Texture>(gl::create_texture(target));
  gives<gl::VertexArray>(gl::create_vertex_array());
  gives<gl::Framebuffer>(gl::create_framebuffer());
  gives<gl::Renderbuffer>(gl::create_renderbuffer());
  gives<gl::Object<gl::Kind::shader>>(gl::Shader());
  gives<gl::Object<gl::Kind::memory>>(gl::Memory());
  const gl::ShaderSource source{.name = "a.glsl", .text = "text"};
  gives<gl::Program>(gl::build_program(
      "name",
      gl::ProgramSources{.vertex = source, .geometry = source, .fragment = source, .compute = source}));
}

}  // namespace tandem::usage
