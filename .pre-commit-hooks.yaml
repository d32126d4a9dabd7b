- id: sep-trace
  name: sep-trace check
  description: Stops a commit that brings an invalid row or new drift. It builds sep-trace at `rev`, once.
  language: python
  entry: sep-trace check
  args: [--baseline=HEAD]
  pass_filenames: false
  # A change to the spec can break a row as well as one to the rows.
  always_run: true

- id: sep-trace-system
  name: sep-trace check
  description: The same, with the sep-trace that is on the PATH.
  language: system
  entry: sep-trace check
  args: [--baseline=HEAD]
  pass_filenames: false
  always_run: true
