#!py


def run():
    text = __salt__["greet.hello"](__sls__)
    return {"<OUT>/built": {"file.managed": [{"contents": text}]}}
