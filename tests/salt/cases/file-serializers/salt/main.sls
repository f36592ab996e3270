{% load_yaml as data %}
zebra: {b: [1, 2.5, true, null], a: {}, c: []}
text: "é \"q\" 'x'"
lines: "one\ntwo\n"
long: {{ 'word ' * 25 }}end
number: '1'
word: 'yes'
tables: [{a: 1}, {b: [x]}]
{% endload %}
{% for format in ['yaml', 'json', 'yamlex'] %}
{{ format }}: {file.serialize: [name: <OUT>/{{ format }}, serializer: {{ format }}, dataset: {{ data | json(sort_keys=False) }}]}
{% endfor %}
configparser: {file.serialize: [name: <OUT>/configparser, serializer: configparser, dataset: {z: {Key: a, b: "x\ny"}, a: {"n": 1, t: true}, DEFAULT: {d: e}}]}
scalar: {file.serialize: [name: <OUT>/scalar, dataset: text]}
empty: {file.serialize: [name: <OUT>/empty, dataset: {}]}
json-options: {file.serialize: [name: <OUT>/options.json, serializer: json, dataset: {b: é, a: [1]}, serializer_opts: [indent: 4, sort_keys: false, ensure_ascii: false]]}
yaml-options: {file.serialize: [name: <OUT>/options.yaml, dataset: {b: {c: é}, a: [1]}, serializer_opts: [indent: 4, explicit_start: true, default_flow_style: true]]}
merged-json: {file.serialize: [name: <OUT>/merged.json, serializer: json, dataset: {added: 2, deep: {b: 2, list: [2]}}, merge_if_exists: true]}
same-json: {file.serialize: [name: <OUT>/same.json, serializer: json, dataset: {kept: 1}, merge_if_exists: true]}
merged-yaml: {file.serialize: [name: <OUT>/merged.yaml, dataset: {added: 2}, merge_if_exists: true]}
merged-ini: {file.serialize: [name: <OUT>/merged.ini, serializer: configparser, dataset: {main: {added: '2'}}, merge_if_exists: true]}
merged-new: {file.serialize: [name: <OUT>/new.yaml, dataset: {added: 2}, merge_if_exists: true]}
broken: {file.serialize: [name: <OUT>/broken.json, serializer: json, dataset: {a: 1}, merge_if_exists: true]}
