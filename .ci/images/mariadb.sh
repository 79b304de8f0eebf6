# MariaDB from Debian. The package is only unpacked, since installing it would start a service.
debian libaio1 libnuma1 liburing2
root=$(new_root)
download=$(mktemp -d)
chmod 777 "$download"
(cd "$download" && apt-get download -qq mariadb-server-core && dpkg -x ./*.deb .)
tar -C "$download" -c usr/sbin/mariadbd usr/share/mysql/{english,charsets} | tar -C "$root" -x
add_libraries "$root" "$root/usr/sbin/mariadbd"

mkdir "$root/data/mysql"
{
	printf "%s;\n" "CREATE DATABASE mysql" "USE mysql" "SET @auth_root_socket = NULL"
	cat "$download"/usr/share/mysql/mysql_{system_tables,performance_tables,system_tables_data}.sql
} | "$root/usr/sbin/mariadbd" --no-defaults --bootstrap --user=root --datadir="$root/data/mysql" \
	--lc-messages-dir="$root/usr/share/mysql" --innodb-log-file-size=8M --log-warnings=0
chown -R 999:999 "$root/data/mysql"
rm -rf "$download"

cat >"$root/entrypoint" <<'SH'
#!/bin/sh
echo "GRANT ALL ON *.* TO root IDENTIFIED BY '$MARIADB_ROOT_PASSWORD' WITH GRANT OPTION;" >/tmp/init.sql
exec /usr/sbin/mariadbd --no-defaults --datadir=/data/mysql --init-file=/tmp/init.sql --skip-name-resolve \
	--socket=/tmp/mysql.sock --pid-file=/tmp/mysql.pid --character-set-server=utf8mb4 "$@"
SH
import_image "$root" "$tag" "USER db"
