# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench derive [MAILS...]: marks, re-derivation and one long conversation, as the store grows to each size.
install_packages postfix curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
[ $# -gt 0 ] || set -- 100000 1000000
start_mailweir 512m

senders=0
for size in "$@"; do
  start=$EPOCHREALTIME before=$senders
  while ((senders * 1000 < size)); do
    smtp-source -L -d -s 20 -m 1000 -l 4096 -f "sender$((senders++))@example.test" -t help@example.test "127.0.0.1:$mailweir_port"
  done
  await_idle
  echo "$size mails of 4 kB from $senders senders, the last of them taken at $(rate_since "$start" $(((senders - before) * 1000)))/s"
  python3 "$root/scripts/benchmarks/derive.py" "$http_port" "$senders"
done

# A chain in random order makes many small conversations that merge. It has no dates, so it heads the list.
for length in 12500 25000 50000; do
  python3 - "$length" >"$scratch/chain.mbox" <<'PYTHON'
import random, sys
length = int(sys.argv[1])
for i in random.Random(1).sample(range(length), length):
    print(f"From MAILER-DAEMON\nFrom: user{i % 500}@example.test\nTo: help@example.test\nSubject: {length}\n"
          f"Message-ID: <{i + 1}@{length}.test>\nIn-Reply-To: <{i}@{length}.test>\n\nHello\n")
PYTHON
  start=$EPOCHREALTIME
  "$root/mailweir" import --config "$scratch/mailweir.toml" "$scratch/chain.mbox" >/dev/null 2>"$scratch/import.log"
  await_idle
  echo "one conversation of $length mails: imported and threaded at $(rate_since "$start" "$length")/s"
  [[ $("$root/mailweir" conversation list --limit 1 --json --config "$scratch/mailweir.toml") == *"\"message_count\":$length,"* ]] ||
    die "the mails did not form one conversation"
done
echo "peak resident memory: $(awk '/VmHWM/ { printf "%.0f MB", $2 / 1024 }' "/proc/${servers[0]}/status")"
