#!/bin/sh
mkdir -p app/bin
echo run > app/bin/run
echo notes > app/notes
tar -czf '<CASE>/app.tar.gz' app
tar -cf '<CASE>/loose.tar' -C app notes bin
cp '<CASE>/app.tar.gz' '<CASE>/salt'
