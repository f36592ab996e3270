# Native results, literals, operators, and values as text.
n: 8080
s: abc
l: [1, 2, 3]
d: {a: 1, b: [x], 5: five, items: own, _hidden: 1, __dunder__: 2}
nothing:
day: 2020-02-29
moment: 2020-02-29 13:04:05
templates: !unsafe |
  {{ n }}
  {{ n }}{{ n }}
  {{ n }}{{ '' }}
  {{ n }}{{ none }}
  {{ none }}{{ none }}
  {{ n }}{# c #}
  {# c #}
  {{ '' }}
  {{ none }}
  {{ None }} {{ True }} {{ false }}
  {{- n -}}
  {% if true %}{{ l }}{% endif %}
  {% if false %}x{% endif %}
  {% for x in [1] %}{{ x }}{% endfor %}
  {% for x in l %}{{ x }}{% endfor %}
  {% raw %}{{ n }}{% endraw %}
  {{ '[1, 2]' }}
  [{{ n }}]
  {{ 1, 2 }}
  {{ 1, }}
  {{ (1, 2) }}
  x{{ (1, 2) }} {{ (1,) }} {{ () }} {{ [(1, 2)] }}
  {{ (1, 2) | string }} {{ [(1, 2)] | string }} {{ (1,) ~ '' }}
  {{ (1, 2) == [1, 2] }} {{ (1, 2) == (1, 2) }} {{ [(1, 2)] == [[1, 2]] }}
  {{ (1, 2) + (3,) }}
  {{ (1, 2) + [3] }}
  {{ (1, 2) | type_debug }}
  {{ {(1, 2): 3}[(1, 2)] }}
  {{ {[1]: 3} }}
  {{ range(3) }}
  x{{ range(3) }}
  {{ range(3) | string }}
  {{ range(3) | type_debug }}
  {{ range(3) + [1] }}
  {{ range(3) == [0, 1, 2] }}
  {{ range(1, 10, 3)[1] }} {{ range(5, 0, -2) | list }} {{ range(0) | list }}
  {{ range(1, 2, 0) }}
  {{ range('3') }}
  {{ range(1.0) }}
  {{ range(200000) | length }}
  {{ d.keys() }}
  x{{ {'a': 1}.keys() }} {{ {'a': 1}.values() }} {{ {'a': 1}.items() }}
  {{ {'a': 1}.keys() | string }}
  {{ {'a': 1}.keys()[0] }}
  {{ {'a': 1}.keys() + ['b'] }}
  {{ {'a': 1}.keys() == ['a'] }}
  {{ {'a': 1}.keys() | type_debug }}
  {{ ({'a': 1, 'b': 2}.keys() - ['a']) | list }}
  {{ d['items'] }} {{ d.items is callable }} {{ d.items() | length }}
  {{ d['keys'] is defined }}
  {{ d.keys }}
  {{ d._hidden }}
  {{ d.__dunder__ }}
  {{ d.__class__ }}
  {{ s.__len__() }}
  {{ d[5] }} {{ d.5 }} {{ d.b.0 }} {{ d[5.0] }}
  {{ d['5'] | default('no') }}
  {{ l['0'] | default('no') }} {{ l[1.0] | default('no') }} {{ l[true] }} {{ l[-1] }} {{ l[-4] | default('no') }}
  {{ [[1, 2]].0.1 }}
  {{ s[0] }}{{ s[-1] }}{{ s[1:] }}{{ s[::-1] }}{{ s[5:] }}{{ s[-9:2] }}{{ 'é☃'[1] }}
  {{ l[::-1] }} {{ l[1::-1] }} {{ l[:-5:-1] }} {{ l[none:2] }} {{ l[5:1] }} {{ l[::2] }}
  {{ l[::0] }}
  {{ l['a':] }}
  {{ n[1:] }}
  {{ d[1:] }}
  {{ n[0] | default('no') }}
  {{ +1 }} {{ - -1 }} {{ 1 + +2 }} {{ -n | abs }} {{ -2 ** 2 }} {{ 2 ** 3 ** 2 }} {{ +true }}
  {{ +s }}
  {{ -s }}
  {{ 7 // 2 }} {{ -7 // 2 }} {{ 7 % -2 }} {{ -7 % 2 }} {{ 7.5 // 2 }} {{ -7.5 % 2 }} {{ 4 / 2 }} {{ 2 ** -1 }} {{ 2.0 ** 2 }}
  {{ 1 / 0 }}
  {{ 1 // 0 }}
  {{ 1 % 0 }}
  {{ 1.0 / 0 }}
  {{ 0 ** -1 }}
  {{ 2 ** 100 }} {{ 10 ** 20 / 3 }} {{ 18446744073709551616 - 1 }}
  {{ true + true }} {{ true * 2.5 }} {{ -true }}
  {{ 1 + '1' }}
  {{ '1' + 1 }}
  {{ s + s }} {{ s * 2 }} {{ 2 * s }} {{ s * -1 }} {{ l + l }} {{ l * 2 }} {{ s * true }}
  {{ s * 1.0 }}
  {{ s - s }}
  {{ l - l }}
  {{ d + d }}
  {{ l + s }}
  {{ nothing + 1 }}
  {{ s + nothing }}
  {{ 1 ~ 2 ~ none ~ true ~ 1.0 ~ [none] }}
  {{ 1 + 2 ~ 3 }}
  {{ 1_000 }} {{ 0x1F }} {{ 0o17 }} {{ 0b11 }} {{ 1e3 }} {{ 1.5E-7 }} {{ 1e22 }} {{ 00 }}
  {{ 0644 }}
  {{ 1. }}
  {{ .5 }}
  {{ 'a' "b" 'c' }}
  {{ '2' > 1 }}
  {{ none < 1 }}
  {{ l < 1 }}
  {{ d < d }}
  {{ 1 < 2 < 3 }} {{ 1 < 3 < 2 }} {{ 1 == 1.0 == true }} {{ 1 < 2 in [2] }}
  {{ 'a' < 'B' }} {{ '10' < '9' }} {{ [1, 2] < [1, 3] }} {{ [1] < [1, 0] }} {{ (1, 'a') >= (1, 'a') }} {{ false < 1 }}
  {{ [1] < ['a'] }}
  {{ [none] <= [none] }}
  {{ 1 == '1' }} {{ none == false }} {{ 0 == false }} {{ [] == {} }} {{ {'a': 1, 'b': 2} == {'b': 2, 'a': 1} }}
  {{ 9007199254740993 == 9007199254740992.0 }} {{ 9007199254740993 > 9007199254740992.0 }}
  {{ 'a' in s }} {{ '' in s }} {{ 1 in l }} {{ '1' in l }} {{ 5 in d }} {{ 'z' not in d }} {{ true in l }} {{ none in l }}
  {{ 1 in s }}
  {{ 'a' in n }}
  {{ 'a' in nothing }}
  {{ [1] in d }}
  {{ 0 or '' or [] }} {{ 1 and s }} {{ 0 and absent }} {{ not '' }} {{ not l }} {{ not 1 == 2 }} {{ none or none }}
  {{ 1 if false else 2 if false else 3 }}
  {{ 1 if n is defined else 2 }}
  {{ n is number and n is not string }}
  {{ 1 + 1 is even }}
  {{ 1 is odd + 1 }}
  {{ 4 is divisibleby 2 }} {{ 1 is in l }} {{ n is eq 8080 }}
  {{ s is string | ternary('y', 'n') }}
  {{ {'a': 1, 'a': 2, 1: 'x', true: 'y', 1.0: 'z'} }}
  {{ {'a': {'b': 1}} }}
  {{ [1, 2,] }}
  {{ dict(a=1, **{'b': 2}) }} {{ dict([('a', 1)], b=2) }} {{ dict(d).a }} {{ dict(['ab']) }} {{ dict() }}
  {{ dict([1]) }}
  {{ dict(a=1, a=2) }}
  {{ range(*[1, 3]) | list }}
  {{ 'a\nb' }}
  {{ 'a\\b' }}
  {{ 'it\'s' }}
  {{ "say \"hi\"" }}
  {{ 'a\' }}
  {{ 'a\\' }}
  {{ '\d\1\x41\u00e9' }}
  {% set x = '\d\1\x41\u00e9\101\/\a\v\0\U0001F600\ ' %}{{ x }}
  {% set x = '\x4' %}{{ x }}
  {% set x = '\N{BULLET}' %}{{ x }}
  {% set x = 'é\é' %}{{ x }}
  {{ '}}' }} {{ '{%' }} {{ {'a': {'b': 1}}}}
  {{ }}
  {{ n
  {% if n %}
  {% endif %}
  {% nope %}
  {{ n n }}
  {{ n | nope }}
  {{ n is nope }}
  {% if false %}{{ n | nope }}{% endif %}ok
  {{ 1 if true else n | nope }}
  {{ 1 if true else n is a.b.c }}
  {{ true or n | nope }}
  {{ l | map('nope') }}
  {{ [] | map('nope') }}
  {{ s | ansible.builtin.upper }} {{ s is ansible.builtin.string }} {{ s | ansible.legacy.d(1) }}
  {{ n && n }}
  }} %} #}
  {#
  ${#array[@]}
  #jinja2: variable_start_string: '<<'
  {{ '%s %d %5.2f %05d %x %X %o %e %g %%' % ('a', 1.9, 2.555, -42, 255, 255, 8, 12345.678, 0.00001234) }}
  {{ '%-5s|%5s|%.2s|%+d|% d|%#x|%#o|%c%c|%r|%i|%a' % ('a', 'b', 'cde', 1, 1, 255, 8, 65, 'z', 'q', 3, 'é') }}
  {{ '%(a)s-%(b)03d' % {'a': 1, 'b': 2} }} {{ '%s' % {'a': 1} }} {{ 'x' % {} }}
  {{ '%s' % l }} {{ '%s' % none }} {{ '%s' % (l,) }} {{ '%*d' % (4, 2) }} {{ '%.*f' % (1, 2) }} {{ '%.3d' % 5 }} {{ '%ld' % 5 }}
  {{ '%s %s' % l }}
  {{ '%s' % (1, 2) }}
  {{ 'x' % 1 }}
  {{ '%d' % '1' }}
  {{ '%x' % 1.0 }}
  {{ '%' % () }}
  {{ '%y' % 1 }}
  {{ '%(z)s' % d }}
  {{ '%g %g %g %G %.0f %.0f %#.0f %10.3e %f' % (100000, 1000000, 1.5, 1e-10, 0.5, 1.5, 1, 0, true) }}
  {{ day }} {{ moment }}
  {{ day | type_debug }} {{ moment | type_debug }} {{ day.year }} {{ day.month }} {{ moment.hour }} {{ moment.microsecond }}
  {{ [day, moment] | string }}
  x{{ [day, moment] }}
  {{ day.isoformat() }} {{ moment.isoformat() }} {{ moment.isoformat(' ', 'minutes') }} {{ moment.isoformat(timespec='milliseconds') }}
  {{ moment.strftime('%Y-%m-%d %H:%M:%S %j %a %A %b %B %y %I %p %f %% %U %W %w %u %V %G %e %F %T %-d %z%Z|%c|%x|%X|%D') }}
  {{ day.strftime('%d.%m.%Y %H %Q') }} {{ day.weekday() }} {{ day.isoweekday() }} {{ day.isocalendar()[1] }} {{ day.toordinal() }} {{ day.ctime() }}
  {{ moment.date() }} {{ moment.time() }} {{ moment.replace(year=2024, hour=0) }} {{ moment.timestamp() }} {{ moment.tzinfo }}
  {{ day.replace(year=2021) }}
  {{ day.hour | default('no') }} {{ moment.timetuple().tm_yday }} {{ moment.timetuple()[0] }}
  {{ day < moment }}
  {{ day == moment }} {{ day == '2020-02-29' }} {{ day <= day }} {{ moment.date() == day }}
  {{ '2020-03-01 01:02:03' | to_datetime - moment }}
  x{{ '2020-03-01 01:02:03' | to_datetime - moment }} {{ moment - '2020-03-02 01:02:03' | to_datetime }}
  {% set t = '2020-03-03 01:02:03' | to_datetime - moment %}{{ t.days }} {{ t.seconds }} {{ t.total_seconds() }} {{ t * 2 }} {{ t / 4 }} {{ t / t }} {{ t // t }} {{ -t }} {{ t + t }} {{ moment + t }} {{ day - t }} {{ t > t - t }} {{ t | type_debug }} {{ [t] | string }} {{ t | abs }}
  {{ ('2020-01-02' | to_datetime('%Y-%m-%d')) | string }} {{ ('1/2/20 3:04 PM' | to_datetime(format='%m/%d/%y %I:%M %p')) }}
  {{ '2020-01-02T03:04:05.12Z' | to_datetime('%Y-%m-%dT%H:%M:%S.%fZ') | string }}
  {{ '2020-01-02T03:04:05+02:00' | to_datetime('%Y-%m-%dT%H:%M:%S%z') | string }} {{ ('2020-01-02T03:04:05Z' | to_datetime('%Y-%m-%dT%H:%M:%S%z')).timestamp() }}
  {{ 'Mar  5 12:00:00 2021 GMT' | to_datetime('%b %d %H:%M:%S %Y %Z') | string }} {{ '20210305120000Z' | to_datetime('%Y%m%d%H%M%SZ') }} {{ '12' | to_datetime('%H') }}
  {{ 'friday, 5 MARCH 2021' | to_datetime('%A, %d %B %Y') | string }} {{ '2021 064' | to_datetime('%Y %j') }} {{ '2021111' | to_datetime('%Y%m%d') }}
  {{ '2020-13-01 00:00:00' | to_datetime }}
  {{ '2020-01-01 00:00:00 x' | to_datetime }}
  {{ '2021-02-29' | to_datetime('%Y-%m-%d') }}
  {{ moment | to_datetime }}
  {{ now().year > 2000 }} {{ now(utc=true).tzinfo }} {{ now(fmt='%Y') | length }} {{ now(true, '%Y') is string }} {{ now() | type_debug }}
  {{ moment.fromtimestamp(86400) }} {{ moment.utcfromtimestamp(1.5) }} {{ moment.fromisoformat('2020-01-02T03:04:05') }} {{ moment.strptime('2020', '%Y') }}
  {{ '{:%Y/%m}'.format(day) }} {{ moment | to_json }}
  {{ n.real }} {{ n.bit_length() }} {{ 1.0.is_integer() }}
  {{ s.encode() | string }} {{ s.encode('utf-8').decode('utf-8') }} {{ 'é'.encode() | length }} {{ s.encode().hex() }} {{ s.encode() | type_debug }}
  {{ s.encode() }}
  x{{ s.encode() }}
  {{ s.encode() | b64encode }}
  {{ range }}
  {{ lipsum is defined }} {{ self is defined }} {{ loop is defined }} {{ lookup is defined }}
  {{ namespace(a=1) }}
  {{ cycler('a') }}
  {{ [1, 'a', 1.5, true, none, [], {}] | map('type_debug') }}
  {{ [n, s, l, d, nothing] | map('type_debug') }}
differences: !unsafe
  # There is no table of the names of characters, and an unknown escape stays as it is.
  - "{% set x = '\\N{BULLET}' %}{{ x }}"
  - "{% set x = 'é\\é' %}{{ x }}"
  # An unknown filter fails only when it is reached.
  - "{{ true or n | nope }}"
  # A comment must be closed.
  - "{#"
  # A date and a time are never equal and have no order, as in Python.
  - "{{ day < moment }}"
  - "{{ day == moment }} {{ day == '2020-02-29' }} {{ day <= day }} {{ moment.date() == day }}"
  # There is no `lipsum`, and `self` can only call blocks.
  - "{{ lipsum is defined }} {{ self is defined }} {{ loop is defined }} {{ lookup is defined }}"
