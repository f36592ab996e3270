#!/bin/sh
echo 'from the host' > seed
