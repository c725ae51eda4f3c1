# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench stalls [MAILS]: a small delivery's latency, quiet and under every kind of strain; and SELECT on a large folder.
install_packages postfix curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
ulimit -n "$(ulimit -Hn)"
mails=${1-100000} imap_port=$(free_port)
start_mailweir 256m "imap.listen = \"127.0.0.1:$imap_port\"
mailbox = [{ name = \"timed\", addresses = [\"timed@example.test\"] }]"

smtp-source -L -d -s 20 -m "$mails" -l 4096 -f sender@example.test -t help@example.test "127.0.0.1:$mailweir_port"
smtp-source -L -l 50000000 -f sender@example.test -t help@example.test "127.0.0.1:$mailweir_port"
await_idle
until [[ $(status) == *'"search_backlog":0,'* ]]; do sleep 1; done
python3 "$root/scripts/benchmarks/stalls.py" "$mailweir_port" "$http_port" "$imap_port" "${servers[0]}"
