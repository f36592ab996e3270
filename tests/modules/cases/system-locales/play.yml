- hosts: all
  gather_facts: false
  tasks:
    # Ansible's check mode never predicts a change here. tests/lab/system.rs covers converge's.
    - name: Build and remove locales
      community.general.locale_gen: "{{ item }}"
      register: changes
      when: not ansible_check_mode
      loop:
        - { name: fr_FR, state: absent }
        - { name: [en_GB, en_US.ISO-8859-15, es_ES] }

    - name: Ask for what is so already
      community.general.locale_gen: "{{ item }}"
      register: quiet
      loop:
        - { name: [en_IE, en_IE.iso88591, C.UTF-8] }
        - { name: de_DE@euro, state: absent }
        - { name: [] }

    - name: Name what is no locale
      community.general.locale_gen: { name: [en_IE, xx_XX] }
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in changes.results + quiet.results if result is not skipped %}
          {{ result | dict2items | rejectattr('key', 'in', hidden) | items2dict | to_json(sort_keys=true) }}
          {% endfor %}
      vars:
        hidden: [ansible_facts, ansible_loop_var, deprecations, exception, failed, invocation, warnings]
      delegate_to: localhost
      check_mode: false
