files:
  /etc/pam.d/app: "auth required pam_env.so\nauth sufficient pam_unix.so nullok\n"
tasks:
  - pamd: {name: app, type: auth, control: sufficient, module_path: pam_unix.so, module_arguments: nullok, state: args_absent}
  - again
  - pamd: {name: app, type: auth, control: required, module_path: pam_env.so, state: absent}
  - pamd: {name: missing, type: auth, control: required, module_path: pam_env.so, state: absent}
