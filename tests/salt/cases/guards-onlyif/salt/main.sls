all: {test.succeed_with_changes: [onlyif: ['true', test 1 = 1]]}
some: {test.succeed_with_changes: [onlyif: ['true', 'false']]}
both: {test.succeed_with_changes: [onlyif: 'true', unless: 'true']}
both2: {test.succeed_with_changes: [onlyif: 'false', unless: 'false']}
both3: {test.succeed_with_changes: [onlyif: 'true', unless: 'false']}
flag: {test.succeed_with_changes: [onlyif: false]}
