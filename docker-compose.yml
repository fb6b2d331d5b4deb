services:
  dasarian:
    build: .
    # Trains the demo if the volume lacks it, then serves every model there. Put `serve` for `demo` to go without.
    command: [demo, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${DASARIAN_PORT:-8000}:8000
    environment:
      DASARIAN_API_KEY: ${DASARIAN_API_KEY:-}
    volumes:
      - artifacts:/artifacts
    # Passes a stop on to a training run too, which as process 1 would ignore it.
    init: true
    restart: unless-stopped
    # Time to finish the requests in flight.
    stop_grace_period: 60s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  artifacts:
