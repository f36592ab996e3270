names: "{{ [] | uniqe }}"
