var: app
