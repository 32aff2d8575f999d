# export DROP7_CODE=...   (from `drop7 pair`)
# docker compose up -d --scale worker=3
# docker compose run --rm ask solve BOARD --disc 4 --worker worker:7707
x-drop7: &drop7
  image: drop7
  read_only: true
  cap_drop: [ALL]
  environment:
    DROP7_CODE: ${DROP7_CODE:?set DROP7_CODE to the code that drop7 pair shows}

services:
  worker:
    <<: *drop7
    restart: unless-stopped
    mem_limit: 512m
    cpu_shares: 2
  ask:
    <<: *drop7
    profiles: [ask]

networks:
  default:
    internal: true
