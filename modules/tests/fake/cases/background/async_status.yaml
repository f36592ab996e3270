files:
  /root/.ansible_async/j1.1: '{"started": 1, "finished": 0, "ansible_job_id": "j1.1"}'
  /root/.ansible_async/j2.2: '{"changed": true, "rc": 0, "stdout": "done"}'
  /root/.ansible_async/j3.3: '{"changed": true, "failed": true, "rc": 3, "msg": "non-zero return code"}'
tasks:
  - async_status: {jid: j1.1}
  - async_status: {jid: j2.2}
  - async_status: {jid: j3.3}
  - async_status: {jid: j2.2, mode: cleanup}
  - async_status: {jid: j2.2}
