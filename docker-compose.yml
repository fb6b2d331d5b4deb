services:
  dasarian:
    build: .
    # Trains the demo if the volume lacks it, then serves every model there. Put `serve` for `demo` to go without.
    command: [demo, --host, 0.0.0.0]
    ports:
      - 127.0.0.1:${DASARIAN_PORT:-8000}:8000
    environment:
      DASARIAN_API_KEY: ${DASARIAN_API_KEY:-}
      # Safe only because the port above is published on loopback. If you publish it further, set a key.
      DASARIAN_OPEN_WRITES: "true"
      DASARIAN_DATABASE_URL: ${DASARIAN_DATABASE_URL:-}
    depends_on:
      postgres: {condition: service_healthy, required: false}
    volumes:
      - artifacts:/artifacts
    # Passes a stop on to a training run too, which as process 1 would ignore it.
    init: true
    restart: unless-stopped
    # Time to finish the requests in flight.
    stop_grace_period: 60s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  # Only with `--profile postgres`. Without it, the database is a file in the volume `artifacts`.
  postgres:
    profiles: [postgres]
    image: postgres:17
    environment:
      POSTGRES_USER: dasarian
      # The image refuses to start without one.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, dasarian]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  artifacts:
  postgres:
