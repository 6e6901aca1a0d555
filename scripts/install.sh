#!/bin/sh
# Installs each named tool that is missing: with apt or Homebrew where they
# have it, or else from conda-forge into .tools/NAME.
set -eu
cd "$(dirname "$0")/.."

have() {
	command -v "$1" >/dev/null 2>&1 && return
	for found in .tools/*/bin/"$1" /usr/lib/postgresql/*/bin/"$1"; do
		[ -x "$found" ] && return
	done
	return 1
}

updated=
with_apt() {
	have apt-get || return 1
	sudo=
	if [ "$(id -u)" -ne 0 ]; then
		have sudo || return 1
		sudo=sudo
	fi
	[ -n "$updated" ] || $sudo apt-get update -qq || true
	updated=yes
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Debian's nginx is only unpacked, since installing it starts a service. That needs no root.
nginx_with_apt() (
	have apt-get || return 1
	with_apt 2>/dev/null # This only updates the lists, where it may.
	bin=$PWD/.tools/nginx/bin
	scratch=$(mktemp -d) && cd "$scratch" || return 1
	trap 'rm -rf "$scratch"' EXIT
	apt-get download -qq nginx 2>/dev/null && dpkg-deb -x ./*.deb . && usr/sbin/nginx -v && mkdir -p "$bin" && mv usr/sbin/nginx "$bin"
)

with_brew() { have brew && brew install "$@"; }

with_conda() {
	have micromamba || return 1
	folder=$PWD/.tools/$1
	shift
	micromamba create -y -q -p "$folder" -c conda-forge "$@"
}

# usable_redis succeeds when PATH or .tools/redis has a server that Trendline accepts: Redis 7 or later.
usable_redis() (
	IFS=:
	for dir in $PATH .tools/redis/bin; do
		"$dir/redis-server" --version 2>/dev/null | grep -Eq ' v=([7-9]|[1-9][0-9])\.' && return
	done
	return 1
)

# Ubuntu 22.04 offers Redis 6.0, which is not worth installing. The second check is for lists that with_apt had yet to fetch.
redis_with_apt() {
	LC_ALL=C apt-cache policy redis-server 2>/dev/null | grep -Eq 'Candidate: ([0-9]+:)?[1-6]\.' && return 1
	with_apt redis-server redis-tools && usable_redis
}

# Before Debian 13 promtool is in the server's package, which is only unpacked, since installing it starts a service.
promtool_with_apt() (
	have apt-get || return 1
	with_apt 2>/dev/null # This only updates the lists, where it may.
	tools=$PWD/.tools/prometheus/bin
	scratch=$(mktemp -d) && cd "$scratch" || return 1
	trap 'rm -rf "$scratch"' EXIT
	apt-get download -qq promtool 2>/dev/null || apt-get download -qq prometheus || return 1
	dpkg-deb -x ./*.deb . && mkdir -p "$tools" && mv usr/bin/promtool "$tools"
)

present() {
	case $1 in
	gcc) have gcc && have g++ ;; # DuckDB needs the C++ library.
	redis) usable_redis && have redis-cli ;;
	postgres) have initdb ;;
	compose) have docker-compose || docker compose version >/dev/null 2>&1 ;;
	redis8) [ -x .tools/redis8/bin/redis-server ] ;;
	valkey) [ -x .tools/valkey/bin/valkey-server ] ;;
	pgbouncer) have pgbouncer || [ -x /usr/sbin/pgbouncer ] ;;
	s3) have weed ;;
	spark) have spark-submit ;;
	*) have "$1" ;;
	esac
}

fetch() {
	case $1 in
	gcc) with_apt build-essential ;;
	redis) redis_with_apt || with_brew redis || with_conda redis redis-server ;;
	postgres) with_apt postgresql || with_conda postgres postgresql ;;
	pgbouncer) { with_apt pgbouncer && $sudo update-rc.d pgbouncer disable && $sudo service pgbouncer stop; } || with_brew pgbouncer ;;
	ps) with_apt procps ;;
	chromium) with_apt chromium fonts-noto-core ;;
	sqlite3) with_apt sqlite3 || with_brew sqlite || with_conda sqlite sqlite ;;
	curl | jq | kcat | openssl | shellcheck) with_apt "$1" || with_brew "$1" || with_conda "$1" "$1" ;;
	luacheck) with_apt lua-check || with_brew luacheck ;;
	npx) with_apt npm || with_brew node || with_conda node nodejs ;;
	golangci-lint) with_conda lint golangci-lint=2.12.2 || GOBIN=$PWD/.tools/lint/bin go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0 ;;
	compose) with_conda compose docker-compose ;;
	promtool) promtool_with_apt || with_brew prometheus ;;
	redis8) with_conda redis8 redis-server=8 ;;
	valkey) with_conda valkey valkey-server=9 ;;
	s3) with_conda s3 seaweedfs=4.18 ;;
	spark) with_conda spark pyspark=4.1.2 openjdk=21 ;;
	nginx) nginx_with_apt || with_brew nginx || with_conda nginx nginx ;;
	traefik) with_conda traefik traefik=3.7.1 ;;
	*) return 1 ;;
	esac
}

status=0
for tool; do
	present "$tool" && continue
	echo "Installing $tool"
	fetch "$tool" && continue
	echo "Could not install $tool with apt, Homebrew or micromamba. Install it, or micromamba, and try again." >&2
	status=1
done
exit $status
