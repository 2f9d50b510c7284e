// The start of a compute shader with an invocation for each texel of an image. Passes over every pixel are compute
// shaders because data-centre cards rasterize, and even clear, on only a few of their processors.

layout(local_size_x = 32, local_size_y = 8) in;

ivec2 pixel() { return ivec2(gl_GlobalInvocationID.xy); }

vec2 pixel_centre(ivec2 size) { return (vec2(pixel()) + 0.5) / vec2(size); }
