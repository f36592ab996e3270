# shellcheck shell=sh
put dir/10-hosts.ini '[web]' 'w1 a=ini' '[web:vars]' 'g=ini'
put dir/20-more.yml 'web: {hosts: {w1: {a: yaml}, w2: }, vars: {g: yaml}}'
put dir/30-bare 'db: {hosts: {d1: }}'
put dir/sub/deep '[deep]' 'x1'
put dir/sub/group_vars/deep.yml 'unseen: 1'
put dir/notes.md 'not an inventory ['
put dir/.hidden 'hidden'
put dir/backup~ 'backup'
put dir/group_vars/web.yml 'folder: dir'
put dir/40.json '{"json": {"hosts": {"j1": {"n": 1.5}}}}'
put dir/50.toml '[toml.hosts]' 't1 = {}' 't2 = {port = 2}' '[toml.vars]' 'v = [1]' '[top]' 'children = ["toml"]'
put other/hosts '[web]' 'w3'
put other/group_vars/web.yml 'folder: other'
put script <<'END'
#!/bin/sh
case $1 in
--list) echo '{"a": ["s1"], "b": {"hosts": ["s2"], "vars": {"v": 1}, "children": ["c"]}, "odd": {"k": 1}}' ;;
--host) echo "{\"name\": \"$2\"}" ;;
esac
END
put marked-executable '[plain]' 'p1'
chmod +x script marked-executable
put empty ''
try ansible-inventory -i dir --list
try ansible-inventory -i dir -i other/hosts --host w1
try ansible-inventory -i other/hosts -i dir --host w1
try ansible-inventory -i script --list
try ansible-inventory -i marked-executable --graph
try ansible-inventory -i 'a, b:2222,[::1]:22,192.0.2.1,r[1:2]' --list
try ansible-inventory -i absent --list
try ansible-inventory -i empty --list
try env ANSIBLE_INVENTORY_UNPARSED_FAILED=1 ansible-inventory -i absent --list
put names '[a-b]' 'h' '[1x]' 'h' '[p:children]' 'a-b'
try env ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS=always ansible-inventory -i 'h,' --graph
put names.yml 'a-b: {hosts: {h: }}' '1x: {children: {c.d: {hosts: {h: }}}}'
try env ANSIBLE_TRANSFORM_INVALID_GROUP_CHARS=always ansible-inventory -i names.yml --graph
put merge/hosts.yml 'all: {vars: {d: {a: 1}}, hosts: {h: {d: {c: 3}}}}'
put merge/more.yml 'all: {vars: {d: {e: 5}}, hosts: {h: {d: {f: 6}}}}'
put merge/group_vars/all.yml 'd: {b: 2}'
try ansible-inventory -i merge --host h
try env ANSIBLE_HASH_BEHAVIOUR=merge ansible-inventory -i merge --host h
echo 'piped: {hosts: {p1: }}' | try ansible-inventory -i /dev/stdin --graph
