# shellcheck shell=sh
put hosts <<'END'
loner:2222 x=1
[web] # comment
w[01:03].example.test:22
db-[a:c]
n[0:6:3]-[x:y]
e[:1]
192.0.2.[1:2]
[2001:db8::1]:2200
2001:db8::2
under_score ansible_port=7
"quoted name" a=1

[values:hosts]
v int=5 neg=-5 plus=+5 hex=0x1f oct=0o17 bin=0b11 zero=00 old=0644 under=1_000 float=1.10 exp=1e3 dot=.5
v none=None t=True lower=true tuple="(1, 2)" one="(1,)" paren="(1)" bare=1,2 nested="{'a': [1, {'b': None}], 2: 'x',}"
v str="'a\\tb'" raw="r'a\\tb'" joined="'a' 'b'" sum=1+2 ip=1.2.3.4 date=2020-01-02 time=12:30 empty=
v spaced=" 5" triple="'''a'''" uni="'\\u00e9\\x41'" hash=a#b lost=1

[values:vars]
a = "quoted"
b = 'x' # comment
c = text ; no comment
d = [1, true]
e = {"k": "v"}
f = {{ a }}
g = "open
h =
ansible_group_priority = 3

[parent:children]
web # comment
values
[odd-name.1]
loner
[empty]
[all:vars]
everyone=1
END
try ansible-inventory -i hosts --list
try ansible-inventory -i hosts --list --export
try ansible-inventory -i hosts --graph
