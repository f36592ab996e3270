- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: List and change ACLs
      ansible.posix.acl: "{{ item | combine({'path': '/srv/acl/' ~ item.path}) }}"
      loop:
        - { path: kept }
        - { path: shared, default: true }
        - { path: new, state: present, etype: user, entity: lab-user, permissions: r }
        - { path: "a: b", state: present, etype: other, permissions: "-" }
        - { path: kept, state: present, entry: "u:lab-user:rw-" }
        - { path: leaving, state: absent, etype: user, entity: lab-user }
        - { path: masked, state: present, entry: "group:lab-user:rwx", recalculate_mask: no_mask }
        - { path: shared, state: present, entry: "default:user:lab-user:rwX" }
        - { path: shared, state: absent, entry: "group:lab-admin:r", default: true }
        - { path: link, state: present, entry: "user:lab-admin:w", follow: false }
        - { path: link, state: present, entry: "user:lab-user:w" }
        - { path: tree, state: present, etype: group, entity: lab-user, permissions: rX, recursive: true }
        - { path: partly, state: present, entry: "user:lab-user:rw", recurse: true, recalculate_mask: mask }
        - { path: new, state: present, entry: "user:lab-user:r", default: true }
        - { path: new, state: present, entry: "user:unknown:r" }
        - { path: new, state: present, entry: "user:lab-user" }
        - { path: new, state: absent, etype: user }
        - { path: new, recursive: true }
        - { path: missing }
      register: done
      ignore_errors: true

    - name: Keep the results
      copy:
        dest: "{{ out }}/results"
        mode: "0644"
        content: |
          {% for result in done.results %}
          {{ result | dict2items | selectattr('key', 'in', shown) | items2dict | to_json(sort_keys=true) }} {{ '' if result is failed else [result.msg, result.acl | sort if result.item.path == 'tree' else result.acl] }}
          {% endfor %}
      vars:
        shown: [changed, failed]
      delegate_to: localhost
      check_mode: false
