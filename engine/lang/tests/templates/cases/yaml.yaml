# Reading and writing YAML and JSON.
tagged:
  unsafe: [!unsafe 5, !unsafe "5", !unsafe "", !unsafe yes, !unsafe "{{ x }}", !unsafe {k: ["{{ x }}", "1"]}]
  standard: [!!str 5, !!int "0x10", !!float 5, !!bool "yEs", !!null x, ! "5", !!python/unicode 5, !!map {x: 1}]
base: &base {x: 1, y: [1]}
merged:
  - {<<: [*base, {x: 2, z: 2}], w: 0, y: 5}
  - {w: 0, <<: {x: 1, w: 3}, <<: {x: 2}}
  - {"<<": *base, =: 1}
aliased: {a: *base, b: *base}
fact: !unsafe {x: [1]}
templated: {a: "{{ base }}", b: "{{ base }}", c: "{{ fact }}", d: "{{ fact }}"}
dates: [2021-03-04, 2021-03-04 5:06:07 -5, 2021-3-4t05:06:07.1234567Z, 2021-03-04T05:06:07.]
awkward: ["", " a", "a ", "a: b", "a #b", "#a", "- a", "-", "?", "yes", "n", "~", "null", "010", "089", "1e3", "1.5", "1:30",
  "2021-03-04", "=", "<<", "a\nb", "a\n", "a\n\n b", "\ta", "it's", "\"a\"", "é☃", "a 😀", "\x85", "\u2028", "\x7f", "\0", "[a", "a,b",
  "@a", "%a", "*", "!", "---", "a\\b", "a:b", "http://a/b?c"]
