# A folder's content is moved up, so that some of the sources are destinations too.
- hosts: localhost
  gather_facts: false
  tasks:
    - shell: |
        cd {{ out }}
        mkdir -p app/app/app
        for folder in . app app/app app/app/app; do
          for name in README zz; do echo "$folder/$name" >"$folder/$name"; done
        done
    - copy: { src: "{{ out }}/app/", dest: "{{ out }}", remote_src: true }
