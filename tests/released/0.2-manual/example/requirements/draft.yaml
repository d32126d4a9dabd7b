# The scenarios that a server must pass to conform to the draft.
server:
  - basics
  - paging
  - sessionless
not_scored:
  - { scenario: compression, leg: server, reason: extension }
