# Sets, combinations, records, task results, tables and JMESPath.
ports: [80, 443, 22, 8080, 8443, 53, -1, 3306, 5432, 6379, 9090, 9100, 25, 587, 993, 1024, 2048, 4096, 64, 128, 256, 512]
servers:
  - {name: web, id: 3, up: true, load: 0.5, ports: [80, 443], tags: {role: a, env: p}}
  - {name: db, id: 1, up: false, load: 0, ports: [], tags: {role: b}}
  - {name: app, id: 2, up: 1, ports: [[1], 2], tags: null}
results:
  - {}
  - {changed: 1, failed: false, rc: 1}
  - {results: [{changed: false}, {changed: true}]}
  - {changed: false, results: [{changed: true}], failed: true}
  - {skipped: true, unreachable: true, finished: 0, started: 0}
  - {timedout: {period: 5}, finished: 1, started: 1}
csv: "a,b\r\n1,\"x,\"\"y\nz\"\n\n2\n3, 4,5\n\"p\"q,r\"s\"\n"
ini: "# note\n[s]\nA = 1 # kept\nb: 2\n  c\n\n  d\n\ne=a:b=c\n[DEFAULT]\nz=%(x)s\n[t]\nz=\n"
queries:
  - "[].name"
  - "[?up].name"
  - "[?up == `true`].name"
  - "[?name == `web` || name == 'db'].id"
  - "[?!load && id > `1`].name"
  - "[?name > 'b'].name | [0]"
  - "[?contains(name, 'b')].{z: name, a: ports[-1]}"
  - "[].ports[]"
  - "[*].ports[*]"
  - "[].tags.*"
  - "[].[name, tags.env]"
  - "[0].tags | [keys(@), values(@), length(@)]"
  - "[[::-1].id, [1:].id, [:-1].id, [-5:5:2].id, [2:0:-1].id, [5:-9:-2].id]"
  - "[sort_by(@, &name)[].name, max_by(@, &id).name, min_by(@, &name).id, map(&load, @)]"
  - "[sum([].id), avg([].id), max([].name), min([].load), sort([].id), reverse([].name), join('-', [].name)]"
  - "[0].[to_string(tags), to_number('1.5'), to_number('x'), type(load), to_array(id), not_null(x, id), ceil(load), floor(load), abs(`-1`)]"
  - "merge([0].tags, [1].tags, `{\"x\": [1]}`)"
  - "[?starts_with(name, 'w') || ends_with(name, 'p')].\"name\""
  - "[a.b, [9], [0].name.x, `[]` || 'it\\'s', [?load < `1`].id]"
