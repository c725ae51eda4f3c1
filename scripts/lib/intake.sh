# shellcheck shell=bash disable=SC2154 # sourced by the benchmarks
# Measures intake beside Dovecot.

# Starts Mailweir with every feature that costs something for each mail. The arguments are more settings, and what its subscriber hears.
start_with_every_feature() {
  if [ -z "${sink_port-}" ]; then
    sink_port=$(free_port)
    python3 "$root/scripts/benchmarks/intake.py" sink "$sink_port" &
    servers+=($!)
  fi
  start_mailweir 256m "${1-}
imap.listen = '127.0.0.1:0'
socketmap.listen = '127.0.0.1:0'
return_path.address = 'bounces@example.test'
bounces = { trust = 'any', breaker_limit = 1000000 }
priority.rule = [{ sender = '*@shop.example', level = 'green' }]
subscriber = [{ name = 'app', url = 'http://127.0.0.1:$sink_port/', secret = 'whsec_$(printf '%032d' 0)', events = ['${2-address.*}'] }]"
}

# Each sender takes a port and a number of mails last. No two mails are the same.
plain() { smtp-source -L -d -s "$1" -l "$2" -m "$4" -f app@example.test -t bounces@example.test "127.0.0.1:$3"; }
mix() { python3 "$root/scripts/benchmarks/intake.py" send "$@"; }
signed() { /usr/bin/python3 "$root/scripts/benchmarks/intake.py" signed "$@" "$scratch/dkim.key"; }

# Makes the key with which people.example signs, and serves that domain's records on $resolver_port.
start_resolver() {
  local key
  openssl genrsa -traditional -out "$scratch/dkim.key" 2048
  key=$(openssl rsa -in "$scratch/dkim.key" -pubout -outform DER 2>/dev/null | base64 -w0)
  resolver_port=$(free_port)
  /usr/sbin/dnsmasq --no-daemon --conf-file=/dev/null --no-resolv --no-hosts --local=/#/ --local-ttl=300 --bind-interfaces \
    --listen-address=127.0.0.1 --port="$resolver_port" --txt-record="s._domainkey.people.example,p=${key:0:200},${key:200}" \
    --txt-record='_dmarc.people.example,v=DMARC1; p=reject' --txt-record='people.example,v=spf1 ip4:203.0.113.0/24 -all' 2>"$scratch/dnsmasq.log" &
  servers+=($!)
  await_port "$resolver_port"
}

await_nothing_left() { until [[ $(status) =~ \"idle\":true,\"search_backlog\":0,.*\"behind\":0,\"pending\":0, ]]; do sleep 0.3; done; }

# compare NAME MAILS SENDER...: prints the medians of three runs after a warm-up. Dovecot gets a quarter of the mail.
compare() {
  local name=$1 mails=$2 run start dovecot=() accepted=() processed=() finished=()
  shift 2
  for run in 0 1 2 3; do
    rm -rf "$scratch"/mail/* # a Maildir slows down as it fills
    sync
    start=$EPOCHREALTIME
    "$@" "$dovecot_port" $((mails / 4))
    dovecot[run]=$(rate_since "$start" $((mails / 4)))
    sync
    start=$EPOCHREALTIME
    "$@" "$mailweir_port" "$mails"
    accepted[run]=$(rate_since "$start" "$mails")
    await_idle
    processed[run]=$(rate_since "$start" "$mails")
    await_nothing_left
    finished[run]=$(rate_since "$start" "$mails")
    sent=$((${sent-0} + mails))
  done
  [[ $(status) == *"\"messages\":$sent,"* ]] || die "Mailweir does not hold all $sent mails: $(status)"
  theirs=$(median "${dovecot[@]:1}") ours=$(median "${accepted[@]:1}") whole=$(median "${processed[@]:1}")
  printf '%-22s Dovecot %5d/s; accepted %5d/s (%s times), processed %5d/s (%s times), indexed and told %5d/s\n' "$name" \
    "$theirs" "$ours" "$(ratio "$ours" "$theirs")" "$whole" "$(ratio "$whole" "$theirs")" "$(median "${finished[@]:1}")"
}

mails_held() { status | grep -oP '"messages":\K\d+' | head -1; }

# in_turn NAME MAILS SENDER...: sends mail in turn to two services, whose ports the caller has in lmtp[SIDE] and http[SIDE] for the
# sides peer and ours. Prints the medians of three runs after two that warm up.
in_turn() {
  local name=$1 mails=$2 side run before start stage theirs ours http_port
  local -A rates
  shift 2
  for run in 1 2 3 4 5; do
    for side in peer ours; do
      http_port=${http[$side]}
      before=$(mails_held)
      sync
      start=$EPOCHREALTIME
      "$@" "${lmtp[$side]}" "$mails"
      rates[$side accepted]+=" $(rate_since "$start" "$mails")"
      await_idle
      rates[$side processed]+=" $(rate_since "$start" "$mails")"
      await_nothing_left
      rates[$side told]+=" $(rate_since "$start" "$mails")"
      [ "$(mails_held)" = $((before + mails)) ] || die "$side does not hold all mail: $(status)"
    done
  done
  printf '%-20s' "$name"
  for stage in accepted processed told; do
    read -ra theirs <<<"${rates[peer $stage]}"
    read -ra ours <<<"${rates[ours $stage]}"
    printf ' %s %d/s against %d/s (%s times);' "${stage/told/indexed and told}" "$(median "${ours[@]:2}")" "$(median "${theirs[@]:2}")" \
      "$(ratio "$(median "${ours[@]:2}")" "$(median "${theirs[@]:2}")")"
  done
  echo
}

peak_memory() { awk '/VmHWM/ { printf "peak resident memory: %.0f MB\n", $2 / 1024 }' "/proc/${servers[-1]}/status"; }
disk_for_each() { echo "$(($(du -sk "$scratch/data" | cut -f1) * 1024 / sent)) bytes on disk for each mail"; }
