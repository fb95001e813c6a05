version: "2"
run:
  build-tags: [interop]
  timeout: 20m
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, misspell, nilerr, noctx, revive, thelper, unconvert, unparam, usetesting]
  exclusions:
    paths: [node_modules]
    rules:
      # The workloads are kept as they were given.
      - {path: workloads/tools.go, linters: [revive]}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
