exists: {test.succeed_with_changes: [onlyif: [{fun: file.directory_exists, path: <OUT>}]]}
args: {test.succeed_with_changes: [unless: [{fun: file.file_exists, args: [<OUT>/none]}]]}
part: {test.succeed_with_changes: [onlyif: [{fun: cmd.run_all, cmd: 'true', get_return: stdout}]]}
