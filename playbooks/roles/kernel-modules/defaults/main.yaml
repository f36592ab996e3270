# What the roles nvidia-driver, linstor and proxmox-upgrade share of DKMS. They set these, after the role kernel-facts.

# The packages with modules to install, and the kernels that need every module. A kernel is installed if need be.
modules_packages: []
modules_kernels: []

# Whether to install the package that brings each later kernel's headers.
modules_follow_kernel: false

# Whether to try the build before anything is installed.
modules_try_first: true

# For a trial of another release: a file that points apt at its lists. The installed modules are then tried in their new versions.
modules_apt_configuration: ""

# What the operator can do about a module that does not build.
modules_advice: ""
