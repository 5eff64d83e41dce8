# All that it takes to build and test on conda-forge, with the denoiser. docs/installing.md has the commands.
name: octaray
channels: [conda-forge]
dependencies:
  - cxx-compiler
  - cmake
  - ninja
  - pkg-config
  - cli11
  - fmt
  - glslang
  - gmock
  - gtest
  - imath
  - jsonschema
  - llvmdev
  - nlohmann_json
  - libopencolorio
  - openimagedenoise
  - openimageio
  - pyyaml
  - spirv-headers
  - tbb-devel
  - xsimd
  - yaml-cpp
  - zstd
