#!/bin/sh
getent group web retired
