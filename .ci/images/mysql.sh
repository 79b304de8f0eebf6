# MySQL from conda-forge. The prefix keeps its path, which is compiled into the server.
version=${version:-9.6}
prefix=$cache/mysql-$version
conda "mysql-$version" "mysql-server=$version"
root=$(new_root)
tar -C / -c "${prefix#/}"/{bin/mysqld,share/mysql/{english,charsets}} | tar -C "$root" -x
add_libraries "$root" "$prefix/bin/mysqld"

# The data directory is made here, which saves every container the seconds that it takes.
"$prefix/bin/mysqld" --no-defaults --initialize-insecure --user=root --datadir="$root/data/mysql" \
	--lc-messages-dir="$prefix/share/mysql" --loose-innodb-redo-log-capacity=8M --innodb-doublewrite=OFF --log-error-verbosity=1
chown -R 999:999 "$root/data/mysql"

cat >"$root/entrypoint" <<'SH'
#!/bin/sh
echo "CREATE USER IF NOT EXISTS root IDENTIFIED BY '$MYSQL_ROOT_PASSWORD'; GRANT ALL ON *.* TO root WITH GRANT OPTION;" >/tmp/init.sql
rm -f /tmp/*.lock
exec mysqld --no-defaults --datadir=/data/mysql --init-file=/tmp/init.sql --skip-name-resolve --mysqlx=OFF \
	--lc-messages-dir="$MESSAGES" "$@"
SH
import_image "$root" "$tag" "USER db" "ENV PATH=$prefix/bin:/bin MESSAGES=$prefix/share/mysql"
