# register as a mapping of expressions, and the _task variable.
- hosts: localhost
  gather_facts: false
  tasks:
    - command: echo one
      register: {text: _task.result.stdout, code: _task.result.rc + 1}
      changed_when: _task.result.stdout != 'one'
    - debug: {msg: "{{ item }}"}
      loop: [a, b]
      register: {last: _task.result.msg, count: _task.loop_result.results | length}
    - {debug: , when: false, register: {skipped: _task.result.skipped}}
    - shell: echo "{{ text }} {{ code }} {{ last }} {{ count }} {{ skipped }}" >> {{ out }}/{{ inventory_hostname }}
