plain: {archive.extracted: [name: <OUT>/plain, source: <CASE>/app.tar.gz]}
served: {archive.extracted: [name: <OUT>/served, source: salt://app.tar.gz]}
skipped: {archive.extracted: [name: <OUT>/skipped, source: <CASE>/app.tar.gz, if_missing: <OUT>]}
loose: {archive.extracted: [name: <OUT>/loose, source: <CASE>/loose.tar]}
allowed: {archive.extracted: [name: <OUT>/allowed, source: <CASE>/loose.tar, enforce_toplevel: false]}
