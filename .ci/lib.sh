# Shared by the CI scripts. Everything they install or start lives under $cache.
cache=${ASSAY_CI_CACHE:-/var/tmp/assay-ci}
export DOCKER_HOST=unix://$cache/docker/docker.sock
mkdir -p "$cache/docker"

# debian PACKAGE... installs whichever packages are missing.
debian() {
	dpkg -s "$@" >/dev/null 2>&1 && return
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# conda NAME SPEC... installs conda-forge packages into $cache/NAME, once.
conda() {
	local prefix=$cache/$1
	shift
	[ -e "$prefix/.complete" ] && return
	micromamba create -q -y -p "$prefix" -c conda-forge "$@" >/dev/null
	touch "$prefix/.complete"
}

# start_docker starts a private daemon that leaves the firewall alone and publishes ports on loopback only.
start_docker() {
	docker info >/dev/null 2>&1 && return
	debian docker.io
	rm -rf "$cache/docker/pid" "$cache/docker/exec"
	setsid dockerd --data-root "$cache/docker/data" --exec-root "$cache/docker/exec" --pidfile "$cache/docker/pid" \
		-H "$DOCKER_HOST" --iptables=false --ip-masq=false --ip-forward=false --ip=127.0.0.1 \
		</dev/null >"$cache/docker/log" 2>&1 &
	for _ in $(seq 120); do
		docker info >/dev/null 2>&1 && return
		sleep 0.5
	done
	cat "$cache/docker/log" >&2
	return 1
}

stop_docker() {
	kill "$(cat "$cache/docker/pid")"
}

# new_root prints a fresh image folder that holds a shell and the users root and db.
new_root() {
	debian busybox-static >&2
	local root
	root=$(mktemp -d "$cache/root.XXXXXX")
	chmod 755 "$root"
	mkdir -p "$root"/{bin,etc,tmp,data}
	chmod 1777 "$root/tmp" "$root/data"
	cp /bin/busybox "$root/bin/"
	for applet in $(busybox --list | grep -vx busybox); do ln -s busybox "$root/bin/$applet"; done
	printf 'root:x:0:0::/:/bin/sh\ndb:x:999:999::/data:/bin/sh\n' >"$root/etc/passwd"
	printf 'root:x:0:\ndb:x:999:\n' >"$root/etc/group"
	echo "$root"
}

# add_libraries ROOT PROGRAM... copies the shared libraries that the programs load.
add_libraries() {
	local root=$1
	shift
	ldd "$@" 2>/dev/null | awk '/^\t/ { for (i = 1; i <= NF; i++) if ($i ~ /^\//) print $i }' | sort -u |
		while read -r library; do
			[ -e "$root$library" ] || install -D "$library" "$root$library"
		done
}

# import_image ROOT TAG [DOCKERFILE_LINE...] turns the folder, whose /entrypoint starts the server, into an image.
import_image() {
	local root=$1 tag=$2 changes=()
	shift 2
	for line in 'ENTRYPOINT ["/entrypoint"]' "$@"; do changes+=(-c "$line"); done
	chmod +x "$root/entrypoint"
	tar -C "$root" -c . | docker import "${changes[@]}" - "$tag" >/dev/null
	rm -rf "$root"
}
