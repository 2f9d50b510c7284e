// Plans are plain data, so these tests open no driver.

#include "render/frame_plan.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <string>

namespace tandem::test::plans {

using engine::Capabilities;
using engine::FramePlan;
using engine::GlowMethod;
using engine::TargetId;
using engine::TargetSet;
using engine::VolumeDraw;
using testing::ElementsAre;

constexpr Bytes pixels = Bytes{100} * 50;

FramePlan plan_of(const std::vector<Items>& viewports, const Capabilities& capabilities = {}) {
  engine::FrameItems frame{.size = {100, 50}};
  for (const Items& items : viewports) frame.viewports.push_back(&items);
  return plan_frame(frame, capabilities);
}

/// The passes' names, each with its viewport's index if that is not 0, and a bar at each hand-over.
std::string outline(const FramePlan& plan) {
  std::string text;
  for (std::size_t i = 0; i < plan.passes.size(); ++i) {
    const engine::Pass& pass = plan.passes[i];
    text += std::ranges::count(plan.hand_overs, i) != 0 ? " | " : i == 0 ? "" : ", ";
    text += pass.name;
    if (pass.viewport.value_or(0) != 0) text += " " + std::to_string(*pass.viewport);
  }
  return text;
}

std::vector<std::string_view> target_names(const FramePlan& plan) {
  std::vector<std::string_view> names;
  names.reserve(plan.targets.size());
  for (const engine::TargetSpec& target : plan.targets) names.push_back(target.name);
  return names;
}

/// Each bit of `kinds` adds one kind of item.
Items items_of(unsigned kinds) {
  Items items;
  if ((kinds & 1U) != 0) items.opaque.push_back({.has_edges = true});
  if ((kinds & 2U) != 0) items.opaque.push_back({.has_edges = false});
  if ((kinds & 4U) != 0) items.kernel_drawn.emplace_back();
  if ((kinds & 8U) != 0) items.lines.push_back({.has_cores = true});
  if ((kinds & 16U) != 0) items.lines.push_back({.has_cores = false});
  if ((kinds & 32U) != 0) items.glowing.emplace_back();
  if ((kinds & 64U) != 0) items.volumes.emplace();
  if ((kinds & 128U) != 0) items.translucent.emplace_back();
  if ((kinds & 256U) != 0) items.blended.emplace_back();
  if ((kinds & 512U) != 0) items.occlusion.emplace();
  if ((kinds & 1024U) != 0) items.sampled.emplace_back();
  return items;
}

TEST(FramePlan, AnEmptyFrameIsTheBackground) {
  const FramePlan plan = plan_of({Items{}});
  EXPECT_EQ(outline(plan), " | background, tone map");
  EXPECT_THAT(target_names(plan), ElementsAre("scene target", "picture target"));
  EXPECT_EQ(plan.bytes(), 12 * pixels);
}

/// The plan of one member of a team, whose other member has the items of `others`.
FramePlan team_plan_of(const Items& own, const Items& others, bool leads) {
  engine::TeamLayers layers(own);
  layers |= engine::TeamLayers(others);
  return engine::plan_frame(
      {.size = {100, 50}, .viewports = {&own}, .team = engine::TeamFrame{leads, {layers}}}, {});
}

TEST(FramePlan, ATeamCombinesWhatAnyMemberDrawsAndOnlyItsLeaderFinishesThePicture) {
  const Items mesh{.opaque = {{}}};
  const Items fog{.volumes = VolumeDraw{}};
  EXPECT_EQ(outline(team_plan_of(mesh, {}, false)), " | opaque, background, combine opaque");
  EXPECT_EQ(outline(team_plan_of({}, mesh, true)), " | background, combine opaque, unpack opaque, tone map");
  EXPECT_EQ(outline(team_plan_of(fog, fog, false)),
            "cast volumes | unpack opaque, composite volumes, combine translucent");
  // Its rays must end at another member's mesh.
  EXPECT_EQ(outline(team_plan_of(fog, mesh, true)),
            " | background, combine opaque, unpack opaque, share depth, cast volumes | composite volumes, "
            "combine translucent, unpack opaque, unpack translucent, tone map");
  EXPECT_THROW(team_plan_of({.volumes = VolumeDraw{.views = 1, .has_maximum = true}}, fog, true), Error);
}

TEST(FramePlan, OnlySlantedEdgesAreMultisampled) {
  const FramePlan mesh = plan_of({{.preparations = {{}}, .opaque = {{.has_edges = true}}}});
  EXPECT_EQ(outline(mesh), "prepare | opaque, resolve, tone map");
  EXPECT_EQ(mesh.bytes(), (12 + 48) * pixels);
  EXPECT_EQ(plan_of({{.opaque = {{.has_edges = true}}}}, {.samples = 2}).bytes(), (12 + 24) * pixels);

  const FramePlan upright = plan_of({{.opaque = {{.has_edges = false}}}});
  EXPECT_EQ(outline(upright), " | opaque, tone map");
  EXPECT_THAT(target_names(upright), ElementsAre("scene target", "picture target", "z-buffer"));
}

TEST(FramePlan, KernelSamplesAreResolvedWithGlsAndNeedNoneOfThose) {
  const FramePlan alone = plan_of({{.sampled = {{}}}});
  EXPECT_EQ(outline(alone), "draw layers | background, resolve, tone map");
  EXPECT_EQ(alone.bytes(), (12 + 4) * pixels);
  EXPECT_EQ(outline(plan_of({{.opaque = {{}}, .sampled = {{}}}})), "draw layers | opaque, resolve, tone map");
}

TEST(FramePlan, AVolumeAloneNeedsNoDepthAndOneHandOver) {
  const FramePlan plan = plan_of({{.volumes = VolumeDraw{}}});
  EXPECT_EQ(outline(plan), "cast volumes | background, composite volumes, tone map");
  EXPECT_EQ(plan.bytes(), 12 * pixels);
  EXPECT_EQ(outline(plan_of({{.lines = {{.has_cores = false}}, .volumes = VolumeDraw{}}})),
            "cast volumes | opaque, lines, composite volumes, tone map");
}

TEST(FramePlan, AVolumeBesideAMeshWaitsForItsDepth) {
  const FramePlan plan = plan_of({{.opaque = {{}}, .volumes = VolumeDraw{}}});
  EXPECT_EQ(outline(plan), " | opaque, resolve, share depth, cast volumes | composite volumes, tone map");
  EXPECT_EQ(plan.bytes(), (12 + 48 + 4 + 4) * pixels);
}

TEST(FramePlan, DepthIsCopiedOnlyWhereAPassWouldReadAStaleOne) {
  EXPECT_EQ(outline(plan_of({{.lines = {{.has_cores = true}}}})), " | opaque, lines, tone map");
  EXPECT_EQ(
      outline(plan_of({{.kernel_drawn = {{}}, .lines = {{.has_cores = false}}, .volumes = VolumeDraw{}}})),
      "draw layers | opaque, fill depth map, composite layers, fill z-buffer, lines, share depth, "
      "cast volumes | composite volumes, tone map");
  EXPECT_EQ(outline(plan_of({{.opaque = {{}}, .lines = {{.has_cores = true}}, .glowing = {{}}}})),
            " | opaque, resolve, fill z-buffer, lines, fill depth map, glow, gather glow, bloom, tone map");
}

TEST(FramePlan, TranslucentFragmentsGoOverTheSceneOrIntoTheRays) {
  const FramePlan glass = plan_of({{.opaque = {{}}, .translucent = {{}}}});
  EXPECT_EQ(outline(glass), " | erase edges, opaque, resolve, sort fragments, composite fragments, tone map");
  EXPECT_EQ(glass.bytes(), (12 + 48 + 4 + 84 + 4) * pixels);

  const FramePlan foggy = plan_of({{.translucent = {{.has_edges = false}}, .volumes = VolumeDraw{}}});
  EXPECT_EQ(outline(foggy),
            " | background, sort fragments, share fragments, cast volumes | composite volumes, tone map");
  EXPECT_EQ(foggy.bytes(), (12 + 4 + 84 + 72) * pixels);
}

TEST(FramePlan, BlendedDrawsFollowAllThatIsOpaqueAndBecomeFragmentsOnlyAmongOthers) {
  EXPECT_EQ(outline(plan_of({{.kernel_drawn = {{}}, .blended = {{}}}})),
            "draw layers | background, composite layers, blend in order, composite blended, tone map");
  EXPECT_EQ(outline(plan_of({{.blended = {{}}, .translucent = {{.has_edges = false}}}})),
            " | background, blend in order, sort fragments, composite fragments, tone map");
}

TEST(FramePlan, TheKernelsOfAllViewportsShareOneHandOver) {
  const Items dots{.preparations = {{}}, .kernel_drawn = {{}}};
  EXPECT_EQ(outline(plan_of({dots, {.volumes = VolumeDraw{}, .annotations = {{}}}})),
            "prepare, draw layers, cast volumes 1 | background, composite layers, background 1, "
            "composite volumes 1, tone map, annotate");
}

TEST(FramePlan, AViewportCoversTheGlowOfThoseBeforeIt) {
  const std::vector<Items> viewports = {{}, {.glowing = {{}}}, {}};
  const FramePlan counted = plan_of(viewports, {.glow = GlowMethod::atomics});
  EXPECT_EQ(outline(counted),
            " | background, background 1, glow 1, erase glow 2, background 2, gather glow, bloom, tone map");
  const Bytes halo = Bytes{8} * 50 * 25;
  EXPECT_EQ(counted.bytes(), (12 + 4 + 12 + 8) * pixels + halo);

  const FramePlan blended = plan_of(viewports, {.glow = GlowMethod::blending});
  EXPECT_EQ(
      outline(blended),
      " | erase glow, background, erase glow 1, background 1, glow 1, erase glow 2, background 2, bloom, "
      "tone map");
  EXPECT_EQ(blended.bytes(), (12 + 4 + 16) * pixels + halo);
}

TEST(FramePlan, WhateverTheItemsEachTargetIsWrittenBeforeItIsReadAndNoneIsSpare) {
  for (unsigned kinds = 0; kinds < 4096; ++kinds) {
    const GlowMethod glow = kinds < 2048 ? GlowMethod::atomics : GlowMethod::blending;
    const FramePlan plan = plan_of({items_of(kinds)}, {.glow = glow});
    SCOPED_TRACE(outline(plan));
    TargetSet written{TargetId::glow_counts};  // They start as zeros.
    TargetSet read{TargetId::picture};
    for (const engine::Pass& pass : plan.passes) {
      EXPECT_EQ(pass.reads & written, pass.reads) << pass.name;
      written = written | pass.writes;
      // The rasterizer tests each item's depth against that of the items before it, and ambient occlusion
      // blurs what it has estimated.
      read = read | pass.reads |
             (pass.name == "opaque" || pass.name == "blend in order" || pass.name == "ambient occlusion"
                  ? pass.writes
                  : TargetSet());
    }
    for (const engine::TargetSpec& target : plan.targets) EXPECT_TRUE(read.has(target.id)) << target.name;
    EXPECT_TRUE(std::ranges::is_sorted(plan.targets, {}, &engine::TargetSpec::id));
    EXPECT_LE(plan.hand_overs.size(), 2U);
  }
}

}  // namespace tandem::test::plans
