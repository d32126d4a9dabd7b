# yaml-language-server: $schema=../schema/requirements.schema.json
#
# No SEP governs this rule, and the draft no longer has it.
topic: session-management
spec_url: https://relay.example.org/specification/2026-03-01/transport#sessions
revisions: [2026-03-01]
requirements:
  - check: session-ended-404
    text: 'A server MUST answer with status 404 when a request names a session that has ended.'
