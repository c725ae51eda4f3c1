# Mailweir on PostgreSQL. POSTGRES_PASSWORD goes into a URL, so use letters and digits.
services:
  mailweir:
    build: .
    environment:
      MAILWEIR_STORE_URL: postgresql://mailweir:${POSTGRES_PASSWORD:?set it in .env}@database/mailweir
    # LMTP has no sign-in, so neither port is published beyond this machine.
    ports: ["127.0.0.1:8024:8024", "127.0.0.1:8025:8025"]
    volumes:
      - data:/data
      # - ./mailweir.toml:/data/mailweir.toml:ro
    depends_on:
      database: {condition: service_healthy}
    restart: unless-stopped
    stop_grace_period: 90s
    read_only: true
    tmpfs: ["/tmp:exec"] # backups load SQLite's library from there
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: mailweir
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, mailweir]
      interval: 3s
      retries: 20
    restart: unless-stopped
volumes:
  data:
  database:
