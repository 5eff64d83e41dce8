// Runs a fragment shader on Mesa's llvmpipe, once for each sample, adding the results.

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <GL/glext.h>

#include <array>
#include <cstdlib>
#include <string>

#include "job.h"

namespace {

void require(bool condition, const char* cause) {
  if (condition) return;
  std::cerr << "llvmpipe: " << cause << '\n';
  std::_Exit(1);
}

void open_context() {
  EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, nullptr);
  require(eglInitialize(display, nullptr, nullptr) != 0 && eglBindAPI(EGL_OPENGL_API) != 0,
          "no surfaceless EGL");
  const std::array version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
  EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
  require(eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context) != 0, "no OpenGL 4.5 context");
  require(std::string(reinterpret_cast<const char*>(glGetString(GL_RENDERER))).starts_with("llvmpipe"),
          "another driver was chosen");
}

void use_program(const std::string& fragment) {
  const GLuint program = glCreateProgram();
  const auto attach = [&](GLenum stage, const char* source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, nullptr);
    glCompileShader(shader);
    std::array<char, 4096> log{};
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
    require(compiled != 0, log.data());
    glAttachShader(program, shader);
  };
  attach(GL_VERTEX_SHADER,
         "#version 450\nvoid main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : "
         "-1, 0, 1); }");
  attach(GL_FRAGMENT_SHADER, fragment.c_str());
  glLinkProgram(program);
  glUseProgram(program);
}

void open_target(int width, int height) {
  GLuint name = 0;
  glGenVertexArrays(1, &name);
  glBindVertexArray(name);
  glGenFramebuffers(1, &name);
  glBindFramebuffer(GL_FRAMEBUFFER, name);
  glGenRenderbuffers(1, &name);
  glBindRenderbuffer(GL_RENDERBUFFER, name);
  glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32F, width, height);
  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
}

}  // namespace

int main(int /*count*/, char** words) {
  const peer::Job job(words);
  open_context();
  const std::vector<char> source = job.read_input<char>();
  use_program({source.begin(), source.end()});
  open_target(job.width, job.height);
  const auto draw = [&] {
    glBlendFunc(GL_ONE, GL_ONE);
    if (job.samples > 1) glEnable(GL_BLEND);
    if (job.samples > 1) glClear(GL_COLOR_BUFFER_BIT);
    for (int sample = 0; sample < job.samples; ++sample) {
      glUniform1i(0, sample);
      glDrawArrays(GL_TRIANGLES, 0, 3);
    }
    glFinish();
  };
  // The first draw compiles the shader, which is not timed.
  glViewport(0, 0, 8, 8);
  draw();
  glViewport(0, 0, job.width, job.height);
  const double seconds = job.best_time(draw);
  std::vector<float> pixels(job.values());
  glReadPixels(0, 0, job.width, job.height, GL_RGBA, GL_FLOAT, pixels.data());
  job.finish(pixels.data(), true, 0, seconds);
}
