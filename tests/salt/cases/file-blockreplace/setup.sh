#!/bin/sh
printf 'top\n# start here\nold\n# end here\nbottom\n' > a
echo top | tee b c > /dev/null
