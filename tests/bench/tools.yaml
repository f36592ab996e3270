# The commands other than a run. Where Ansible has no such command, the peer is what its users would type.
image: reference
cases:
  verify:
    size: 10
    reset: &empty rm -rf /srv/work
    prepare: &site |
      cat >site.yml <<END
      - hosts: all
        tasks:
          - file: {path: /srv/work, state: directory}
          - copy: {dest: "/srv/work/{{ item }}", content: "{{ item }}"}
            loop: "{{ range($SIZE) | list }}"
      END
    commands:
      converge: converge verify site.yml -i hosts.ini || [ $? = 6 ]
      peer: ansible-playbook site.yml -i hosts.ini --check --diff

  run-and-undo:
    size: 10
    reset: *empty
    prepare: *site
    commands:
      converge: converge site.yml -i hosts.ini; converge undo -i hosts.ini -t all --yes
      peer: |
        ansible-playbook site.yml -i hosts.ini
        sed 's/content: .*}$/state: absent}/; s/copy:/file:/' site.yml >back.yml
        ansible-playbook back.yml -i hosts.ini

  report:
    size: 10
    reset: *empty
    prepare: *site
    commands:
      converge: converge site.yml -i hosts.ini --output json >run.jsonl; converge report run.jsonl --html run.html
      peer: ANSIBLE_STDOUT_CALLBACK=ansible.posix.json ansible-playbook site.yml -i hosts.ini >run.json

  lint:
    size: 20
    prepare: |
      echo '- {hosts: all, roles: ['$(seq -s, -f role%g $SIZE)']}' >site.yml
      for role in $(seq -f roles/role%g $SIZE); do
        mkdir -p $role/tasks
        seq -f '- {copy: {dest: /srv/%g, content: "{{ port | default(80) }}"}, when: port is defined}' 20 >$role/tasks/main.yml
      done
    commands:
      converge: converge lint site.yml -i hosts.ini
      peer: ansible-playbook site.yml -i hosts.ini --syntax-check

  inventory:
    size: 200
    prepare: |
      mkdir -p fleet/host_vars
      { echo '[web]'; seq -f 'node%g.example' $SIZE; } >fleet/hosts
      for number in $(seq $SIZE); do echo "port: $number" >fleet/host_vars/node$number.example.yml; done
    commands:
      converge: converge inventory -i fleet/hosts --list
      peer: ansible-inventory -i fleet/hosts --list

  vault:
    size: 10
    prepare: echo lab-password >password; for number in $(seq $SIZE); do seq 1000 >$number.yml; done
    commands:
      converge: for verb in encrypt decrypt; do converge vault $verb --vault-password-file password *.yml; done
      peer: for verb in encrypt decrypt; do ansible-vault $verb --vault-password-file password *.yml; done

  galaxy:
    size: 5
    prepare: |
      for role in $(seq -f role%g $SIZE); do
        mkdir -p $role/tasks $role/meta
        echo 'dependencies: []' >$role/meta/main.yml
        for file in $(seq 30); do echo '- ping:' >$role/tasks/$file.yml; done
        tar -czf $role.tar.gz $role
        echo "- {src: $PWD/$role.tar.gz, name: $role}" >>requirements.yml
      done
    commands:
      converge: converge galaxy role install -r requirements.yml -p installed
      peer: ansible-galaxy role install -r requirements.yml -p installed

  pull:
    size: 10
    prepare: |
      git init -q -b main origin
      cat >origin/local.yml <<END
      - hosts: localhost
        gather_facts: false
        tasks:
          - copy: {dest: "$PWD/file{{ item }}", content: "{{ item }}"}
            loop: "{{ range($SIZE) | list }}"
      END
      git -C origin add .
      git -C origin -c user.name=lab -c user.email=lab@example.org commit -qm first
    commands:
      converge: converge pull "$PWD/origin" local.yml --directory checkout
      peer: ansible-pull -U "$PWD/origin" local.yml --directory "$PWD/checkout"