long: "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
emoji: "😀 😀😀 one 😀 two 😀 three 😀 four 😀 five 😀 six 😀 seven 😀 eight 😀 nine é"
nested: {b: [1, {c: null}, []], a: {}, é: [1.0, 1.0e+20, 1.0e-7, true]}
odd_keys: {10: a, 9: b, 1.5: c}
mixed_keys: {b: 1, 2: 2, null: 3, true: 4}
special: [.inf, -.inf, .nan]
blocks: "a: |+\n  x\n\nb: >-\n  x\n  y\n\n   z\nc: |2\n    x\nd: 'x\n\n  y'\ne: \"\\x41\\\n  b\"\n? f\n: g\n"
documents: ["", "---", "1\n---\n---\n2\n...\n", "# only a comment"]
templates: !unsafe |
  {{ tagged }}
  {{ merged }}
  {{ dates | map('string') }}
  {{ '[y, n, Yes, yEs, ON, off, True, TRUE, tRue, Null, NULL, nULL, ~, ~a]' | from_yaml }}
  {{ '[0, -0, +1, 010, 089, 0_, 0o7, 0x1F, 0X1F, -0x_1f, 0b11, 1_000, 1__0, _1, 1_, 00]' | from_yaml }}
  {{ '[1:30, 22:22, 80:80, -1:00:01, 0:30, 1:2:3, 1:60, 190:20:30.15, 0:1.5, 1:1.5e+1]' | from_yaml }}
  {{ '[1., .5, -.5, +.5, ._5, .5_, 1.e+3, 1.0e3, 1e+3, 1.5E-2, 01.5, 1.2.3, +.inf, -.nan, .Inf, .iNf, .]' | from_yaml | string }}
  {{ '[2021-3-4, 2021-03-04x, 2021-03-04 05:06, 21-03-04, 2021-03-04 05:06:07 +05:30]' | from_yaml | map('string') }}
  {{ '[!!omap [a: 1, b: 2], !!pairs [a: 1, a: 2], !!timestamp 2021-3-4]' | from_yaml | to_json }}
  {{ '{a: 1, b: 2, a: 3, 1: x, 1.0: y}' | from_yaml }}
  {{ '{"a": 1e3}' | from_yaml }}
  {{ blocks | from_yaml }}
  {{ documents | map('from_yaml_all') | map('list') }}
  {{ [none | from_yaml, 5 | from_yaml, [1] | from_yaml_all, none | from_yaml_all] }}
  {{ documents[2] | from_yaml }}
  {{ 'a: =' | from_yaml }}
  {{ 'a: <<' | from_yaml }}
  {{ '{<<: 5}' | from_yaml }}
  {{ '2021-13-45' | from_yaml }}
  {{ '0x_' | from_yaml }}
  {{ '!unsafe a' | from_yaml }}
  {{ '!!seq a' | from_yaml }}
  {{ '[&a 1, &a 2]' | from_yaml }}
  {{ '*a' | from_yaml }}
  {{ '[1]: 2' | from_yaml }}
  {{ awkward | to_yaml }}
  {{ awkward | to_nice_yaml }}
  {{ awkward | map('to_yaml') }}
  {{ dict(awkward | zip(awkward)) | to_nice_yaml }}
  {{ awkward | to_nice_yaml(default_style='|') }}
  {{ {long: long, 'k': [long, long]} | to_yaml }}
  {{ {'k': long} | to_nice_yaml(width=30, indent=3) }}
  {{ [{'k': long} | to_nice_yaml(width=-1), {'k': long} | to_nice_yaml(width=1e3), {'k': long} | to_nice_yaml(width=0)] }}
  {{ {emoji[:14]: emoji, 'k': [emoji]} | to_nice_yaml }}
  {{ [nested | to_yaml, nested | to_yaml(4), nested | to_yaml(indent=4), nested | to_nice_yaml(2), nested | to_nice_yaml(indent=12)] }}
  {{ [nested | to_yaml(default_flow_style=true), nested | to_nice_yaml(default_flow_style=none, sort_keys=false)] }}
  {{ [nested | to_yaml(default_style='"'), nested | to_yaml(default_style="'"), nested | to_yaml(default_style='>')] }}
  {{ nested | to_yaml(canonical=true) }}
  {{ [1 | to_yaml(explicit_start=true, explicit_end=true), nested | to_nice_yaml(line_break=[13, 10] | map('string') | join)] }}
  {{ [odd_keys | to_yaml, mixed_keys | to_yaml, special | to_yaml, dates | to_nice_yaml] }}
  {{ [aliased | to_yaml, templated | to_yaml, ([[1]] * 2) | to_yaml] }}
  {% set own = [1] %}{{ [own, own] | to_yaml }}
  {{ nested | community.general.to_nice_yaml }}
  {{ nested | to_yaml(indent='2') }}
  {{ nested | to_yaml(wdth=2) }}
  {{ [awkward | to_json, awkward | to_json(ensure_ascii=false)] }}
  {{ [nested | to_json(indent=0), nested | to_json(indent=1), nested | to_json(indent='--'), nested | to_json(indent=-1)] }}
  {{ [nested | to_json(separators=(',', ':'), sort_keys=true), nested | to_json(indent=1, separators=[' ,', ' : '])] }}
  {{ [nested | to_nice_json, nested | to_nice_json(2, false), nested | to_nice_json(indent=none, ensure_ascii=false)] }}
  {{ [odd_keys | to_json, odd_keys | to_nice_json] }}
  {{ [mixed_keys | to_json, mixed_keys | to_nice_json] }}
  {{ [special | to_json, dates | to_json] }}
  {{ special | to_json(allow_nan=false) }}
  {{ nested | to_json(vault_to_text=true, skipkeys=true, check_circular=false) }}
  {{ nested | to_json(2) }}
  {{ ' [-0, -0.0, 1E2, 1e-2, 1e999, NaN, -Infinity, 12345678901234567890123] ' | from_json | string }}
  {{ '{"a": 1, "b": "\ud83d\ude00\u00e9\/\b", "a": 2}' | from_json }}
  {{ '' | from_json }}
  {{ '01' | from_json }}
  {{ '1.' | from_json }}
  {{ '[1,]' | from_json }}
  {{ '{"a": 1} x' | from_json }}
  {{ '"\x"' | from_json }}
  {{ "{'a': 1}" | from_json }}
  {{ nested | from_json }}
