- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: Give orders that leave the host running
      community.general.shutdown: "{{ item }}"
      loop:
        - { search_paths: [/srv, /srv/noting, /sbin] }
        - { search_paths: /srv/noting, delay: -100, msg: "it's late" }
        - { search_paths: [/srv/refusing] }
        - { delay: 7259, msg: In two hours }
      register: done
      ignore_errors: true

    - name: Ask what would be run without shutdown
      community.general.shutdown: {search_paths: [/srv]}
      check_mode: true
      register: without
      failed_when: without.shutdown_command != '/bin/systemctl poweroff'

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in done.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }} {{ '' if result is failed else result.shutdown_command }}
          {% endfor %}
      vars:
        shown: [changed, failed, shutdown]
      delegate_to: localhost
      check_mode: false
