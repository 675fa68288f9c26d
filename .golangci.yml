version: "2"
run:
  tests: true
  timeout: 10m
linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - nolintlint
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        # A write to these cannot fail, or keeps its error for the final flush.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (*github.com/ifkit/ifkit.Host).Close
        - (*github.com/ifkit/ifkit/cmd/internal/cli.Env).Close
    nolintlint:
      require-explanation: true
      require-specific: true
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable:
    - gofmt
