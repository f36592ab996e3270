# The fleet's commands.
#
#   make configure   apply site.yaml               make pve-upgrade       upgrade Proxmox, one node at a time
#   make verify      its dry run                   make pve-cleanup-boot  purge old kernels
#   make status      what each host has            make pve-nvidia        install the driver; REBOOT=1 allows a reboot
#   make deploy      release the application       make pve-linstor       set up replicated storage
#   make pve-linstor-upgrade  move a whole LINSTOR cluster to a newer version
#   make vault       keep HashiCorp Vault's policies and its login for CI
#
#   TARGET=HOST|GROUP  the hosts; pve-* need it    VM_IP=ADDRESS  deploy there, with no inventory
#   CHECK=1            only show what would change SSH_USER=NAME  the account to log in as
#   INVENTORY=FILE     another fleet               TAG=TAG        the image's tag to deploy
#   ARGS='...'         more flags for converge
#
#   A dry run ends with `Error 6` on drift, and with `Error 7` if it could not judge every task.
#   ALLOW_UNKNOWN=1    accept such tasks           RUN_PROBES=1   run commands with `changed_when: false`

CONVERGE ?= converge
FLEET := $(dir $(lastword $(MAKEFILE_LIST)))

NODE_TARGETS := pve-upgrade pve-cleanup-boot pve-nvidia pve-linstor pve-linstor-upgrade
FLEET_TARGETS := configure verify status deploy vault $(NODE_TARGETS)
.PHONY: fleet-help $(FLEET_TARGETS)

# First, so that a bare `make` changes no host.
fleet-help:
	@sed -n '3,/^$$/s/^#//p' $(FLEET)fleet.mk

# The value of a variable as one word for the shell, with nothing in it expanded.
word-of = '$(subst ','\'',$(value $1))'
# $(call option,FLAG,VARIABLE): nothing if the variable is empty.
option = $(if $(value $2),$1 $(call word-of,$2))
# A switch that is spelled in some other way must not be taken for "off".
is-on = $(if $(filter-out 0 no false,$($1)),$(or $(filter 1 yes true,$($1)),$(error $1 must be 1 or 0)))

dry-run = $(strip verify $(if $(call is-on,ALLOW_UNKNOWN),--allow-unknown) $(if $(call is-on,RUN_PROBES),--run-probes))
run = $(CONVERGE) $(if $(call is-on,CHECK),$(dry-run))
login = $(call option,--user,SSH_USER)
hosts = $(call option,-i,INVENTORY) $(call option,-t,TARGET) $(login)
needs-target = $(if $(value TARGET),,$(error name the nodes: make $@ TARGET=<host|group>))

configure:
	$(strip $(run) $(FLEET)site.yaml) $(hosts) $(ARGS)

verify:
	$(CONVERGE) $(dry-run) $(FLEET)site.yaml $(hosts) $(ARGS)

status:
	$(CONVERGE) status $(hosts) $(ARGS)

one-host = -i $(call word-of,VM_IP), -t all $(login) -e compose_check_from_controller=true

deploy:
	$(strip $(run) $(FLEET)deploy.yaml) $(if $(value VM_IP),$(one-host),$(hosts)) \
		$(if $(value TAG),-e compose_image_tag=$(call word-of,TAG)) $(ARGS)

vault:
	$(strip $(run) $(FLEET)hashicorp-vault.yaml) $(call option,-i,INVENTORY) $(ARGS)

$(NODE_TARGETS): pve-%:
	$(needs-target)$(strip $(run) $(FLEET)proxmox/$*.yaml) $(hosts) \
		$(if $(call is-on,REBOOT),-e nvidia_allow_reboot=true) $(ARGS)
