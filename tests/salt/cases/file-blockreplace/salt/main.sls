old: {file.blockreplace: [name: <OUT>/a, marker_start: '# start', marker_end: '# end', content: "new\nlines", backup: false]}
added: {file.blockreplace: [name: <OUT>/b, content: block, append_if_not_found: true]}
unmarked: {file.blockreplace: [name: <OUT>/c, content: block]}
