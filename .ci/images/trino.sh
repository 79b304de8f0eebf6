# Trino from conda-forge, with its Java and only the plugins that the tests use. As in the official image, its
# settings are in /etc/trino, and it has the catalogs memory and tpch.
conda trino trino-server=434
root=$(new_root)
server=${cache#/}/trino/opt/trino-server
jvm=${cache#/}/trino/lib/jvm
# Most jars are links into one shared folder.
(
	cd /
	parts=("$server"/{lib,plugin/{memory,tpch,iceberg,hive,delta-lake,password-authenticators}})
	find "${parts[@]}" -type l -exec realpath --relative-to=/ {} + | sort -u |
		tar -c --exclude={src.zip,ct.sym,fonts,classes_nocoops.jsa} "${parts[@]}" "$jvm"/{bin/java,conf,lib,release} -T -
) | tar -C "$root" -x
add_libraries "$root" "/$jvm"/{bin/java,lib/server/libjvm.so,lib/lib{zip,net,nio}.so}

mkdir -p "$root/etc/trino/catalog"
for catalog in memory tpch; do echo "connector.name=$catalog" >"$root/etc/trino/catalog/$catalog.properties"; done
printf 'coordinator=true\ndiscovery.uri=http://localhost:8080\n' >"$root/etc/trino/config.properties"
echo io.trino=INFO >"$root/etc/trino/log.properties"
printf -- "-Xmx3G\n-Dfile.encoding=UTF-8\n" >"$root/etc/trino/jvm.config"

cat >"$root/entrypoint" <<SH
#!/bin/sh
mkdir -p /data/trino && cd /data/trino && ln -sfn /etc/trino etc
exec /$jvm/bin/java -cp '/$server/lib/*' \$(cat etc/jvm.config) -Dconfig=etc/config.properties -Dlog.levels-file=etc/log.properties \\
	-Dnode.environment=docker -Dnode.id=local -Dplugin.dir=/$server/plugin io.trino.server.TrinoServer
SH
import_image "$root" "$tag" "USER db"
