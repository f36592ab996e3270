#!/bin/sh
# Usage: copy-apt.sh FOLDER
# Copies apt's sources and preferences into the empty folder. With `-c FOLDER/apt.conf`, apt then uses the copies, and
# keeps its lists there. Prints "blocks: WHY" if a repository of the current release does not answer.
set -eu

chmod 755 "$1"
cd "$1"
mkdir -p lists/partial cache sources.list.d preferences.d
: >sources.list
for name in sources.list sources.list.d preferences.d; do
    [ ! -e /etc/apt/$name ] || cp --recursive --dereference --preserve=mode /etc/apt/$name .
done
cat >apt.conf <<END
Dir::Etc::SourceList "$1/sources.list";
Dir::Etc::SourceParts "$1/sources.list.d";
Dir::Etc::PreferencesParts "$1/preferences.d";
Dir::State::Lists "$1/lists";
Dir::Cache "$1/cache";
Acquire::Languages "none";
#clear APT::Update::Pre-Invoke;
#clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;
END

# An enterprise repository without a subscription fails here.
LC_ALL=C apt-get -c apt.conf -o Acquire::IndexTargets::deb::Packages::DefaultEnabled=false update --error-on=any >log 2>&1 ||
    echo "blocks: A repository does not answer. $(grep '^E:' log | tr '\n' ' ')"
