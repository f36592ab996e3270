# A play's hosts as a list, a template, a subscript, and a pattern that matches nothing.
- hosts: [d1, "web[0]"]
  gather_facts: false
  tasks: &log
    - shell: echo "{{ ansible_play_name }} = {{ ansible_play_hosts | join(',') }}" >> {{ out }}/log
      run_once: true
- {hosts: "{{ groups.web[1:] }}", gather_facts: false, tasks: *log, name: templated}
- {hosts: "web:&db", gather_facts: false, tasks: *log}
- {hosts: absent, tasks: *log}
- {hosts: "~w[12]", gather_facts: false, tasks: *log, name: "{{ 1 + 1 }}"}
