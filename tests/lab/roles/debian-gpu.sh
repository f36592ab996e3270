#!/bin/sh
# Makes a plain Debian host seem to run Debian's newest kernel, and to have an NVIDIA card.
set -eu

architecture=$(dpkg --print-architecture)
kernel=$(apt-cache depends "linux-headers-$architecture" | sed -n 's/.*Depends: linux-headers-//p')
cat >/usr/local/bin/uname <<END
#!/bin/sh
if [ "\$*" = -r ]; then echo $kernel; else exec /usr/bin/uname "\$@"; fi
END
printf '#!/bin/sh\nprintf "Slot:\\t01:00.0\\nClass:\\t0302\\nVendor:\\t10de\\n"\n' >/usr/local/bin/lspci
chmod 755 /usr/local/bin/uname /usr/local/bin/lspci
