- hosts: all
  gather_facts: false
  tasks:
    - name: Write
      copy: {dest: never-written, content: "{{ inventory_hostname }}\n"}
    - name: <script>window.hacked = 1</script>
      fail: {msg: "</script><!--<img src=x onerror='window.hacked = 1'>"}
      when: inventory_hostname.endswith('00.example')
    - name: Rest
      set_fact: {done: true}
