topic: hubs
spec_url: https://hub.example/specification/draft/hubs.md
requirements:
  - check: exact
    text: A hub MUST sign each hello.
  - check: paraphrase
    text: Hubs SHOULD answer hellos within two seconds.
  - check: changed
    text: Keys MUST rotate every day.
  - check: retired
    text: An edge MUST rest at night.
  - check: moved
    text: A hub MUST count its peers.
