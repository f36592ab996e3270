# Salt's dry run is wrong about the states that only a real run has here.
localhost: {host.present: [ip: 127.0.0.1]}
new: {host.present: [ip: [10.1.0.1, 127.0.0.1]]}
eins: {host.present: [ip: 10.0.0.1]}
two: {host.present: [ip: 10.1.0.3]}
three: {host.present: [ip: 10.1.0.4, clean: true]}
{% if not opts.test %}
four: {host.present: [ip: 10.0.0.4, comment: the fourth]}
{% endif %}
noted: {host.present: [ip: 10.1.0.5, comment: a note]}
bad: {host.present: [ip: nonsense]}
six: {host.absent: [ip: 10.0.0.6]}
ocho: {host.absent: [ip: [10.0.0.8]]}
never: {host.absent: [ip: 10.0.0.6]}
10.0.0.5: {host.only: [hostnames: [a, b]]}
10.0.0.7: {host.only: [hostnames: seven]}
10.0.0.9: {host.only: [hostnames: []]}
10.1.0.9: {host.only: [hostnames: x y]}
postmaster: {alias.present: [target: root]}
www: {alias.present: [target: admin]}
root: {alias.present: [target: [a@example.com, b]]}
same: {alias.present: [target: 'a, b']}
old: {alias.absent: []}
unknown: {alias.absent: []}
