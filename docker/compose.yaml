name: hereabouts

x-program: &program
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  env_file: .env
  environment:
    DATABASE_URL: postgres://hereabouts@postgres/hereabouts
    PGPASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    REDIS_URL: redis://valkey/0
  depends_on:
    migrate:
      condition: service_completed_successfully

services:
  migrate:
    <<: *program
    command: [migrate]
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy
      valkey:
        condition: service_healthy

  web:
    <<: *program
    command: [web, --host, 0.0.0.0]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 30s

  worker:
    <<: *program
    command: [worker, --queue, default]

  training-worker:
    <<: *program
    command: [worker, --queue, training]

  # docker compose --profile gpu up --detach --scale training-worker=0
  gpu-worker:
    <<: *program
    command: [worker, --queue, training]
    profiles: [gpu]
    deploy:
      resources:
        reservations:
          devices:
            - driver: nvidia
              count: 1
              capabilities: [gpu]

  scheduler:
    <<: *program
    command: [scheduler]
    # Remembers when each task last ran.
    volumes: ["scheduler:/data"]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    command: [postgres, -c, shared_buffers=1GB, -c, maintenance_work_mem=1GB, -c, work_mem=32MB, -c, jit=off,
              -c, random_page_cost=1.1, -c, max_wal_size=4GB, -c, max_connections=200,
              -c, client_connection_check_interval=2s, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    # A parallel index build keeps its maintenance_work_mem in shared memory.
    shm_size: 2gb
    environment:
      POSTGRES_USER: hereabouts
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
      POSTGRES_INITDB_ARGS: --locale=C.UTF-8 --locale-provider=builtin
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, which the server that sets up a new volume does not listen on.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=hereabouts]
      interval: 5s
      start_period: 60s

  valkey:
    image: valkey/valkey:9
    restart: unless-stopped
    command: [valkey-server, --appendonly, "yes", --save, ""]
    volumes: ["valkey:/data"]
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 5s

volumes:
  postgres:
  scheduler:
  valkey:
