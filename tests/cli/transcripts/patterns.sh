# shellcheck shell=sh
put hosts <<'END'
loner
w2
192.0.2.1
2001:db8::1
[site:children]
front
db
[front]
f1
[front:children]
web
[web]
w3
w1
w2
w10.example.test
[db]
d1
w1
[same]
d2
[other]
same
webby
[none]
END
put limit.txt 'w1' '' 'db'
set -f
for pattern in all '*' ungrouped site front web:db 'web,db' 'web db' 'web:&db' '&db:web' 'web:!db' '!web' \
    '&db' 'web[0]' 'web[-1]' 'web[1:2]' 'web[1:]' 'web[:1]' 'web[0-1]' 'web[1:-1]' 'web[2:9]' 'web[0]:db[0]' \
    'w*' 'w?' 'w[12]' 'w[!1]' 'w[a-z]*' '*.test' '~w\d$' '~(web|db)$' '~1' same 'sam*' none absent \
    'absent:d1' localhost 'all:localhost' 127.0.0.1 '192.0.2.*' 2001:db8::1 '2001:db8::1,d1' 'd1:w1:d1' \
    'all:!~w.*:&site' ' web , ! db' 'web;db' 'all[1]' '!all:d1' 'd1:22'; do
    try ansible -i hosts --list-hosts "$pattern"
done
for limit in db '!web' 'web[0]' @limit.txt '@limit.txt,f1' @absent absent localhost; do
    try ansible -i hosts --list-hosts all --limit "$limit"
done
