# The scenarios that a server must pass to conform to 2026-03-01.
server:
  - basics
  - sessions
not_scored:
  - { scenario: paging, leg: server, reason: added-after-release }
