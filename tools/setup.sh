# shellcheck shell=bash disable=SC2034
# Functions that the other tools share. Their messages go to standard error.

root=$(cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.." && pwd)

build_packages=(libc6-dev binutils ninja-build pkg-config libtbb-dev libxsimd-dev libopenimageio-dev libimath-dev
  libcli11-dev libyaml-cpp-dev libfmt-dev libopencolorio-dev nlohmann-json3-dev libzstd-dev llvm-dev
  glslang-dev spirv-headers spirv-tools liblcms2-dev libopenexr-dev zlib1g-dev libopenvdb-dev libnanovdb-dev
  libboost-dev libembree-dev libdraco-dev librsvg2-dev libpango1.0-dev fonts-dejavu-core libcpp-httplib-dev
  python3-dev python3-numpy pybind11-dev)
test_packages=(libgtest-dev libgmock-dev ffmpeg qemu-user python3-jsonschema python3-yaml chromium mypy)
bench_packages=(libbenchmark-dev libegl-dev libgl-dev)
# The denoiser has a prefix of its own, or the peers' libraries would hide the system's from the program.
peers_prefix=${OCTARAY_PEERS_PREFIX:-$root/build/conda/peers}
denoiser_prefix=${OCTARAY_DENOISER_PREFIX:-$root/build/conda/denoiser}

# Installs those of the named Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "octaray: there is no apt-get here, so these or their equivalents must be installed: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  [ "$(id -u)" -eq 0 ] || as_root=(sudo)
  echo "octaray: installing ${missing[*]}${as_root[*]:+ (with sudo)}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_conda_packages PREFIX PACKAGE...: installs those that are missing from conda-forge. Fails without
# micromamba or conda.
need_conda_packages() {
  local prefix=$1 package missing=() action=install manager
  shift
  for package in "$@"; do
    compgen -G "$prefix/conda-meta/${package%%=*}-[0-9]*" >/dev/null || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  manager=$(type -P micromamba mamba conda | head -1) || true
  [ -n "$manager" ] || { echo "octaray: there is no micromamba or conda to install ${missing[*]} with" >&2; return 1; }
  echo "octaray: installing ${missing[*]} from conda-forge in $prefix" >&2
  [ -d "$prefix/conda-meta" ] || action=create
  "$manager" "$action" -y -q -p "$prefix" --override-channels -c conda-forge "${missing[@]}" >&2
}

# Puts GCC 16, CMake 4.4 and Node.js 26 from conda-forge first in this shell, to build against the system's libraries.
use_conda_toolchain() {
  local prefix=$root/build/conda/toolchain
  need_conda_packages "$prefix" gxx=16 cmake=4.4 nodejs=26 || return
  mkdir -p "$prefix/front"
  ln -sf "$prefix"/bin/{cmake,cpack,ctest,node,npm,npx} "$prefix/front"
  ln -sf "$prefix"/lib/lib{stdc++.so.6,gcc_s.so.1,asan.so.8,ubsan.so.1} "$prefix/front"
  export PATH=$prefix/front:$PATH CXX="$prefix/bin/g++ --sysroot=/" LD_LIBRARY_PATH=$prefix/front${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# Installs the versions in package-lock.json, unless they are there.
need_node_packages() {
  [ "$root/node_modules/.package-lock.json" -nt "$root/package-lock.json" ] ||
    (cd "$root" && npm ci --engine-strict --ignore-scripts --loglevel=error >&2)
}

# The best instruction set of this CPU, as OCTARAY_ISAS names it.
best_isa() {
  if grep -qw avx512vl /proc/cpuinfo; then echo avx512
  elif grep -qw avx2 /proc/cpuinfo; then echo avx2
  elif [ "$(uname -m)" = x86_64 ]; then echo sse42
  else echo neon; fi
}

# configure PRESET [-DNAME=VALUE]...
configure() {
  local log
  log=$(cd "$root" && cmake --preset "$@" 2>&1) || { echo "$log" >&2; return 1; }
}

# build FOLDER [TARGET]...: says nothing if there is nothing to do. The lock lets several tools start at once.
build() {
  local folder=$root/$1
  shift
  if ! ninja -C "$folder" -n "$@" | grep -q 'no work to do'; then
    echo "octaray: building in $folder" >&2
    flock "$folder" ninja -C "$folder" -j "$(nproc)" "$@" >&2
  fi
}
