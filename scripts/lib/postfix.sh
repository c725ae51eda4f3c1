# shellcheck shell=bash disable=SC2154 # sourced by the benchmarks

# Starts a private Postfix that takes SMTP on $postfix_port into its queue. It has no service that could deliver. Only root can.
start_postfix() {
  local etc=$scratch/postfix/etc
  postfix_port=$(free_port)
  mkdir -p "$etc" "$scratch/postfix/queue"
  cat >"$etc/main.cf" <<CONF
compatibility_level = 3.6
queue_directory = $scratch/postfix/queue
data_directory = $scratch/postfix/data
myhostname = mail.example.test
mydestination =
alias_maps =
inet_protocols = ipv4
mynetworks = 127.0.0.0/8
smtpd_peername_lookup = no
in_flow_delay = 0
CONF
  cat >"$etc/master.cf" <<CONF
127.0.0.1:$postfix_port inet n - n - - smtpd
cleanup unix n - n - 0 cleanup
rewrite unix - - n - - trivial-rewrite
proxymap unix - - n - - proxymap
CONF
  postfix -c "$etc" start 2>"$scratch/postfix.log"
  servers+=("$(tr -d ' ' <"$scratch/postfix/queue/pid/master.pid")")
  await_port "$postfix_port"
}
