- hosts: all
  gather_facts: false
  tasks:
    - name: Keep the variables
      copy:
        content: "{{ [outranked, outranking, derived, inert, is_host, unasked is defined] | join(' ') }}\n"
        dest: /srv/seen
        mode: "0644"
