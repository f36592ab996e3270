# Filters on mappings and lists of them.
- hosts: localhost
  gather_facts: false
  vars:
    users: [{name: b, team: x, keys: [k1, k2]}, {name: a, team: x, keys: []}, {name: c, team: y, keys: [k3]}]
    base: {list: [1, 2], deep: {a: 1}}
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {% for rule in ['replace', 'keep', 'append', 'prepend', 'append_rp', 'prepend_rp'] %}
          {{ base | combine({'list': [2, 3], 'deep': {'b': 2}}, recursive=true, list_merge=rule) }}
          {% endfor %}
          {{ users | items2dict(key_name='name', value_name='team') }} {{ base | dict2items(key_name='k', value_name='v') }}
          {{ users | rekey_on_member('name') | list }} {{ users | subelements('keys') | map('last') }}
          {{ users | groupby('team') | map('first') }} {{ users | sort(attribute='team,name') | map(attribute='name') | join }}
          {{ users | rejectattr('keys') | length }} {{ [0, 2] | map('extract', users, ['name']) }} {{ users | unique(attribute='team') | length }}
