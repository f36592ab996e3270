- hosts: all
  gather_facts: false
  tasks:
    - {name: No zone on record, timezone: {name: Europe/Paris}, register: zone}
    - name: Choices
      debconf: {name: lab, question: "lab/{{ item.0 }}", vtype: multiselect, value: "{{ item.1 }}"}
      loop: [[unsorted, [a, b]], [list, [c, a]], [text, "c, a"]]
    - name: A choice that is no text
      debconf: {name: lab, question: lab/number, vtype: multiselect, value: [1]}
      check_mode: false
      ignore_errors: true
    - name: Links into the destination
      synchronize: {src: /srv/tree/file, dest: /srv/tree/copy, link_dest: [/srv/tree]}
      delegate_to: "{{ inventory_hostname }}"
      ignore_errors: true
    - {name: Facts, setup: {fact_path: /srv/facts, gather_subset: ["!all", "!min", local]}}
    - name: Keep what was learnt
      copy:
        dest: "{{ out }}/results"
        content: "{{ zone.diff.before }} {{ ansible_local.gone[:19] }} {{ ansible_local.share[:26] }}\n"
      delegate_to: localhost
      check_mode: false
