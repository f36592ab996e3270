# Python's methods of strings, lists and mappings.
s: " Hello, wörld 42 "
l: [3, 1, 2]
d: {a: 1, b: [x]}
templates: !unsafe |
  {{ [s.upper(), s.lower(), s.title(), s.capitalize(), s.swapcase(), 'ß'.casefold(), "it's a1b ǆ".title()] }}
  {{ [s.strip(), s.lstrip(), s.rstrip(), s.strip(' H2'), s.strip(none), 'aab'.lstrip('a'), 'abb'.rstrip('')] }}
  {{ [s.split(), s.split(' '), s.split(' ', 1), s.split(none, 1), s.split(maxsplit=0), ''.split(), ''.split(','), 'a,b'.split(sep=',')] }}
  {{ [s.rsplit(), s.rsplit(' ', 2), s.rsplit(none, 1), 'a.b.c'.rsplit('.', 1), 'aaa'.rsplit('aa'), 'a.b'.rsplit('.', -1)] }}
  {{ s.split('') }}
  {{ s.split(1) }}
  {% set t = 'a\nb\r\nc\rd\x0be\n\n' %}{{ [t.splitlines(), t.splitlines(true), ''.splitlines()] }}
  {{ ['a=b=c'.partition('='), 'a=b=c'.rpartition('='), 'a'.partition('='), 'a'.rpartition('=')] }}
  {{ [s.startswith(' H'), s.startswith(('x', ' ')), s.endswith('2 '), s.startswith('H', 1), s.endswith('o', 0, 6), s.startswith('')] }}
  {{ s.startswith(['x']) }}
  {{ s.startswith(1) }}
  {{ [s.find('r'), s.find('z'), s.rfind('l'), s.find('l', 5), s.find('l', -6, -1), s.index('w'), s.rindex('l'), s.count('l'), s.count(''), s.find('', 99)] }}
  {{ s.index('z') }}
  {{ [s.replace('l', 'L'), s.replace('l', 'L', 1), 'ab'.replace('', '-'), s.replace('l', 'L', -1)] }}
  {{ s.replace('l', 1) }}
  {{ [','.join(['a', 'b']), ','.join('ab'), ','.join(d), ''.join([])] }}
  {{ ','.join(l) }}
  {{ ['a'.center(4), 'ab'.center(5, '*'), 'a'.ljust(3, '.'), 'a'.rjust(3), '-5'.zfill(4), 'é'.zfill(3), 'abc'.zfill(1), ''.zfill(2)] }}
  {{ 'a'.ljust(3, 'ab') }}
  {% for t in ['', 'ab', 'Ab', 'AB', 'a1', '12', '²', '½', ' ', 'A b', 'A B', 'é', '_a', '-1', '٣'] %}{{ [t.isalpha(), t.isalnum(), t.isdigit(), t.isdecimal(), t.isnumeric(), t.islower(), t.isupper(), t.istitle(), t.isspace(), t.isascii(), t.isidentifier(), t.isprintable()] | map('int') | join }} {% endfor %}
  {{ ['abc'.removeprefix('a'), 'abc'.removesuffix('c'), 'abc'.removeprefix('z')] }}
  {% set t = 'a\tbc\td' %}{{ [t.expandtabs(), t.expandtabs(4), t.expandtabs(0)] }}
  {{ 'abc'.translate('abc'.maketrans('ab', 'xy', 'c')) }} {{ 'abc'.translate({97: 'zz', 98: none}) }}
  {{ '{} {}'.format(1, 'a') }} {{ '{1}{0}{1}'.format('a', 'b') }} {{ '{a}{{}}'.format(a=none) }} {{ '{0[a]}{0[b][0]}'.format(d) }} {{ '{!r:>5}'.format('a') }}
  {{ '{:>5}|{:<5}|{:^5}|{:*^6}|{:5}|{:5}|{:05}|{:+}|{: }|{:=+6}'.format('a', 'b', 'c', 'd', 'e', 1, -2, 3, 4, 5) }}
  {{ '{:x} {:#X} {:o} {:08b} {:#06x} {:c} {:d} {:,} {:_} {:010,} {:n}'.format(255, 255, 8, 5, 10, 65, true, 1234567, 1234567, 1234, 5) }}
  {{ '{:.2f} {:e} {:g} {:.1%} {:10.3} {:,.2f} {} {:.3} {:.2} {:f} {:8} {:.0f}'.format(2.675, 1234.5, 1e-5, 0.256, 3.14159, 1234567.891, 1e16, 100.0, 100.0, 1, 1.5, 2.5) }}
  {{ '{:{}}|{:{w}.{p}f}|{:.2}|{}|{:5}|{:05}'.format('a', 3, 1.5, 'abc', true, true, 'a', w=6, p=2) }}
  {{ '{a}'.format_map(d) }} {{ '{a}'.format(**d) }} {{ '{}{}'.format(*l) }} {{ '{0.a}'.format(d) }}
  {{ '{} {}'.format(1) }}
  {{ '{} {0}'.format(1) }}
  {{ '{z}'.format() }}
  {{ '{'.format() }}
  {{ '}'.format() }}
  {{ '{:d}'.format('a') }}
  {{ '{:d}'.format(1.5) }}
  {{ '{:s}'.format(1) }}
  {{ '{:>5}'.format(l) }}
  {{ '{:>5}'.format(none) }}
  {{ s.upper(1) }}
  {{ s.upper is defined }} {{ s['upper']() }} {{ (s | attr('lower'))() }}
  {% set f = s.upper %}{{ f() }}
  {{ l.index(1) }} {{ l.count(1) }} {{ l.copy() }} {{ (1, 2).index(2) }} {{ (1, 1).count(1) }}
  {{ l.index(9) }}
  {{ l.append(0) }}{{ l.extend('ab') }}{{ l.insert(-1, 'i') }}{{ l.insert(99, 'z') }}{{ l }}
  {{ l.pop() }} {{ l.pop(0) }} {{ l }}
  {{ [].pop() }}
  {{ l.pop(5) }}
  {{ l.remove(1) }}{{ l }}
  {{ l.remove(9) }}
  {{ l.sort() }}{{ l }} {{ l.sort(reverse=true) }}{{ l }} {{ l.reverse() }}{{ l }} {{ l.clear() }}{{ l }}
  {{ l.extend(l) }}{{ l }}
  {{ l.append(l) }}{{ l | length }}
  {{ l.append(l) }}{{ l }}
  {{ (1, 2).append(3) }}
  {{ l.append(1) }}
  {{ d.b.append('y') }}{{ d }}
  {% set c = d.copy() %}{{ c.b.append('y') }}{{ c.update(z=1) }}{{ c }} {{ d }}
  {% set c = l | list %}{{ c.append(9) }}{{ c }} {{ l }}
  {% set c = d | combine({}) %}{{ c.b.append('y') }}{{ c.update(z=1) }}{{ c }} {{ d }}
  {% set c = l | sort %}{{ c.append(9) }}{{ c }}
  {% set c = 'a b'.split() %}{{ c.pop(0) }}{{ c }}
  {% set c = '{"a": []}' | from_json %}{{ c.a.append(1) }}{{ c }}
  {% for x in [d] %}{{ x.update(a=2) }}{% endfor %}{{ d }}
  {% for x in l %}{{ l.remove(x) }}{% endfor %}{{ l }}
  {% set c = [1] %}{% for x in c %}{{ c.append(x + 1) if x < 4 else none }}{% endfor %}{{ c }}
  {% for k in d %}{{ d.pop(k) }}{% endfor %}
  {% set c = [] %}{{ c }}{{ c.append(1) }} {{ c }}
  {% for i in [1, 2] %}{% set c = [] %}{{ c.append(i) }}{{ c }}{% endfor %}
  {{ [d.get('a'), d.get('z'), d.get('z', 2), d.keys() | list, d.values() | list, d.items() | list] }}
  {{ d.get('z', default=1) }}
  {{ d.pop('a') }} {{ d.pop('z', 0) }} {{ d }}
  {{ d.pop('z') }}
  {{ d.popitem() }} {{ d }} {{ d.clear() }}{{ d }}
  {{ d.setdefault('a', 5) }} {{ d.setdefault('z') }} {{ d.setdefault('y', []).append(1) }} {{ d }}
  {{ d.update([('p', 1)], q=2) }}{{ d.update(d) }}{{ d }}
  {{ d.update(1) }}
  {{ d.fromkeys('ab', 0) }} {{ dict.fromkeys(l) }}
  {{ d.has_key('a') }}
  {{ d.iteritems() }}
  {{ d.__setitem__('z', 1) }}{{ d }}
  {{ d.__contains__('a') }}
  {% do l.append(4) %}{{ l }}
  {% for x in l %}{% if x == 1 %}{% break %}{% endif %}{{ x }}{% endfor %}
differences: !unsafe
  # Letters that have a title case of their own.
  - "{{ [s.upper(), s.lower(), s.title(), s.capitalize(), s.swapcase(), 'ß'.casefold(), \"it's a1b ǆ\".title()] }}"
  # `combine` always makes a new mapping.
  - "{% set c = d | combine({}) %}{{ c.b.append('y') }}{{ c.update(z=1) }}{{ c }} {{ d }}"
  # These need no extension to be turned on.
  - "{% do l.append(4) %}{{ l }}"
  - "{% for x in l %}{% if x == 1 %}{% break %}{% endif %}{{ x }}{% endfor %}"
