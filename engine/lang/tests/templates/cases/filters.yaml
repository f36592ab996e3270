# Jinja's own filters and tests, and those of Ansible that see lazy values.
l: [3, 1, 2]
words: [b, A, a, C]
d: {b: 1, A: 3, c: 2}
users:
  - {name: bo, age: 30, town: X, keys: [k1, k2], meta: {tags: [t]}}
  - {name: Al, age: 20, town: y, keys: [], meta: {tags: [u, v]}}
  - {name: cy, age: 30, town: x, keys: [k3], meta: {}}
text: "one\n\ntwo\n"
nothing:
templates: !unsafe |
  {{ [-1 | abs, -1.5 | abs, true | abs] }}
  {{ '1' | abs }}
  {{ d | attr('b') | default('no') }}
  {{ [l | batch(2), l | batch(2, 0), [] | batch(2), 'abc' | batch(5)] }}
  {{ [l | slice(2), l | slice(2, 0), l | slice(5), l | slice(3, 0)] }}
  {{ l | slice(0) }}
  {{ ['hELLO wOrld' | capitalize, 'hELLO wOrld-x (y) it\'s a_b' | title, 1 | upper, none | upper, true | lower, l | lower] }}
  {{ ['a' | center(4), 'ab' | center(5), 1 | center(3), 'a' | center | length] }}
  {{ [l | count, 'é' | length, d | length] }}
  {{ 1 | length }}
  {{ none | length }}
  {{ [0 | default(1), 0 | default(1, true), [] | d(1, boolean=true), none | d(1), none | d(1, true), 'false' | d(1, true)] }}
  {{ [d | dictsort, d | dictsort(true), d | dictsort(by='value'), d | dictsort(reverse=true)] }}
  {{ d | dictsort(by='x') }}
  {{ l | dictsort }}
  {{ ['<a href="x">&\'' | e, 1 | escape, '<' | e | e, '<' | safe | e, '<' | e | forceescape, none | e] }}
  {{ ('<' | e) + '<' }} {{ ('<' | e) ~ '<' }} {{ ('<' | e) is escaped }} {{ '<' is escaped }} {{ ('a' | safe) == 'a' }} {{ 'a' | safe | upper }}
  {{ [0, 1, 999, 1000, 1024, 1e6, '123456789', 1e30] | map('filesizeformat') }} {{ 1536 | filesizeformat(true) }}
  {{ [l | first, l | last, 'ab' | first, 'ab' | last, d | first, d | last, d.values() | first] }}
  {{ 1 | first }}
  {{ none | first }}
  {{ '' | first | default('no') }}
  {{ ['1.5', ' 2 ', '1e3', '1_0', 'x', '', none, true, 3, [], '.5', '5.', '+1', '0x1'] | map('float') }}
  {{ 'x' | float(1) }} {{ 'inf' | float }} {{ 'NaN' | float }} {{ '-Infinity' | float }} {{ 'x' | float(default='d') }}
  {{ ['1', ' 2 ', '1.9', '-1.9', '1e3', '1_0', '1__0', 'x', '', none, true, 2.9, [], '0x1f', '010', '+5', '1 2', 'nan', '٣', '12G'] | map('int') }}
  {{ ['x' | int(5), '1f' | int(0, 16), '0x1f' | int(base=16), '0o17' | int(base=8), '0755' | int(base=8), '0b11' | int(base=0), '9' | int(base=8), 10 | int(base=16), 'x' | int(none), '99999999999999999999' | int] }}
  {{ 'inf' | int }}
  {{ '%s-%s' | format(1, 'a') }} {{ '%(a)s' | format(a=1) }} {{ '%s' | format(l) }} {{ '%02d' | format(5) }} {{ 'x' | format }} {{ '%s' | format((1, 2)) }}
  {{ '%s' | format(1, a=1) }}
  {{ '{}' | format(1) }}
  {{ users | groupby('age') | map('first') }} {{ users | groupby('town') | map('last') | map('length') }} {{ users | groupby('town', case_sensitive=true) | map('first') }}
  {% for g in users | groupby('town') %}{{ g[0] }}{{ g[1] | length }}{% endfor %}
  {% for g in users | groupby('town') %}{{ g.grouper }}{{ g.list | length }}{% endfor %}
  {% for k, v in users | groupby(attribute='age') %}{{ k }}{{ v | map(attribute='name') | join }}{% endfor %}
  {{ [[1, 'a'], [1, 'b']] | groupby(0) }}
  {{ [text | indent, text | indent(2, true), text | indent(2, blank=true), text | indent('> ', first=true), '' | indent(2, true), 'a' | indent(width=1)] }}
  {{ 1 | indent }}
  {{ l | indent }}
  {{ text | indent(2, indentfirst=true) }}
  {{ d | items }}
  {{ l | items }}
  {{ [l | join, l | join(', '), d | join('-'), 'ab' | join('.'), users | join(',', attribute='name'), [none, true, 1.0, [1]] | join(d=' '), l | join(1)] }}
  {{ 1 | join }}
  {{ none | join }}
  {{ ['ab' | list, d | list, (1, 2) | list] }}
  {{ 1 | list }}
  {{ none | list }}
  {{ [users | map(attribute='name'), users | map(attribute='meta.tags.0', default='-'), words | map('upper'), words | map('replace', 'a', 'z'), [l] | map(attribute=0), [l] | map(attribute='1'), d | map('lower'), [l] | map('join', d='-')] }}
  {{ users | map(attribute='keys') }}
  {{ [{}] | map(attribute='z', default=none) }}
  {{ l | map }}
  {{ l | map(attribute='a', other=1) }}
  {{ [none | map('upper'), none | select, 0 | reject, '' | selectattr('a')] }}
  {{ 1 | map('upper') }}
  {{ [l | map('string') | length, (l | map('string'))[0], l | map('string') + ['z'], l | select('odd') | last] }}
  {{ 'y' if l | select('gt', 9) else 'n' }}
  {{ [l | min, l | max, words | min, words | max, words | max(case_sensitive=true), users | min(attribute='age') | length, (users | max(attribute='age')).name, 'ab' | max, d | min, [1, 1.0] | max] }}
  {{ [1, 'a'] | max }}
  {{ [l | pprint, d | pprint, 'a' | pprint, none | pprint, (1, 2) | pprint] }}
  {{ users | pprint }}
  {{ ('word ' * 30) | pprint }}
  {{ [l | select, [0, 1, '', none] | select, [0, 1, ''] | reject, l | select('odd'), l | reject('gt', 1), l | select('in', [1, 2]), l | select('==', 1), l | select('>=', 2), words | select('lower'), l | select('divisibleby', num=3)] }}
  {{ [users | selectattr('age', 'eq', 30) | length, users | rejectattr('meta') | length, users | selectattr('meta.tags', 'defined') | length, users | selectattr('keys') | length, users | selectattr('name', 'in', 'bob') | length] }}
  {{ l | selectattr }}
  {{ l | select('nope') }}
  {{ l | select('gt', 'a') }}
  {{ ['aaa' | replace('a', 'b'), 'aaa' | replace('a', 'b', 2), 121 | replace(1, 3), 'a' | replace('', '-'), none | replace('N', 'n'), l | replace(' ', '')] }}
  {{ [l | reverse, 'abc' | reverse, d | reverse, (1, 2) | reverse] }}
  {{ 1 | reverse }}
  {{ [2.5 | round, 3.5 | round, 2.675 | round(2), 5 | round, 5 | round(1), 1250 | round(-2), 1234.5 | round(-2), 2.1 | round(0, 'ceil'), 2.19 | round(1, 'floor'), 5 | round(0, 'floor'), -0.4 | round, true | round, 2.5 | round(none)] }}
  {{ '2.5' | round }}
  {{ 2.5 | round(0, 'x') }}
  {{ [l | sort, l | sort(true), words | sort, words | sort(case_sensitive=true), words | sort(reverse=true), d | sort, 'ba' | sort, [[2, 1], [1, 5]] | sort, [1.5, true, 0] | sort] }}
  {{ [users | sort(attribute='name') | map(attribute='name'), users | sort(attribute='age,name', reverse=true) | map(attribute='name'), users | sort(attribute='age', reverse=true) | map(attribute='name')] }}
  {{ [1, 'a'] | sort }}
  {{ users | sort }}
  {{ [none, none] | sort }}
  {{ [{'a': 1}, {'a': 1}] | sort }}
  {{ [1 | string, none | string, l | string, 1.0 | string, true | string] }}
  {{ '<p>a  <b>b</b> <!-- <c> --> &amp; &lt;&#65;&#x42;&nbsp;&quot;</p>' | striptags }}
  {{ [l | sum, [] | sum, [0.1, 0.2, 0.3] | sum, users | sum(attribute='age'), users | sum('age', 5), [l, l] | sum(start=[]), users | sum(attribute='keys', start=[]), [true, true] | sum] }}
  {{ words | sum }}
  {{ words | sum(start='') }}
  {{ [d | tojson, '<a>&\'é' | tojson, l | tojson(2), none | tojson, {} | tojson(indent=2), d | tojson(indent=1)] }}
  {{ [' a ' | trim, 'xax' | trim('x'), 1 | trim, none | trim, text | trim, l | trim] }}
  {{ ['foo bar baz qux' | truncate(9), 'foo bar baz qux' | truncate(9, true), 'foo bar baz qux' | truncate(11), 'foo bar baz qux' | truncate(11, false, '..', 0), 'abcdefghij' | truncate(4, end='', leeway=0), 'a' | truncate] }}
  {{ 'abc' | truncate(2) }}
  {{ [[1, 1, 2, 1.0, true] | unique, words | unique, words | unique(case_sensitive=true), 'aba' | unique, [[1], [1], {'a': 1}, {'a': 1}] | unique, users | unique(attribute='age') | length, d | unique, ['a', 'A', [1]] | unique] }}
  {{ [[1], [1]] | unique(case_sensitive=false) }}
  {{ [[1], [1]] | unique(case_sensitive=true) }}
  {{ users | unique(attribute='keys') }}
  {{ 1 | unique }}
  {{ ['a b/é?&=~_.-+' | urlencode, {'a b': 'c/d', 'e': 1} | urlencode, [('a', 'b'), ['c', none]] | urlencode, 1 | urlencode, none | urlencode] }}
  {{ l | urlencode }}
  {{ 'see https://example.com/a, www.example.org. or (me@example.com) <b>' | urlize }}
  {{ ['a b, c_d é-f' | wordcount, '' | wordcount] }}
  {{ ['the quick brown fox jumps' | wordwrap(10), 'abcdefghijkl mn' | wordwrap(5), 'abcdefghijkl mn' | wordwrap(5, false), 'a b c' | wordwrap(1, wrapstring='|'), 'well-known long-winded words' | wordwrap(8), 'well-known long-winded' | wordwrap(8, break_on_hyphens=false), text | wordwrap(2), '  a   b  ' | wordwrap(4)] }}
  {{ [{'a': 1, 'b': none, 'c': '<"'} | xmlattr, {'a': 1} | xmlattr(false), {} | xmlattr] }}
  {{ {'a b': 1} | xmlattr }}
  {{ 'a' | upper(1) }}
  {{ 'a' | replace('a') }}
  {{ [true | ternary(1, 2), '' | ternary(1, 2), none | ternary(1, 2), none | ternary(1, 2, 3), 'false' | ternary(1, 2), none | ternary(1, 2, none), 0 | ternary(true_val=1, false_val=2)] }}
  {{ true | ternary(1) }}
  {{ [0 | extract(l), 'b' | extract(d), 0 | extract(users, 'name'), 0 | extract(users, ['meta', 'tags', 0]), 0 | extract(users, morekeys='age'), 9 | extract(l) | default('no')] }}
  {{ [d | combine({'b': 5}), d | combine({'x': 1}, {'x': 2}), [d, {'z': 1}] | combine, d | combine([{'y': 1}, {'z': 1}]), [] | combine, d | combine, d | combine(none), none | combine(d)] }}
  {{ d | combine(1) }}
  {{ 1 | combine }}
  {{ d | combine('') }}
  {{ d | combine([[{'y': 1}]]) }}
  {{ d | combine({}, nope=1) }}
  {{ d | combine({}, list_merge='x') }}
  {{ {'a': {'b': 1, 'l': [1]}, 'z': 1} | combine({'a': {'c': 2, 'l': [2]}}) }} {{ {'a': {'b': 1, 'l': [1]}} | combine({'a': {'c': 2, 'l': [2]}}, recursive=true) }}
  {% for m in ['replace', 'keep', 'append', 'prepend', 'append_rp', 'prepend_rp'] %}{{ {'l': [1, 1, 2, 3]} | combine({'l': [3, 4, 4]}, list_merge=m) }}{% endfor %}
  {{ {'l': [1]} | combine({'l': [1]}, list_merge='append') }} {{ {'l': [1], 'a': 1} | combine({'l': [1]}, list_merge='append') }}
  {{ {'a': 1, 'b': 2} | combine({'b': 2, 'a': 1}) }} {{ {'a': 1} | combine({'b': 1}, {'c': 1, 'b': 2}) }}
  {{ {'a': {'x': 1}} | combine({'a': 1}, {'a': {'y': 1}}, recursive=true) }} {{ {'l': [1]} | combine({'l': [2]}, {'l': [3]}, list_merge='prepend') }}
  {{ [d | dict2items, d | dict2items(key_name='k', value_name='v'), {} | dict2items, {1: 2} | dict2items('a', 'b')] }}
  {{ l | dict2items }}
  {{ none | dict2items }}
  {{ [d | dict2items | items2dict, users | items2dict(key_name='name', value_name='age'), [] | items2dict, [[1, 2]] | items2dict(0, 1)] }}
  {{ users | items2dict }}
  {{ users | items2dict | default('no') }}
  {{ d | items2dict }}
  {{ l | items2dict }}
  {{ [[1, [2, [3, none]], 'None', 'null', '', (4, 5)] | flatten, [1, [2, [3]]] | flatten(1), [1, [2, [3]]] | flatten(levels=0), [none, [none]] | flatten(skip_nulls=false), 'ab' | flatten, d | flatten, [d] | flatten, [range(2)] | flatten, [[1, [2]]] | flatten('1')] }}
  {{ 1 | flatten }}
  {{ none | flatten }}
  {{ users | subelements('keys') | map('last') }} {{ users | subelements('meta.tags', skip_missing=true) | map('last') }} {{ users | subelements(['meta', 'tags'], true) | length }}
  {{ {'x': {'k': [1, 2]}} | subelements('k') }}
  {{ users | subelements('meta.tags') }}
  {{ users | subelements('name') }}
  {{ users | subelements('name.x', true) }}
  {{ 1 | subelements('k') }}
  {% for v in [1, 1.5, true, none, 'a', [], {}, (1,), range(1), d.keys(), omit] %}{{ [v is boolean, v is integer, v is float, v is number, v is string, v is mapping, v is sequence, v is iterable, v is none, v is true, v is false, v is callable] | map('int') | join }} {% endfor %}
  {{ [1 is odd, 2 is even, -1 is odd, 1.0 is odd, 6 is divisibleby(3), 6.0 is divisibleby 4, true is odd] }}
  {{ '1' is odd }}
  {{ 1 is divisibleby 0 }}
  {{ ['a' is lower, 'A' is upper, '1' is lower, 1 is upper, 'a1' is lower, none is lower] }}
  {{ [1 is eq 1, 1 is equalto 2, 1 is ne 2, 1 is lt 2, 1 is lessthan 1, 1 is le 1, 2 is gt 1, 2 is greaterthan 2, 2 is ge 2, 'a' is in 'ab', 1 is not in l] }}
  {{ [true is sameas true, 1 is sameas true, none is sameas none, l is sameas l, [] is sameas [], false is sameas false, 0 is sameas false, 1 is sameas 1] }}
  {{ ['upper' is filter, 'nope' is filter, 'odd' is test, 'nope' is test, 'ansible.builtin.quote' is filter] }}
  {{ [l[1:] is sequence, (l + l) is sequence, range is callable, l is not callable] }}
  {{ 1 is eq }}
  {{ 1 is defined(1) }}
