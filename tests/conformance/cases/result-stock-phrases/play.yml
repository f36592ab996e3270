# The short phrases that playbooks look for in `msg`.
- hosts: localhost
  gather_facts: false
  vars: {empty: [], users: [{name: a, key: text}]}
  tasks:
    - copy: {dest: "{{ out }}/file", content: ""}
    - ignore_errors: true
      block:
        - {copy: {src: absent, dest: "{{ out }}/absent"}, register: source}
        - {include_vars: absent.yml, register: variables}
        - {stat: "{{ {'path': '/', 'colour': 'red'} }}", register: parameter}
        - {slurp: {src: "{{ out }}/file/below"}, register: below}
        - {set_fact: {"1x": 1}, register: invalid}
        - {debug: {msg: "{{ empty[0] }}"}, register: element}
        - {debug: {msg: "{{ lookup('absent') }}"}, register: plugin}
        - {debug: {msg: "{{ query('subelements', users, 'key') }}"}, register: no_list}
        - {debug: {msg: "{{ query('subelements', users, 'key.deeper') }}"}, register: no_mapping}
        - {debug: {msg: "{{ query('varnames', '*') }}"}, register: pattern}
        - {assert: {that: }, register: nothing}
        - {assert: {that: "{{ '1 ' ~ '== 1' }}"}, register: assembled}
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ 'Could not find or access' in source.msg }} {{ 'Could not find or access' in variables | string }}
          {{ 'Unsupported parameters for (stat) module: colour.' in parameter.msg }}
          {{ 'Unable to slurp file' in below.msg }} {{ 'Invalid variable name' in invalid.msg }}
          {{ 'has no element 0' in element.msg }} {{ 'was not found' in plugin.msg }}
          {{ 'should point to a list' in no_list.msg }} {{ 'should point to a dictionary' in no_mapping.msg }}
          {{ 'Unable to use' in pattern.msg }} {{ 'Empty conditional' in nothing.msg }}
          {{ 'untrusted template or expression' in assembled.msg }}