templates: !unsafe |
  {% for name in ['union', 'intersect', 'difference', 'symmetric_difference'] %}{% for size in [0, 1, 3, 4, 5, 8, 14, 22] %}{{ [ports[:size], ports[2:7], ports[5:], ports[:1]] | map(name, ports[:size] | reverse + [7]) }}{% endfor %}{% endfor %}
  {{ [range(100) | difference([5, 70]), range(0, 3000, 32) | difference(range(0, 640, 32)), [2 ** 61, 2 ** 64, -2, 1] | union([0])] }}
  {{ [[[1], [2], [1]] | union([[3]]), [{'a': 1}, {}, {}] | intersect([{}]), [[1], [1], [2]] | difference([[2]]), [[1], [2]] | symmetric_difference([[2], [3]])] }}
  {{ [['b', 'a', 'A', 'b'] | union(['c']) | sort(case_sensitive=true), 'abc' | difference('b') | sort, {'a': 1} | intersect({'a': 2}), [1] | union([1.0, true])] }}
  {{ [servers | difference([servers[0]]) | length, [[1], 'a', 'A'] | union([])] }}
  {{ none | difference([1]) }}
  {{ [1] | union(5) }}
  {{ [[1, 1, 2] | community.general.lists_union([3, 2]), [3, 1, 2] | community.general.lists_intersect([2, 1], [1, 2, 3]), [[2, 1], [2]] | community.general.lists_difference(flatten=true)] }}
  {{ [1, 1, 2] | community.general.lists_symmetric_difference([2, 3], [1, 4]) }}
  {{ [[] is subset([]), 'ab' is issubset('abc'), [1, 2] is superset([2, 2]), 'abc' is contains('bc'), {'a': 1} is contains('a'), [] is all, [] is any] }}
  {{ 'a' is contains(1) }}
  {{ [[1, 2] | zip, [1, 2] | zip('abc', {'k': 1}), [1] | zip_longest([7, 8], []), [] | zip_longest] }}
  {{ [1, 2] | zip([1], strict=true) }}
  {{ [[1, 2] | product(repeat=2), [1] | product([]), [1] | product(repeat=0), 'ab' | product([1], [2, 3])] }}
  {{ [[1, 2, 3] | permutations, [1, 1] | permutations(1), [1] | permutations(2), [1, 2, 3, 4] | combinations(3), [1] | combinations(0), [1] | combinations(2)] }}
  {{ [1, 2] | combinations }}
  {{ [servers | rekey_on_member('id') | list, {'x': {'k': 'a'}} | rekey_on_member('k'), [{'k': 1}, {'k': 1, 'v': 2}] | rekey_on_member('k', duplicates='overwrite')] }}
  {{ [{'k': 1}, {'k': 1}] | rekey_on_member('k') }}
  {{ servers | rekey_on_member('load') }}
  {{ [servers | community.general.groupby_as_dict('name') | list, [[1, 2], 'ab'] | community.general.dict, [1] | community.general.dict_kv('k'), 'abca' | community.general.counter] }}
  {{ [[1, 2, 0.5], 'ab', [[1], [2]], []] | map('community.general.accumulate') }}
  {{ [servers | community.general.keep_keys(target=['id', 'na']), servers | community.general.keep_keys(target='p', matching_parameter='ends_with')] }}
  {{ [servers | community.general.remove_keys(target=['p', 't'], matching_parameter='starts_with'), servers | community.general.remove_keys(target='.a|p', matching_parameter='regex')] }}
  {% for way in ['replace', 'keep', 'append', 'prepend', 'append_rp', 'prepend_rp'] %}{{ servers[:2] | community.general.lists_mergeby([{'name': 'web', 'ports': [1, 80], 'tags': {'x': 1} }, {}], 'name', list_merge=way) | map(attribute='ports') }}{% endfor %}
  {{ [servers, [{'id': 3, 'tags': {'x': 1} }]] | community.general.lists_mergeby('id', recursive=true) }}
  {% for name in ['changed', 'failed', 'success', 'skipped', 'reachable', 'unreachable', 'finished', 'started', 'timedout'] %}{% for result in results %}{{ [result] | select(name) | length }}{% endfor %} {% endfor %}
  {{ 'text' is failed }}
  {{ [csv | community.general.from_csv, csv | community.general.from_csv(fieldnames=['x'], skipinitialspace=true), 'a;b' | community.general.from_csv(delimiter=';', fieldnames=['x', 'y'])] }}
  {{ csv | community.general.from_csv(strict=true) }}
  {{ ini | community.general.from_ini }}
  {{ 'a=1' | community.general.from_ini }}
  {{ [ini | community.general.from_ini | community.general.to_ini, {'s': {'a': true}, 't': {} } | community.general.to_ini(no_extra_spaces=true)] }}
  {% for query in queries[:7] %}{{ servers | json_query(query) | to_json }}{% endfor %}
  {% for query in queries[7:13] %}{{ servers | json_query(query) | to_json }}{% endfor %}
  {% for query in queries[13:] %}{{ servers | to_json | from_json | json_query(query) | to_json }}{% endfor %}
  {{ servers | json_query('[') }}
  {{ servers | json_query('nope(@)') }}
  {{ servers | json_query('[?contains(load, `1`)]') }}
  {{ servers | json_query('sort_by(@, &load)') }}
  {{ servers | json_query('[::0]') }}
