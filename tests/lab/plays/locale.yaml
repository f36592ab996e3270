- hosts: all
  gather_facts: false
  tasks:
    - locale_gen: { name: en_GB }
