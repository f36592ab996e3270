app: {port: 80, hosts: [a, {b: c}], mode: 0644, day: 2020-01-02}
