# shellcheck shell=bash disable=SC2154,SC2034 # sourced by the benchmark of intake
# Measures intake beside another build of Mailweir. The arguments are that build, and any of the cases plain, mix, webhook, postgresql and start.

peer=$(build_of "${1:?name a commit, or the folder of a checkout}")
shift

checkout_of() { if [ "$1" = peer ]; then echo "$peer"; else echo "$root"; fi; }

# beside NAME MAILS EVENTS SENDER...: runs both builds, and sends them mail in turn.
beside() {
  local name=$1 mails=$2 events=$3 side store
  local -A lmtp http
  shift 3
  for side in peer ours; do
    store=
    if [ "$name" = PostgreSQL ]; then
      psql -q "$postgresql_url" -c "CREATE DATABASE $side"
      store="store.url = '${postgresql_url%/*}/$side'"
    fi
    home=$scratch/$side checkout=$(checkout_of $side) start_with_every_feature "$store" "$events"
    lmtp[$side]=$mailweir_port http[$side]=$http_port
  done
  in_turn "$name" "$mails" "$@"
  stop_mailweir
  stop_mailweir
  if [ "$name" = '4 kB' ]; then
    for side in peer ours; do echo "$side: $(scratch=$scratch/$side sent=$((5 * mails)) disk_for_each)"; done
  fi
  rm -rf "$scratch/peer" "$scratch/ours"
}

# The time from the launch until /readyz answers, as the median of five starts on a store that exists.
time_to_start() {
  local side run times
  for side in peer ours; do
    times=()
    for run in 0 1 2 3 4 5; do
      home=$scratch/$side checkout=$(checkout_of $side) start_with_every_feature
      until curl -fs -o /dev/null "http://127.0.0.1:$http_port/readyz"; do sleep 0.02; done
      times[run]=$(awk -v start="$launched" -v now="$EPOCHREALTIME" 'BEGIN { printf "%.1f", now - start }')
      stop_mailweir
    done
    echo "$side: ready after $(median "${times[@]:1}") s"
  done
  rm -rf "$scratch/peer" "$scratch/ours"
}

[ $# != 0 ] || set -- plain mix webhook postgresql start
for case in "$@"; do
  case $case in
  plain) beside '4 kB' 20000 'address.*' plain 20 4096 ;;
  mix) beside mix 7500 'address.*' mix ;;
  webhook) beside 'a webhook for each' 7500 '*' plain 20 4096 ;;
  postgresql)
    start_postgresql
    beside PostgreSQL 10000 'address.*' plain 20 4096
    ;;
  start) time_to_start ;;
  *) die "there is no case $case" ;;
  esac
done
