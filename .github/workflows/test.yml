name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm  # Debian, since Ubuntu has Chromium only as a snap
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
