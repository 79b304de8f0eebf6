# ClickHouse from its makers' chDB package, whose library holds the whole engine and runs as `clickhouse local`.
root=$(new_root)
mkdir -p "$root"/{opt,etc/clickhouse-server/{config.d,users.d}}
(cd "$root/tmp" && tar -xzf "$(npm pack --silent @chdb/lib-linux-x64-gnu@26.7.3-stable.1)")
mv "$(find "$root/tmp" -name libchdb.so)" "$root/opt/"
rm -rf "$root"/tmp/*

cc -x c -o "$root/opt/clickhouse" - -L"$root/opt" -lchdb -Wl,-rpath,/opt <<'C'
void *chdb_query_cmdline(int argc, char **argv);
int main(int argc, char **argv) { chdb_query_cmdline(argc, argv); return 0; }
C
add_libraries "$root" "$root/opt/clickhouse" "$root/opt/libchdb.so"

cat >"$root/etc/clickhouse-server/config.xml" <<'XML'
<clickhouse>
  <users_config>/etc/clickhouse-server/users.xml</users_config>
  <access_control_path>/data/access/</access_control_path>
</clickhouse>
XML
cat >"$root/etc/clickhouse-server/users.xml" <<'XML'
<clickhouse>
  <profiles><default/></profiles>
  <quotas><default/></quotas>
  <users><default><password/><networks><ip>::/0</ip></networks></default></users>
</clickhouse>
XML
# The last statement never ends, which keeps the server up.
cat >"$root/entrypoint" <<'SH'
#!/bin/sh
rm -f /data/status
exec /opt/clickhouse --config-file=/etc/clickhouse-server/config.xml --path=/data \
	--listen_host=0.0.0.0 --tcp_port=9000 --http_port=8123 \
	--query="SYSTEM START LISTEN TCP; SYSTEM START LISTEN HTTP;
	         SELECT sleep(1) FROM system.numbers SETTINGS max_block_size=1 FORMAT Null"
SH
import_image "$root" "$tag"
