paths:
  .github/workflows/{refresh,impact}.yml:
    ignore:
      # GitHub added these to the `job` context in April 2026; actionlint 1.7.12 does not know them.
      - 'property "workflow_(repository|sha)" is not defined'
