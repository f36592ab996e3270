# notify is rendered for each item, and for which items it counts.
- hosts: localhost
  gather_facts: false
  tasks:
    - debug: {msg: .}
      changed_when: item != 'b'
      notify: restart {{ item }}
      loop: [a, b]
    - notify: restart c
      block:
        - {debug: {msg: .}, changed_when: true, notify: restart d}
  handlers:
    - name: restart a
      shell: echo "a" >> {{ out }}/{{ inventory_hostname }}
    - name: restart b
      shell: echo "b" >> {{ out }}/{{ inventory_hostname }}
    - name: restart c
      shell: echo "c" >> {{ out }}/{{ inventory_hostname }}
    - name: restart d
      shell: echo "d" >> {{ out }}/{{ inventory_hostname }}
