# yaml-language-server: $schema=../schema/requirements.schema.json
#
# The spec has changed since these rows were written. `sep-trace check` shows how.
sep: 27
spec_url: https://relay.example.org/specification/draft/channels#paging
requirements:
  - check: sep-27-page-size-limit
    text: 'A server SHOULD return at most 100 channels on one page.'
  - check: sep-27-next-cursor
    text: 'Each page but the last MUST carry a `nextCursor` field.'
  - check: sep-27-cursor-opaque
    text: 'A client MUST treat a cursor as an opaque string.'
    url: https://relay.example.org/specification/draft/channels#listing-channels
  - check: sep-27-cursor-lifetime
    text: 'A cursor MUST stay valid for as long as its session lasts.'
  - check: sep-27-retry-after
    text: 'A client SHOULD wait for the time in `retryAfter` before it sends the request again.'
    url: https://relay.example.org/specification/draft/errors#retrying
  - check: sep-27-expired-cursor-code
    text: 'The cursor has expired: It MUST answer with code 4410'
    url: https://relay.example.org/specification/draft/errors#error-codes
