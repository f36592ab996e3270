# Undefined values, lazy containers, errors in variables and `omit`.
cfg: {a: 1, b: "{{ cfg.a }}", c: "{{ cfg.b + 1 }}"}
half: {good: 1, bad: "{{ absent }}"}
halves: [1, "{{ absent }}", 3]
rows: [{name: a, x: "{{ absent }}"}, {name: b, x: 2}]
users: [{name: a, uid: 1, keys: [k, l]}, {name: b}]
indirect: "{{ absent }}"
in_text: "a {{ absent }}"
broken: "{{ 1 / 0 }}"
unparsable: "{{ 1 + }}"
hurt: {good: 1, bad: "{{ 1 / 0 }}"}
ping: "{{ pong }}"
pong: "{{ ping }}"
ring: {next: "{{ ring }}", value: 1}
keyed: {"{{ word }}": 1, "x{{ word }}": "{{ word }}"}
word: hello
gone: "{{ omit }}"
omitting: {a: 1, b: "{{ omit }}", c: [1, "{{ omit }}"]}
nothing:
inert: !unsafe "{{ word }}"
needs: "{{ undef(hint='say why') }}"
base: [x]
alias: "{{ base }}"
templates: !unsafe |
  {{ cfg }}
  {{ cfg.c }}
  {{ half }}
  {{ half.good }}
  {{ half is defined }}
  {{ half.bad is defined }}
  {{ half.bad | default('d') }}
  {{ half | length }}
  {{ half | list }}
  {{ half.keys() | list }}
  {{ half.values() | list | length }}
  {{ half.items() | list | length }}
  {{ half.get('bad', 5) }}
  {{ half.get('bad', 5) | default('d') }}
  {{ half.get('good') }}
  {{ 'bad' in half }}
  {{ half | default('d') }}
  {{ half | to_json }}
  {{ half | to_json | default('d') }}
  {{ half | string | default('d') }}
  x{{ half }}
  {{ (half | combine({'z': 1})).good }}
  {{ ({'z': 1} | combine(half)).good }}
  {{ ({'z': 1} | combine(half, recursive=true)).good }}
  {{ (half | combine({'bad': 1})) }}
  {{ (half | combine({'bad': 1}, recursive=true)) }}
  {{ half | dict2items | map(attribute='key') }}
  {{ half | dict2items | selectattr('value', 'defined') }}
  {{ half | dictsort | length }}
  {{ half | items | length }}
  {% for k, v in half.items() %}{{ k }}{{ v | default('-') }}{% endfor %}
  {% for k in half %}{{ k }}{% endfor %}
  {% for v in halves %}{{ v | default('-') }}{% endfor %}
  {{ halves | length }}
  {{ halves | first }}
  {{ halves | last }}
  {{ halves[2] }}
  {{ halves[::2] }}
  {{ halves | select('defined') }}
  {{ halves | reject('undefined') }}
  {{ halves | select | default('d') }}
  {{ halves | map('default', 0) }}
  {{ halves | map('string') | length }}
  {{ halves | map('string') | select('defined') }}
  {{ halves | list | length }}
  {{ halves | reverse | first }}
  {{ halves | join(',') | default('d') }}
  {{ halves | sum | default('d') }}
  {{ halves | sort | default('d') }}
  {{ halves | unique | default('d') }}
  {{ halves | flatten | default('d') }}
  {{ halves | flatten | length }}
  {{ (halves + [4]) | last }}
  {{ ([0] + halves) | length }}
  {{ 1 in halves }}
  {{ 3 in halves }}
  {{ halves == [1] }}
  {{ halves | zip([1, 2, 3]) | length }}
  {{ halves | batch(2) | length }}
  {{ rows | map(attribute='name') }}
  {{ rows | selectattr('name', 'eq', 'b') }}
  {{ rows | selectattr('x', 'defined') }}
  {{ rows | selectattr('x', 'eq', 2) | default('d') }}
  {{ rows | sort(attribute='name') | map(attribute='name') }}
  {{ rows | groupby('name') | map('first') }}
  {{ rows | items2dict(key_name='name', value_name='name') }}
  {{ (rows | items2dict(key_name='name', value_name='x')).b }}
  {{ rows | flatten | length }}
  {{ rows | map(attribute='x', default=0) }}
  {{ users | map(attribute='uid') }}
  {{ users | map(attribute='uid') | length }}
  {{ users | map(attribute='uid') | select('defined') }}
  {{ users | map(attribute='uid') | default('d') }}
  {{ users | map(attribute='uid') | map('default', 9) }}
  {{ users | map(attribute='a.b.c', default=1) }}
  {{ users | selectattr('uid') }}
  {{ users | selectattr('uid') | default('d') }}
  {{ users | selectattr('uid', 'eq', 1) }}
  {{ users | rejectattr('uid', 'undefined') | length }}
  {{ users | selectattr('uid', 'none') | default('d') }}
  {{ users | sort(attribute='uid') | default('d') }}
  {{ users | sum(attribute='uid') | default('d') }}
  {{ users | join(',', attribute='uid') | default('d') }}
  {{ users | groupby('uid', default=0) | map('first') }}
  {{ absent }}
  {{ absent.a.b[0] | default(1) }}
  {{ absent[1:] | default(1) }}
  {{ absent() | default(1) }}
  {{ absent.split(',') | default(1) }}
  {{ word.split(absent) | default(1) }}
  {{ word.nope() | default(1) }}
  {{ word.nope | default(1) }}
  {{ cfg[absent] | default(1) }}
  {{ base[absent] | default(1) }}
  {{ word[absent:] | default(1) }}
  {{ nothing.a | default(1) }}
  {{ nothing[0] | default(1) }}
  {{ (absent + 1) | default(1) }}
  {{ (absent ~ 'a') | default(1) }}
  {{ (absent == 1) | default(1) }}
  {{ (1 == absent) | default(1) }}
  {{ (not absent) | default(1) }}
  {{ (absent or 2) | default(1) }}
  {{ (false or absent) | default(1) }}
  {{ (absent in [1]) | default(1) }}
  {{ absent in [] }}
  {{ absent in {} }}
  {{ (1 in absent) | default(1) }}
  {{ (1 if absent else 2) | default(3) }}
  {{ ('%s' % absent) | default(3) }}
  {{ ('%s' | format(absent)) | default(3) }}
  {{ '{}'.format(absent) | default(3) }}
  {{ [absent] | length }}
  {{ [absent, 1] | select('defined') }}
  {{ [absent, 1] | last }}
  {{ {'a': absent, 'b': 1}.b }}
  {{ {absent: 1} | default(2) }}
  {{ dict(a=absent, b=1).b }}
  {{ range(absent) | default(1) }}
  {{ absent | length | default(1) }}
  {{ absent | int | default(1) }}
  {{ absent | list | default(1) }}
  {{ absent | map('upper') | default(1) }}
  {{ absent | select | default(1) }}
  {{ absent | bool | default(1) }}
  {{ absent | type_debug }}
  {{ word | replace('a', absent) | default(1) }}
  {{ [] | select('eq', absent) }}
  {{ [1] | select('eq', absent) | default(2) }}
  {{ [1] | map('default', absent) }}
  {{ [{}] | map(attribute='a', default=absent) | length }}
  {{ absent is string }}
  {{ (absent is string) | default(1) }}
  {{ absent is not string }}
  {{ absent is none }}
  {{ absent is mapping }}
  {{ absent is iterable }}
  {{ absent is sameas false }}
  {{ absent is truthy }}
  {{ absent | default(none) is none }}
  {{ 1 | default(absent) }}
  {{ '' | default(absent, true) }}
  {{ absent | default }}
  {{ absent | default(boolean=true, default_value=2) }}
  {{ true | ternary(1, absent) }}
  {{ false | ternary(1, absent) }}
  {{ absent | ternary(1, 2) | default(3) }}
  {{ absent | mandatory | default(1) }}
  {{ absent | mandatory('why') }}
  {{ nothing | mandatory }}
  {{ half | mandatory | length }}
  {{ absent | combine({}) | default(1) }}
  {{ {} | combine(absent) | default(1) }}
  {{ 'z' | extract(cfg) | default(1) }}
  {{ ['a', 'z'] | map('extract', cfg) | select('defined') }}
  {{ indirect is defined }}
  {{ in_text is defined }}
  {{ in_text | default(1) }}
  {{ broken is defined }}
  {{ broken is undefined }}
  {{ broken | default(1) }}
  {{ broken.a | default(1) }}
  {{ 1 | default(broken) }}
  {{ 1 if true else broken }}
  {{ true | ternary(1, broken) }}
  {{ [broken] | length }}
  {% if false %}{{ broken }}{% endif %}ok
  {% set x = broken %}ok
  {% set x = absent %}ok
  {{ unparsable is defined }}
  {{ 1 | default(unparsable) }}
  {{ hurt.good }}
  {{ hurt | length }}
  {{ hurt | dict2items | map(attribute='key') }}
  {{ (hurt | combine({'z': 1})).good }}
  {{ hurt.bad is defined }}
  {{ ping }}
  {{ ping | default(1) }}
  {{ ping is defined }}
  {{ ring.next.next.value }}
  {{ ring }}
  {{ keyed }}
  {{ keyed.keys() | list }}
  {{ keyed.hello | default('d') }}
  {{ keyed | to_json }}
  {{ inert }}
  {{ inert ~ '' }}
  {{ gone }}
  {{ omit }}
  a{{ omit }}
  a{{ gone }}b
  {{ omit }}{{ omit }}
  {{ omit | string }}
  {{ omit ~ 'a' }}
  {{ gone is defined }}
  {{ gone == omit }}
  {{ gone != omit }}
  {{ word == omit }}
  {{ gone | default(1) }}
  {{ omit | default(1, true) }}
  {{ 1 if omit else 2 }}
  {{ omit | type_debug }}
  {{ omit is string }}
  {{ omit | length }}
  {{ omit | int }}
  {{ omit | bool }}
  {{ omit | lower }}
  {{ omit | trim }}
  {{ omit | quote }}
  {{ omit | basename }}
  {{ omit.a | default(1) }}
  {{ omitting }}
  {{ omitting | length }}
  {{ omitting.c | length }}
  {{ omitting | to_json }}
  {{ omitting | to_yaml }}
  x{{ omitting }}
  {{ omitting | string }}
  {{ omitting | dict2items }}
  {{ [1, omit] | join(',') }}
  {{ [1, omit] | reject('eq', omit) }}
  {{ [1, omit] | difference([omit]) }}
  {{ [1, omit] | union([2]) }}
  {{ {'a': 1} | combine({'a': omit}) }}
  {{ {omit: 1} }}
  {{ omit in [omit] }}
  {{ true | ternary(omit, 1) }}
  {{ needs }}
  {{ needs is defined }}
  {{ undef() | default(1) }}
  {{ undef('why') is undefined }}
  {{ 'x' if false }}
  a{{ 'x' if false }}b
  {{ ('x' if false) | default('d') }}
  {{ ('x' if false) is defined }}
  {{ ('x' if false) ~ 'a' }}
  {{ ['x' if false] }}
  {{ ('x' if false) | length }}
  {{ ('x' if false) | upper }}
  {{ [] | first }}
  {{ [] | last | default(1) }}
  {{ [] | min | default(1) }}
  {{ [] | max | default(1) }}
  {{ vars.word }}
  {{ vars['cfg'].c }}
  {{ vars['absent'] is defined }}
  {{ 'word' in vars }}
  {{ vars.get('absent', 1) }}
  {{ vars.indirect | default(1) }}
  {{ base.append(1) }}{{ base }} {{ alias }}
  {{ alias.append(1) }}{{ base }} {{ alias }}
  {{ cfg.update({'a': 5}) }}{{ cfg.a }} {{ cfg.b }}
  {% set l = [] %}{{ l.append(absent) }}{{ l | length }}
  {% set l = [] %}{% set _ = l.append(absent) %}{{ l | length }}
  {% set ns = namespace(a=absent) %}{{ ns.a is defined }}
  {% macro m(a) %}{{ a | default('d') }}{% endmacro %}{{ m(absent) }}{{ m() }}
  {% macro m(a=1) %}{{ a | default('d') }}{% endmacro %}{{ m(absent) }}{{ m() }}
  {% macro m() %}{{ absent }}{% endmacro %}{{ m() | default('d') }}
  {% macro m() %}x{{ absent }}{% endmacro %}{{ m() | default('d') }}
  {% set x %}{{ absent }}{% endset %}{{ x | default('d') }}
  {% set x %}a{{ absent }}{% endset %}{{ x | default('d') }}
  {% for x in nothing %}x{% endfor %}
  {% for x in absent %}x{% else %}y{% endfor %}
  {% for x in [1] %}{{ loop.previtem is defined }}{{ loop.nope is defined }}{% endfor %}
  {{ lookup('items', absent) | default(1) }}
  {{ lookup('items', [1, absent]) | default(1) }}
  {{ lookup('items', absent, errors='ignore') }}
  {{ lookup('items', [1, omit]) }}
  {{ lookup('items', [1, 2]) }}
  {{ lookup('items', ['a', 'b']) }}
  {{ lookup('items', ['a', 1]) }}
  {{ lookup('items', [1]) }}
  {{ lookup('items', []) }}
  {{ lookup('items', ['a'], wantlist=true) }}
  {{ query('items', ['a']) }}
  {{ q('ansible.builtin.items', []) }}
  {{ query('items', ['a'], wantlist=false) }}
  {{ lookup('vars', 'word') }}
  {{ lookup('vars', 'absent') | default(1) }}
  {{ lookup('vars', 'indirect') | default(1) }}
  {{ lookup('vars', 'absent', default=2) }}
  {{ lookup('vars', 'indirect', default=2) }}
  {{ lookup('vars', 'half').good }}
  {{ lookup('vars', 'word', default=absent) }}
  {{ lookup('vars', 'absent', default=omit) }}
  {{ lookup('vars', 'absent', errors='ignore') }}
  {{ lookup('vars', 1, errors='ignore') }}
  {{ query('vars', 1, errors='ignore') }}
  {{ lookup('vars', 1, errors='warn') }}
  {{ lookup('vars', 1, errors='odd') }}
  {{ lookup('nope', errors='ignore') }}
  {{ lookup('items', ['{{ word }}']) }}
  {{ lookup('items', '{{ word }}') }}
  {{ lookup('items', 'a{{ word }}' ~ 'b') }}
  {{ query('items', '{{ base }}') }}
  {{ lookup('items', inert) }}
  {{ lookup('items', '{{ absent }}') | default(1) }}
  {{ lookup('vars', 'absent', default='{{ word }}') }}
  {{ '{{ word }}' | upper }}
differences: !unsafe
  # An undefined entry that nothing needs does no harm.
  - "{{ (half | combine({'z': 1})).good }}"
  - "{{ ({'z': 1} | combine(half)).good }}"
  - "{{ ({'z': 1} | combine(half, recursive=true)).good }}"
  - "{{ (half | combine({'bad': 1})) }}"
  - "{{ (half | combine({'bad': 1}, recursive=true)) }}"
  - "{{ (hurt | combine({'z': 1})).good }}"
  - "{{ rows | flatten | length }}"
  - "{{ users | groupby('uid', default=0) | map('first') }}"
  # Keys are rendered only for the items of a loop.
  - "{{ keyed.keys() | list }}"
  # Results and lookups are made of plain values, which cannot be `omit` or undefined.
  - "{{ {omit: 1} }}"
  - "{{ lookup('items', [1, omit]) }}"
  - "{{ lookup('vars', 'half').good }}"
