# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench intake [MAILS]: durable intake over LMTP, beside Dovecot delivering to a Maildir with fsync.
mails=${1:-20000}
install_packages postfix dovecot-lmtpd curl python3 || die "the benchmark needs more programs: $cure"

. "$root/scripts/lib/service.sh"
. "$root/scripts/lib/dovecot.sh"

# Sends mails to a port. Each has a Message-ID of its own, so none is a repeat.
send() { smtp-source -L -d -s "$2" -m "$3" -l "$4" -f app@example.test -t bounces@example.test "127.0.0.1:$1"; }

start_dovecot lmtp
start_mailweir 256m

dovecot=() accepted=() processed=()
for run in warm-up 1 2 3; do
  start=$EPOCHREALTIME
  send "$dovecot_port" 20 $((mails / 4)) 4096
  theirs=$(rate_since "$start" $((mails / 4)))
  sync
  start=$EPOCHREALTIME
  send "$mailweir_port" 20 "$mails" 4096
  ours=$(rate_since "$start" "$mails")
  await_idle
  whole=$(rate_since "$start" "$mails")
  printf '%-8s Dovecot %5d/s   Mailweir accepted %5d/s, and processed %5d/s\n' "$run" "$theirs" "$ours" "$whole"
  if [ "$run" != warm-up ]; then dovecot+=("$theirs") accepted+=("$ours") processed+=("$whole"); fi
done

theirs=$(median "${dovecot[@]}") ours=$(median "${accepted[@]}") whole=$(median "${processed[@]}")
printf '%-8s Dovecot %5d/s   Mailweir accepted %5d/s (%s times), and processed %5d/s (%s times)\n' \
  median "$theirs" "$ours" "$(ratio "$ours" "$theirs")" "$whole" "$(ratio "$whole" "$theirs")"

start=$EPOCHREALTIME
send "$mailweir_port" 10 10 50000000
await_idle
echo "ten 50 MB mails at once: accepted and processed at $(rate_since "$start" 500) MB/s"

[[ $(status) == *"\"messages\":$((4 * mails + 10)),"* ]] || die "Mailweir does not hold every mail: $(status)"
[ "$(find "$scratch/mail" -path '*/new/*' | wc -l)" = $((mails / 4 * 4)) ] || die "Dovecot does not hold every mail"
echo "peak resident memory: $(awk '/VmHWM/ { printf "%.0f MB", $2 / 1024 }' "/proc/${servers[1]}/status")"
