# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench console [MAILS]: fills a store, and times every page of the console and some searches.
install_packages curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
mails=${1-1000000}
start_mailweir 256m 'bounces.breaker_limit = 1000000'

start=$EPOCHREALTIME
python3 "$root/scripts/benchmarks/console.py" fill "$http_port" "$mails"
await_idle
echo "$mails mails, stored and processed at $(rate_since "$start" "$mails")/s"
start=$EPOCHREALTIME
until [[ $(status) == *'"search_backlog":0,'* ]]; do sleep 1; done
echo "indexed at $(rate_since "$start" "$mails")/s, to $(($(du -sk "$scratch/data" | cut -f1) * 1024 / mails)) bytes on disk for each"
python3 "$root/scripts/benchmarks/console.py" measure "$http_port" "$mails"
