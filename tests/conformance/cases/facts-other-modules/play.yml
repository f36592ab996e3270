- hosts: localhost
  gather_facts: false
  module_defaults:
    setup: {gather_subset: ["!all", "!min", platform]}
    getent: {database: passwd, key: root}
  tasks:
    - gather_facts: {parallel: false}
      vars: {ansible_facts_modules: [setup, getent]}
    - gather_facts: {parallel: false}
      vars: {ansible_facts_modules: "ping, slurp"}
      ignore_errors: true
      register: failing
    - copy:
        dest: "{{ out }}/result"
        content: "{{ ansible_facts.system }} {{ ansible_facts.getent_passwd.root[1] }} {{ failing.failed_modules | list }}\n"
