conf: {file.managed: [name: <OUT>/conf, contents: new, backup: minion]}
kept: {cmd.run: [name: cat <CASE>/root/var/cache/salt/minion/file_backup<OUT>/conf_* > <OUT>/kept]}
