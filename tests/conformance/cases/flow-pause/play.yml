# pause for no time, and a prompt without a terminal.
- hosts: localhost
  gather_facts: false
  tasks:
    - {pause: {seconds: 1}, register: waited}
    - {pause: {prompt: Go on}, register: asked}
    - shell: echo "{{ waited.changed }} {{ waited.delta }} [{{ asked.user_input }}]" >> {{ out }}/{{ inventory_hostname }}
