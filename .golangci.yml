version: "2"
run:
  build-tags: [live, recordings]
linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable: [copyloopvar, errorlint, nolintlint, revive, unconvert, usestdlibvars]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
