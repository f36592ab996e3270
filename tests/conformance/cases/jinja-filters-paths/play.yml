# Filters on paths and addresses.
- hosts: localhost
  gather_facts: false
  tasks:
    - copy:
        dest: "{{ out }}/result"
        content: |
          {{ '/a/b.tar.gz' | basename }} {{ '/a/b/' | dirname }} {{ 'b.tar.gz' | splitext }} {{ ['/a', 'b', '/c', 'd'] | path_join }}
          {{ '/a/../b//c' | normpath }} {{ '/a/b' | relpath('/a/c') }} {{ ['/a/b/c', '/a/b/d'] | commonpath }}
          {{ 'C:\\a\\b.txt' | win_basename }} {{ 'C:\\a\\b.txt' | win_splitdrive }} {{ '$CASE_UNSET/x' | expandvars }}
          {{ 'https://u:p@host.example:8443/x?q=1#f' | urlsplit | dictsort }}
          {{ 'a b/é' | urlencode }} {{ {'k': 'a b'} | urlencode }} {{ 'a%20b+c' | urldecode }}
