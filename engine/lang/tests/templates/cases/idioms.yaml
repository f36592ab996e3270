# Expressions as roles write them.
facts:
  distribution: Debian
  distribution_major_version: "12"
  memtotal_mb: 3931
  mounts: [{mount: /, size_available: 1073741824}, {mount: /boot, size_available: 5}]
  eth0: {ipv4: {address: 192.0.2.1}}
result: {rc: 0, stdout: "v1.2.3 ok", stdout_lines: [a b, c d], changed: false}
looped: {results: [{item: a, stat: {exists: true}}, {item: b, skipped: true}]}
packages: {Debian: [a], default: [b]}
ports: [80, "443", 8080]
name: web-01.example.org
nothing:
quiet: "{% if false %}x{% endif %}"
numbers: "{{ range(3) }}"
pair: "{{ (1, 2) }}"
span: "{{ '2020-01-02 00:00:00' | to_datetime - '2020-01-01 00:00:00' | to_datetime }}"
maybe: "{{ 'x' if false }}"
half: {good: 1, bad: "{{ absent }}"}
block: "{{ name }}\n"
big: 1.0e+20
templates: !unsafe |
  {{ packages[facts.distribution] | default(packages.default) }} {{ packages['Arch'] | default(packages['default']) }}
  {{ facts['eth' ~ 0]['ipv4']['address'] }} {{ facts['eth' + '1'].ipv4.address | default('none') }}
  {{ (facts.memtotal_mb * 0.75) | int }}M {{ (facts.memtotal_mb / 1024) | round(1) }} {{ (facts.memtotal_mb / 2) | round | int }} {{ facts.memtotal_mb // 4 }}
  {{ facts.memtotal_mb * 0.75 | int }} {{ [facts.memtotal_mb, 1024] | min }} {{ -facts.memtotal_mb | abs }}
  {{ facts.distribution_major_version >= 12 }}
  {{ facts.distribution_major_version | int >= 12 }} {{ facts.distribution | lower in ['debian'] }}
  {{ (facts.mounts | selectattr('mount', 'equalto', '/') | list | first).size_available }}
  {{ facts.mounts | selectattr('mount', 'match', '^/b') | map(attribute='mount') | join(' ') }}
  {{ facts.mounts | selectattr('mount', 'eq', '/x') | map(attribute='size') | first | default(0) }}
  {{ looped.results | selectattr('stat', 'defined') | selectattr('stat.exists') | map(attribute='item') | list }}
  {{ looped.results | rejectattr('skipped', 'true') | length }}
  {{ looped.results | select('skipped') | length }} {{ looped.results | reject('changed') | length }}
  {{ result is succeeded and result is not changed }}
  {{ result.stdout.split()[0][1:].split('.') | map('int') | list }}
  {{ result.stdout_lines | map('split') | map('last') }} {{ result.stdout_lines | map('regex_replace', '^(\w) ', '\1=') }}
  {{ dict(result.stdout_lines | map('split', ' ')) }} {{ dict(ports | zip(ports)) }}
  {{ ports | zip('abc') | map('join', ':') }} {{ ports | product(['t']) | first | string }} {{ '%s/%s' % (ports | zip('a') | first) }}
  {{ ports | map('string') | sort }} {{ ports | select('number') }} {{ ports | map('int') | max }}
  {{ ports | sort }}
  {{ name.split('.')[0] }} {{ name.split('.')[1:] | join('.') }} {{ name[-3:] }} {{ name.find('.') > 0 }} {{ name | replace('-', '_') | upper }}
  {{ '%-20s|' | format(name) }} {{ '%03d' % (name[4:6] | int) }} {{ '{0:02x}'.format(10) }} {{ '%.2f' | format('1.5' | float) }}
  {{ ports | length > 0 and 'y' or 'n' }} {{ not nothing }} {{ nothing or 'd' }} {{ nothing is none }}
  {{ name is string and name | length }} {{ not name is mapping }} {{ 'a' if name is not defined else 'b' }}
  {{ (nothing or {}).get('a') is none }} {{ nothing | default({}, true) | dict2items }}
  {{ nothing | default([]) | length }}
  {{ nothing | trim }} {{ nothing | int }} {{ nothing | lower }}
  {{ [nothing] | select | list }} {{ ['', 'a'] | reject('equalto', '') | list }}
  {{ quiet | default('', true) | length }} {{ quiet is none }} {{ [quiet] }} {{ not quiet }} {{ 'y' if quiet else 'n' }}
  {{ quiet | length }}
  {{ 'a' + quiet }}
  {{ quiet.split() }}
  {% if quiet %}y{% else %}n{% endif %}
  {{ quiet }}
  {{ numbers | list }}
  {{ pair }} {{ pair | type_debug }} {{ pair + [3] if pair == [1, 2] else 'tuple' }}
  {{ span.days }}
  {{ maybe | default('d') }}
  {{ maybe is defined }}
  a{{ maybe }}b
  {{ block | trim }}{{ block }}
  {{ big }} {{ big | int }} {{ big | string }} {{ 1 / 3 }} {{ 100 / 10 }} {{ 1e-7 * 1 }} {{ 0.1 * 3 }} {{ -0.0 }}
  {{ range(1, 4) | map('string') | join(',') }} {{ range(3) | reverse }} {{ 2 in range(3) }} {{ range(5)[1:3] | list }} {{ range(3) | last }}
  {{ range(3) | random(seed='a') }} {{ range(3) | shuffle(seed='a') }} {{ range(2) | zip('ab') }} {{ range(2) | product('a') }} {{ range(3) | difference([1]) }}
  {{ range(2) | to_json }}
  {{ [range(2)] | flatten }}
  {{ [[1, [2, [3, none]], 'None', 'null', '', (4, 5)] | flatten, [1, [2, [3]]] | flatten(1), [1, [2, [3]]] | flatten(levels=0), [none, [none]] | flatten(skip_nulls=false), 'ab' | flatten, packages | flatten, [packages] | flatten] }}
  {{ '{a}'.format_map({'a': 1}) }} {{ '{a}'.format(**{'a': 1}) }} {{ '{}{}'.format(*ports) }} {{ packages.fromkeys('ab', 0) if false else 1 }}
  {{ {'a': 1, 'b': 2} | pprint }} {{ {'b': 1, 'a': 2} | pprint }}
  {{ {'b': 1, 'a': 2} | tojson }} {{ (1, 2) | to_json }} {{ {'a': (1, 2)} | to_yaml }} {{ 'a' | e | to_json }}
  {{ [half] | map(attribute='good') }} {{ ([half] + [half]) | length }} {{ [half] | first is mapping }} {{ half is truthy }}
  {{ [half] | union([]) | length }}
  {{ [half] | zip([1]) | length }}
  {{ [half] | product([1]) | length }}
  {{ [half] | unique | length }}
  {{ [half] | subelements('x', skip_missing=true) }}
  {{ [half] | random is mapping }}
  {{ half is not failed }}
  {{ half | ternary(1, 2) }} {{ half | type_debug }} {{ 'good' | extract(half) }}
  {{ half.keys() | sort }} {{ half | first }} {{ half | join(',') }}
  {{ half | difference(['bad']) }}
  {{ ['good'] | intersect(half) }}
  {{ half == {} }} {{ half != none }} {{ half != '' }}
  {{ ports is contains 80 }} {{ name is match 'web' }} {{ name is search('01') }} {{ '1.2' is version('1.10', '<') }}
  {{ absent is match('a') }}
  {{ absent is failed }}
  {{ absent | default(omit) | to_json }}
  {{ absent | default(omit, true) }}
  {{ omit | default(none) is none }} {{ omit is none }} {{ omit is truthy }}
  {{ (omit | regex_replace('a', 'b')) }}
  {{ {'a': omit} | combine({'b': 1}) | dict2items | rejectattr('value', 'eq', omit) | items2dict }}
  {{ ports | map('extract', {80: 'a'}) | map('default', omit) }}
  {{ ports | batch(0) }}
  {{ name | truncate(5, true, '') }} {{ name | center(20) }} {{ name | first }} {{ name | list | length }} {{ name | title }} {{ name | wordwrap(5) }}
  {{ name | indent(true) }} {{ name | int(default=-1) }} {{ '5' | int + 1 }} {{ '5.7' | int }} {{ true | int }} {{ 'true' | int }}
  {{ ' 1' | float }} {{ '1,5' | float }} {{ 5 | float }} {{ 1e3 | int }} {{ '1e400' | int }} {{ 15 | round(-1) }} {{ 25 | round(-1) }} {{ 0.5 | round }}
  {{ ('a' | safe) + '<' }} {{ ('<' | e) | upper }} {{ ('<' | e | string) is escaped }} {{ ['<' | e, '<'] | join }} {{ '<' + {'a': 1} | tojson }}
  {{ ('%s' | safe) % '<' }} {{ ('a' | safe).replace('a', '<') }} {{ 'a' | safe | replace('a', '<') }}
  {{ ports[-1] }} {{ ports[ 0 ] }} {{ facts . distribution }} {{ name | ansible . builtin . upper }} {{ {'é': 1}.é }}
  {{ facts.mounts[0]['mount'] if facts.mounts else '' }}{{ '' if true }}
  {{ not 1 in ports }} {{ not not 1 }} {{ 1 not in ports and 2 not in ports }} {{ -1 | string }} {{ 2 * -1 }} {{ (1 + 2) * 3 }}
  {{ name is defined if true else 2 }}
  {{ 1 if name is string else 2 }} {{ (name is string) == true }} {{ name is string == true }} {{ name is in [name] }}
  {{ name is string in [true] }}
  {{ ports[0, 1] | default('no') }}
  {{ name | attr('upper')() }}
  {{ name | default('a').upper() }}
  {{ dict(a=1,) }} {{ range(1,) | list }} {{ {'a': 1,} }} {{ dict(class=1, if=2) }}
  {{ true.a | default(1) }} {{ none.a | default(1) }} {{ TRUE is defined }} {{ null is defined }}
  {{ 'a' if true else 'b' ~ 'c' }} {{ 'a' ~ 1 + 2 if false else 3 }} {{ 2 * 3 ~ 4 }} {{ 'a' ~ 2 * 3 }} {{ 2 ** 2 | string | int }}
  {{ 12345678901234567890123 + 1 }} {{ 7 / 7 }} {{ 10 % 3.0 }} {{ 1e308 * 10 }} {{ 5 // 0.3 }}
  {{ 2 ** 200 }}
  {{ name.startswith('web') and name.endswith(('org', 'net')) }} {{ name.count('.') }} {{ name.rsplit('.', 1) | first }} {{ name.isalpha() }}
  {{ name.encode('utf-16-le') | b64encode }} {{ 'é'.encode('ascii', 'ignore') | length }}
  {{ result.get('rc', 1) == 0 }} {{ result.keys() | list | sort }} {{ 'rc' in result.keys() }} {{ result.values() | select('string') }}
  {{ packages.items() | sort }} {{ packages | dictsort | map('first') }} {{ packages.values() | sum(start=[]) }} {{ packages.values() | flatten }}
  {{ ports.index(80) }} {{ ports.index(8080, 1) }} {{ ports | slice(2) | first }} {{ ports | count }} {{ ports[5:] }}
differences: !unsafe
  # Most of the library's filters and tests read all of their input.
  - "{{ half is not failed }}"
  # `omit` is not turned into text, and a batch has a size.
  - "{{ (omit | regex_replace('a', 'b')) }}"
  - "{{ ports | batch(0) }}"
  # Only `+` escapes what is added to safe text.
  - "{{ ('%s' | safe) % '<' }} {{ ('a' | safe).replace('a', '<') }} {{ 'a' | safe | replace('a', '<') }}"
  # Not in minijinja's grammar; both work with brackets.
  - "{{ ports[0, 1] | default('no') }}"
  - "{{ name | attr('upper')() }}"
  # Whole numbers have 128 bits.
  - "{{ 2 ** 200 }}"
