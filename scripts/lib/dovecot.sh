# shellcheck shell=bash disable=SC2154 # sourced by the benchmarks

# Starts a private Dovecot that speaks lmtp or imap on $dovecot_port. Any user and password will do.
start_dovecot() {
  local user run_as='' service=${1/imap/imap-login}
  dovecot_port=$(free_port)
  user=$(id -un)
  mkdir "$scratch/mail"
  if [ "$user" = root ]; then
    user=nobody
    chown nobody "$scratch/mail"
  else
    run_as="default_internal_user = $user
default_internal_group = $(id -gn)
default_login_user = $user"
  fi
  cat >"$scratch/dovecot.conf" <<CONF
base_dir = $scratch/run
state_dir = $scratch/state
log_path = $scratch/dovecot.log
$run_as
protocols = $1
disable_plaintext_auth = no
ssl = no
postmaster_address = postmaster@example.test
sendmail_path = /bin/false
auth_cache_size = 1M
first_valid_uid = 1
mail_location = maildir:~/box
mail_fsync = always
passdb {
  driver = static
  args = nopassword=y
}
userdb {
  driver = static
  args = uid=$user gid=$(id -gn "$user") home=$scratch/mail/%u allow_all_users=yes
}
service anvil {
  chroot =
}
service $service {
  chroot =
  inet_listener $1 {
    address = 127.0.0.1
    port = $dovecot_port
  }
}
CONF
  dovecot -F -c "$scratch/dovecot.conf" &
  servers+=($!)
  await_port "$dovecot_port"
}
