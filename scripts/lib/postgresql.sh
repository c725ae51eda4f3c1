# shellcheck shell=bash disable=SC2154 # sourced by the benchmarks

# Starts a private PostgreSQL with its default settings, which flush each commit. It sets $postgresql_url.
start_postgresql() {
  local port as_owner=() programs=(/usr/lib/postgresql/*/bin)
  port=$(free_port)
  mkdir "$scratch/postgresql"
  if [ "$(id -u)" = 0 ]; then
    chown postgres "$scratch/postgresql"
    as_owner=(setpriv --reuid=postgres --regid=postgres --clear-groups)
  fi
  "${as_owner[@]}" env -C "$scratch" "${programs[-1]}/initdb" -D postgresql -U bench -A trust -E UTF8 --no-locale >"$scratch/postgresql.log"
  "${as_owner[@]}" env -C "$scratch" "${programs[-1]}/postgres" -D postgresql -h 127.0.0.1 -p "$port" -k '' 2>"$scratch/postgresql.log" &
  servers+=($!)
  await_port "$port"
  until "${programs[-1]}/pg_isready" -q -h 127.0.0.1 -p "$port"; do sleep 0.1; done
  # shellcheck disable=SC2034 # for the caller
  postgresql_url=postgresql://bench@127.0.0.1:$port/postgres
}
