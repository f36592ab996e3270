a: test.nop
soft: test.fail_without_changes
hard: {test.fail_without_changes: [failhard: true]}
never: {file.managed: [name: <OUT>/never]}
