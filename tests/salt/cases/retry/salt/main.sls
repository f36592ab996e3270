third-time:
  cmd.run:
    - name: echo x >> <OUT>/count; test $(wc -l < <OUT>/count) -ge 3
    - retry: {attempts: 5, interval: 0}
never: {cmd.run: [name: echo x >> <OUT>/never; false, retry: {attempts: 2, interval: 0}]}
until: {cmd.run: [name: echo x >> <OUT>/until, retry: {attempts: 3, interval: 0, until: false}]}
