# All that it takes to build and test on conda-forge, with the denoiser:
#   micromamba create -y -f environment.yml
#   micromamba run -n octaray sh -c 'cmake --preset conda && cmake --build build-conda && ctest --test-dir build-conda'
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
  - opencolorio
  - openimagedenoise
  - openimageio
  - pyyaml
  - spirv-headers
  - tbb-devel
  - xsimd
  - yaml-cpp
  - zstd
