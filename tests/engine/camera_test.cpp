#include <gmock/gmock.h>

#include <glm/geometric.hpp>

#include "app/camera_control.hpp"
#include "app/cameras.hpp"

namespace tandem::test {

constexpr glm::ivec2 camera_picture{300, 200};

glm::vec2 seen_at(const Camera& camera, glm::vec3 point) {
  return Projection(camera, camera_picture).project(point).value();
}

TEST(Camera, TheUpAxisPointsUpAndXToTheRight) {
  for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
    const Camera camera{.up = up, .distance = 5.0f, .yaw = 0.0f, .pitch = 0.0f, .field_of_view = 90.0f};
    const glm::vec3 point = up == UpAxis::y ? glm::vec3(1, 2, 0) : glm::vec3(1, 0, 2);
    EXPECT_LT(glm::distance(seen_at(camera, point), {170, 60}), 1e-3f);
  }
}

TEST(Camera, ARayPassesThroughWhatProjectsToItsPixel) {
  for (const CameraMode mode : {CameraMode::orbit, CameraMode::flat}) {
    const Camera camera{.mode = mode, .target = {3, -2, 1}, .distance = 7.0f, .yaw = 123.0f, .pitch = -40.0f};
    const glm::vec3 point(3.5f, -1.0f, 0.2f);
    const Ray ray = Projection(camera, camera_picture).ray(seen_at(camera, point));
    EXPECT_LT(glm::length(glm::cross(point - ray.origin, ray.direction)), 1e-4f);
  }
}

TEST(Camera, FramingShowsEveryCornerAtAnyScale) {
  for (const float scale : {1e-9f, 1.0f, 1e12f}) {
    const Bounds box{glm::vec3(1, 2, 3) * scale, glm::vec3(9, 3, 5) * scale};
    Camera camera;
    camera.fit(box, 1.5f);
    float reach = 0.0f;
    for (int corner = 0; corner < 8; ++corner) {
      const glm::vec3 point =
          box.min + (box.max - box.min) * glm::dvec3(corner & 1, (corner >> 1) & 1, corner >> 2);
      const glm::vec2 offset = glm::abs(seen_at(camera, point) / glm::vec2(camera_picture) * 2.0f - 1.0f);
      reach = std::max({reach, offset.x, offset.y});
    }
    EXPECT_THAT(reach, testing::AllOf(testing::Gt(0.85f), testing::Lt(1.0f)));
  }
}

TEST(Camera, PanningAndZoomingKeepAPointUnderThePointer) {
  for (const CameraMode mode : {CameraMode::orbit, CameraMode::flat}) {
    Camera camera{.mode = mode, .distance = 4.0f};
    const glm::vec3 held = engine::point_at_target_depth(camera, camera_picture, {40, 30});
    engine::steer(camera, {.active = true, .pixel = {90, 50}, .motion = {50, 20}, .right = {.down = true}},
                  camera_picture, false);
    EXPECT_LT(glm::distance(seen_at(camera, held), {90, 50}), 0.01f);
    engine::steer(camera, {.active = true, .pixel = {90, 50}, .scroll = 3.0f}, camera_picture, false);
    EXPECT_LT(glm::distance(seen_at(camera, held), {90, 50}), 0.01f);
    EXPECT_LT(camera.distance, 3.0f);
  }
}

TEST(Camera, StandardViewsSuitEitherUpAxis) {
  for (const UpAxis up : {UpAxis::y, UpAxis::z}) {
    const glm::vec3 right(1, 0, 0);
    const glm::vec3 top = up == UpAxis::y ? glm::vec3(0, 1, 0) : glm::vec3(0, 0, 1);
    const glm::vec3 front = glm::cross(right, top);
    const std::array eyes{front, -front, -right, right, top, -top, glm::normalize(front + right + top)};
    for (std::size_t side = 0; side < eyes.size(); ++side) {
      Camera camera{.mode = CameraMode::flat, .up = up, .distance = 1.0f};
      camera.look_from(StandardView(side));
      EXPECT_LE(glm::distance(Projection(camera, camera_picture).eye, eyes.at(side)),
                side == 6 ? 1e-6f : 0.0f);
    }
  }
}

TEST(Camera, AShiftMovesTheTargetInThePictureAndKeepsTheMouseRight) {
  for (const bool parallel : {false, true}) {
    Camera camera{.target = {1, 2, 3}, .distance = 4.0f, .parallel = parallel, .shift = {-0.25f, 0.1f}};
    engine::steer(camera, {.active = true, .motion = {70, 20}, .left = {.down = true}}, camera_picture,
                  false);
    EXPECT_LT(glm::distance(seen_at(camera, {1, 2, 3}), {100, 80}), 0.01f) << "it turns around the target";
    const glm::vec3 held = engine::point_at_target_depth(camera, camera_picture, {40, 30});
    engine::steer(camera, {.active = true, .pixel = {40, 30}, .scroll = 3.0f}, camera_picture, false);
    EXPECT_LT(glm::distance(seen_at(camera, held), {40, 30}), 0.01f);
  }
}

TEST(Cameras, ACopyForPickingHoldsOneCameraAndLeavesItsSettingsToTheOriginal) {
  engine::Cameras cameras({{"left", {.yaw = 70.0f}}}, false);
  cameras.get("left").distance = 3.0f;
  cameras.get("right");
  engine::Cameras copy = cameras.copy_of("left");
  EXPECT_EQ(copy.for_settings().size(), 1U);
  for (engine::Cameras* each : {&copy, &cameras}) {
    each->aim("left", 1.0f, [] { return std::nullopt; });
    EXPECT_EQ(each->get("left"), (Camera{.distance = 3.0f, .yaw = 70.0f}));
  }
}

}  // namespace tandem::test
