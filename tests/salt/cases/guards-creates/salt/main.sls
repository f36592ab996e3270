one: {cmd.run: [name: echo x >> <OUT>/one, creates: <OUT>/one]}
both: {cmd.run: [name: echo x >> <OUT>/two, creates: [<OUT>/one, <OUT>/absent]]}
other: {test.succeed_with_changes: [creates: [<OUT>/one]]}
