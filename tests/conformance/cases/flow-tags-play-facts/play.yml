# Whether facts are gathered when tags leave the play's tasks out.
- hosts: localhost
  gather_subset: ['!all', '!min', user]
  tags: outer
  tasks:
    - {debug: {msg: .}, tags: other}

- hosts: localhost
  gather_subset: ['!all', '!min', user]
