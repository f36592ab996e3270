# shellcheck shell=sh
put files/a.ini <<'END'
[DEFAULT]
shared = s
[db]
Host = h
port: 5432 ; kept
url = %(host)s:%%
long = one
  two
[global]
g = 1
END
put files/bare.ini '[s]' 'flag'
put files/a.properties 'user.name=Ann' 'user.id=2'
put files/a.csv 'one,1,"I,i"' '"two words",2,"say ""x"""' 'one,9,again' 'short'
put files/ansible.csv "$(printf 'k\tv')"
put files/lines.txt ' a' '' 'b '
put files/tree/sub/f.txt 'x'
put files/tree/top.j2 'y'
put files/other/top.j2 'z'
put files/other/more 'z'
ln -s top.j2 files/tree/link
put files/.hidden.txt h
put vars/found.yml 'a: 1'
put tasks/found.yml '[]'
put templates/t.j2 '{% if true %}' '{{ word }} {% include "part.j2" %}' '{% endif %}'
put templates/part.j2 '{{ template_path | basename }} {{ template_fullpath | basename }} {{ ansible_managed }}'
put templates/names.j2 '{{ template_path }} {{ template_destpath }} {{ template_host is string }} {{ template_uid is string }} {{ template_mtime | type_debug }} {{ template_run_date.year > 2000 }}'
put templates/odd.j2 '[% word %] {{ kept }} <# gone #>'
put templates/native.j2 '{{ [1, 2] }}'
printf '{{ [1, 2] }}' >templates/bare.j2
: >templates/empty.j2
put "$SERVED/lines" a b
put "$SERVED/moved.redirect" /lines
put "$SERVED/private/index" secret
put "$SERVED/private/.authorization" 'Basic bWU6cHc='
put kept/plain 'stored'
put kept/salted 'stored salt=abcdefgh'
put hosts '[web]' 'w1' 'w2' '[db]' 'd1' 'w1' '[top:children]' 'db'
put ansible.cfg '[defaults]' 'roles_path = r' 'remote_port = 22'
put expressions <<'END'
q('items', [1, [2, [3]]], 4)
q('items', none)
q('list', [1, 2], 3)
q('indexed_items', [[1, 2], 3])
q('dict', {'a': 1}, {'b': 2})
q('dict', [{'a': 1}])
q('dict', 'text')
q('nested', [1, 2], [[3, 4], 5])
q('nested', [1], 'ab')
q('nested', [1, 2], [])
q('nested', [1, 2])
q('nested')
q('together', [1, [2, 3]], [4])
q('together', 'ab', [4])
q('together')
q('community.general.cartesian', [1, 2], [[3, 4], 5])
q('community.general.flattened', [1, [2, [3]], none, 5], 'a', {'k': 1})
q('flattened', [1, 'None', 2])
q('subelements', [{'n': 1, 'a': {'b': [1, 2]}}], 'a.b')
q('subelements', {'x': {'l': [1], 'k': 2}}, 'l')
q('subelements', [{'skipped': true}, {'l': [1]}], 'l')
q('subelements', {'skipped': true}, 'l')
q('subelements', [{'n': 1}], 'l')
q('subelements', [{'n': 1}], 'l', {'skip_missing': true})
q('subelements', [{'n': 1}], 'l', skip_missing=true)
q('subelements', [{'l': 1}], 'l')
q('sequence', '3', '2-4', '0-6/3:n%02x', '2:v%s')
q('sequence', 'start=3 end=1 stride=-1')
q('sequence', 'start=3 end=1')
q('sequence', 'start=1 end=0')
q('sequence', 'count=0')
q('sequence', 'start=0x0a count=2 stride=5 format=%04o')
q('sequence', 'count=2 end=3')
q('sequence', 'start=1 end=3 stride=0')
q('sequence', 'start=-1 end=1 format=%+d%%')
q('sequence', 'end=2 format=none')
q('sequence', start=2, end=3)
q('sequence', 'start=2', count=2)
q('sequence', 'count=1 odd=1')
q('sequence', 2)
q('random_choice', 1)
q('random_choice', [1, 1])
q('random_choice')
q('inventory_hostnames', 'all:!w2')
q('inventory_hostnames', 'top', 'w2')
q('inventory_hostnames', 'absent')
q('env', 'HOME other', 'UNSET')
q('env', 'UNSET', default=[1])
q('env', 'UNSET', default=undef())
q('vars', 'word', 'inventory_hostname')
q('vars', 'absent')
lookup('vars', 'absent') | default('d')
q('vars', 'absent', default=none)
q('vars', 'broken', default='d')
q('varnames', '^wo', 'ord$')
q('file', 'lines.txt', lstrip='yes', rstrip='no')
q('file', 'lines.txt', unknown=1)
q('file', ['lines.txt'])
q('file', 'absent')
q('unvault', 'lines.txt')
q('lines', 'cat files/lines.txt; exit 0', 'true')
q('lines', 'false')
q('pipe', 'cat files/lines.txt', 'pwd')
q('pipe', 'exit 3')
q('fileglob', '*.txt')
q('fileglob', 'tree/*') | sort
q('fileglob', 'vars/*.yml', playbook_dir ~ '/tasks/[f]*')
q('fileglob', 'hos?s')
q('fileglob', 'files/*/more')
q('fileglob', playbook_dir ~ '/files/*/more')
q('first_found', 'absent', 'lines.txt')
q('first_found', 'absent,lines.txt')
q('first_found', {'files': ['no', 'found.yml'], 'paths': ['x', 'vars']})
q('first_found', {'files': 'no;found.yml', 'paths': 'tasks:vars'})
q('first_found', files=['found.yml'], paths=['tasks', 'vars'])
q('first_found', ['found.yml'], paths=['vars'])
q('first_found', [{'files': ['no'], 'skip': true}])
q('first_found', 'found.yml')
q('first_found', 'tree')
q('first_found', [absent, 'lines.txt'])
lookup('first_found', 'no', skip=true)
q('ini', 'host', 'PORT', 'url', 'long', 'shared', 'no', section='db', file='a.ini')
q('ini', 'url section=db file=a.ini', interpolation=false)
q('ini', 'g file=a.ini', 'no default=d')
q('ini', 'Host', 'host', section='db', file='a.ini', case_sensitive=true)
q('ini', '(h|s|u).*', section='db', file='a.ini', re=true)
q('ini', 'a', section='no', file='a.ini')
q('ini', 'flag', section='s', file='bare.ini', allow_no_value=true)
q('ini', 'user.name', type='properties', file='a.properties')
q('ini', 'user.* type=properties file=a.properties re=true')
q('csvfile', 'one file=a.csv delimiter=, col=2', 'k')
q('csvfile', 'k', 'no')
q('csvfile', 'two words', 'no', file='a.csv', delimiter=',', col=2, default='d')
q('csvfile', '9', file='a.csv', delimiter=',', keycol=1, col=-1)
q('csvfile', 'short', file='a.csv', delimiter=',')
q('template', 't.j2')
q('template', 't.j2', trim_blocks=false, template_vars={'word': '{{ 1 }}'})
q('template', 'names.j2', 'native.j2', 'bare.j2', 'empty.j2')
q('template', 'odd.j2', variable_start_string='[%', variable_end_string='%]', comment_start_string='<#', comment_end_string='#>')
q('password', 'kept/plain', 'kept/salted length=3')
q('url', server ~ '/lines', server ~ '/moved')
q('url', server ~ '/lines', split_lines=false)
q('url', server ~ '/moved', follow_redirects='none')
q('url', server ~ '/absent')
q('url', server ~ '/private/')
q('url', server ~ '/private/', username='me', password='pw')
q('url', server ~ '/private/', headers={'Authorization': 'Basic bWU6cHc='})
q('password', 'kept/salted', encrypt='md5_crypt')
q('password', '/dev/null seed=a', '/dev/null length=5 chars=digits,,x seed=b')
q('password', '/dev/null', chars=['ascii_lowercase', 'hexdigits'], length=9, seed='c')
q('password', 'new/one length=7 chars=a', 'new/one') + q('file', 'new/one')
q('password', '/dev/null odd=1')
q('community.general.random_string', seed='a', length=12, min_upper=2, min_numeric=1)
q('community.general.random_string', seed='a', special=false, ignore_similar_chars=true, base64=true)
q('community.general.random_string', override_all='z', length=3)
q('community.general.random_string', length=-1)
q('community.general.filetree', 'tree/', 'other') | sort(attribute='path') | map('dict2items') | map('rejectattr', 'key', 'match', '.time|.id|owner|group|size|mode') | map('items2dict')
q('community.general.filetree', 'tree', exclude='sub|li') | map('list')
q('config', 'DEFAULT_ROLES_PATH', 'DEFAULT_BECOME_USER', 'CONFIG_FILE', 'DEFAULT_FORKS', 'DEFAULT_REMOTE_USER')
q('config', 'DEFAULT_REMOTE_PORT', 'DEFAULT_BECOME', show_origin=true)
q('config', 'ABSENT', on_missing='skip')
q('config', 'ABSENT')
q('config', 'port', 'timeout', plugin_type='connection', plugin_name='ssh')
END
# A task for each expression, which adds its result, or that it failed, to a log.
{
    echo '- {hosts: localhost, gather_facts: false, vars: {word: w, broken: "{{ absent }}"}, tasks: ['
    n=0
    while read -r expression; do
        n=$((n + 1))
        echo "{debug: {msg: \"{{ $expression }}\"}, register: r$n, ignore_errors: true},"
        echo "{{ 'error' if r$n is failed else r$n.msg | to_json }}" >>log.j2
    done <expressions
    echo '{template: {src: log.j2, dest: "{{ playbook_dir }}/log"}}]}'
} >play.yml
ANSIBLE_COLLECTIONS_SCAN_SYS_PATH=true ansible-playbook -i hosts -e "server=$SERVER" play.yml >&2
try paste -d '\n' expressions log
