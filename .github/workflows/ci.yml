name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      # Without git, the checkout would not be a repository, and the test of FetchContent needs one.
      - run: apt-get update -qq && apt-get install -y -qq git curl bzip2 ca-certificates libc6-dev binutils && git config --system safe.directory '*'
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with: {init-shell: none, micromamba-binary-path: /usr/local/bin/micromamba}
      - run: source tools/setup.sh && use_conda_toolchain && .ci/run
        shell: bash
