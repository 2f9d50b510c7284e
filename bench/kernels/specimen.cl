// Generates a test volume, and draws it with a plain ray caster as the baseline.

// Like a micro-CT of a bone in its flesh: noisy air, soft tissue, and a dense shell around a sponge of
// struts.
kernel void make_specimen(global ushort* voxels, int4 size, int first_slice) {
  const int3 voxel = (int3)(get_global_id(0), get_global_id(1), first_slice + get_global_id(2));
  const float3 at = (convert_float3(voxel) + 0.5f) / convert_float3(size.xyz) * 2.0f - 1.0f;
  const float3 bent = at + 0.07f * native_sin(5.0f * at.yzx) + 0.02f * native_sin(17.0f * at.zxy);
  const float radius = length(bent);
  const float3 fine = 22.0f * bent;
  const float strut = smoothstep(0.8f, 1.1f, dot(native_sin(fine), native_cos(fine.yzx)));
  const float pores = smoothstep(-0.1f, 0.1f, dot(native_sin(6.0f * bent), native_cos(6.0f * bent.yzx)));
  const float shell = pores * (1.0f - smoothstep(0.02f, 0.03f, fabs(radius - 0.85f)));
  const float bone = fmax(shell, strut * (1.0f - smoothstep(0.84f, 0.85f, radius)));
  uint noise = voxel.x * 0x8DA6B343u + voxel.y * 0xD8163841u + voxel.z * 0xCB1AB31Fu;
  noise = (noise ^ noise >> 15) * 0x2C1B3C6Du;
  voxels[(get_global_id(2) * size.y + voxel.y) * size.x + voxel.x] =
      2000.0f + 8000.0f * (1.0f - smoothstep(0.94f, 0.95f, radius)) + 30000.0f * bone + (noise >> 22);
}

constant sampler_t linear = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

float value_at(read_only image3d_t volume, float3 at) {
  return read_imagef(volume, linear, (float4)(at, 0.0f)).x;
}

// How many samples share a gradient: 1 in the textbook, and 2 in the Volume view.
#ifndef LIT_TOGETHER
#define LIT_TOGETHER 1
#endif

// Casts rays through one 3D image. It uses the Volume view's step, colour table, lighting and early
// termination, but has no bricks and does not skip empty space. Voxels are unit cubes. `camera` holds the
// eye, and then the right, up and back vectors.
kernel void plain_rays(read_only image3d_t volume, float16 camera, float slope, int2 size, float2 to_table,
                       global const float4* table, float absorption, global uchar4* pixels) {
  const int2 id = (int2)(get_global_id(0), get_global_id(1));
  if (id.x >= size.x || id.y >= size.y) return;
  const float3 eye = camera.s012, right = camera.s456, up = camera.s89a, back = camera.scde;
  const float2 across = (2.0f * convert_float2(id) + 1.0f - convert_float2(size)) / size.y * slope;
  const float3 direction = normalize(across.x * right + across.y * up - back);
  const float3 a = -eye / direction;
  const float3 b = (convert_float3(get_image_dim(volume).xyz) - eye) / direction;
  const float3 enter = fmin(a, b);
  const float3 leave = fmax(a, b);
  const float end = fmin(leave.x, fmin(leave.y, leave.z));
  const float3 to_light = -0.45f * right + 0.6f * up + 0.66f * back;
  const float3 halfway = normalize(to_light - direction);

  float4 light = 0.0f;
  const float begin = fmax(enter.x, fmax(enter.y, enter.z));
  for (float t = begin; t < end && light.w < 0.995f; t += 0.5f * LIT_TOGETHER) {
    float4 added = 0.0f;
    for (int i = 0; i < LIT_TOGETHER; ++i) {
      const float value = value_at(volume, eye + (t + 0.5f * i) * direction);
      const float4 entry = table[(int)clamp(value * to_table.x + to_table.y, 0.0f, 2047.0f)];
      if (entry.w <= 0.0f) continue;
      added += (1.0f - added.w) * (1.0f - native_exp(-entry.w * absorption)) * (float4)(entry.xyz, 1.0f);
    }
    added *= 1.0f - light.w;
    if (added.w > 2e-4f * LIT_TOGETHER) {
      const float3 at = eye + (t + 0.25f * (LIT_TOGETHER - 1)) * direction;
      const float2 d = (float2)(1.0f, 0.0f);
      const float3 gradient = 0.5f * to_table.x *
                              (float3)(value_at(volume, at + d.xyy) - value_at(volume, at - d.xyy),
                                       value_at(volume, at + d.yxy) - value_at(volume, at - d.yxy),
                                       value_at(volume, at + d.yyx) - value_at(volume, at - d.yyx));
      const float3 normal = fast_normalize(gradient) * -sign(dot(gradient, direction));
      const float diffuse = 0.1f - 0.3f * dot(normal, direction) + 0.75f * fmax(dot(normal, to_light), 0.0f);
      const float gleam = native_powr(fmax(dot(normal, halfway), 1e-3f), 32.0f);
      added.xyz = mix(added.xyz, added.xyz * diffuse + 0.18f * gleam * added.w,
                      fmin(fast_length(gradient) * (400.0f / 2048.0f), 1.0f));
    }
    light += added;
  }
  const float3 srgb =
      select(1.055f * powr(light.xyz, 1.0f / 2.4f) - 0.055f, 12.92f * light.xyz, light.xyz < 0.0031308f);
  pixels[id.y * size.x + id.x] = convert_uchar4_sat_rte((float4)(srgb, 1.0f) * 255.0f);
}
