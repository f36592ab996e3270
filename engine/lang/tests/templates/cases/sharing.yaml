# When a list or mapping is shared, and when it is copied.
l: [1]
d: {a: [1], b: {c: 1}}
rows: [{n: 1}, {n: 2}]
made: "{{ {'a': [1]} }}"
templates: !unsafe |
  {% macro m(a) %}{{ a.append(2) }}{% endmacro %}{{ m(l) }}{{ l }}
  {% macro m(a) %}{{ a.append(2) }}{% endmacro %}{% set x = [1] | list %}{{ m(x) }}{{ x }}
  {% macro m(a) %}{{ a.update(z=2) }}{% endmacro %}{% set x = {} %}{{ m(x) }}{{ x }}
  {% macro m(a) %}{{ a.update(z=2) }}{% endmacro %}{% set x = dict() %}{{ m(a=x) }}{{ x }}
  {% macro m(a) %}{{ a.k.append(2) }}{% endmacro %}{% set x = {'k': []} %}{{ m(x) }}{{ x }}
  {% set x = [] %}{% macro m() %}{{ x.append(2) }}{% endmacro %}{{ m() }}{{ x }}
  {% set x = [] %}{% set y = {} %}{{ y.update({'k': x}) }}{{ x.append(1) }}{{ y }}
  {% set x = [] %}{% set y = {} %}{{ y.update(k=x) }}{{ x.append(1) }}{{ y }}
  {% set x = {} %}{% set y = [] %}{{ y.append(x) }}{{ x.update(a=1) }}{{ y }}
  {% set x = dict() %}{% set y = [] %}{{ y.append(x) }}{{ x.update(a=1) }}{{ y }}
  {% set x = {} %}{{ l.append(x) }}{{ x.update(a=1) }}{{ l }}
  {% set x = {} %}{% set y = [] %}{% for i in [1, 2] %}{{ x.update(a=i) }}{{ y.append(x) }}{% endfor %}{{ y }}
  {% set x = [] %}{% set y = {'k': x} %}{{ x.append(1) }}{{ y }}
  {% set x = [] %}{% set y = dict(k=x) %}{{ x.append(1) }}{{ y }}
  {% set y = {'k': []} %}{{ y.k.append(1) }}{{ y['k'].append(2) }}{{ y.get('k').append(3) }}{{ y }}
  {% set y = {} %}{{ y.setdefault('k', []).append(1) }}{{ y.setdefault('k', []).append(2) }}{{ y }}
  {% set y = {} %}{{ y.update({'k': []}) }}{{ y.k.append(1) }}{{ y }}
  {% set y = {'k': []} %}{% for k, v in y.items() %}{{ v.append(1) }}{% endfor %}{% for v in y.values() %}{{ v.append(2) }}{% endfor %}{{ y }}
  {% set y = [[]] %}{{ (y | first).append(1) }}{{ y[0].append(2) }}{{ y }}
  {% set x = [] %}{% set ns = namespace(k=x) %}{{ ns.k.append(1) }}{{ x }} {{ ns.k }}
  {% set x = [] %}{{ (x | default([])).append(1) }}{{ x }}
  {{ (l | default([])).append(2) }}{{ l }}
  {% for k, v in d.items() if k == 'a' %}{{ v.append(2) }}{% endfor %}{{ d }}
  {% for r in rows | sort(attribute='n') %}{{ r.update(m=1) }}{% endfor %}{{ rows }}
  {% for r in rows | selectattr('n', 'eq', 1) %}{{ r.update(m=1) }}{% endfor %}{{ rows }}
  {% for r in rows + [] %}{{ r.update(m=1) }}{% endfor %}{{ rows }}
  {% for r in rows[:1] %}{{ r.update(m=1) }}{% endfor %}{{ rows }}
  {% set y = [{'n': 1}] %}{% for r in y | list %}{{ r.update(m=1) }}{% endfor %}{{ y }}
  {% for e in d | dict2items if e.key == 'b' %}{{ e.value.update(m=1) }}{% endfor %}{{ d }}
  {{ made.a.append(2) }}{{ made }}
  {{ d.b.update(z=1) }}{{ d | to_json }}
  {% set c = d | combine({'z': 1}) %}{{ c.b.update(y=1) }}{{ d }}
  {% set c = {} | combine(d) %}{{ c.update(y=1) }}{{ d }}
  {% set c = d.copy() %}{{ d.b.update(y=1) }}{{ c }}
  {% set seen = [] %}{% for x in [1, 1, 2] if x not in seen %}{{ seen.append(x) }}{{ x }}{% endfor %}
  {% set x = [1] %}{% set y = x * 2 %}{% set z = x + [] %}{{ x.append(2) }}{{ y }}{{ z }}
  {% set x = [1] %}{{ x }} {{ x.append(2) }}{{ x }}
  {% set x = [[1]] %}{{ x }} {{ x[0].append(2) }}{{ x }}
differences: !unsafe
  # What is printed is copied at every depth.
  - "{% set x = [[1]] %}{{ x }} {{ x[0].append(2) }}{{ x }}"
