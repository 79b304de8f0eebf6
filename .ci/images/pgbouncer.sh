# PgBouncer from Debian. The package is only unpacked, since installing it would start a service.
debian libc-ares2 libevent-2.1-7
root=$(new_root)
download=$(mktemp -d)
chmod 777 "$download"
(cd "$download" && apt-get download -qq pgbouncer && dpkg -x ./*.deb .)
install -D "$download/usr/sbin/pgbouncer" "$root/usr/bin/pgbouncer"
add_libraries "$root" "$root/usr/bin/pgbouncer"
rm -rf "$download"

cat >"$root/entrypoint" <<'SH'
#!/bin/sh
exec /usr/bin/pgbouncer /etc/pgbouncer/pgbouncer.ini
SH
import_image "$root" "$tag" "USER db"
