# The lookups that reshape lists.
- hosts: localhost
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ query('indexed_items', ['a', 'b']) }} {{ query('list', 1, [2]) }} {{ query('together', [1, 2], ['a']) }}
          {{ query('nested', [1], ['a', 'b']) }} {{ query('random_choice', 'only') }} {{ query('items', [1, [2, [3]]]) }}
          {{ query('sequence', 'start=5 end=1 stride=-2') }} {{ query('sequence', '2-6/2:x%d') }} {{ query('sequence', start=0, count=2) }}
          {{ query('subelements', [{'n': 1, 'a': {'b': [7]}}], 'a.b') }} {{ query('dict', {'k': 1}) }}
          {{ query('community.general.flattened', [1, [2, [3]]]) }} {{ query('inventory_hostnames', 'all') }}
          {{ lookup('config', 'DEFAULT_BECOME_USER') }} {{ lookup('unvault', 'note.txt') | trim }}
