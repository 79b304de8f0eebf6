# PostgreSQL from conda-forge. The prefix keeps its path, which is compiled into the programs.
conda postgres postgresql=18
root=$(new_root)
tar -C / -c "${cache#/}/postgres" usr/lib/locale/C.utf8 | tar -C "$root" -x
add_libraries "$root" "$cache"/postgres/bin/{postgres,initdb}

cat >"$root/entrypoint" <<'SH'
#!/bin/sh
if [ ! -e /data/pg/PG_VERSION ]; then
	echo "$POSTGRES_PASSWORD" >/tmp/password
	initdb -D /data/pg -U postgres --pwfile=/tmp/password -A scram-sha-256 -E UTF8 \
		--locale=C.utf8 --locale-provider=icu --icu-locale=en-US --no-sync
	echo 'host all all all scram-sha-256' >>/data/pg/pg_hba.conf
fi
exec postgres -D /data/pg -c listen_addresses='*' "$@"
SH
import_image "$root" "$tag" "USER db" "ENV PATH=$cache/postgres/bin:/bin"
