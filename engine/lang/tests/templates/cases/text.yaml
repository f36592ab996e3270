# Text, paths, URLs, sizes, times and versions.
lines: "a\n\n\nb\n"
newline: "\n"
spaced: "  a \t b\nc  "
paths: ["", ., /, //, ///a, //a, a/, a//b, /a/b/, ../a/../.., /../a, a/./b.tar.gz, .rc, ..a.b, a., a.b/c, ~no-such-account/a]
windows: ['C:\a\b.txt', 'C:a', 'C:\', '\\host\share\a\b', '\\host', 'a/b\c', '\a', '', 'C:\a\']
urls:
  - https://u:p:q@Host.com:0080/a;b?c?d#e#f
  - //host
  - x/y?z
  - HTTP://[::1]:8/
  - host:80
  - mailto:a@b
  - file:///a
  - http://@host:/
  - urn:a:b
  - ""
python_versions: [1.0.dev1, 1.0a1.dev1, 1.0a1, 1.0-beta.2, 1.0rc1, 1.0c1, v1, 1.0.0, 1.0+a, 1.0+1, 1.0.post1.dev1, 1.0-1, 1!0.1]
semantic_versions: [1.0.0-1, 1.0.0-a, 1.0.0-a.1, 1.0.0-a.b, 1.0.0-b.2, 1.0.0-b.11, 1.0.0, 1.0.0+5, 1.10.0]
strict_versions: [1.0a1, 1.0a2, 1.0b1, "1.0", 1.0.0, 1.0.1, "1.10"]
templates: !unsafe |
  {{ ['yes', 'Y', 't', '1', '0', 'oN', 'TRUE', ' true', '', 'x', 1, 0, 2, 1.0, none, [1], {}] | map('bool') }}
  {{ ['y', 'F', 'x', '', ' no ', 0, 2, []] | select('truthy', convert_bool=true) }}
  {{ ['', 'a b', "it's", 'a=b,c', 'é', 5, none, true, ['a']] | map('quote') }}
  {{ [spaced | split, spaced | split(none, 1), spaced | split(' '), 'a,b,c' | split(',', 1), 'a,b' | split(sep=',', maxsplit=0), '' | split, '' | split(',')] }}
  {{ 'a' | split('') }}
  {{ 5 | split }}
  {% for style in ['plain', 'erlang', 'c', 'cblock', 'xml'] %}{{ lines | comment(style) }}|{% endfor %}
  {{ ['' | comment, lines | comment(decoration='; ', prefix='', postfix=''), 'a' | comment('cblock', prefix_count=2, postfix_count=2)] }}
  {{ ['a' | comment(prefix=newline, beginning='B', end='E', postfix=newline), 'a|b' | comment(newline='|'), 'a' | comment(decoration='')] }}
  {{ ['a' | comment(prefix_count=0, postfix_count=0), 'a' | comment('xml', postfix_count=0), 'a' | comment(style='c', prefix_count='2')] }}
  {{ 'a' | comment('nope') }}
  {{ 5 | comment }}
  {% for name in ['basename', 'dirname', 'normpath', 'splitext', 'expanduser'] %}{{ paths | map(name) }}{% endfor %}
  {% for name in ['win_basename', 'win_dirname', 'win_splitdrive'] %}{{ windows | map(name) }}{% endfor %}
  {{ ['a', ['a', 'b'], ['a/', 'b'], ['a', '/b', 'c'], ['a', ''], ['', 'a'], ('a', '..')] | map('path_join') }}
  {{ [['/a/b', '/a/bc'], ['/a', '/b'], ['a/./b', 'a//b/c'], ['a', 'b']] | map('commonpath') }}
  {{ ['/a', 'b'] | commonpath }}
  {{ ['a', 1] | path_join }}
  {{ none | dirname }}
  {{ ['/a/b' | relpath('/a/c/d'), '/a' | relpath('/a/'), 'a/b' | relpath('c'), 'a/../b' | relpath, '/absent/../x/./y' | realpath] }}
  {{ ['$NO_SUCH_VARIABLE ${NO_SUCH_VARIABLE} $ ${' | expandvars, '$PATH' | expandvars == '${PATH}' | expandvars, '$PATH' | expandvars == '$PATH'] }}
  {{ ['/etc/pass[w]d' | fileglob, '/e?c' | fileglob, '/absent/*' | fileglob] }}
  {% for name in ['abs', 'directory', 'file', 'exists', 'link', 'link_exists', 'mount'] %}{{ ['/', '/etc/passwd', '/proc/self', 'absent', ''] | select(name) }}{% endfor %}
  {{ ['/etc' is same_file('/etc/.'), '/etc' is same_file('/'), '/etc/passwd' is vaulted_file] }}
  {{ '/absent' is same_file('/') }}
  {{ urls | map('urlsplit') }}
  {{ [urls[0] | urlsplit('port'), urls[0] | urlsplit(query='hostname'), 'a+b%20%c3%a9%e9%zz%' | urldecode] }}
  {{ 'http://a:x/' | urlsplit }}
  {{ 'http://a/' | urlsplit('nope') }}
  {{ [urls | select('url'), urls | select('uri'), urls | select('urn'), urls | select('url', ['http']), urls | select('uri', schemes=['mailto'])] }}
  {{ [1024, 1, 0, 1536, 1e30, -5, 1023.999, 1152, 2 ** 40] | map('human_readable') }}
  {{ [1024 | human_readable(true), 5 | human_readable(isbits=true), 1024 | human_readable(unit='M'), (2 ** 30) | human_readable(unit='k'), 1024 | human_readable(unit='B')] }}
  {{ '2048' | human_readable }}
  {{ ['1K', '1.5 MB', '10', 5, '.5G', '1 Byte', '1 kilobyte', '2.5', '1 k', '1 KB ', '2b', '3B', '1Y'] | map('human_to_bytes') }}
  {{ ['1' | human_to_bytes('M'), '1K' | human_to_bytes(default_unit='G'), '1 Kb' | human_to_bytes(isbits=true), '1 megabit' | human_to_bytes(isbits=true)] }}
  {{ '1 gb' | human_to_bytes }}
  {{ '1 KiB' | human_to_bytes }}
  {{ '-1' | human_to_bytes }}
  {{ ' 1' | human_to_bytes }}
  {{ [8 | log(2), 1000 | log(10), 1000 | log, 2 | pow(3), 2 | pow(-0.5), 8 | root(3), 9 | root, 'nan' | float is nan, 'x' is nan] }}
  {{ 0 | log }}
  {{ -1 | root }}
  {{ '2' | pow(2) }}
  {{ '%a %A %b %B %c|%C %d %D %e %F %g %G %h %H %I %j %k %l %m %M %p %P %r %R %S %T %u %U %V %w %W %x %X %y %Y' | strftime(1700000000, true) }}
  {{ ['%z %Z %f %-d %_m %^b %q %% %' | strftime('86400.5', utc=true), '%z%Z|%s' | strftime(86400), '%F' | strftime(-1, true), '%Y' | strftime | length] }}
  {{ '%Y' | strftime('x') }}
  {{ ['1h 30m' | community.general.to_seconds, '1h -30mins' | community.general.to_hours, '1y 1mo' | community.general.to_days(year=366), '1ms' | community.general.to_seconds] }}
  {{ ['1w' | community.general.to_milliseconds, '1s' | community.general.to_minutes, '2days' | community.general.to_time_unit('h'), '' | community.general.to_seconds] }}
  {{ '5' | community.general.to_seconds }}
  {% for op in ['<', 'le', '==', '=', '<>', '!=', 'gt', '>='] %}{{ ['1.9', '1.10', '1.010', '1.10.0', '1.10-1', '1.10a', 2] | select('version', '1.10', op) }}{% endfor %}
  {{ ['1.2.3-4ubuntu1' is version('1.2.3-10', '<'), 'v1.2' is version('v1.10', '<'), '1.A' is version('1.a', '<'), 20.10 is version('20.4', operator='lt'), '1' is version_compare('1')] }}
  {% for own in python_versions %}{{ python_versions | select('version', own, '<', version_type='pep440') | length }} {% endfor %}
  {% for own in semantic_versions %}{{ semantic_versions | select('version', own, '<', version_type='semver') | length }} {% endfor %}
  {% for own in strict_versions %}{{ strict_versions | select('version', own, '<', strict=true) | length }} {% endfor %}
  {{ [['a1.10', 'a1.9', 'a1'] | community.general.version_sort, ['1.9', '1.10'] | community.general.version_sort(reverse=true)] }}
  {{ '1.a' is version('1.0', '<') }}
  {{ '1.a' is version('1.0', '==') }}
  {{ '' is version('1') }}
  {{ '1' is version('1', '=>') }}
  {{ '1' is version('1', strict=true) }}
  {{ '1.0' is version('1.0.0', version_type='semver') }}
  {{ '1.0' is version('1.0', strict=true, version_type='strict') }}
