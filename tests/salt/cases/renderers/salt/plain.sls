#!yaml
plain: {file.managed: [name: <OUT>/plain, contents: '{{ kept }}']}
