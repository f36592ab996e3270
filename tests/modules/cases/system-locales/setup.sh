#!/bin/sh
cat >/etc/locale.gen <<'END'
# Examples:
#   en_GB ISO-8859-1

# de_DE@euro ISO-8859-15
#en_GB ISO-8859-1
en_IE ISO-8859-1
# en_US ISO-8859-1
#  en_US.ISO-8859-15   ISO-8859-15
#fr_FR ISO-8859-1
fr_FR ISO-8859-1
END
locale-gen
