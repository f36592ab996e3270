- hosts: all
  gather_facts: false
  tasks:
    - name: Take sshd away from under the task
      shell: systemctl kill --signal KILL ssh
      when: inventory_hostname == 'dying'
    - ping:
