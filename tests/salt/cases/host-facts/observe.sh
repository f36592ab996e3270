#!/bin/sh
sed -E 's/198\.19\.[0-9]+\./NET./g' /srv/facts /srv/systems
