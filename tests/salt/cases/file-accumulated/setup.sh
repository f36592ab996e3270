#!/bin/sh
printf 'a\n# start\nold\n# end\nz\n' >block
