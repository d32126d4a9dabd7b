# yaml-language-server: $schema=../schema/requirements.schema.json
sep: 35
spec_url: https://relay.example.org/seps/35-ping#specification
requirements:
  - check: sep-35-ping-empty-result
    text: 'A server MUST answer `ping` with an empty result.'

  - text: 'It SHOULD do so before any queued work.'
    excluded: "A server's queue cannot be seen from outside."
