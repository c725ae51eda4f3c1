# shellcheck shell=bash disable=SC2154 # sourced by scripts/bench
# scripts/bench import [MAILS [WAITING]]: fetching from Dovecot beside mbsync, and an urgent mail behind a long queue.
mails=${1:-20000} waiting=${2:-50000}
install_packages postfix dovecot-imapd isync curl python3 || die "the benchmark needs more programs: $cure"
. "$root/scripts/lib/service.sh"
. "$root/scripts/lib/dovecot.sh"
measure() { python3 "$root/scripts/benchmarks/import.py" "$@"; }
start_dovecot imap

# Each fetch gets a mailbox of its own, which Dovecot has indexed already.
fill() {
  measure fill "$scratch/mail/$1/box" "$mails"
  chown -R --reference="$scratch/mail" "$scratch/mail/$1"
  measure index "$dovecot_port" "$1"
  sync
}

mbsync=() stored=() finished=()
for run in 1 2 3; do
  fill "mbsync$run"
  mkdir "$scratch/copy$run"
  cat >"$scratch/mbsyncrc" <<CONF
IMAPStore far
Host 127.0.0.1
Port $dovecot_port
User mbsync$run
Pass any
SSLType None
AuthMechs LOGIN

MaildirStore near
Inbox $scratch/copy$run

Channel pull
Far :far:
Near :near:
Create Near
Sync Pull
SyncState *
CONF
  start=$EPOCHREALTIME
  mbsync -q -c "$scratch/mbsyncrc" pull 2>"$scratch/mbsync.log" || die "mbsync failed: $(cat "$scratch/mbsync.log")"
  mbsync+=("$(rate_since "$start" "$mails")")
  [ "$(find "$scratch/copy$run"/{new,cur} -type f | wc -l)" = "$mails" ] || die "mbsync does not hold every mail"

  fill "mailweir$run"
  start_mailweir 256m "source = [{name = 'inbox', url = 'imap://mailweir$run:any@127.0.0.1:$dovecot_port'}]"
  await_port "$http_port"
  rates=$(measure fetch "$http_port" "$mails")
  stored+=("${rates% *}") finished+=("${rates#* }")
  memory=$(awk '/VmHWM/ { printf "%.0f MB", $2 / 1024 }' "/proc/${servers[-1]}/status")
  discard_mailweir
  printf '%-8s mbsync %5d/s   Mailweir stored %5d/s, and processed and moved %5d/s, in %s\n' \
    "$run" "${mbsync[-1]}" "${stored[-1]}" "${finished[-1]}" "$memory"
done
theirs=$(median "${mbsync[@]}") ours=$(median "${stored[@]}") whole=$(median "${finished[@]}")
printf '%-8s mbsync %5d/s   Mailweir stored %5d/s (%s times), and processed and moved %5d/s (%s times)\n' \
  median "$theirs" "$ours" "$(ratio "$ours" "$theirs")" "$whole" "$(ratio "$whole" "$theirs")"

find_jdk
mkdir -p "$scratch/handler/META-INF/services" "$scratch/data/extensions"
echo Hanging >"$scratch/handler/META-INF/services/io.mailweir.api.Handler"
echo 'public class Hanging implements io.mailweir.api.Handler {
  public void handle(io.mailweir.api.Event event) throws Exception { Thread.sleep(Long.MAX_VALUE); } }' >"$scratch/Hanging.java"
"$JAVA_HOME/bin/javac" -cp "$(find "$root/.build" -name 'mailweir-api*.jar' | head -1)" -d "$scratch/handler" "$scratch/Hanging.java"
"$JAVA_HOME/bin/jar" cf "$scratch/data/extensions/hanging.jar" -C "$scratch/handler" .
hook_port=$(free_port)
start_mailweir 256m "priority = {default = 'green', rule = [{subject = 'urgent*', level = 'red'}]}
subscriber = [{name = 'app', url = 'http://127.0.0.1:$hook_port', secret = 'whsec_$(head -c 32 /dev/urandom | base64)', timeout = '1h'}]"
await_port "$http_port"
measure urgent "$http_port" "$mailweir_port" "$hook_port" "$waiting"
