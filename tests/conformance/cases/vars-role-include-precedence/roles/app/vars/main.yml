var: role
