# PostgreSQL from conda-forge. The prefix keeps its path, which is compiled into the programs.
version=${version:-18}
prefix=$cache/postgres-$version
conda "postgres-$version" "postgresql=$version"
root=$(new_root)
tar -C / -c "${prefix#/}" usr/lib/locale/C.utf8 | tar -C "$root" -x
add_libraries "$root" "$prefix"/bin/{postgres,initdb}

cat >"$root/entrypoint" <<'SH'
#!/bin/sh
if [ ! -e /data/pg/PG_VERSION ]; then
	echo "$POSTGRES_PASSWORD" >/tmp/password
	# ICU gives an order that is not that of the bytes. A whole database can have it from version 15 on.
	initdb --help | grep -q locale-provider && icu='--locale-provider=icu --icu-locale=en-US'
	initdb -D /data/pg -U postgres --pwfile=/tmp/password -A scram-sha-256 -E UTF8 --locale=C.utf8 $icu --no-sync
	echo 'host all all all scram-sha-256' >>/data/pg/pg_hba.conf
fi
exec postgres -D /data/pg -c listen_addresses='*' "$@"
SH
import_image "$root" "$tag" "USER db" "ENV PATH=$prefix/bin:/bin"
