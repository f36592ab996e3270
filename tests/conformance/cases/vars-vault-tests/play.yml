# The test vault_encrypted, and lookups whose default is undefined.
- hosts: localhost
  gather_facts: false
  vars_files: [values.yml]
  vars: {copy_of: "{{ phrase }}", same_words: plain words}
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ [phrase, database.pin, copy_of, same_words, phrase | upper, 5] | map('string') | length }}
          {{ phrase is vault_encrypted }} {{ database.pin is vault_encrypted }} {{ copy_of is vault_encrypted }}
          {{ same_words is vault_encrypted }} {{ phrase | upper is vault_encrypted }} {{ 5 is vault_encrypted }}
          {{ lookup('env', 'TZ', default=undef()) }} {{ lookup('env', 'CASE_UNSET', default=undef()) is defined }}
