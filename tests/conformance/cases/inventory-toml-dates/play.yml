- hosts: web
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ day.year }} {{ day.isoweekday() }} {{ day is string }}
          {{ moment }} {{ moment.date() == day }}
          {{ zoned }} {{ (utc - zoned).total_seconds() }}
          {{ clock }} {{ clock.second }} {{ clock > moment.time() }}
          {{ [day, zoned, clock] | to_json }}
