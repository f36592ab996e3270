include playbooks/fleet.mk
