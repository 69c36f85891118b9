#!/usr/bin/env bash
# Runs a command beside a throwaway PostgreSQL server, whose superuser URL is in TOOLWRIGHT_TEST_POSTGRES.
#
#   scripts/with-postgres.sh npm test
#
# POSTGRES_BIN names the folder that holds initdb, when the one found is not the one wanted.
set -euo pipefail

fail() {
  echo "with-postgres.sh: $1" >&2
  exit 2
}

[ $# -gt 0 ] || fail 'give a command to run, as in: scripts/with-postgres.sh npm test'

# Debian keeps the server's programs off PATH.
initdb=$(command -v initdb || printf '%s\n' /usr/lib/postgresql/*/bin/initdb | sort -V | tail -n 1)
bin=${POSTGRES_BIN:-$(dirname "$initdb")}
[ -x "$bin/initdb" ] || fail 'initdb was not found. Install PostgreSQL (apt-get install postgresql), or set POSTGRES_BIN.'

dir=$(mktemp -d "${TMPDIR:-/tmp}/toolwright-postgres.XXXXXX")
password=$(node -p 'crypto.randomUUID()')
echo "$password" >"$dir/password"

# PostgreSQL refuses to run as root.
as_owner=()
if [ "$(id -u)" = 0 ]; then
  chown -R nobody "$dir"
  as_owner=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
postgres() { (cd "$dir" && ${as_owner[@]+"${as_owner[@]}"} "$bin/$1" -D data "${@:2}" >>"$dir/setup.log" 2>&1); }

stop() {
  postgres pg_ctl stop -m immediate || true
  rm -rf "$dir"
}
trap stop EXIT
trap 'exit 130' INT
trap 'exit 143' TERM

port=$(node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log('%s', s.address().port); s.close(); })")
settings="-c listen_addresses=127.0.0.1 -c port=$port -c unix_socket_directories='' -c fsync=off"
postgres initdb -U postgres -A scram-sha-256 --pwfile password -E UTF8 --no-locale --no-sync &&
  postgres pg_ctl start -w -l server.log -o "$settings" ||
  fail "the server did not start:"$'\n'"$(cat "$dir"/*.log)"

TOOLWRIGHT_TEST_POSTGRES="postgres://postgres:$password@127.0.0.1:$port/postgres" "$@"
