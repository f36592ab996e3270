# serial as a list with percentages; the last size repeats.
- hosts: all
  gather_facts: false
  serial: [1, 30%]
  tasks:
    - shell: echo "{{ ansible_play_batch | join(',') }} of {{ ansible_play_hosts | length }}" >> {{ out }}/log
      run_once: true

- hosts: all
  gather_facts: false
  serial: "{{ width }}"
  vars: {width: 60%}
  order: reverse_sorted
  tasks:
    - shell: echo "{{ ansible_play_batch | join(',') }}" >> {{ out }}/log
      run_once: true
