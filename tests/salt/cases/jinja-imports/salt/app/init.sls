init: {file.managed: [name: <OUT>/init, contents: '{{ [sls, slspath, tpldir, tplfile, tpldot, sls_path, slsdotpath, slscolonpath] | join(" ") }}']}
