name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    # The reference tools and the guest's kernel are Debian 12's. The labs need
    # network namespaces, and the guest uses /dev/kvm.
    container:
      image: golang:1.26-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Trust the checkout, which another user owns
        run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run

  freebsd:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        arch: [amd64, "386"]
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - name: Cross-build the live suite
        env:
          CGO_ENABLED: "0"
          GOOS: freebsd
          GOARCH: ${{ matrix.arch }}
        run: go test -c -o live.test ./ci/live
      - name: Run it on FreeBSD
        uses: vmactions/freebsd-vm@v1
        with:
          release: "14.3"
          usesh: true
          copyback: false
          run: |
            set -e
            for m in if_bridge if_disc if_edsc if_epair if_gre if_lagg carp; do kldload -n "$m"; done
            install -m 755 live.test /tmp/live.test
            cd /tmp
            CI=true IFKIT_THROWAWAY_VM=1 ./live.test -test.v
