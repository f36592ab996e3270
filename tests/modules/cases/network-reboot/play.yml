- hosts: all
  gather_facts: false
  vars: {ansible_pipelining: true}
  tasks:
    - name: Leave a mark that no boot keeps
      raw: touch /run/before
    - name: Reboot with a program that is missing
      reboot: {reboot_command: no-such-program}
      ignore_errors: true
    - name: Reboot
      reboot: {test_command: test ! -e /run/before && test ! -e /run/nologin}
    - name: Wait for the host
      wait_for_connection:
    - name: Run a job that cuts every connection
      shell: |
        sleep 2
        kill $(ss -Htnp state established sport = :22 | grep -o 'pid=[0-9]*' | cut -d= -f2) || exit
        sleep 1
        echo yes >/srv/survived
      async: 120
      poll: 5
      vars: {ansible_ssh_retries: 3}
