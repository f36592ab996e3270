- hosts: localhost
  gather_facts: false
  tasks:
    - copy: {dest: "{{ out }}/touched", content: "yes\n"}
    - block:
        - example.storage.volume: {name: data}
      rescue:
        - debug:
