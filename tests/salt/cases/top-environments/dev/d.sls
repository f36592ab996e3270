d: {file.managed: [name: <OUT>/d, contents: {{ saltenv }}]}
