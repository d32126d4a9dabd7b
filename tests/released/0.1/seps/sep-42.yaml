# yaml-language-server: $schema=../schema/requirements.schema.json
sep: 42
spec_url: https://relay.example.org/specification/draft/transport
requirements:
  - check: sep-42-no-session-needed
    text: 'A server MUST answer a request that carries no `Relay-Session` header.'
  - check: sep-42-no-earlier-request
    text: 'A server MUST NOT rely on an earlier request to learn who the client is.'
  - check: sep-42-list-same-on-each-connection
    text: 'The result of `channels/list` MUST NOT depend on the connection that the request arrives on.'
    url: https://relay.example.org/specification/draft/channels#listing-channels
  - check: sep-42-list-changes-nothing
    text: 'Listing channels MUST NOT change any channel.'
    url: https://relay.example.org/specification/draft/channels#listing-channels
  # These three do not apply to a server that speaks both revisions, so the scenario skips them there.
  - check: sep-42-ignores-session-header
    text: 'A server that speaks only this revision SHOULD treat their traffic as follows: ignore a `Relay-Session` header, and never send one back'
  - check: sep-42-rejects-delete
    text: 'A server that speaks only this revision SHOULD ... answer a DELETE request with status 405'
  - check: sep-42-ignores-resume-header
    text: 'A server that speaks only this revision SHOULD ... ignore a `Resume-After` header'

  - text: 'A client MUST NOT reuse the id of a request that is still unanswered.'
    excluded: 'The harness cannot make a client send two requests at once.'
    issue: https://example.org/relay/issues/118
  - text: 'Operators SHOULD spread requests over replicas without affinity.'
    excluded: 'Advice to operators; nothing on the wire shows it.'
  - text: 'It SHOULD listen on loopback unless it is configured otherwise.'
    excluded: 'The harness is given an address, and cannot see which others a server listens on.'
